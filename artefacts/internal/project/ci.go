package project

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// ciSystems lists where each CI system keeps its pipelines. Those that build
// every pushed branch count as running on pull requests.
var ciSystems = []struct {
	files string
	read  func(p *Project, file string) Pipeline
}{
	{".{github,gitea,forgejo}/workflows/*.{yml,yaml}", workflow},
	{".gitlab-ci.yml", scriptsUnder("script before_script")},
	{".gitlab/{ci/**/,}*.{yml,yaml}", scriptsUnder("script before_script")},
	{".circleci/config.yml", scriptsUnder("run command")},
	{"{,.}azure-pipelines{.yml,.yaml,/*.yml}", scriptsUnder("script bash pwsh powershell")},
	{"{.travis,bitbucket-pipelines}.yml", scriptsUnder("script")},
	{"{.buildkite/*.{yml,yaml},.drone.yml,.woodpecker.yml,.woodpecker/*.{yml,yaml}}", scriptsUnder("command commands")},
	{"{,.}appveyor.yml", scriptsUnder("build_script test_script ps cmd sh")},
	{"Jenkinsfile", jenkinsfile},
}

func (p *Project) findPipelines() {
	for _, system := range ciSystems {
		for _, pattern := range glob.Expand(system.files) {
			for _, file := range p.matching(pattern) {
				if pipeline := system.read(p, file); len(pipeline.Steps) > 0 {
					pipeline.Path = file
					p.CI = append(p.CI, pipeline)
				}
			}
		}
	}
	slices.SortFunc(p.CI, func(a, b Pipeline) int { return cmp.Compare(a.Path, b.Path) })
	byUse := map[string]*Pipeline{}
	for i := range p.CI {
		byUse["./"+p.CI[i].Path] = &p.CI[i]
	}
	// A reusable workflow runs whenever its caller does.
	var spread func(*Pipeline)
	spread = func(caller *Pipeline) {
		for _, step := range caller.Steps {
			if called := byUse[step.Uses]; called != nil && caller.OnPullRequest && !called.OnPullRequest {
				called.OnPullRequest = true
				spread(called)
			}
		}
	}
	for i := range p.CI {
		spread(&p.CI[i])
	}
}

func workflow(p *Project, file string) Pipeline {
	doc := p.doc(file)
	on := doc.Get("on")
	triggered := func(event string) bool { return on.Get(event) != nil || slices.Contains(on.Strings(), event) }
	everyBranch := triggered("push") && cmp.Or(on.Get("push", "branches"), on.Get("push", "tags")) == nil ||
		slices.Contains(on.Get("push", "branches").Strings(), "**")
	pipeline := Pipeline{OnPullRequest: everyBranch || slices.ContainsFunc([]string{"pull_request", "pull_request_target", "merge_group"}, triggered)}
	for _, job := range doc.Get("jobs").Members() {
		for _, step := range append([]*data.Node{job}, job.Get("steps").Each()...) {
			dir := cmp.Or(step.Get("working-directory"), job.Get("defaults", "run", "working-directory"), doc.Get("defaults", "run", "working-directory"))
			uses := step.Get("uses").String()
			if n := cmp.Or(step.Get("run"), step.Get("uses")); n != nil {
				pipeline.Steps = append(pipeline.Steps, Step{step.Get("name").String(), scriptOf(step), uses, enter(".", dir.String()), n.Line})
			}
			pipeline.Borrows = pipeline.Borrows || strings.Contains(uses, "/workflows/") && !strings.HasPrefix(uses, "./")
		}
	}
	return pipeline
}

// scriptInputs lists the actions that run what one of their inputs says.
var scriptInputs = []struct{ action, input, program string }{
	{"actions-rs/cargo", "command", "cargo "},
	{"gradle/", "arguments", "gradle "},
	{"maierj/fastlane-action", "lane", "fastlane "},
	{"reactivecircus/android-emulator-runner", "script", ""},
	{"", "command", ""}, // those that retry a script, or give it a display
	{"", "run", ""},
}

func scriptOf(step *data.Node) string {
	for _, s := range scriptInputs {
		if input := step.Get("with", s.input); input != nil && strings.HasPrefix(strings.ToLower(step.Get("uses").String()), s.action) {
			return s.program + input.String()
		}
	}
	return step.Get("run").String()
}

// CIInstallsWith reports whether CI installs the project's dependencies with a package manager.
func (p *Project) CIInstallsWith(manager string) bool { return p.ci().installs[manager] }

// followCI returns all that the pipelines do.
func (p *Project) followCI() Effect {
	t := p.newTrace()
	for _, pipeline := range p.CI {
		for _, step := range pipeline.Steps {
			t.step(step)
		}
	}
	return t.Effect
}

// scriptsUnder reads a YAML pipeline whose scripts are the values of the given keys, at any depth.
func scriptsUnder(keys string) func(*Project, string) Pipeline {
	holdsScript := set(keys)
	return func(p *Project, file string) Pipeline {
		doc := p.doc(file)
		pipeline := Pipeline{OnPullRequest: doc.Get("pr").String() != "none", Borrows: cmp.Or(doc.Get("include"), doc.Get("orbs"), doc.Get("extends")) != nil}
		seen := map[*data.Node]bool{} // aliases share nodes
		var walk func(*data.Node)
		walk = func(n *data.Node) {
			if n == nil || seen[n] {
				return
			}
			seen[n] = true
			for _, child := range n.Items {
				if script := strings.Join(child.Strings(), "\n"); holdsScript[child.Key] && script != "" {
					dir := cmp.Or(n.Get("working_directory"), n.Get("workingDirectory"))
					pipeline.Steps = append(pipeline.Steps, Step{Run: script, Dir: enter(".", dir.String()), Line: child.Line})
				}
				walk(child)
			}
		}
		walk(doc)
		return pipeline
	}
}

var jenkinsStep = lazy.Compile(`(?ms)^[ \t]*(?:sh|bat)[ (]+(?:script:\s*)?(?:'''(.*?)'''|"""(.*?)"""|'([^'\n]*)'|"([^"\n]*)")`)

func jenkinsfile(p *Project, file string) Pipeline {
	pipeline := Pipeline{OnPullRequest: true, Borrows: true} // any of its steps may be a plugin's
	text, number, counted := p.text(file), 1, 0
	for _, m := range jenkinsStep.FindAllStringIndex(text, -1) {
		number += strings.Count(text[counted:m[0]], "\n")
		counted = m[0]
		pipeline.Steps = append(pipeline.Steps, Step{Run: jenkinsStep.ReplaceAllString(text[m[0]:m[1]], "$1$2$3$4"), Dir: ".", Line: number})
	}
	return pipeline
}
