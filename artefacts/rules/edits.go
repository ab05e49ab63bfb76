package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// An edit is one thing about a source that a host file changed.
type edit struct {
	source *Source
	what   string
}

// A change is what an edit made of it, and in which file.
type change struct{ to, in string }

// carry moves a hand edit into the sources of a file.
func (im *Import) carry(st *status) error {
	im.taken[st.name] = st
	bodies := []string{st.disk.body}
	switch {
	case st.layout == skillLayout:
		return im.carrySkillFile(st)
	case st.origin != "" && (len(st.parts) > 1 || st.pointer != ""):
		return fmt.Errorf(`%s only brings %s to %s; make the edit there, then run "cortexbuild render --force", which keeps a backup`, st.name, st.origin, st.layout.host)
	case st.origin != "":
	case st.layout.plain():
		bodies = im.divide(st)
	default:
		if err := im.carryMatter(st); err != nil {
			return err
		}
	}
	for i, p := range st.parts {
		if p.source == nil || bodies[i] == p.text {
			continue
		}
		body := im.sourceText(st, p, bodies[i])
		if err := im.record(edit{p.source, "text"}, change{body, st.name}); err != nil {
			return err
		}
		p.source.Body = body
	}
	if !st.layout.plain() && st.disk.body != "" && !st.sources[0].rendersAs(st.layout, st.disk) {
		return fmt.Errorf("%s: its front matter would not come back the same; see that it is valid for %s", st.name, st.layout.host)
	}
	return nil
}

// record notes a change, unless another file made a different one to the same thing.
func (im *Import) record(e edit, c change) error {
	if other, ok := im.edits[e]; ok && other.to != c.to {
		return errors.Join(fmt.Errorf("%s and %s each changed the %s of %s, in different ways; make them agree, or undo one",
			other.in, c.in, e.what, e.source.Path), artefacts.Lines(diff.Unified(other.in, c.in, other.to+"\n", c.to+"\n")))
	}
	im.edits[e], e.source.changed = c, true
	return nil
}

// carryMatter moves an edit of front matter: what we model to every host, and the rest to this one.
// A persona's tools stay this host's, so that granting one here grants nothing elsewhere.
func (im *Import) carryMatter(st *status) error {
	s, l := st.sources[0], st.layout
	if s.Path == "" { // a built-in persona, which the edit overrides
		s.Path, s.changed = instructions.PersonasDir+"/"+s.Name+".md", true
		im.plan.sources.Personas = append(im.plan.sources.Personas, s)
	}
	was, now := l.model(st.doc), l.model(st.disk)
	if now.Description != was.Description {
		if err := im.record(edit{s, "description"}, change{now.Description, st.name}); err != nil {
			return err
		}
		s.Description = now.Description
	}
	scope := func(s *Source) string { return fmt.Sprintf("globs: %s\nalways: %t", commaGlobs(s.Globs), s.AlwaysOn()) }
	if scope(now) != scope(was) {
		if err := im.record(edit{s, "scope"}, change{scope(now), st.name}); err != nil {
			return err
		}
		s.Globs, s.onDemand = now.Globs, now.onDemand
	}
	// The scope is now the source's, and render spells it for this host.
	if ours, err := l.build(s, st.disk.body); err == nil && scope(now) != scope(was) {
		st.disk = st.disk.with(ours.get(l.scopeKey))
	}
	extra := s.extra[l.host]
	s.keepExtra(l, st.disk)
	s.changed = s.changed || s.extra[l.host] != extra
	return nil
}

// sourceText turns the edited text of a part back into its source's, leaving untouched lines as the source has them.
func (im *Import) sourceText(st *status, p part, edited string) string {
	name := st.nameFor(p.source)
	if slices.Contains(p.source.from, name) || edited == "" {
		return edited
	}
	own := strings.Split(p.body, "\n")
	moved := strings.Split(rebase(im.plan.repo, edited, p.source.base(), baseOf(name)), "\n")
	var lines []string
	done := 0
	for _, h := range diff.Lines(strings.Split(p.text, "\n"), strings.Split(edited, "\n")) {
		lines, done = slices.Concat(lines, own[done:h.A0], moved[h.B0:h.B1]), h.A1
	}
	return strings.Join(append(lines, own[done:]...), "\n")
}

// Owners of a line, besides the index of a part.
const (
	nobody = -1 // it is blank, or was added
	adrift = -2 // it was added next to text that we generate
)

