package rules

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/servers"
)

// Text is an instruction file's text, and how to read the paths in it.
type Text struct {
	Real      string // the file itself, behind any link
	Text      string
	LinkDir   string   // where its relative links start
	ImportDir string   // where its @imports start
	Hosts     []string // who reads it
	Spellers  []string // the hosts that get its globs as they are written, and not translated

	globs []string // of a source
}

// ReadText reads an instruction file. A source is read as if it stood in the file that it came from.
func ReadText(repo *artefacts.Repo, f instructions.File) (Text, error) {
	real, err := instructions.RealPath(repo, f.Path)
	if err != nil {
		return Text{}, err
	}
	text, err := repo.ReadText(real)
	at, ids := baseOf(real), []string{f.Host}
	spellers, s := ids, &Source{}
	if err == nil && (f.Kind == instructions.RuleSource || f.Kind == instructions.PersonaSource) {
		if s, err = parseSource(f.Path, text); err != nil {
			return Text{}, err
		}
		spellers = slices.DeleteFunc(hosts.Names(), func(id string) bool { return len(s.filesOf(id)) == 0 })
		if at, ids = s.base(), s.Hosts; len(ids) == 0 {
			config, _ := repo.Config() // drift reports a damaged one
			ids, _ = configuredHosts(config)
		}
	}
	return Text{real, text, at.links, at.imports, ids, spellers, s.Globs}, err
}

// Scope returns the globs of a rule file or a rule's source, and none for any other file.
func Scope(repo *artefacts.Repo, f instructions.File) ([]string, error) {
	rules := hosts.Get(f.Host).Rules
	if f.Kind != instructions.RuleSource && (f.Kind != instructions.Scoped || path.Ext(f.Path) == rules.Skipped) {
		return nil, nil
	}
	t, err := ReadText(repo, f)
	if err != nil || f.Kind == instructions.RuleSource {
		return t.globs, err
	}
	doc, err := front.Parse(f.Path, t.Text)
	if err != nil {
		return nil, err
	}
	globs, _ := instructions.Scope(rules, doc)
	return globs, nil
}

// Rendition says where the lines of a rendered file came from.
type Rendition struct {
	Sources []string
	ByHand  map[int]bool // the lines, from 1, that no source has
}

// Renditions returns the rendered files by their real paths.
func Renditions(repo *artefacts.Repo) map[string]Rendition {
	all := map[string]Rendition{}
	for name, sources := range Rendered(repo) {
		if real, err := instructions.RealPath(repo, name); err == nil {
			all[real] = Rendition{sources, nil}
		}
	}
	sv, err := surveyRepo(repo)
	if err != nil {
		return all // while a source is faulty there is no plan, and so no telling what was added by hand
	}
	defer sv.close()
	for _, st := range sv.statuses {
		switch {
		case st.state == Unmanaged:
		case st.ours && st.doc != nil:
			all[st.real] = Rendition{st.sourcePaths(), nil}
		case st.locked && !st.ours:
			byHand := map[int]bool{}
			for _, h := range diff.Lines(strings.Split(st.next(), "\n"), strings.Split(st.was, "\n")) {
				for i := h.B0; i < h.B1; i++ {
					byHand[i+1] = true
				}
			}
			all[st.real] = Rendition{all[st.real].Sources, byHand}
		}
	}
	return all
}

// Explain is instructions.Reader.Explain, with the servers that the host does not get.
func Explain(repo *artefacts.Repo, h *hosts.Host, found []instructions.File, q instructions.Question) instructions.Explanation {
	return newView(repo).explain(h, found, q)
}

func (v *view) explain(h *hosts.Host, found []instructions.File, q instructions.Question) instructions.Explanation {
	e := v.reader.Explain(h, found, q)
	sources, _ := v.readServers() // drift reports a fault
	e.Unreached = append(e.Unreached, servers.Unreached(v.repo, sources, h, q.From)...)
	return e
}
