// Package tasks finds what a command asks of the build: a runner's task, the package manager (manager.go),
// and the packages, programs and features that a flag selects (cargo.go, modules.go). Nothing is run.
package tasks

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A command is a step of a document.
type command struct {
	ref.Step
	doc *ref.Document
}

// Extract returns what a document's commands name.
func Extract(d *ref.Document) (found []ref.Reference) {
	for _, step := range d.Steps {
		c := command{step, d}
		found = slices.Concat(found, c.tasks(), c.manager(), c.cargo(), c.gradle(), c.maven())
	}
	return found
}

// in returns the command as it would be run in dir.
func (c command) in(dir string) project.Call {
	call := c.Call
	call.Dir = dir
	return call
}

// after returns the place of the first word after a program's name, or 0 if the command does not start it.
func (c command) after(programs ...string) int {
	const maxWrappers = 4 // words such as "uv run" or "mise exec --"
	isProgram := func(word string) bool { return slices.Contains(programs, path.Base(word)) }
	return slices.IndexFunc(c.Words[:min(len(c.Words), maxWrappers)], isProgram) + 1
}

var plainName = lazy.Compile(`^[\w@:][\w:./@-]*$`)

// refer returns the reference that a part of a word makes, if that is a name.
func (c command) refer(word int, part string, claim ref.Claim, clues ...ref.Clue) []ref.Reference {
	w, literal := c.doc.WordOf(c.Step, word, part)
	if !literal || !plainName.MatchString(part) {
		return nil
	}
	longest := ""
	for piece := range snapshot.Words(part) {
		if len(piece) > len(longest) {
			longest = piece
		}
	}
	clues = append(clues, ref.Clue{Kind: ref.InBuild, Text: longest}, ref.Clue{Kind: ref.Deleted, Text: ref.Stem(longest + ".")})
	mention := c.doc.Text[c.Starts[0] : w.Offset+len(w.Text)]
	return []ref.Reference{{Rule: "command", Subject: w.Text, Offset: w.Offset, Mention: mention, Clues: clues, Claim: claim}}
}

// runners gives each program's word for a task.
var runners = map[string]string{
	"make": "target", "npm": "script", "pnpm": "script", "yarn": "script", "bun": "script", "composer": "script",
	"just": "recipe", "task": "task", "poe": "task", "mise": "task",
}

// tasks claims each word that follows a runner. Which of them are tasks is for the project to say.
func (c command) tasks() (found []ref.Reference) {
	const maxWords = 20
	noun := ""
	for i, word := range c.Words[:min(len(c.Words), maxWords)] {
		if noun == "" {
			noun = runners[word]
			continue
		}
		if strings.HasPrefix(word, "-") {
			_, word, _ = strings.Cut(word, "=")
		}
		if word != "run" {
			found = append(found, c.refer(i, word, &task{c, word, noun})...)
		}
	}
	return found
}

// A task is a name that is given to a runner.
type task struct {
	command
	name, noun string
}

// answer returns the best verdict of any folder where the command may run. It is not ok if one takes the name for no task.
func (t *task) answer(s *snapshot.Snapshot) (best project.Answer, ok bool) {
	for _, dir := range t.doc.DirsOf(t.Step, s) {
		answers := s.Project().Resolve(t.in(dir))
		i := slices.IndexFunc(answers, func(a project.Answer) bool { return a.Name == t.name })
		if i < 0 && slices.ContainsFunc(answers, func(a project.Answer) bool { return a.Pinned && a.Verdict == project.Found }) {
			return project.Answer{}, s.Past // it selects a package, and one is there
		}
		if i < 0 {
			return best, false
		}
		if !ok || answers[i].Verdict < best.Verdict {
			best, ok = answers[i], true
		}
	}
	return best, ok
}

func (t *task) Resolve(s *snapshot.Snapshot) ref.Match {
	switch a, ok := t.answer(s); {
	case !ok:
		return ref.Match{}
	case a.Verdict == project.Found:
		return ref.Match{State: ref.Found}
	case !s.HasDir(a.Dir):
		return ref.Match{} // the fault is the folder's
	case !a.Pinned && !t.Pinned && a.Verdict != project.NeedsRun && len(s.Project().Defining(a.Runner, a.Name)) > 0:
		return ref.Match{State: ref.Loose}
	}
	return ref.Match{State: ref.Absent}
}

// standIn matches the words that stand for any task or package.
var standIn = lazy.Compile(`(^|/)(targets?|task|script|recipe|command|cmd|package|pkg|workspace|project|[A-Z_]+)$|[:./]$`)

// fault returns what is common to all that a command lacks.
func (c command) fault(name, message string, known []string) ref.Fault {
	// A text for any project names the tasks that any project has.
	generic := !c.doc.IsRule && project.Usual(name)
	f := ref.Fault{Message: message, Placeholder: generic || standIn.MatchString(name) || ref.IsPlaceholder(name), Suggestion: artefacts.Nearest(name, known)}
	if i := slices.IndexFunc(known, func(other string) bool { return slices.Equal(wordsOf(other), wordsOf(name)) }); i >= 0 {
		f.Replacement = known[i]
	}
	return f
}

// wordsOf returns a name's words in order of the alphabet, so that test_unit is unit-test.
func wordsOf(name string) []string {
	return slices.Sorted(strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(":-_./@", r) }))
}

func (t *task) Explain(s *snapshot.Snapshot) ref.Fault {
	a, _ := t.answer(s)
	f := t.fault(t.name, fmt.Sprintf("%s has no %s %q", cmp.Or(a.File, "the workspace"), t.noun, t.name), a.Known)
	f.Unread, f.Unlisted = a.Unread, a.Verdict != project.Doubtful
	switch a.Verdict {
	case project.NeedsRun:
		f.Message, f.Replacement = fmt.Sprintf(`%s has no command %q; a script needs "run" before it`, t.Words[0], t.name), "run "+t.name
	case project.NoPackage:
		f.Message = fmt.Sprintf("no package in the workspace is named %q", t.name)
	case project.NoFile:
		// "task" and "just" start phrases too, and a library's users have other files than it does.
		plain := a.Runner == "make" || project.Usual(t.name)
		f.Message = fmt.Sprintf("no file here defines the %s %q for %s", t.noun, t.name, a.Runner)
		f.Unlisted = slices.ContainsFunc(s.Former().Listed.Under(a.Dir), func(file string) bool { return project.Defines(a.Runner, a.Dir, file) })
		f.Near = plain && t.doc.IsRule && !s.Project().MayGain(a.Runner, a.Dir)
	}
	if dirs := s.Project().Defining(a.Runner, t.name); len(dirs) == 1 && a.Verdict != project.NeedsRun {
		f.Suggestion, f.Replacement = "run it in "+dirs[0], ""
	}
	return f
}
