package check

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// runIn checks dir, and spells each finding as "severity rule path:line subject [-> replacement]".
func runIn(t *testing.T, dir string, opts Options) []string {
	t.Helper()
	repo, tree := walkDir(t, dir)
	var got []string
	for _, f := range Run(repo, tree, opts).Findings {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s %s:%d %s -> %s", f.Severity, f.Rule, f.Path, f.Line, f.Subject, f.Replacement), " -> "))
	}
	return got
}

// briefly leaves the rule and the place out of what runIn returned.
func briefly(findings []string) string {
	var short []string
	for _, f := range findings {
		w := strings.Fields(f)
		short = append(short, strings.Join(append(w[:1], w[3:]...), " "))
	}
	return strings.Join(short, "; ")
}

func wantFindings(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestRuleGlobs(t *testing.T) {
	const files = "-- main.go --\n-- src/billing/b.go --\n-- src/api/a.go --\n-- src/api/a_test.go --\n-- app/[id]/page.tsx --\n-- .gitignore --\ndist/\n"
	for globs, want := range map[string]string{
		`"**/*.go"`:                 "",
		`"*.go"`:                    "",
		`"src/**/*.{go,rs}"`:        "",
		`"./src/**/*.go"`:           "./src/**/*.go -> src/**/*.go",
		`"api/**"`:                  "",
		`"src/api"`:                 "",
		`"app/[id]/**"`:             "",
		`"dist/**/*.js"`:            "",
		`"**/*.go", "**/*.rs"`:      "",
		`"**/*.go", "!gen/**"`:      "",
		`"**/*.go", "justfile"`:     "",
		`"*_test.go"`:               "",
		`"**/*.rs"`:                 "**/*.rs",
		`"**/*.go", "gone/**"`:      "gone/**",
		`"lib/billing/*.go"`:        "lib/billing/*.go -> src/billing/*.go",
		`"src/API/a.go", "**/*.go"`: "src/API/a.go -> src/api/a.go",
	} {
		got := runIn(t, fixture.Dir(t, "-- .claude/rules/r.md --\n---\npaths: ["+globs+"]\n---\nText.\n"+files), Options{})
		if want == "" {
			wantFindings(t, got)
		} else {
			wantFindings(t, got, "error glob .claude/rules/r.md:2 "+want)
		}
	}
	wantFindings(t, runIn(t, fixture.Dir(t, "-- .cursor/rules/r.mdc --\n---\nglobs: *_test.go\n---\nText.\n-- src/.cursor/rules/n.mdc --\n---\nglobs: api/*.go\n---\n"+files), Options{}),
		"warning glob .cursor/rules/r.mdc:2 *_test.go -> **/*_test.go")

	// A source's globs are translated, unless they came from a host.
	const copilot, source = ".github/instructions/r.instructions.md", ".cortexbuild/rules/r.md"
	for _, c := range []struct{ file, matter, want string }{
		{copilot, `applyTo: "src/**"`, ""},
		{copilot, `applyTo: "*.tsx"`, "warning glob %s:2 *.tsx -> **/*.tsx"},
		{copilot, `applyTo: "api/**"`, "warning glob %s:2 api/** -> **/api/**"},
		{copilot, `applyTo: "./src/**"`, "warning glob %s:2 ./src/** -> src/**"},
		{copilot, `applyTo: "/src/**"`, "error glob %s:2 /src/** -> src/**"},
		{copilot, `applyTo: "src"`, "error glob %s:2 src -> src/**"},
		{copilot, `applyTo: ["src/**"]`, "warning front-matter %s:2 applyTo"},
		{source, `globs: ["*.tsx", "./src/", "src"]`, ""},
		{source, "globs: ./src/**\nfrom: [.claude/rules/r.md]", "error glob %s:2 ./src/** -> src/**/*"},
	} {
		got := runIn(t, fixture.Dir(t, "-- "+c.file+" --\n---\n"+c.matter+"\n---\nText.\n"+files), Options{})
		got = slices.DeleteFunc(got, func(f string) bool { return strings.Contains(f, " drift ") })
		if want := strings.Replace(c.want, "%s", c.file, 1); strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", c.matter, got, want)
		}
	}
}

