package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// lineBudget is the most lines that a host should load at start.
const lineBudget = 200

// signpostShare is how many times fewer lines than the main instructions a text has when it only points to them.
const signpostShare = 5

// What a fault costs of its host's share in a check.
const (
	whole   = 1.0
	half    = 0.5
	quarter = 0.25
)

// Reach is what one host is given at its start, as "cortexbuild explain" shows it.
type Reach struct {
	Host  string
	Files []string // those that say something
	Lines int      // that people wrote

	Missed, Twice, Over []Fault

	repeatRemedy string // for the first of Twice
}

// Faults returns them all, the gravest first.
func (r Reach) Faults() []Fault { return slices.Concat(r.Missed, r.Over, r.Twice) }

// A Fault is one way in which the instructions do not serve a host.
type Fault struct {
	Message  string
	evidence []artefacts.Evidence
	cost     float64
}

// worst returns the cost of the gravest fault.
func worst(faults []Fault) (cost float64) {
	for _, fault := range faults {
		cost = max(cost, fault.cost)
	}
	return cost
}

func findReach(f *facts) []Reach {
	var all []Reach
	for _, name := range instructions.UsedHosts(f.repo, f.tree) {
		host := hosts.Get(name)
		e := f.reader.Explain(host, f.files, instructions.Question{})
		r := Reach{Host: name}
		var loaded []string
		for _, l := range e.Files {
			if l.When == instructions.AtStart && !slices.Contains(loaded, l.Path) {
				loaded = append(loaded, l.Path)
			}
		}
		r.Files = slices.DeleteFunc(slices.Clone(loaded), func(name string) bool { return !f.reader.Says(name) })
		r.Lines, r.Over = f.measure(r.Files)
		for _, o := range f.reader.Overflows(host, f.files) {
			r.Over = append(r.Over, Fault{"drops the end of " + o.Lost.Path + ", which is past its size cap", []artefacts.Evidence{o.Lost}, whole})
		}
		for _, t := range e.Twice {
			message := "reads the same text in " + t.First.Path + " and " + t.Second.Path
			if t.First.Path == t.Second.Path {
				message = "reads " + t.First.Path + " itself, and again through an import"
			}
			r.Twice = append(r.Twice, Fault{message, []artefacts.Evidence{t.Second, t.First}, whole})
		}
		if len(e.Twice) > 0 {
			r.repeatRemedy = repeatRemedy(host, e.Twice[0], e.Files)
		}
		r.Missed = append(f.misspelt(loaded), f.missed(e, r.Lines)...)
		if len(r.Files) == 0 {
			r.Missed = []Fault{{"loads no instructions at start", firstLines(f.rootFiles(true)...), whole}}
		}
		all = append(all, r)
	}
	return all
}

// repeatRemedy says how to give a host one copy of a text.
func repeatRemedy(host *hosts.Host, t instructions.Repeat, files []instructions.Loaded) string {
	const movable = "CLAUDE.md" // the one file that its own host also finds where the others do not
	remedy, involved := "keep it in only one of "+t.First.Path+" and "+t.Second.Path, []string{t.First.Path, t.Second.Path}
	for _, l := range files {
		if l.Path == t.First.Path && l.Path == t.Second.Path && l.Via != "" {
			remedy, involved = "remove the import of "+l.Path+" from "+l.Via, []string{l.Path, l.Via}
		}
	}
	if slices.Contains(involved, movable) && slices.Contains(host.Always.Others, movable) {
		remedy += ", or move " + movable + " into .claude/, where other hosts do not read it"
	}
	return remedy
}

// measure counts the lines of the files that a host loads. The cost of too many
// grows in one step, so that an edit seldom changes a stored score.
func (f *facts) measure(names []string) (lines int, over []Fault) {
	for _, part := range f.written(names) {
		before := lines
		lines += strings.Count(strings.TrimRight(part.Body, " \t\n"), "\n") + 1
		if before <= lineBudget && lines > lineBudget {
			at := artefacts.Evidence{Path: part.Path, Line: part.BodyLine + lineBudget - before}
			over = []Fault{{fmt.Sprintf("loads over %d lines at start", lineBudget), []artefacts.Evidence{at}, half}}
		}
	}
	if lines > 2*lineBudget {
		over[0].Message, over[0].cost = fmt.Sprintf("loads over %d lines at start", 2*lineBudget), whole
	}
	return lines, over
}