// divide shares an edited always-on file out among its parts, and returns each
// one's new text. A paragraph goes to the part that its lines came from. A new
// one goes to the part before it, unless it opens a new section after that
// part's end, or follows no rule's text: then it starts a new rule.
func (im *Import) divide(st *status) []string {
	text, owners := st.ownedLines()
	all := instructions.Paragraphs(text)
	ownerOf := make([]int, len(all))
	for i, p := range all {
		lines := owners[p.Line-1 : min(len(owners), p.Line+strings.Count(p.Text, "\n"))]
		ownerOf[i] = slices.Min(append(slices.Clip(lines), nobody))
		if j := slices.IndexFunc(lines, func(o int) bool { return o >= 0 }); j >= 0 {
			ownerOf[i] = lines[j]
		}
	}
	bodies := make([]string, len(st.parts))
	var current *string
	last, adding := nobody, false
	for i, p := range all {
		switch inside := last != nobody && slices.Contains(ownerOf[i:], last); {
		case p.Text == "":
			continue
		case ownerOf[i] >= 0:
			last, current, adding = ownerOf[i], &bodies[ownerOf[i]], false
		case inside, adding, current != nil && ownerOf[i] != adrift && !strings.HasPrefix(p.Text, "#"):
		default:
			current, adding = &im.newRule(st, last, p.Text).Body, true
		}
		if *current != "" {
			*current += "\n\n"
		}
		*current += p.Text
	}
	return bodies
}

// ownedLines returns the edited body without the lines that we generate, and
// for each of its lines the part that it is, or replaces, a line of.
func (st *status) ownedLines() (string, []int) {
	var fresh []string
	var was []int
	for i, p := range st.parts {
		for _, line := range strings.Split(p.text+"\n", "\n") {
			if fresh, was = append(fresh, line), append(was, i); p.source == nil {
				was[len(was)-1] = adrift
			}
		}
	}
	edited := strings.Split(st.disk.body+"\n", "\n")
	var lines []string
	var owners []int
	last, gap := nobody, false // gap: generated lines were dropped here
	keep := func(line string, owner int) {
		switch blank := strings.TrimSpace(line) == ""; {
		case blank && (gap || len(lines) == 0):
			return
		case blank:
			owner = nobody
		case gap && owner == nobody:
			owner = adrift
		}
		// However the edit left the space between two parts, they get one empty line.
		n := len(lines)
		for n > 0 && strings.TrimSpace(lines[n-1]) == "" {
			n--
		}
		if n > 0 && (gap || owner >= 0 && owner != last && (owners[n-1] >= 0 || n < len(lines))) {
			lines, owners = append(lines[:n], ""), append(owners[:n], nobody)
		}
		if owner >= 0 {
			last = owner
		}
		lines, owners, gap = append(lines, line), append(owners, owner), false
	}
	done := 0
	for _, h := range append(diff.Lines(fresh, edited), diff.Hunk{A0: len(fresh), A1: len(fresh)}) {
		for i := done; i < h.A0; i++ {
			if was[i] == adrift && fresh[i] != "" {
				gap = true
			} else {
				keep(fresh[i], was[i])
			}
		}
		owner := nobody
		if i := slices.IndexFunc(fresh[h.A0:h.A1], func(line string) bool { return line != "" }); i >= 0 {
			owner = was[h.A0+i]
		}
		for _, line := range edited[h.B0:h.B1] {
			keep(line, owner)
		}
		done = h.A1
	}
	return strings.Join(lines, "\n"), owners
}

// newRule adds an empty rule for text that follows the part numbered after, named so as to stay in that place.
// It is shared if AGENTS.md holds shared text; otherwise it is this file's alone.
func (im *Import) newRule(st *status, after int, text string) *Source {
	var before, next string
	for i, p := range st.parts {
		if p.source != nil && i <= after {
			before = p.source.Name
		} else if p.source != nil {
			next = cmp.Or(next, p.source.Name)
		}
	}
	name := title(text)
	names := []string{name, before + "-" + name}
	if n := numberOf(before); n > 0 {
		names = []string{fmt.Sprintf("%03d-%s", n+10, name), fmt.Sprintf("%03d-%s", n+1, name), names[1]}
	} else if before == "" {
		names[1] = "000-" + name
	}
	if i := slices.IndexFunc(names, func(n string) bool { return before < n && (next == "" || n < next) }); i >= 0 {
		name = names[i]
	}
	rules := &im.plan.sources.Rules
	s := &Source{Name: im.freeName(*rules, instructions.RulesDir, name), extra: map[string]string{}, changed: true}
	s.Path = instructions.RulesDir + "/" + s.Name + ".md"
	shared := slices.ContainsFunc(slices.Concat(st.sources, st.listed), func(s *Source) bool { return len(s.Hosts) == 0 })
	if !shared || !slices.Contains(st.names, agentsFile) {
		s.claim(st)
		// Once the host has a file of its own, only a hosts line says that it had these.
		for _, other := range st.sources {
			if len(other.Hosts) > 0 && len(other.from) > 0 && st.name != agentsFile && !slices.Contains(other.Hosts, st.layout.host) {
				other.Hosts, other.changed = union(other.Hosts, []string{st.layout.host}), true
			}
		}
	}
	*rules = append(*rules, s)
	return s
}
