package assess

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// ciStep returns the first CI step whose effect is wanted.
func (f *facts) ciStep(onPullRequest bool, wanted func(project.Effect) bool) (artefacts.Evidence, bool) {
	for _, pipeline := range f.project.CI {
		if onPullRequest && !pipeline.OnPullRequest {
			continue
		}
		for _, step := range pipeline.Steps {
			if wanted(f.project.FollowStep(step)) {
				return artefacts.Evidence{Path: pipeline.Path, Line: step.Line}, true
			}
		}
	}
	return artefacts.Evidence{}, false
}

// pipelines returns the CI files that have steps.
func (f *facts) pipelines() []string {
	var names []string
	for _, pipeline := range f.project.CI {
		names = append(names, pipeline.Path)
	}
	return names
}

func hasCI(f *facts) Check {
	if names := f.pipelines(); len(names) > 0 {
		return passed("CI is configured.", firstLines(names...)...)
	}
	// These may take all their steps from elsewhere: an included file, a shared library or the language's defaults.
	c := f.shown("CI pipeline", []sign{{"{.gitlab-ci.yml,.circleci/config.yml,azure-pipelines.yml,Jenkinsfile,.travis.yml,.cirrus.yml,bitrise.yml,codemagic.yaml}", anything, ""}}, ".")
	if c.Status == Pass {
		return c
	}
	if names := f.matching(workflows, "."); slices.ContainsFunc(names, f.unreadable) {
		return undecided("No workflow can be read.", firstLines(names...)...)
	}
	c.LookedFor = append(c.LookedFor, ".github/workflows/*.yml")
	return c
}

var staticChecks = []string{project.Lint, project.Typecheck, project.Format}

func ciGates(f *facts) Check {
	for _, name := range f.matching(workflows, ".") {
		if f.unreadable(name) {
			return undecided(name+" cannot be read.", firstLines(name)...)
		}
	}
	if len(f.project.CI) == 0 {
		if hasCI(f).Status == Pass {
			return undecided("The pipeline's steps are not in this repository.")
		}
		return failed("There is no CI to test and lint pull requests.", f.mainManifest()...)
	}
	gates := slices.DeleteFunc(slices.Clone(f.project.CI), func(p project.Pipeline) bool { return !p.OnPullRequest })
	if len(gates) == 0 {
		return failed("No pipeline runs on pull requests.", firstLines(f.pipelines()...)...)
	}
	longest := slices.MaxFunc(gates, func(a, b project.Pipeline) int { return len(a.Steps) - len(b.Steps) })
	var x faults
	clean := passed("CI tests and lints pull requests.")
	var doubts []artefacts.Evidence
	for _, gate := range []struct {
		what     string
		purposes []string
	}{{"tests", []string{project.Test}}, {"a linter, formatter or type checker", staticChecks}} {
		if at, ok := f.gateStep(gate.purposes); ok {
			clean.Evidence = append(clean.Evidence, at)
		} else if at, ok := f.ciStep(true, func(e project.Effect) bool { return e.MayDo(gate.purposes...) }); ok {
			doubts = append(doubts, at)
		} else if i := slices.IndexFunc(gates, func(p project.Pipeline) bool { return p.Borrows }); i >= 0 {
			doubts = append(doubts, firstLines(gates[i].Path)...)
		} else {
			x.add(gate.what, firstLines(longest.Path)...)
		}
	}
	if len(doubts) > 0 {
		clean = undecided("A step that may test or lint pull requests cannot be followed.", slices.Compact(doubts)...)
	}
	c := x.or("On pull requests, found no CI step that runs", clean)
	c.minor = !slices.Contains(x.items, "tests") // a linter is proposed by its own check
	return c
}

// gateStep returns what serves one of the purposes on pull requests.
func (f *facts) gateStep(purposes []string) (artefacts.Evidence, bool) {
	at, ok := f.ciStep(true, func(e project.Effect) bool { return e.Does(purposes...) })
	if ok || !slices.Contains(purposes, project.Lint) {
		return at, ok
	}
	if at, ok := f.find([]sign{{preCommit, `^ci:`, ""}}, "."); ok {
		return at, true // pre-commit.ci runs the hooks
	}
	if f.ecosystem() != "java" && f.ecosystem() != "dotnet" {
		return at, false
	}
	// Their analysers run inside the compiler.
	return f.find(slices.DeleteFunc(slices.Clone(linterSigns), func(s sign) bool { return s.ecosystem != f.ecosystem() }), f.packageDirs()...)
}

// unreadable reports whether a manifest, a task file or a pipeline could not be read or parsed.
func (f *facts) unreadable(name string) bool {
	return slices.ContainsFunc(f.project.Unreadable(), func(e *artefacts.Error) bool { return e.Path == name })
}

// pinned matches an action that cannot change: a local one, or one named by its digest.
var pinned = lazy.Compile(`^[.$]/|@[0-9a-fA-F]{40}$|@sha256:`)

func actionsHardened(f *facts) Check {
	var x faults
	var names []string
	for _, name := range f.matching(workflows, ".") {
		workflow, _ := data.ParseYAML(f.text(name))
		jobs := workflow.Get("jobs").Members()
		if f.unreadable(name) {
			return undecided(name+" cannot be read.", firstLines(name)...)
		}
		if len(jobs) == 0 {
			continue
		}
		names = append(names, name)
		// A workflow that is only ever called has its caller's permissions.
		on := workflow.Get("on")
		called := on.String() == "workflow_call" || len(on.Members()) == 1 && on.Get("workflow_call") != nil
		for _, job := range jobs {
			if !called && workflow.Get("permissions") == nil && job.Get("permissions") == nil {
				x.add("a job leaves permissions at the default", artefacts.Evidence{Path: name, Line: job.Line})
			}
			for _, user := range append([]*data.Node{job}, job.Get("steps").Each()...) {
				if uses := user.Get("uses"); uses != nil && !pinned.MatchString(strings.TrimSpace(uses.String())) {
					x.add("an action is not pinned to a commit", artefacts.Evidence{Path: name, Line: uses.Line})
				}
			}
		}
	}
	if len(names) == 0 {
		return skipped("There is no GitHub workflow.")
	}
	return x.or("Workflows can be hardened", passed("Every action is pinned, and every job has stated permissions.", firstLines(names...)...))
}
