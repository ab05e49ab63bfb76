package assess

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// ciStep returns the first CI step that has one of the purposes.
func (f *facts) ciStep(onPullRequest bool, purposes ...string) (artefacts.Evidence, bool) {
	for _, pipeline := range f.project.CI {
		if onPullRequest && !pipeline.OnPullRequest {
			continue
		}
		for _, step := range pipeline.Steps {
			if f.project.FollowStep(step).Does(purposes...) {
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
	c := f.shown("CI pipeline", []sign{{"{.gitlab-ci.yml,.circleci/config.yml,azure-pipelines.yml,Jenkinsfile,.travis.yml}", anything, ""}}, ".")
	if c.Status == Fail {
		c.LookedFor = append(c.LookedFor, ".github/workflows/*.yml")
	}
	return c
}

func ciGates(f *facts) Check {
	names := f.pipelines()
	if len(names) == 0 {
		if hasCI(f).Status == Pass {
			return skipped("The pipeline's steps are not in this repository.")
		}
		return failed("There is no CI to test and lint pull requests.", f.mainManifest()...)
	}
	if gates := slices.DeleteFunc(slices.Clone(f.project.CI), func(p project.Pipeline) bool { return !p.OnPullRequest }); len(gates) > 0 {
		names = []string{slices.MaxFunc(gates, func(a, b project.Pipeline) int { return len(a.Steps) - len(b.Steps) }).Path}
	}
	var x faults
	test, ok := f.ciStep(true, project.Test)
	if !ok {
		x.add("tests", firstLines(names...)...)
	}
	lint, ok := f.ciStep(true, project.Lint, project.Typecheck, project.Format)
	if !ok && slices.Contains([]string{"java", "dotnet"}, f.units[0].Ecosystem) {
		// Their analysers run inside the compiler, and so with the tests.
		lint, ok = f.find(slices.DeleteFunc(slices.Clone(linterSigns), func(s sign) bool { return s.ecosystem != f.units[0].Ecosystem }), f.packageDirs()...)
	}
	if !ok {
		x.add("a linter", firstLines(names...)...)
	}
	return x.or("On pull requests, found no CI step that runs", passed("CI tests and lints pull requests.", test, lint))
}

// pinned matches an action that cannot change: a local one, or one named by its digest.
var pinned = lazy.Compile(`^[.$]/|@[0-9a-fA-F]{40}$|@sha256:`)

func actionsHardened(f *facts) Check {
	var x faults
	var names []string
	for _, name := range f.matching(workflows, ".") {
		workflow, err := data.ParseYAML(f.text(name))
		jobs := workflow.Get("jobs").Members()
		if err != nil || len(jobs) == 0 {
			continue
		}
		names = append(names, name)
		// A workflow that is only ever called has its caller's permissions.
		on := workflow.Get("on")
		called := on.String() == "workflow_call" || len(on.Members()) == 1 && on.Get("workflow_call") != nil
		for _, job := range jobs {
			if !called && workflow.Get("permissions") == nil && job.Get("permissions") == nil {
				x.add(name+" leaves permissions at the default", artefacts.Evidence{Path: name, Line: job.Line})
			}
			users := []*data.Node{job}
			if steps := job.Get("steps"); steps != nil {
				users = append(users, steps.Items...)
			}
			for _, user := range users {
				if uses := user.Get("uses"); uses != nil && !pinned.MatchString(strings.TrimSpace(uses.String())) {
					x.add(uses.String()+" is not pinned", artefacts.Evidence{Path: name, Line: uses.Line})
				}
			}
		}
	}
	if len(names) == 0 {
		return skipped("There is no GitHub workflow.")
	}
	return x.or("Workflows can be hardened", passed("Every action is pinned, and every job has stated permissions.", firstLines(names...)...))
}
