package rules

import (
	"fmt"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// ArrangePlan is the id of the remediation that sets "arrange" in the config.
const ArrangePlan = "arrange-host-files"

// A LayoutFault is text that a host loses, or gets twice, because of which files it is in.
type LayoutFault struct {
	artefacts.Evidence
	Host, Message string
}

// LayoutFaults returns what is wrong with an adopted layout, and would be right once the files were arranged.
func LayoutFaults(repo *artefacts.Repo) []LayoutFault {
	if !repo.Initialised() {
		return nil
	}
	p, err := readPlan(repo)
	if err != nil { // drift reports it
		return nil
	}
	return p.layoutFaults()
}

func (p *plan) layoutFaults() (faults []LayoutFault) {
	changes := p.arranging()
	if len(changes) == 0 {
		return nil
	}
	tree, err := p.walk()
	if err != nil {
		return nil
	}
	now, then := p.reader, instructions.NewReader(p.repo.With(changes))
	found := instructions.Find(tree)
	for _, id := range p.hosts {
		h := hosts.Get(id)
		report := func(name string, line int, format string, args ...any) {
			if !slices.ContainsFunc(faults, func(f LayoutFault) bool { return f.Host == id && f.Path == name }) {
				faults = append(faults, LayoutFault{artefacts.Evidence{Path: name, Line: line}, id, fmt.Sprintf(format, args...)})
			}
		}
		for _, start := range []struct{ dir, words string }{{".", ""}, {"any-subfolder", " in a subfolder"}} {
			q := instructions.Question{From: start.dir}
			before, after := now.Explain(h, found, q), then.Explain(h, found, q)
			for _, r := range before.Twice {
				if len(after.Twice) < len(before.Twice) {
					report(r.Second.Path, r.Second.Line, "%s gets this text twice: %s", h.Title, howTwice(before, r))
				}
			}
			for _, u := range before.Unreached {
				stays := slices.ContainsFunc(after.Unreached, func(v instructions.Unreached) bool { return v.Path == u.Path })
				if !stays && !IsSkillFile(u.Path) { // a skill that one host has is only not shared
					report(u.Path, u.Line, "this text is lost%s: %s", start.words, u.Why)
				}
			}
			for _, l := range before.Files {
				if l.Via == instructions.ViaFallback && h.Always.Personal != "" {
					report(l.Path, 1, "%s loses this text for anyone who has a %s, or an older release", h.Title, h.Always.Personal)
				}
			}
		}
	}
	return faults
}

// arranging returns what would change in the host files if the config set "arrange".
func (p *plan) arranging() (changes []artefacts.Change) {
	if p.arranged {
		return nil
	}
	config := p.config
	config.Arrange = true
	next, err := newPlan(p.view, config, p.sources)
	if err != nil {
		return nil
	}
	for _, o := range p.outputs {
		if next.byReal[o.real] == nil {
			changes = append(changes, artefacts.Change{Path: o.real, Remove: true})
		}
	}
	for _, o := range next.outputs {
		if old := p.byReal[o.real]; old == nil || old.text != o.text {
			changes = append(changes, artefacts.Change{Path: o.real, Data: []byte(o.text)})
		}
	}
	return changes
}

// howTwice says where the other copy of a repeated text comes from.
func howTwice(e instructions.Explanation, r instructions.Repeat) string {
	for _, l := range e.Files {
		if l.Path == r.Second.Path && r.First.Path == l.Path && path.Ext(l.Via) != "" {
			return l.Via + " imports it too"
		}
	}
	return fmt.Sprintf("%s:%d has it too", r.First.Path, r.First.Line)
}
