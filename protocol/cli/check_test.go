package cli

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestMarkLine(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	gap := func(n int) string { return strings.Repeat(" ", n) }
	for _, tt := range []struct {
		text         string
		start, end   int
		line, marker string
	}{
		{"see a.go", 5, 9, "see a.go", "    ^~~~"},
		{"see a.go", 0, 0, "see a.go", ""},
		{"", 5, 9, "", ""},
		{"\t設定 a", 5, 6, " 設定 a", "      ^"},
		{"ab" + x(200), 1, 3, "ab" + x(98) + "…", "^~"},
		{x(200) + "ab", 201, 203, "…" + x(97) + "ab", gap(98) + "^~"},
		{x(200) + "ab" + x(200), 201, 203, "…" + x(39) + "ab" + x(58) + "…", gap(40) + "^~"},
		{x(200), 1, 201, x(100) + "…", "^" + strings.Repeat("~", 99)},
	} {
		if line, marker := markLine([]rune(artefacts.Printable(tt.text)), check.Excerpt{Start: tt.start, End: tt.end}); line != tt.line || marker != tt.marker {
			t.Errorf("%q: got\n%s\n%s\nwant\n%s\n%s", tt.text, line, marker, tt.line, tt.marker)
		}
	}
}

// benchPackage is the part of a package that is not source: $N is its name.
// Of its references, one path has moved, one link is dead and one script is gone.
const benchPackage = `-- packages/$N/package.json --
{"name": "$N", "scripts": {"build": "tsc", "test": "vitest", "lint": "eslint ."}}
-- packages/$N/.gitignore --
dist/
*.log
-- packages/$N/README.md --
-- packages/$N/scripts/seed.sh --
-- packages/$N/src/store/$N-store.ts --
-- .claude/rules/$N.md --
---
paths: ["packages/$N/src/**/*.ts", "**/$N-*.ts"]
---
Keep queries in 'packages/$N/src/store/', and see @../../packages/$N/README.md first.
-- packages/$N/AGENTS.md --
# $N

Start with [the overview](README.md) and [the design](docs/design.md).
Handlers are in 'src/m0/', such as 'src/m0/f1.ts'; types are in 'f2.ts'.
All state goes through 'src/m1/$N-store.ts'. Never edit 'dist/index.js'.

| Folder | Holds |
|---|---|
| 'src/m2/' | Views, as 'src/m2/*.ts' |
| 'packages/$N/src/m3' | Jobs |

'''sh
cd packages/$N
npm run build && npm test
npm run typecheck
./scripts/seed.sh src/m0/f3.ts
'''

Run 'npm run lint' before each commit, and 'make test' at the root.
`

// BenchmarkCheck times the whole command on a monorepo whose instructions and
// faults grow with it: each package has 200 files, two of them instructions.
func BenchmarkCheck(b *testing.B) {
	for _, files := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			var archive strings.Builder
			archive.WriteString("-- package.json --\n{\"workspaces\": [\"packages/*\"]}\n-- package-lock.json --\n-- Makefile --\ntest:\n\tnpm test\n")
			for p := range files / 200 {
				archive.WriteString(strings.NewReplacer("$N", fmt.Sprint("p", p), "'", "`").Replace(benchPackage))
				for i := range 200 - strings.Count(benchPackage, " --\n") {
					fmt.Fprintf(&archive, "-- packages/p%d/src/m%d/f%d.ts --\n", p, i/20, i)
				}
			}
			args := []string{"check", "--repo-root", fixture.Dir(b, archive.String())}
			var out bytes.Buffer
			for b.Loop() {
				out.Reset()
				if code := Run(b.Context(), args, func(string) string { return "" }, nil, &out, &out); code != exitFailure {
					b.Fatalf("exit %d: %s", code, &out)
				}
			}
			found := strings.Count(out.String(), ": error: ") + strings.Count(out.String(), ": warning: ")
			if found == 0 {
				b.Fatalf("no findings: %s", &out)
			}
			b.ReportMetric(float64(found), "findings")
		})
	}
}