func rendered(t *testing.T, txtar string) string {
	t.Helper()
	dir := fixture.Dir(t, txtar)
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	job, err := rules.Render(w.Repo, false)
	if err == nil {
		err = job.Apply(w)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFaultsInRenderedFilesAreReportedOnceAtTheSource(t *testing.T) {
	secret := "ghp_" + "Zq8rT2vLm4Xc9Bn1Kd7Hs3Wf6Jy0Pg5EaUoI"
	dir := rendered(t, `
-- .cortexbuild/rules/r.md --
---
globs: gone/**
---
See [the guide](docs/gone.md).
Use `+secret+`.
-- .cortexbuild/rules/all.md --
Be brief.
-- docs/other.txt --
-- team/AGENTS.md --
See [this](gone.md).
`)
	got := runIn(t, dir, Options{Paths: []string{".claude"}})
	if len(got) != 3 || !strings.HasPrefix(got[2], "error secret .cortexbuild/rules/r.md:5 ") || strings.Contains(got[2], secret) {
		t.Fatalf("got %q", got)
	}
	wantFindings(t, got[:2], "error glob .cortexbuild/rules/r.md:2 gone/**", "error link .cortexbuild/rules/r.md:4 docs/gone.md")
	wantFindings(t, runIn(t, dir, Options{Paths: []string{"team"}}), "error link team/AGENTS.md:1 gone.md")

	// Only the lines added by hand are the rendered file's own.
	fixture.Write(t, dir, "-- .claude/CLAUDE.md --\n"+fixture.Snapshot(t, dir)[".claude/CLAUDE.md"]+"See [more](../docs/more.md).\n")
	only := Options{Paths: []string{".claude/CLAUDE.md"}}
	wantFindings(t, runIn(t, dir, only), "warning drift .claude/CLAUDE.md:4 edited", "error link .claude/CLAUDE.md:4 ../docs/more.md")
	only.Strict = true
	wantFindings(t, runIn(t, dir, only)[:1], "error drift .claude/CLAUDE.md:4 edited")
}

func TestDriftAndWhatStopsIt(t *testing.T) {
	dir := rendered(t, "-- .cortexbuild/rules/r.md --\nOld.\n")
	wantFindings(t, runIn(t, dir, Options{}))
	fixture.Write(t, dir, "-- .cortexbuild/rules/r.md --\nNew.\n")
	wantFindings(t, runIn(t, dir, Options{}), "error drift .claude/CLAUDE.md:1 outdated", "error drift AGENTS.md:1 outdated")
	fixture.Write(t, dir, "-- .cortexbuild/render.lock.json --\n{\n<<<<<<< ours\n")
	wantFindings(t, runIn(t, dir, Options{}), "error drift .cortexbuild/render.lock.json:2 .cortexbuild/render.lock.json")
	fixture.Write(t, dir, "-- .cortexbuild/rules/r.md --\n---\nNew.\n")
	wantFindings(t, runIn(t, dir, Options{}), "error front-matter .cortexbuild/rules/r.md:1 .cortexbuild/rules/r.md")
}

func TestSizeCaps(t *testing.T) {
	kib := strings.Repeat("word ", 204) + "end\n"
	dir := fixture.Dir(t, "-- AGENTS.md --\n"+strings.Repeat(kib, 33)+"-- pkg/AGENTS.md --\nUnread.\n-- CLAUDE.md --\n"+strings.Repeat(kib, 4097))
	wantFindings(t, runIn(t, dir, Options{}), "error size AGENTS.md:33 AGENTS.md", "error size CLAUDE.md:1 CLAUDE.md")
}

func TestSilencing(t *testing.T) {
	wantFindings(t, runIn(t, fixture.Dir(t, `
-- AGENTS.md --
[a](install.md) <!-- cortexbuild-ignore -->
[b](release.md)

<!-- cortexbuild-ignore coverage.md -- made by the build -->

[c](coverage.md) and [d](design.md)
[e](errors.md) <!-- cortexbuild-ignore: link -->
[f](flags.md) <!-- cortexbuild-ignore command -->
[g](glossary.md) has no cortexbuild-ignore
`), Options{}), "error link AGENTS.md:2 release.md", "error link AGENTS.md:6 design.md", "error link AGENTS.md:8 flags.md", "error link AGENTS.md:9 glossary.md")
}

func TestACodexRoleMayBeDeclaredInTheConfig(t *testing.T) {
	wantFindings(t, runIn(t, fixture.Dir(t, `
-- .codex/config.toml --
[agents.reviewer]
description = "Reviews"
config_file = "agents/reviewer.toml"
-- .codex/agents/reviewer.toml --
developer_instructions = "Review."
-- .codex/agents/stray.toml --
name = "stray"
developer_instructions = "Wander."
`), Options{}), "error persona .codex/agents/stray.toml:1 description")
}
