package rules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// A bench is a repository that jobs are applied to directly: these tests are about plans, and syncing is slow.
type bench struct {
	testing.TB
	dir  string
	repo *artefacts.Repo
}

func newBench(t testing.TB, txtar string) *bench {
	dir := fixture.Dir(t, txtar)
	return &bench{t, dir, open(t, dir)}
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) write(name, text string) {
	b.must(os.MkdirAll(filepath.Dir(filepath.Join(b.dir, name)), 0o777))
	b.must(os.WriteFile(filepath.Join(b.dir, name), []byte(text), 0o666))
}

func (b *bench) apply(job *Job) int {
	for _, c := range job.changes {
		if c.Remove {
			b.must(os.RemoveAll(filepath.Join(b.dir, c.Path)))
		} else {
			b.write(c.Path, string(c.Data))
		}
	}
	return len(job.changes)
}

func (b *bench) render() int {
	b.Helper()
	job, err := Render(b.repo, false)
	b.must(err)
	return b.apply(job)
}

func (b *bench) init(share ...string) *Setup {
	b.Helper()
	setup, err := Init(b.repo, share, nil)
	b.must(err)
	b.apply(setup.Job)
	return setup
}

func (b *bench) importFiles() int {
	b.Helper()
	im, err := ImportFiles(b.repo)
	b.must(err)
	return b.apply(im.Job)
}

func (b *bench) hostFiles() map[string]string {
	files := fixture.Snapshot(b, b.dir)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, artefacts.Dir) })
	return files
}

func (b *bench) settled() {
	b.Helper()
	if n := b.importFiles() + b.render(); n != 0 {
		b.Fatalf("a second import and render made %d changes to %q", n, fixture.Snapshot(b, b.dir))
	}
}

const allHosts = "-- .cortexbuild/config.json --\n" + `{"hosts": ["claude", "codex", "copilot", "cursor", "gemini"]}` + "\n"

func TestRenderedSourcesImportBackUnchanged(t *testing.T) {
	fixture.Slow(t)
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 3))
		b := newBench(t, allHosts)
		var want []*Source
		for n := range 5 {
			s := randomSource(r, n)
			// Only one host can take files out, so the files would not say the same.
			s.Globs = slices.DeleteFunc(s.Globs, func(g string) bool { return g[0] == '!' })
			if s.AlwaysOn() { // its own file, so that it keeps its name
				s.Hosts = []string{"cursor"}
			}
			b.write(s.Path, sourceLayout.encode(s.document()))
			want = append(want, s)
		}
		b.render()
		rendered := b.hostFiles()
		b.must(os.RemoveAll(filepath.Join(b.dir, artefacts.Dir)))
		if setup := b.init(); len(setup.Left) > 0 {
			t.Fatalf("seed %d: left %v of %q", seed, setup.Left, rendered)
		}
		if b.render(); !maps.Equal(b.hostFiles(), rendered) {
			t.Fatalf("seed %d: rendering the import changed\n%q to\n%q", seed, rendered, b.hostFiles())
		}
		got, err := ReadSources(b.repo)
		b.must(err)
		for _, s := range want {
			if !slices.ContainsFunc(slices.Concat(got.Rules, got.Personas), func(g *Source) bool {
				// A host's block may keep its spelling of the globs, or what only a rendered persona is given, and nothing else.
				blocks := strings.Join(slices.Collect(maps.Values(g.extra)), "")
				more := regexp.MustCompile(`(?m)^(applyTo|globs|tools|include-custom-instructions): .*\n`).ReplaceAllString(blocks, "")
				return g.Path == s.Path && g.sameAs(s) && g.Description == s.Description && g.ReadOnly == s.ReadOnly && more == ""
			}) {
				t.Fatalf("seed %d: %+v did not come back: %q", seed, s, fixture.Snapshot(t, filepath.Join(b.dir, artefacts.Dir)))
			}
		}
	}
}

// randomInstructions draws paragraphs from a small stock, so that files share some.
func randomInstructions(r *rand.Rand) string {
	stock := []string{"# Title", "## Tests", "Run the tests.", "- one\n- two\n\n  more", "```\ncode\n\nblock\n```", "Trailing  ", "---", "\nSpaced", "<!-- a\n\nb -->"}
	var texts []string
	for range 1 + r.IntN(6) {
		texts = append(texts, stock[r.IntN(len(stock))])
	}
	text := strings.Join(texts, "\n\n") + []string{"", "\n", "\n\n"}[r.IntN(3)]
	if r.IntN(4) == 0 {
		text = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func lacking(text, from string) []string {
	return slices.DeleteFunc(strings.Fields(strings.TrimPrefix(from, "\uFEFF")), func(word string) bool { return strings.Contains(text, word) })
}

func TestAdoptingChangesNothingAndSharingLosesNothing(t *testing.T) {
	fixture.Slow(t)
	joined := 0
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 4))
		b := newBench(t, "")
		for _, name := range []string{agentsFile, "CLAUDE.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md", ".cursorrules", "GEMINI.md"} {
			if r.IntN(2) == 0 {
				b.write(name, randomInstructions(r))
			}
		}
		b.write(".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n"+strings.TrimPrefix(randomInstructions(r), "\uFEFF"))
		before := b.hostFiles()
		if setup := b.init(); len(setup.Imported) != len(before) || b.render() != 0 {
			t.Fatalf("seed %d: adopting %q left %v, or changed it to %q", seed, before, setup.Left, b.hostFiles())
		}
		if _, err := Init(b.repo, hosts.Names(), nil); err != nil && strings.Contains(err.Error(), "near copies") {
			continue
		}
		joined++
		b.init(hosts.Names()...)
		b.render()
		b.settled()
		for name, text := range before {
			if lost := lacking(b.hostFiles()[agentsFile]+"--- alwaysApply: true", text); len(lost) > 0 {
				t.Fatalf("seed %d: sharing lost %q of %s", seed, lost, name)
			}
		}
	}
	if joined < 10 {
		t.Errorf("only %d repositories could be shared", joined)
	}
}