// misspelt returns the text that a host would load, but for a wrong name in an import or of the file itself.
func (f *facts) misspelt(loaded []string) (faults []Fault) {
	for _, x := range f.checked.Findings {
		switch {
		case x.Rule == "import" && x.Severity == check.Error && slices.Contains(loaded, x.Path):
			faults = append(faults, Fault{"does not get " + x.Subject + ", which " + x.Path + " imports", places(x), half})
		case x.Rule == "unloaded" && !strings.Contains(x.Path, "/skills/"):
			faults = append(faults, Fault{"does not load " + x.Path + " (" + x.Suggestion + ")", firstLines(x.Path), half})
		}
	}
	return faults
}

// missed picks, from all that does not reach a host, what is meant for it: an AGENTS.md,
// a rule in its own folder, or a root file beside which its own is only a signpost.
func (f *facts) missed(e instructions.Explanation, lines int) (faults []Fault) {
	host, roots := hosts.Get(e.Host), f.rootFiles(true)
	var nested []string
	for _, u := range e.Unreached {
		lost := len(strings.Join(slices.DeleteFunc(u.Paragraphs, notFor(host)), ""))
		most, shared := 2*lost > len(f.text(u.Path)), path.Base(u.Path) == hosts.SharedFile
		message := "misses a part of " + u.Path
		if most {
			message = "does not load " + u.Path
		}
		fault := Fault{message, []artefacts.Evidence{{Path: u.Path, Line: u.Line}}, half}
		switch {
		case lost == 0:
		case f.rendered[u.Path] != nil && !most: // a rule may be for some hosts only
		case strings.HasPrefix(u.Path, host.Rules.Dir+"/"):
			faults = append(faults, fault)
		case !slices.Contains(roots, u.Path):
			if shared && !host.Always.OnlyAtStart && !isAside(path.Dir(u.Path)) {
				nested = append(nested, u.Path)
			}
		case shared, most && strings.Count(f.text(u.Path), "\n") > lines*signpostShare:
			faults = append(faults, fault)
		}
	}
	if len(nested) > 0 {
		faults = append(faults, Fault{"misses what the AGENTS.md of a subfolder says", firstLines(nested...), quarter})
	}
	return faults
}

// notFor returns a test of whether a host loses nothing with a paragraph: it only says which other host
// a file is for, or points to a host's file, as "Read CLAUDE.md" does.
func notFor(host *hosts.Host) func(words string) bool {
	const maxBytes = 200
	own, _, _ := strings.Cut(host.Title, " ")
	return func(words string) bool {
		words = " " + words + " "
		if len(words) > maxBytes || strings.Contains(words, " "+own+" ") {
			return false
		}
		return slices.ContainsFunc(hosts.All, func(h *hosts.Host) bool { return strings.Contains(strings.ToLower(words), " "+h.Name+" ") })
	}
}

// perHost makes a check of one kind of fault. Its weight is shared among the hosts, and one that misses instructions
// at its start earns none of it: otherwise losing a long or a repeated file would raise the score.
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
			if worst(r.Missed) < half {
				c.earned += (1 - worst(kind(r))) / float64(len(f.reach))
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
			x.add(subject+" "+fault.Message, fault.evidence...)
		}
	}
	return x
}

var sizeBudget = perHost(func(r Reach) []Fault { return r.Over }, "Over budget", fmt.Sprintf("No host loads over %d lines at start.", lineBudget))

func noDoubleLoading(f *facts) Check {
	c := perHost(func(r Reach) []Fault { return r.Twice }, "Loaded twice", "No host loads the same text twice.")(f)
	if i := slices.IndexFunc(f.reach, func(r Reach) bool { return len(r.Twice) > 0 }); i >= 0 {
		c.Fix = "Give each host one copy of the text: " + f.reach[i].repeatRemedy + "."
	}
	return c
}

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
		earned += 1 - worst(r.Missed)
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
