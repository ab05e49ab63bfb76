package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// An absence is a task that is in none of the folders where its step may run.
type absence struct {
	step
	project.Answer
}

// taskRunners gives each runner's word for a task, its file, and what to type before a task.
var taskRunners = map[string]struct{ noun, file, run string }{
	"make":     {"target", "Makefile", "make"},
	"npm":      {"script", "package.json", "npm run"},
	"composer": {"script", "composer.json", "composer run"},
	"just":     {"recipe", "justfile", "just"},
	"task":     {"task", "Taskfile", "task"},
	"poe":      {"task", "pyproject.toml", "poe"},
	"mise":     {"task", "mise.toml", "mise run"},
}

func (s *session) verifyTasks(st step) {
	var best []project.Answer
	for i, dir := range st.dirs {
		answers := s.project().Resolve(st.in(dir))
		if i == 0 {
			best = answers
		}
		for j, a := range best {
			// No answer means that there the name is a file or a program.
			if len(answers) < len(best) && !slices.ContainsFunc(answers, func(b project.Answer) bool { return b.Name == a.Name }) {
				best[j].Verdict = project.Found
			} else if len(answers) == len(best) && answers[j].Verdict < a.Verdict {
				best[j] = answers[j]
			}
		}
	}
	for _, a := range best {
		if a.Verdict == project.Found {
			s.found[a.Name] = true
			s.checked("command")
		} else if a.Unread != nil {
			s.unreadable(a.Unread)
		} else if a.Pinned && a.Dir != "" && !s.tree.HasDir(a.Dir) {
			continue // the fault is the folder
		} else if first, _, several := strings.Cut(a.Name, "/"); !taskStandsIn(a.Name) && !(several && slices.Contains(a.Known, first)) {
			s.absent, s.missing[a.Name] = append(s.absent, absence{st, a}), true
			if _, ok := s.successor(a); ok {
				s.replaced[a.Runner] = true
			}
		}
	}
}

var taskStandIns = setOf("target targets task script recipe command cmd package pkg workspace project")

// taskStandsIn reports whether a task's or a package's name is one to be filled in.
func taskStandsIn(name string) bool {
	odd := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:_-./@", r)
	}
	return strings.ContainsFunc(name, odd) || strings.Contains(name, "...") || strings.ContainsAny(name[len(name)-1:], ":-./") ||
		name == strings.ToUpper(name) || taskStandIns[path.Base(name)] || standsIn(strings.ReplaceAll(name, ":", "-"))
}

var (
	forbidding = cuesOf(`not run, don't run, never run, not call, never, no _, isn't a, is no, not a`)
	// Said of a path, these mean that it may be absent. Said of a command, they tell what it does.
	chores    = cuesOf(`delete, remove, removed, deleted, rm, check for, checks for, check if, look for, their, optional, optionally, upstream, gitignored, untracked`)
	taskNouns = cuesOf(`script, scripts, target, targets, task, tasks, recipe, recipes, alias`)
	retired   = cuesOf(`was removed, were removed, been removed, was deleted, been deleted, no longer, the removed`)
	choosing  = cuesOf(`equivalent, whichever, whatever, depending, etc, if defined, if configured, if applicable, if available, when available, if there is, if the project, if the repo`)
)

// commandContext is contextAt with the ways in which people forbid a command, or offer one of several.
func (d *document) commandContext(st step) context {
	offset := st.Starts[0]
	around := d.contextAt(offset)
	b := d.blocks[d.reading().outline.blockAt(offset)]
	before, after := d.sentence(b, offset)
	whole := before + after
	around.negated = around.negated && !chores.in(whole) || retired.in(whole) || forbidding.in(lastWords(before, 3))
	around.created = around.created && !b.IsCode() && taskNouns.in(whole)
	around.example = around.example || choosing.in(before) || choosing.in(after) || b.IsCode() && choosing.in(plainWords(d.commentAbove(offset)))
	return around
}

// commentAbove returns the comment that heads the lines around offset, up to a blank one.
func (d *document) commentAbove(offset int) string {
	lines := strings.Split(d.text[max(0, offset-reach):offset], "\n")
	for _, line := range slices.Backward(lines[:len(lines)-1]) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			return line
		}
	}
	return ""
}

