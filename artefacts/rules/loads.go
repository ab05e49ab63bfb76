package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// checkLoads looks at what the hosts will load once a job is done. It refuses
// one that would make a host start to drop text, and warns of other waste.
func (p *plan) checkLoads(job *Job) error {
	after := instructions.NewReader(p.repo.With(job.changes))
	ids := p.usedHosts()
	faults := sync.OnceValue(p.layoutFaults)
	for _, load := range after.Loads(ids, p.waitsForFile) {
		for _, r := range load.Twice {
			amount := artefacts.Count(r.Lines, "line")
			mends := func(f LayoutFault) bool { return f.Host == load.Host && f.Path == r.Second.Path }
			p.warn("%s loads %s twice, from %s:%d and %s:%d; %s", load.Host, amount, r.First.Path, r.First.Line, r.Second.Path, r.Second.Line, p.repeatRemedy(hosts.Get(load.Host), r, slices.ContainsFunc(faults(), mends)))
		}
	}
	for _, id := range ids {
		if err := p.checkCap(hosts.Get(id), after); err != nil {
			return err
		}
	}
	return nil
}

// waitsForFile reports whether name is a planned rule file that adds nothing to a host's start.
func (p *plan) waitsForFile(name string) bool {
	o := p.byName[name]
	if o == nil || o.layout.kind != instructions.Scoped || o.name != name || len(instructions.ImportsOf(name, o.text)) > 0 {
		return false
	}
	globs := o.layout.asSource(o.doc).Globs
	return len(globs) > 0 && !slices.ContainsFunc(hosts.All, func(h *hosts.Host) bool { return h.Rules.Globs.AlwaysOn(globs) })
}

func (p *plan) checkCap(h *hosts.Host, after *instructions.Reader) error {
	limit := h.Always.Cap
	if limit.Bytes == 0 {
		return nil
	}
	tree, err := p.walk()
	if err != nil {
		return err
	}
	files := append(instructions.Find(tree), instructions.File{Path: h.Always.Own[0], Host: h.Name, Kind: instructions.Always})
	remedy := fmt.Sprintf(`give some rules "globs" or "hosts" without %s, shorten them, or raise %s in %s`, h.Name, limit.Key, limit.File)
	before := p.reader.Overflows(h, files)
	var told []artefacts.Evidence
	for _, o := range after.Overflows(h, files) {
		if slices.Contains(told, o.Lost) {
			continue
		}
		told = append(told, o.Lost)
		size := fmt.Sprintf("%d bytes of instructions (%s), past its cap (%d KiB by default)", o.Bytes, strings.Join(o.Files, " + "), limit.Bytes>>10)
		if !slices.ContainsFunc(before, func(old instructions.Overflow) bool { return old.Dir == o.Dir }) {
			refusal := fmt.Errorf("nothing was rendered: %s would get %s, and would drop everything from %s:%d; %s", h.Title, size, o.Lost.Path, o.Lost.Line, remedy)
			return errors.Join(append([]error{refusal}, p.largestRules(h)...)...)
		}
		line := strings.Split(after.Text(o.Lost.Path), "\n")[o.Lost.Line-1]
		p.warn("%s:%d: %s gets %s, and drops everything from this line: %.60q; %s", o.Lost.Path, o.Lost.Line, h.Title, size, line, remedy)
	}
	return nil
}

func (p *plan) repeatRemedy(h *hosts.Host, r instructions.Repeat, mendable bool) string {
	first, second := p.byName[r.First.Path], p.byName[r.Second.Path]
	private := p.ignoredHome(first, second)
	switch {
	case r.First.Path != r.Second.Path && p.reader.SameFile(r.First.Path, r.Second.Path):
		return "one is a link to the other; delete the link, and render gives each host a file that it loads once"
	case mendable:
		return `"cortexbuild remediate apply ` + ArrangePlan + `" gives each host each rule once`
	case first != nil && second != nil && first.twin == second:
		return "it loads only one of two exact copies, and an import is spelled differently in each; give the import a line of its own, or make it a link"
	case private != "":
		return "the copy is for another host, as git ignores " + private + "; stop ignoring that file, and render moves the copy there"
	case r.First.Path == r.Second.Path && h.Always.Renamed.File != "":
		return fmt.Sprintf("if %s in %s names it, take it out there", h.Always.Renamed.Key, h.Always.Renamed.File)
	case r.First.Path == r.Second.Path:
		return "remove the import that brings it again"
	}
	return `keep the text in one rule; with no "hosts" line, it reaches every host once`
}

// ignoredHome returns the file that would hold one of two outputs' common rules, if git did not ignore it; or "".
func (p *plan) ignoredHome(a, b *output) string {
	if a == nil || b == nil || !slices.ContainsFunc(a.sources, func(s *Source) bool { return slices.Contains(b.sources, s) }) {
		return ""
	}
	for _, h := range hosts.All {
		own := h.Always.Own
		if len(own) > 1 && (a.name == own[0] || b.name == own[0]) && p.repo.IgnoredInEveryClone(own[1]) {
			return own[1]
		}
	}
	return ""
}

// largestRules lists the rules that weigh most in AGENTS.md, with the line that would take each out of it.
func (p *plan) largestRules(h *hosts.Host) (lines []error) {
	const shown = 8 // enough to choose from
	for i, pt := range p.byName[agentsFile].largestParts() {
		text := fmt.Sprintf("  %6d bytes  %s", len(pt.text), pt.source.Path)
		var had []string
		for _, name := range pt.source.from {
			had = union(had, []string{layoutOf(name).host})
		}
		if len(had) > 0 && !slices.Contains(had, h.Name) {
			text += fmt.Sprintf(` ("hosts: [%s]" puts it back where it was)`, strings.Join(had, ", "))
		}
		if i < shown {
			lines = append(lines, errors.New(text))
		}
	}
	return lines
}

// largestParts returns the parts that have a source, largest first. The output may be nil.
func (o *output) largestParts() []part {
	if o == nil {
		return nil
	}
	parts := slices.DeleteFunc(slices.Clone(o.parts), func(p part) bool { return p.source == nil })
	slices.SortStableFunc(parts, func(a, b part) int { return len(b.text) - len(a.text) })
	return parts
}
