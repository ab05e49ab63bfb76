package assess

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// lineBudget is the most lines that a host should load at start.
const lineBudget = 200

const noInstructions = "No host loads any instructions."

// says reports whether an instruction file holds more than front matter, headings, comments and imports.
func (f *facts) says(name string) bool {
	text := f.text(name)
	if doc, err := front.Parse(name, text); err == nil {
		text = doc.Body
	}
	return slices.ContainsFunc(markdown.Blocks(text), func(b markdown.Block) bool {
		return b.Kind != markdown.Heading && !isPlumbing(b)
	})
}

// isPlumbing reports whether a block is a comment, or only imports other files.
func isPlumbing(b markdown.Block) bool {
	return b.Kind == markdown.Comment || !slices.ContainsFunc(b.Lines, func(l markdown.Line) bool {
		words := strings.Fields(l.Text)
		return len(words) > 1 || len(words) == 1 && words[0][0] != '@'
	})
}

// loaded returns the files that some host loads at start, and that say something.
func (f *facts) loaded() []string {
	var names []string
	for _, load := range f.loads {
		for _, name := range load.Files {
			if f.says(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func rootInstructions(f *facts) Check {
	names := f.loaded()
	var empty []string
	for _, file := range f.files {
		if file.Kind != instructions.Always || file.Nested {
			continue
		}
		if f.says(file.Path) {
			names = append(names, file.Path)
		} else {
			empty = append(empty, file.Path)
		}
	}
	if len(names) > 0 {
		return passed(names[0]+" holds instructions.", firstLines(names[0])...)
	}
	c := failed("No root instruction file says anything to an agent.", firstLines(empty...)...)
	c.LookedFor = []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"}
	return c
}

func hostReach(f *facts) Check {
	root := rootInstructions(f)
	if root.Status == Fail || len(f.loads) == 0 {
		return skipped("There are no root instructions to reach, or no host is in use.")
	}
	var x faults
	var reached []string
	for _, load := range f.loads {
		reached = append(reached, load.Host)
		if !slices.ContainsFunc(load.Files, f.says) {
			x.add(load.Host, root.Evidence...)
		}
	}
	return x.or("These hosts load no instructions at start", passed("Instructions reach "+strings.Join(reached, ", ")+".", firstLines(f.loaded()...)...))
}

func commandsNamed(f *facts) Check {
	var x faults
	var at []artefacts.Evidence
	for _, purpose := range []string{project.Test, project.Build} {
		command, exists := f.essential(purpose)
		if named := f.named(purpose); len(named) > 0 {
			at = append(at, named[0])
		} else if exists {
			x.add(fmt.Sprintf("%s (`%s`)", purpose, command.Run), command.At)
		}
	}
	clean := passed("The instructions name the project's commands.", at...)
	if len(at) == 0 {
		clean = skipped("The project shows no test or build command.")
	}
	return x.or("The instructions name no command to", clean)
}

func sizeBudget(f *facts) Check {
	loaded := f.loaded()
	if len(loaded) == 0 {
		return skipped(noInstructions)
	}
	var x faults
	for _, load := range f.loads {
		lines := 0
		for _, part := range f.written(load.Files) {
			if lines += writtenLines(part.Body); lines > lineBudget {
				x.add(fmt.Sprintf("%s loads over %d lines at start", load.Host, lineBudget),
					artefacts.Evidence{Path: part.Path, Line: part.BodyLine + writtenLines(part.Body) - (lines - lineBudget)})
				break
			}
		}
		h := hosts.Get(load.Host)
		for _, o := range f.reader.Overflows(h, f.files) {
			x.add(fmt.Sprintf("%s drops the text from %s:%d on, which is past its size cap", h.Title, o.Lost.Path, o.Lost.Line), o.Lost)
		}
	}
	return x.or("Over budget", passed(fmt.Sprintf("No host loads over %d lines at start.", lineBudget), firstLines(loaded...)...))
}

// written returns the texts that people wrote for the files, each once. A
// rendered file stands for its always-on rules, so what rendering adds is free.
func (f *facts) written(names []string) []*rules.Source {
	rendered := rules.Rendered(f.repo)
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
		if err != nil || drifted || len(rendered[name]) == 0 {
			add(&rules.Source{Path: name, Body: f.text(name), BodyLine: 1})
			continue
		}
		for _, rule := range sources.Rules {
			if len(rule.Globs) == 0 && slices.Contains(rendered[name], rule.Path) {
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

func noDoubleLoading(f *facts) Check {
	loaded := f.loaded()
	if len(loaded) == 0 {
		return skipped(noInstructions)
	}
	var x faults
	for _, load := range f.loads {
		for _, r := range load.Twice {
			x.add(fmt.Sprintf("%s reads %d lines in both %s and %s", load.Host, r.Lines, r.First.Path, r.Second.Path), r.Second, r.First)
		}
	}
	return x.or("Loaded twice", passed("No host loads the same text twice.", firstLines(loaded...)...))
}

func renderedInSync(f *facts) Check {
	if f.driftErr != nil {
		c := failed("Nothing can be rendered: " + f.driftErr.Error() + ".")
		if where := new(artefacts.Error); errors.As(f.driftErr, &where) {
			c.Evidence = []artefacts.Evidence{{Path: where.Path, Line: max(1, where.Line)}}
		}
		return c
	}
	var x faults
	for _, file := range f.drift.Files {
		if file.State != rules.Unmanaged {
			x.add(file.Path+" ("+file.State+")", firstLines(slices.DeleteFunc([]string{file.Path, file.Source}, func(name string) bool { return !f.tree.Has(name) })...)...)
		}
	}
	clean := passed("Every rendered file matches its source.", firstLines(rules.LockPath)...)
	if len(rules.Rendered(f.repo)) == 0 {
		clean = skipped("Nothing is rendered from .cortexbuild/.")
	}
	return x.or("Out of sync", clean)
}

func packageRules(f *facts) Check {
	var x faults
	var covered []string
	dirs := map[string]bool{}
	for _, u := range f.units {
		if len(u.sources) == 0 {
			continue
		}
		if dirs[u.Dir] = true; !u.Member {
			continue
		}
		dir := u.Dir
		for dir != "." && !f.instructed[dir] {
			dir = path.Dir(dir)
		}
		if dir == "." {
			x.add(u.Dir, firstLines(u.Manifest)...)
		} else {
			covered = append(covered, u.Manifest)
		}
	}
	if len(dirs) < 2 || len(covered)+len(x.items) == 0 {
		return skipped("This is not a monorepo.")
	}
	return x.or("No scoped rule or nested instruction file covers", passed("Each package has instructions of its own.", firstLines(covered...)...))
}

// linted makes a check that fails on the errors of one lint rule. It applies
// where a file of one of the kinds has a line that matches holds.
func linted(rule, what, holds string, kinds ...instructions.Kind) func(*facts) Check {
	return func(f *facts) Check {
		var at []artefacts.Evidence
		for _, file := range f.files {
			if slices.Contains(kinds, file.Kind) && lineHolding(f.peek(file.Path), holds) > 0 {
				at = append(at, firstLines(file.Path)...)
			}
		}
		clean := passed("Every "+what+" is valid.", at...)
		if len(at) == 0 {
			clean = skipped("There is no " + what + ".")
		}
		return f.lintErrors(rule).or("Invalid", clean)
	}
}

// lintErrors leaves out warnings, which cannot be decided from the files.
func (f *facts) lintErrors(names ...string) *faults {
	x := &faults{}
	for _, finding := range f.findings {
		if slices.Contains(names, finding.Rule) && finding.Severity == check.Error {
			x.add(finding.Path+": "+strings.TrimSuffix(finding.Message, "."), artefacts.Evidence{Path: finding.Path, Line: max(1, finding.Line)})
		}
	}
	return x
}