// judgeTask reports an absent task as firmly as the evidence allows.
func (s *session) judgeTask(a absence) {
	around := s.commandContext(a.step)
	if around.negated || around.created {
		return
	}
	r, program := taskRunners[a.Runner], a.Words[0]
	f := Finding{Rule: "command", Severity: Error, Subject: a.Name, Replacement: renamed(a.Name, a.Known),
		Message: fmt.Sprintf("%s has no %s %q", cmp.Or(a.File, "the workspace"), r.noun, a.Name)}
	if len(taskWords(f.Replacement)) > len(taskWords(a.Name)) {
		f.Suggestion, f.Replacement = f.Replacement, "" // lint:types:deno may do only a part of lint:types
	}
	elsewhere := s.project().Defining(a.Runner, a.Name)
	switch a.Verdict {
	case project.NeedsRun:
		f.Message, f.Replacement = fmt.Sprintf("%s has no command %q; a script needs \"run\" before it", program, a.Name), "run "+a.Name
	case project.NoPackage:
		f.Message = fmt.Sprintf("no package in the workspace is named %q", a.Name)
	case project.NoFile:
		if len(elsewhere) > 0 || !s.runnerGone(a, &f) {
			return
		}
	default:
		if a.Verdict == project.Doubtful {
			// Where many tasks are unseen, they come from the part that could not be read.
			if a.Runner != "npm" && len(s.found) < 3*len(s.missing) && s.taskAge(a.File, a.Name) < 0 {
				return
			}
			f.Severity, f.Message = Warning, f.Message+", though "+a.Doubt
		}
		if len(elsewhere) > 0 {
			f.Replacement, f.Suggestion = "", ""
			if len(elsewhere) == 1 {
				f.Suggestion = "run it in " + elsewhere[0]
			}
			if !a.Pinned && !a.moved {
				if f.Severity = Warning; (a.Verdict == project.Doubtful || s.found[a.Name] || !s.folderUnsaid(a, elsewhere)) && !s.outlivedTask(a) {
					return
				}
			}
		}
	}
	// A text for any project would not name so rare a runner.
	rare := a.Runner == "just" || a.Runner == "task" || a.Runner == "mise"
	ours := s.commandsAreOurs() || rare && len(s.found) > 0
	// Nor would it name a task of one project's own, or one of its packages.
	peculiar := len(elsewhere) == 0 && (rare || !project.Usual(a.Name)) && s.Kind != instructions.PersonaFile && inToolFolder(s.Path) &&
		(a.Verdict == project.Missing && len(s.missing) <= len(s.found)+2 || a.Pinned && a.Verdict <= project.Missing)
	switch {
	case !ours && !peculiar, around.example && (f.Severity == Warning || !s.describesRepo() || project.Usual(a.Name)):
		return
	case !s.describesRepo() && (f.Severity == Warning || around.doubtful) && !peculiar:
		return
	case !ours, around.example, s.mayBeExcused(a), !s.describesRepo() && around.doubtful, !s.describesRepo() && project.Usual(a.Name) && !a.Pinned && !rare:
		f.Severity = Warning
	}
	word := slices.IndexFunc(a.Words[1:], func(w string) bool { return w == a.Name || strings.HasSuffix(w, "="+a.Name) }) + 1
	if offset, ok := s.offsetOf(a.step, word, a.Name); ok {
		s.checked("command")
		s.report(f, offset)
	}
}

// mayBeExcused reports whether the text may excuse an absent task in ways that the cues miss.
// A customary task inside brackets may be any project's, as may several in a text that has no task of this one.
func (s *session) mayBeExcused(a absence) bool {
	at := a.Starts[0]
	before := s.text[max(0, at-reach):at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	inPassing := project.Usual(a.Name) && strings.Count(before, "(") > strings.Count(before, ")")
	generic := project.Usual(a.Name) && len(s.found) == 0 && len(s.missing) > 2
	generated := a.Runner == "make" && strings.Contains(s.surroundings(at), "cmake ")
	return generated || s.beyondCues(at) || namesARepo(plainWords(before)) || !s.brief() && (inPassing || generic || s.discursive(at) || s.isProcedure() && s.hedged(at))
}

// commandsAreOurs reports whether the document's commands are meant for this
// repository. A skill written for any project names only tasks that any has.
func (s *session) commandsAreOurs() bool {
	if s.describesRepo() {
		return true
	}
	own := 0
	for name := range s.found {
		if !project.Usual(name) {
			own++
		}
	}
	return (own > 0 || len(s.found) > 2) && len(s.found) >= len(s.missing) || s.reading().grounded() && s.reading().hits > len(s.missing)
}

// folderUnsaid reports whether a task that only other folders have is given
// with no hint of them. One that many have is a convention, not a command.
func (s *session) folderUnsaid(a absence, dirs []string) bool {
	return s.describesRepo() && len(dirs) <= 2 && !slices.ContainsFunc(dirs, func(dir string) bool {
		return dir == "." || s.introduces(path.Base(dir), a.Starts[0]) || strings.Contains(s.text, "cd "+dir) || s.dwellsOn(dir) || s.home != "." && within([]string{s.home}, dir)
	})
}

// runnerGone words f for a runner that has no file here, unless the file may be
// generated, or the command be for the project's users or no command at all.
func (s *session) runnerGone(a absence, f *Finding) bool {
	f.Severity = Warning
	f.Message = fmt.Sprintf("there is no %s for %s to read", taskRunners[a.Runner].file, a.Words[0])
	if t, ok := s.successor(a.Answer); ok {
		f.Message += fmt.Sprintf(", but %s has %q", t.At.Path, t.Name)
		if t.Runner != "npm" {
			f.Suggestion = taskRunners[t.Runner].run + " " + t.Name
		}
		return true
	}
	// "task" and "just" start phrases, and other programs' subcommands, too.
	plain := a.Runner == "make" || a.Runner == "npm" || a.Runner != "composer" && project.Usual(a.Name)
	return s.replaced[a.Runner] || plain && s.Kind == instructions.Always && !s.index().sparse && !s.project().MayGain(a.Runner, a.Dir)
}

// successor returns the task that another runner has in place of an absent one, however it is punctuated.
func (s *session) successor(a project.Answer) (project.Task, bool) {
	if a.Verdict != project.NoFile || a.Pinned {
		return project.Task{}, false
	}
	for _, t := range s.project().Tasks {
		if _, ok := taskRunners[t.Runner]; ok && t.Dir == a.Dir && unpunctuated.Replace(t.Name) == unpunctuated.Replace(a.Name) {
			return t, true
		}
	}
	return project.Task{}, false
}

var unpunctuated = strings.NewReplacer("-", "", "_", "", ":", "")
