package rules

import (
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
		return fmt.Errorf(`%s only brings %s to %s; make the edit there, %s`, st.name, st.origin, st.layout.host, thenForce)
	case st.origin != "":
	case st.layout.plain():
		body, err := st.restoreList()
		if err != nil {
			return err
		}
		bodies = im.divide(st, body)
	default:
		if err := im.carryMatter(st); err != nil {
			return err
		}
	}
	for i, p := range st.parts {
		if !p.editable() || bodies[i] == p.text {
			continue
		}
		body, err := im.sourceText(st, p, bodies[i])
		if err != nil {
			return err
		}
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

// editable reports whether edits to a part go to a source.
func (p part) editable() bool { return p.source != nil && p.source.pack() == "" }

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
		im.survey.sources.Personas = append(im.survey.sources.Personas, s)
	}
	was, now := l.asSource(st.doc), l.asSource(st.disk)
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
func (im *Import) sourceText(st *status, p part, edited string) (string, error) {
	if edited == "" {
		return "", nil
	}
	atSource := func(text string) []string {
		if name := st.nameFor(p.source); !slices.Contains(p.source.from, name) {
			text = im.survey.rebase(text, p.source.base(), baseOf(name))
		}
		return strings.Split(text, "\n")
	}
	was, now, own := atSource(p.text), atSource(edited), strings.Split(p.body, "\n")
	var lines []string
	done := 0
	for _, h := range diff.Lines(strings.Split(p.text, "\n"), strings.Split(edited, "\n")) {
		shift := 0 // how many more lines the part has than its source, up to here
		for _, in := range p.included {
			if h.A0 >= in.end {
				shift += in.end - in.first - 1
			} else if h.A1 > in.first {
				return "", st.belongsTo("text that "+p.source.Path+" imports", in.file)
			}
		}
		lines, done = append(lines, own[done:h.A0-shift]...), h.A1-shift
		lines = append(lines, restoreSpellings(now[h.B0:h.B1], was[h.A0:h.A1], own[h.A0-shift:done])...)
	}
	return strings.Join(append(lines, own[done:]...), "\n"), nil
}

// restoreSpellings returns the lines that replace some rendered ones, with the links and imports that they kept as the source spelled them.
func restoreSpellings(edited, rendered, own []string) []string {
	for _, word := range guardedWord.FindAllString(strings.Join(rendered, "\n"), -1) {
		if strings.Contains(strings.Join(own, "\n"), word) {
			continue
		}
		for i := range edited {
			edited[i] = strings.ReplaceAll(edited[i], word, strings.Trim(word, "`"))
		}
	}
	a, b := strings.Fields(strings.Join(rendered, " ")), strings.Fields(strings.Join(own, " "))
	for _, h := range diff.Lines(a, b) {
		phrase := strings.Join(a[h.A0:h.A1], " ")
		if n := slices.IndexFunc(edited, func(line string) bool { return strings.Contains(line, phrase) }); n >= 0 && phrase != "" {
			edited[n] = strings.Replace(edited[n], phrase, strings.Join(b[h.B0:h.B1], " "), 1)
		}
	}
	return edited
}
