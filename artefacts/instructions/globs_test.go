package instructions

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// Each row was seen in a run of both hosts.
func TestMatchesAsHostsDo(t *testing.T) {
	for _, c := range []struct {
		globs, file     string
		claude, copilot bool
	}{
		{"*.ts", "src/deep/a.ts", true, true},
		{"/*.ts", "top.ts", true, false},
		{"./top.ts", "top.ts", false, true},
		{"lib/*.py", "pkg/lib/e.py", false, false},
		{"lib/*.{py,go}", "lib/c.py", true, true},
		{"docs", "pkg/docs/n.rst", true, false},
		{"docs/", "docs/n.rst", true, false},
		{"docs/**", "pkg/docs/n.rst", true, false},
		{"docs/**/*", "pkg/docs/n.rst", false, false},
		{"docs/*", "docs/u/n.rst", true, false},
		{"src/**.ts", "src/deep/a.ts", false, false},
		{"**/*.sql", "UP.SQL", true, false},
		{"app/[id]/*.vue", "app/[id]/p.vue", false, false},
		{"app/?id?/**", "app/[id]/p.vue", true, true},
		{"src/**/* !src/gen/**", "src/gen/a.ts", true, true},
		{"src/**/*.ts !src/gen/**/*", "src/gen/a.ts", false, true},
		{"docs/* !docs/*/", "docs/u/n.rst", false, true},
		{"src/**/*.ts !*.test.ts", "pkg/docs/n.rst", false, true},
	} {
		for host, want := range map[string]bool{"claude": c.claude, "copilot": c.copilot} {
			if got := matchingPattern(hosts.Get(host).Rules.Globs, strings.Fields(c.globs), c.file) != ""; got != want {
				t.Errorf("%s: %s matches %s: %t", host, c.globs, c.file, got)
			}
		}
	}
}

func TestATranslationMatchesTheSameFilesOrSaysThatItMatchesMore(t *testing.T) {
	patterns := strings.Fields(`src src/ src/** ./src/** /src/** src/gen src/gen/** src/* src/*.ts src/**/*.ts *.ts ./*.ts /a.ts a.ts
		**/gen/** {src,docs}/** **/*.{ts,md} app/[id]/** app/[id].ts [ab].ts Makefile .github ** !src/gen/** !*.md !gen !src/gen/`)
	files := strings.Fields(`a.ts a.md Makefile src/a.ts src/a.md src/gen/a.ts src/gen/x/a.ts src/x/a.ts pkg/src/a.ts pkg/Makefile
		docs/a.md app/[id]/p.ts app/[id].ts app/i/p.md .github/a.yml`)
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var globs []string
		for range 1 + r.IntN(3) {
			globs = append(globs, patterns[r.IntN(len(patterns))])
		}
		for _, host := range []string{"claude", "copilot"} {
			dialect := hosts.Get(host).Rules.Globs
			spelled, widened := Translate(dialect, globs)
			for _, name := range files {
				want, got := Covers(globs, name), matchingPattern(dialect, spelled, name) != ""
				if want && !got || got != want && len(widened) == 0 {
					t.Fatalf("%s: %q became %q, which matches %s: %t", host, globs, spelled, name, got)
				}
			}
		}
	}
}

func FuzzTranslate(f *testing.F) {
	f.Add("!./{a,b}/[id]/**", "a/[id]/c")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		Covers([]string{pattern}, name)
		for _, h := range hosts.All {
			spelled, _ := Translate(h.Rules.Globs, []string{pattern})
			matchingPattern(h.Rules.Globs, spelled, path.Clean("/" + name)[1:])
			if !SameGlobs(spelled, spelled) {
				t.Fatalf("%q differs from itself", spelled)
			}
		}
	})
}
