package rules

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// A move is where the text of a host file goes, when render removes the file.
type move struct {
	holder string // the file that has the text; AGENTS.md if that does
	heir   string // the file to send a reader to: the host's new one, or else the holder
}

// moves returns the imported files that are about to be removed, though their text is not.
func (sv *survey) moves() map[string]move {
	moves := map[string]move{}
	for _, st := range sv.statuses {
		if st.state != Orphaned || !st.ours || !sv.origins[st.name] {
			continue
		}
		var mv move
		for _, o := range sv.outputs {
			holds := slices.ContainsFunc(o.sources, func(s *Source) bool { return slices.Contains(s.from, st.name) })
			if holds && (mv.holder == "" || o.name == agentsFile) {
				mv.holder = o.name
			}
			if o.layout == st.layout && st.layout.plain() && o.origin == "" {
				mv.heir = o.name
			}
		}
		if mv.holder = cmp.Or(mv.holder, mv.heir); mv.holder != "" {
			moves[st.name] = move{mv.holder, cmp.Or(mv.heir, mv.holder)}
		}
	}
	return moves
}

// checkMoves refuses to move committed text to a file that git ignores, where no other clone would have it.
func (p *plan) checkMoves(moves map[string]move) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(moves)) {
		if heir := moves[name].heir; p.repo.Tracked(name) && p.repo.Ignored(heir, false) {
			errs = append(errs, &artefacts.Error{Path: name, Cause: "its text would move to " + heir + ", which git ignores, so no other clone would have it",
				Remedy: `stop ignoring that file, or run "cortexbuild render --force" and then "git add --force ` + heir + `"`})
		}
	}
	return errors.Join(errs...)
}

// repoint plans to make the repository's Markdown lead to where moved text now is.
func (sv *survey) repoint(job *Job, moves map[string]move) error {
	if len(moves) == 0 {
		return nil
	}
	tree, err := sv.walk()
	if err != nil {
		return err
	}
	sources, instructing := map[string]*Source{}, map[string]bool{}
	for _, s := range sv.sources.all() {
		sources[s.Path] = s
	}
	for _, f := range instructions.Find(tree) {
		instructing[f.Path] = true
	}
	names := newNames(moves, instructing)
	for _, name := range tree.Files {
		// A rule that no host reads here is a template for other projects, like what lies among fixtures.
		elsewhere := path.Ext(name) == ".mdc" || filekind.In(path.Dir(name), filekind.Vendored|filekind.Fixture)
		if elsewhere && !instructing[name] || !sv.isPersonsMarkdown(name) {
			continue
		}
		raw, _ := sv.repo.ReadFile(name) // what cannot be read has no link to mend
		text, err := artefacts.Decode(name, raw)
		if err != nil || hasBanner(text) || foreignBanner(&document{body: text}) {
			continue
		}
		bases := []base{baseOf(name)}
		if s := sources[name]; s != nil {
			bases = s.bases()
		}
		next := respell(text, func(ref markdown.Ref) string {
			if ref.Kind != markdown.Code {
				return sv.repointed(ref, moves, bases)
			}
			if instructing[name] { // elsewhere, a name may be history
				return names[ref.Text]
			}
			return ""
		})
		if next == text {
			continue
		}
		for old, heir := range names {
			next = strings.ReplaceAll(next, "["+old+"](", "["+heir+"](")
		}
		job.put(name, raw, artefacts.EncodeLike(next, raw), false)
	}
	return nil
}

// newNames maps what a text may call a moved file to its heir: its path, and its bare name if that can mean no other file.
func newNames(moves map[string]move, instructing map[string]bool) map[string]string {
	names, count := map[string]string{}, map[string]int{}
	for name := range instructing {
		count[path.Base(name)]++
	}
	for name, mv := range moves {
		if bare := path.Base(name); count[bare] == 1 && bare != path.Base(mv.heir) {
			names[bare] = mv.heir
		}
		if strings.Contains(name, "/") {
			names[name] = mv.heir
		}
	}
	return names
}

// isPersonsMarkdown reports whether people write a file: it is no link, no pack's, and nothing that we render.
func (sv *survey) isPersonsMarkdown(name string) bool {
	if !isMarkdown(name) || sv.lock[name] != nil || sv.byReal[name] != nil {
		return false
	}
	real, err := sv.reader.RealPath(name)
	return err == nil && real == name && packs.AsOwn(name) == name
}

// repointed returns the new spelling of a link or an import that leads to a moved file, or "".
func (p *plan) repointed(ref markdown.Ref, moves map[string]move, from []base) string {
	t, found := p.follow(ref, from...)
	mv, moved := moves[t.file()]
	switch {
	case !found || !moved:
		return ""
	case ref.Kind == markdown.Import:
		return "@" + relative(t.start, mv.holder)
	}
	return relative(t.start, mv.heir) + t.suffix
}
