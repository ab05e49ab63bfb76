package assess

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// A setup is a repository drawn at random: a project, some hygiene, and instructions for some hosts.
type setup struct {
	code, hosts string
	lines       []string          // of AGENTS.md
	own         map[string]string // each host's own file
}

var trueLines = []string{"Run `make test`.", "Start at `lib/store/ledger.sql`.", "Read [the guide](docs/dev/guide.md).", "Check with `make lint`."}

var ownFiles = []string{"CLAUDE.md", "GEMINI.md", "lib/CLAUDE.md"}

func drawSetup(r *rand.Rand) setup {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	s := setup{code: pick(goApp, pythonApp, nodeApp, rustApp, javaApp, dotnetApp, rubyApp, phpApp, swiftApp, monorepo, luaApp), own: map[string]string{}}
	s.code += madeProject + guide + archive("lib/store/ledger.sql", "select 1", "lib/AGENTS.md", "Write plain SQL.") +
		pick("", workflowOf("pull_request", "[{run: make test lint}]")) + pick("", archive("LICENSE", advice, ".gitignore", "node_modules"))
	s.hosts = pick(`"claude"`, `"claude", "codex"`, `"claude", "gemini", "cursor"`, `"claude", "codex", "copilot", "cursor", "gemini"`)
	s.lines = append(slices.Clone(trueLines[:1+r.IntN(len(trueLines))]), advice, strings.Repeat("- Be brief.\n", 120*r.IntN(3)))
	for _, name := range ownFiles {
		s.own[name] = "@AGENTS.md\n\n" + pick("", advice, strings.Repeat("- Be kind.\n", 120))
	}
	return s
}

func (s setup) assess(t *testing.T, extra string) *Reports {
	files := s.code + extra + archive(".cortexbuild/config.json", `{"format": 1, "hosts": [`+s.hosts+`]}`, "AGENTS.md", strings.Join(s.lines, "\n\n"))
	for name, text := range s.own {
		files += archive(name, text)
	}
	return reportsOf(t, fixture.Dir(t, files))
}

var propertyRuns = flag.Uint64("runs", 12, "random repositories for each property")

func TestUntrueOrUnreachableNeverRaisesTheScore(t *testing.T) {
	fixture.Slow(t)
	untrue := strings.NewReplacer("make test", "make test-all", "make lint", "make lint-all", "ledger", "journal", "dev/guide", "gone")
	for seed := range *propertyRuns {
		r := rand.New(rand.NewPCG(seed, 1))
		s := drawSetup(r)
		last := s.assess(t, "").Conformance
		first := last.Score
		for range 3 {
			if name := ownFiles[r.IntN(len(ownFiles))]; r.IntN(2) == 0 {
				s.own[name] = strings.Replace(s.own[name], "@AGENTS.md", []string{"See the other file.", "@AGENT.md"}[r.IntN(2)], 1)
			} else {
				i := r.IntN(len(s.lines) - 2)
				s.lines[i] = untrue.Replace(s.lines[i])
			}
			got := s.assess(t, "").Conformance
			if got.Score > last.Score || got.Level > last.Level {
				t.Errorf("seed %d:\n%s", seed, diff.Unified("a", "b", string(encodeStored(last.Stored())), string(encodeStored(got.Stored()))))
			}
			last = got
		}
		if last.Score == first && !strings.Contains(s.own["CLAUDE.md"], "@AGENTS.md") {
			t.Errorf("seed %d: the score is still %d", seed, first)
		}
	}
}

func TestVendoredAndHelperFilesChangeNoVerdict(t *testing.T) {
	fixture.Slow(t)
	tools := `{"name": "x", "scripts": {"build": "tsc", "test": "jest --coverage", "format": "prettier -w ."}, "dependencies": {"dotenv": "1"}}`
	foreign := func(dir string) string {
		files := archive(dir+"/package.json", tools, dir+"/Makefile", "build:\n\tcc a.c", dir+"/tsconfig.json", "{}", dir+"/go.mod", "module x", dir+"/ARCHITECTURE.md", advice,
			dir+"/AGENTS.md", "Run `make test`, and read [this](gone.md).", dir+"/.env", "KEY=1")
		for i := range 5 {
			files += archive(fmt.Sprintf("%s/a%d.js", dir, i), "a()", fmt.Sprintf("%s/a%d.go", dir, i), "package a")
		}
		return files + archive(dir+"/a_test.go", "package a", dir+"/a.test.js", "test()")
	}
	additions := []string{
		foreign("vendor/x"), foreign("third_party"), foreign("lib/left-pad-1.3"),
		archive("scripts/package.json", tools, "scripts/yarn.lock", "x", "scripts/release.js", "run()"),
		archive("tools/pyproject.toml", "[project]\nname = \"x\"\n[tool.ruff]", "tools/uv.lock", "version = 1", "tools/a.py", "x = 1"),
		archive("hack/go.mod", "module x\nrequire a.b/c v1.0.0", "hack/a.go", "package main"),
		archive("Pipfile", "[packages]\npython-dotenv = \"*\"", "Pipfile.lock", "{}", "scripts/notes.py", "x = 1"),
	}
	verdicts := func(r *Reports) (all string) {
		for _, c := range r.Conformance.Checks() {
			all += c.ID + " " + c.Status + "\n"
		}
		for _, gap := range r.Gaps.Gaps {
			all += gap.ID + "\n"
		}
		return all + fmt.Sprintln(r.Conformance.Score, r.Conformance.Level)
	}
	for seed := range *propertyRuns {
		r := rand.New(rand.NewPCG(seed, 2))
		s := drawSetup(r)
		want := verdicts(s.assess(t, ""))
		for _, i := range r.Perm(len(additions))[:3] {
			if strings.Contains(additions[i], "Pipfile") && strings.HasPrefix(s.code, pythonApp) {
				continue // there it is no helper's
			}
			if got := verdicts(s.assess(t, additions[i])); got != want {
				t.Errorf("seed %d, addition %d:\n%s", seed, i, diff.Unified("a", "b", want, got))
			}
		}
	}
}

// BenchmarkRun shows that the time for each package stays level as a monorepo grows.
func BenchmarkRun(b *testing.B) {
	for _, packages := range []int{200, 2000} {
		b.Run(fmt.Sprint(packages), func(b *testing.B) {
			var files strings.Builder
			files.WriteString(monorepo + workflowOf("pull_request", "[{run: pnpm -r test}]") + archive("AGENTS.md", advice, "CLAUDE.md", "@AGENTS.md", "GEMINI.md", advice, ".cursorrules", advice))
			for i := range packages {
				dir := fmt.Sprint("packages/p", i)
				files.WriteString(archive(dir+"/package.json", fmt.Sprintf(`{"name": "p%d", "scripts": {"test": "jest"}}`, i),
					dir+"/a.js", "a()", dir+"/"+[]string{"a.test.js", "b.js"}[i%2], "b()", dir+"/AGENTS.md", "Read [this](gone.md)."))
			}
			dir := fixture.Dir(b, files.String())
			for b.Loop() {
				reportsOf(b, dir)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*packages), "µs/package")
		})
	}
}
