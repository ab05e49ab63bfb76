package assess

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// lineBudget is the most lines that a host should load at start.
const lineBudget = 200

// signpostShare is how many times shorter than the main instructions a text is when it only points to them.
const signpostShare = 5

// Reach is what one host is given at its start.
type Reach struct {
	Host  string
	Files []string // those that say something
	Lines int      // that people wrote
	// Each of these is a fault, with the places that show it.
	Missed, Twice, Over []Fault
}

// Faults returns them all, the gravest first.
func (r Reach) Faults() []Fault { return slices.Concat(r.Missed, r.Over, r.Twice) }

// A Fault is one way in which the instructions do not serve a host.
type Fault struct {
	Message  string
	Evidence []artefacts.Evidence
}

func findReach(f *facts) []Reach {
	var all []Reach
	for _, load := range f.reader.Loads(instructions.UsedHosts(f.repo, f.tree)) {
		r := Reach{Host: load.Host, Files: slices.DeleteFunc(slices.Clone(load.Files), func(name string) bool { return !f.says(name) })}
		for _, part := range f.written(load.Files) {
			before := r.Lines
			if r.Lines += writtenLines(part.Body); before <= lineBudget && r.Lines > lineBudget {
				at := artefacts.Evidence{Path: part.Path, Line: part.BodyLine + lineBudget - before}
				r.Over = append(r.Over, Fault{fmt.Sprintf("loads over %d lines at start", lineBudget), []artefacts.Evidence{at}})
			}
		}
		for _, o := range f.reader.Overflows(hosts.Get(load.Host), f.files) {
			r.Over = append(r.Over, Fault{"drops the end of " + o.Lost.Path + ", which is past its size cap", []artefacts.Evidence{o.Lost}})
		}
		for _, t := range load.Twice {
			r.Twice = append(r.Twice, Fault{"reads the same text in " + t.First.Path + " and " + t.Second.Path, []artefacts.Evidence{t.Second, t.First}})
		}
		r.Missed = f.missed(r, load.Files)
		all = append(all, r)
	}
	return all
}

// missed returns what a host should load at its start, and does not.
func (f *facts) missed(r Reach, loaded []string) []Fault {
	if len(r.Files) == 0 {
		return []Fault{{"loads no instructions at start", firstLines(f.rootFiles(true)...)}}
	}
	var faults []Fault
	for _, x := range f.findings {
		if x.Rule == "import" && x.Severity == check.Error && slices.Contains(loaded, x.Path) {
			faults = append(faults, Fault{"does not get " + x.Subject + ", which " + x.Path + " imports", f.places([]check.Finding{x})})
		}
	}
	// Render gives each host what its rules are for, so only what people keep by hand can be left out by mistake.
	names := slices.DeleteFunc(f.rootFiles(true), func(name string) bool { return f.rendered[name] != nil })
	longest := 0
	for _, name := range names {
		longest = max(longest, len(f.text(name)))
	}
	given := ""
	for _, name := range r.Files {
		given += f.text(name) + "\n"
	}
	for _, name := range names {
		size := len(f.text(name))
		shared := name == hosts.SharedFile && size*signpostShare >= longest
		main := size == longest && len(given)*signpostShare < longest
		if (shared || main) && !holdsMost(given, f.text(name)) {
			return append(faults, Fault{"does not load " + name, firstLines(name, r.Files[0])})
		}
	}
	return faults
}

// holdsMost reports whether a text has most of another's lines, as a copy does that has fallen a little behind.
func holdsMost(text, other string) bool {
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	held := 0
	for line := range strings.Lines(other) {
		if line = strings.TrimSpace(line); lines[line] {
			held += len(line)
		} else {
			held -= len(line)
		}
	}
	return held >= 0
}