func TestAnyEditOfAComposedFileIsKept(t *testing.T) {
	fixture.Slow(t)
	for seed := range uint64(80) {
		r := rand.New(rand.NewPCG(seed, 5))
		b := newBench(t, allHosts+"-- .cortexbuild/rules/z.md --\n---\nglobs: z\n---\nScoped.\n")
		for n := range 3 {
			b.write(fmt.Sprintf("%s/r%d.md", instructions.RulesDir, n), fmt.Sprintf("# H%d\n\nfirst-%[1]d\nsecond-%[1]d\n\nthird-%[1]d\n", n))
		}
		b.render()
		lines := strings.Split(b.hostFiles()[agentsFile], "\n")
		var gone []string
		for n := range 1 + r.IntN(3) {
			at := r.IntN(len(lines))
			added := []string{"new-%d", "\nnew-%d\n", "\n## new-%d\n\nand-%[1]d\n"}[r.IntN(3)]
			if r.IntN(3) == 0 {
				gone, lines = append(gone, lines[at]), slices.Delete(lines, at, at+1)
			}
			if r.IntN(4) > 0 {
				lines = slices.Insert(lines, at, fmt.Sprintf(added, n))
			}
		}
		edited := strings.Join(lines, "\n")
		b.write(agentsFile, edited)
		b.importFiles()
		b.render()
		b.settled()
		after := b.hostFiles()[agentsFile]
		edited, _ = cutBanner(edited)
		if lost := lacking(after, edited); len(lost) > 0 || strings.Count(after, "rules/z.md") != 1 {
			t.Fatalf("seed %d: lost %q:\n%s\nbecame\n%s", seed, lost, edited, after)
		}
		for _, line := range gone {
			if strings.Contains(line, "-") && !strings.Contains(line, " ") && strings.Contains(after, line) {
				t.Fatalf("seed %d: %q came back:\n%s", seed, line, after)
			}
		}
	}
}

func TestOtherGeneratorsBanners(t *testing.T) {
	for text, want := range map[string]bool{
		"<!-- Generated by Ruler -->\n\n# Rules":              true,
		"# AGENTS.md\n<!--\n  DO NOT EDIT: run make\n-->":     true,
		"> **Note:** this file is auto-generated from x.":     true,
		"---\n# generated by tool\nglobs: a\n---\nText":       true,
		"# Rules\n\nDo not edit generated files.":             false,
		"# Generated code\n\nNever edit what is generated by": false,
		"a\nb\nc\n<!-- generated by toc -->":                  false,
	} {
		doc, err := layoutFor("cursor", instructions.Scoped).parse("f", text)
		if err != nil || foreignBanner(doc) != want {
			t.Errorf("%q: want %v (%v)", text, want, err)
		}
	}
}

func BenchmarkDrift(b *testing.B) {
	for _, n := range []int{50, 500} {
		b.Run(fmt.Sprint(n, "rules"), func(b *testing.B) {
			repo := newBench(b, "-- .cortexbuild/config.json --\n"+`{"hosts": ["claude", "copilot", "cursor"]}`)
			for i := range n {
				repo.write(fmt.Sprintf("%s/r%d.md", instructions.RulesDir, i), fmt.Sprintf("---\nglobs: pkg%d/**\n---\n%s", i, strings.Repeat("A line of a rule.\n", 20)))
			}
			repo.render()
			for b.Loop() {
				if report, err := Drift(repo.repo); err != nil || !report.InSync {
					b.Fatal(report, err)
				}
			}
		})
	}
}

func TestSharingLoadsNothingTwiceWhenAnUnnamedHostHadText(t *testing.T) {
	b := newBench(t, "-- AGENTS.md --\nFor all.\n-- GEMINI.md --\nWas for Gemini.\n")
	b.init(hosts.Defaults()...)
	b.render()
	files := b.hostFiles()
	if files[agentsFile] != "For all.\n\nWas for Gemini.\n" || files["GEMINI.md"] != "@./AGENTS.md\n" || len(files) != 3 {
		t.Errorf("got %q", files)
	}
}
