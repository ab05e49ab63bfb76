package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// The sources of a command, best first.
const (
	gatedTask    = iota // a task with the purpose's customary name, whose work CI does
	wholeStep           // what CI runs on the whole project
	namedTask           // any other task with that name
	conventional        // the ecosystem's own command, or a configured tool's
	otherTask           // a task that serves the purpose under another name
	partialStep         // what CI runs on a part, or with options of its own; kept only for want of any other
)

// maxCommands is how many commands are kept for one purpose in one folder: only the best are ever quoted.
const maxCommands = 4

type candidate struct {
	Command
	rank int
}

func (p *Project) findCommands() {
	found := slices.Concat(p.taskCommands(), p.stepCommands(), slices.DeleteFunc(p.conventionalCommands(), p.contradictsCI))
	depth := func(c candidate) int { return strings.Count(path.Join("/x", c.Dir), "/") }
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(slices.Index(allPurposes, a.Purpose)-slices.Index(allPurposes, b.Purpose),
			depth(a)-depth(b), cmp.Compare(a.Dir, b.Dir), a.rank-b.rank)
	})
	seen := map[place]int{}
	for _, c := range found {
		same, group := place{c.Purpose, c.Dir, c.Run}, place{c.Purpose, c.Dir, ""}
		if seen[same]++; seen[same] > 1 || strings.ContainsAny(c.Run, "\r\n`") {
			continue
		}
		if seen[group]++; seen[group] > maxCommands || c.rank == partialStep && seen[group] > 1 {
			continue
		}
		c.Partial = c.Partial || c.rank == partialStep
		if c.Dir != "." {
			c.Run = "cd " + quote(c.Dir) + " && " + c.Run
		}
		p.Commands = append(p.Commands, c.Command)
	}
}

// contradictsCI reports whether CI serves a command's purpose, but never with its program, as
// where a Swift package is tested with xcodebuild.
func (p *Project) contradictsCI(c candidate) bool {
	ci, own := p.ci(), p.Follow(c.Run, c.Dir)
	return c.Dir == "." && ci.Does(c.Purpose) && !ci.sharesProgram(own, c.Purpose)
}

var (
	// sideEffects matches the names of tasks and commands that do more than check, or never end.
	sideEffects = lazy.Compile(`(?i)(^|[^a-z])(watch|live|dev|serve|start|ui|debug|release|publish|deploy|push|install|clean|update|generate|gen|docs?|docker|image|setup|prepare|version)([^a-z]|$)`)
	// kinds matches the names of other tasks that may stand for a purpose.
	kinds = map[string]lazy.Regexp{
		Build:     lazy.Compile(`^(all$|compile$|build\b)`),
		Test:      lazy.Compile(`^(tests?\b|unit|spec$|py$|check$|phpunit$|pytest$)`),
		Lint:      lazy.Compile(`lint|^(check|vet|clippy|ruff|ruff-check|flake8|rubocop|cs|phpcs|phpstan|psalm|style)$`),
		Format:    lazy.Compile(`format|fmt|^(prettier|black|style|cs-fix)$`),
		Typecheck: lazy.Compile(`type|^(tsc|mypy|pyright|phpstan|psalm|check)$`),
	}
)

func (p *Project) taskCommands() []candidate {
	var found []candidate
	for i := range p.Tasks {
		task := &p.Tasks[i]
		if task.private || !plainWord.MatchString(task.Name) || strings.ContainsAny(task.Name, "%/") || sideEffects.MatchString(task.Name) {
			continue
		}
		var t *trace
		for _, purpose := range allPurposes {
			rank := namedTask
			if taskNames[task.Name] != purpose || task.Runner == "pre-commit" {
				if rank = otherTask; !kinds[purpose].MatchString(task.Name) {
					continue
				}
			}
			if purpose == Lint && strings.Contains(task.Name, "fix") {
				continue // it edits, where one asked to check
			}
			if t == nil {
				t = p.newTrace()
				t.task(task)
			}
			if !t.Does(purpose) {
				continue
			}
			if rank == namedTask && p.ci().sharesProgram(t.Effect, purpose) {
				rank = gatedTask
			}
			found = append(found, candidate{Command{Purpose: purpose, Run: p.typed(task), Dir: task.Dir, At: task.At, Ecosystem: task.Ecosystem()}, rank})
		}
	}
	return found
}

// typed returns what starts a task in its own folder.
func (p *Project) typed(task *Task) string {
	run := runnerNamed(task.Runner).run
	switch task.Runner {
	case "npm":
		manager := cmp.Or(p.packages[place{kind: "javascript", dir: task.Dir}].Manager, "npm")
		if run = manager + " run"; task.Name == "test" && manager != "bun" {
			run = manager
		}
	case "rake", "fastlane":
		if p.first(task.Dir, "Gemfile") != "" {
			run = "bundle exec " + run
		}
	case "poe":
		run = p.pythonPrefix(p.packages[place{kind: "python", dir: task.Dir}], "poethepoet") + run
	}
	return run + " " + task.Name
}

// stepCommands returns the commands of pull-request pipelines that can be
// typed as they stand: no variable, no path that only CI has, and no side effect.
func (p *Project) stepCommands() []candidate {
	var found []candidate
	for _, pipeline := range p.CI {
		if !pipeline.OnPullRequest {
			continue
		}
		for _, step := range pipeline.Steps {
			for _, call := range split(step.Run, step.Dir) {
				if call.Dir == "" || !own(call.Dir) || !p.tree.HasDir(call.Dir) || !portable(call) {
					continue
				}
				purposes := p.Purposes(call.Text, call.Dir)
				named := taskNames[call.Text[strings.LastIndexAny(call.Text, " :")+1:]]
				for _, purpose := range purposes {
					if named != "" && named != purpose && slices.Contains(purposes, named) {
						continue // a build that happens to check types is not the way to check them
					}
					command := Command{Purpose: purpose, Run: call.Text, Dir: call.Dir, At: at(pipeline.Path, step.Line)}
					found = append(found, candidate{command, p.stepRank(call, purpose, purposes)})
				}
			}
		}
	}
	return found
}

var ciOnly = lazy.Compile(`[$\\]|\{\{|%\w+%|<<|--no-sync|[ =]["']?[/~]|^(sudo|xargs) |\b(release|publish|deploy|push|watch)\b`)

func portable(call Call) bool {
	return !ciOnly.MatchString(strings.ReplaceAll(call.Text, "--release", ""))
}

// stepRank prefers a step that runs one known program, for one purpose, with nothing to narrow it.
func (p *Project) stepRank(call Call, purpose string, purposes []string) int {
	words, _ := unwrap(call.Words, call.Dir)
	if len(purposes) > 1 || !slices.Contains(does(words), purpose) || assignment.MatchString(call.Text) {
		return partialStep
	}
	for _, arg := range words[1:] {
		if served()[program(words[0])+" "+arg] == nil && !wholeArguments[strings.TrimSuffix(arg, "/")] {
			return partialStep
		}
	}
	return wholeStep
}

var wholeArguments = set(". ./... src lib tests -v -q -race --all --workspace --all-features --all-targets --locked --noEmit -- -D warnings -B")