// perHost makes a check of one kind of fault. Its weight is shared among the hosts, and one that misses
// instructions earns none of it: otherwise losing a long or a repeated file would raise the score.
func perHost(kind func(Reach) []Fault, lead, clean string) func(*facts) Check {
	return func(f *facts) Check {
		if len(f.loaded()) == 0 {
			c := skipped("No host loads any instructions.")
			c.possible = 1
			return c
		}
		c := f.hostFaults(kind).or(lead, passed(clean, firstLines(f.loaded()...)...))
		c.earned = 0
		for _, r := range f.reach {
			if len(r.Missed)+len(kind(r)) == 0 {
				c.earned += 1 / float64(len(f.reach))
			}
		}
		return c
	}
}

// hostFaults says each fault once, with the hosts that have it.
func (f *facts) hostFaults(kind func(Reach) []Fault) *faults {
	who := map[string][]string{}
	for _, r := range f.reach {
		for _, fault := range kind(r) {
			who[fault.Message] = slices.Compact(append(who[fault.Message], r.Host))
		}
	}
	x := &faults{}
	for _, r := range f.reach {
		for _, fault := range kind(r) {
			subject := strings.Join(who[fault.Message], ", ")
			if len(who[fault.Message]) > 1 {
				subject = "each of " + subject
			}
			x.add(subject+" "+fault.Message, fault.Evidence...)
		}
	}
	return x
}

var (
	sizeBudget      = perHost(func(r Reach) []Fault { return r.Over }, "Over budget", fmt.Sprintf("No host loads over %d lines at start.", lineBudget))
	noDoubleLoading = perHost(func(r Reach) []Fault { return r.Twice }, "Loaded twice", "No host loads the same text twice.")
)

// overBudget reports whether some host should be given less.
func (f *facts) overBudget() bool {
	return slices.ContainsFunc(f.reach, func(r Reach) bool { return len(r.Over) > 0 })
}

func hostReach(f *facts) Check {
	if rootInstructions(f).Status == Fail || len(f.reach) == 0 {
		c := skipped("There are no root instructions to reach, or no host is in use.")
		c.possible = 1
		return c
	}
	var names []string
	earned := 0.0
	for _, r := range f.reach {
		names = append(names, r.Host)
		if len(r.Missed) == 0 {
			earned++
		} else if len(r.Files) > 0 {
			earned += 0.5
		}
	}
	clean := passed("Instructions reach "+strings.Join(names, ", ")+".", firstLines(f.loaded()...)...)
	c := f.hostFaults(func(r Reach) []Fault { return r.Missed }).or("Not reached", clean)
	c.earned = earned / float64(len(names))
	return c
}

// loaded returns the files that some host loads at start, and that say something.
func (f *facts) loaded() []string {
	var names []string
	for _, r := range f.reach {
		for _, name := range r.Files {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// written returns the texts that people wrote for the files, each once. A
// rendered file stands for its always-on rules, so what rendering adds is free.
func (f *facts) written(names []string) []*rules.Source {
	sources, err := rules.ReadSources(f.repo)
	var parts []*rules.Source
	add := func(part *rules.Source) {
		if !slices.ContainsFunc(parts, func(p *rules.Source) bool { return p.Path == part.Path }) {
			parts = append(parts, part)
		}
	}
	for _, name := range names {
		if real, err := f.repo.Resolve(name); err == nil {
			name = real
		}
		drifted := slices.ContainsFunc(f.drift.Files, func(s rules.FileState) bool { return s.Path == name })
		if err != nil || drifted || len(f.rendered[name]) == 0 {
			add(&rules.Source{Path: name, Body: f.text(name), BodyLine: 1})
			continue
		}
		for _, rule := range sources.Rules {
			if len(rule.Globs) == 0 && slices.Contains(f.rendered[name], rule.Path) {
				add(rule)
			}
		}
	}
	return parts
}

// writtenLines counts a text's lines; one that only imports others has none.
func writtenLines(text string) int {
	if !slices.ContainsFunc(markdown.Blocks(text), func(b markdown.Block) bool { return !isPlumbing(b) }) {
		return 0
	}
	return strings.Count(strings.TrimRight(text, " \t\n"), "\n") + 1
}
