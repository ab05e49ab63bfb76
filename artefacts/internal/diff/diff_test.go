package diff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func randomLines(random *rand.Rand, n, distinct int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintln(random.IntN(distinct))
	}
	return lines
}

// edits checks that the hunks turn a into b, and counts the lines they touch.
func edits(t *testing.T, a, b []string) (n int) {
	var got []string
	at := 0
	for i, h := range Lines(a, b) {
		if i > 0 && h.A0 <= at || h.A0 == h.A1 && h.B0 == h.B1 {
			t.Fatalf("%q to %q: hunk %v is empty or touches the last", a, b, h)
		}
		got = append(append(got, a[at:h.A0]...), b[h.B0:h.B1]...)
		at, n = h.A1, n+h.A1-h.A0+h.B1-h.B0
	}
	if got = append(got, a[at:]...); !slices.Equal(got, b) {
		t.Fatalf("%q to %q gave %q", a, b, got)
	}
	return n
}

func checkShortest(t *testing.T, a, b []string) {
	common := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(common)
		for j := range b {
			if common[j+1] = max(common[j], above[j+1]); line == b[j] {
				common[j+1] = above[j] + 1
			}
		}
	}
	if got, want := edits(t, a, b), len(a)+len(b)-2*common[len(b)]; got != want && want <= maxEdits {
		t.Fatalf("%q to %q took %d edits, not %d", a, b, got, want)
	}
}

func TestLinesAreShortest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		checkShortest(t, randomLines(random, random.IntN(25), 4), randomLines(random, random.IntN(25), 5))
	}
}

func FuzzLines(f *testing.F) {
	f.Add("abcabba", "cbabac")
	f.Fuzz(func(t *testing.T, a, b string) { checkShortest(t, strings.Split(a, ""), strings.Split(b, "")) })
}

func TestPastTheBound(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	a := randomLines(random, 10000, 50)
	edits(t, a, randomLines(random, 3000, 50))
	b := slices.Clone(a)
	for i := 0; i < len(b); i += 10 {
		b[i] = b[i+1]
	}
	if got := edits(t, a, b); got > 2000 {
		t.Errorf("changing 1000 lines took %d edits", got)
	}
}

func TestUnified(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"", "a\n", "@@ -0,0 +1,1 @@\n+a\n"},
		{"a\n", "a", "@@ -1,1 +1,1 @@\n-a\n+a\n\\ No newline at end of file\n"},
		{"a\n1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n4\n5\n6\n7\nb\n", "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+b\n"},
	} {
		if got := Unified("a/f", "b/f", c.old, c.new); got != "--- a/f\n+++ b/f\n"+c.want {
			t.Errorf("%q to %q gave\n%s", c.old, c.new, got)
		}
	}
	if got := Unified("a/f", "b/f", "x", "x"); got != "" {
		t.Errorf("equal texts gave %q", got)
	}
}

func TestPatchesApply(t *testing.T) {
	for _, tool := range [][]string{{"git", "-c", "core.autocrlf=false", "apply"}, {"patch", "-p1"}} {
		t.Run(tool[0], func(t *testing.T) {
			if _, err := exec.LookPath(tool[0]); err != nil {
				t.Skip(err)
			}
			random := rand.New(rand.NewPCG(5, 6))
			dir, patch, want := t.TempDir(), "", map[string]string{}
			for i := range 100 {
				name, lines := fmt.Sprintf("file %d", i), randomLines(random, 3+random.IntN(40), 9)
				old := strings.Join(lines, "")
				for range 3 {
					lines[random.IntN(len(lines))] = []string{"", "x\ny\n", "z"}[random.IntN(3)]
				}
				want[name] = strings.Join(lines, "")
				patch += Unified("a/"+name, "b/"+name, old, want[name])
				if err := os.WriteFile(filepath.Join(dir, name), []byte(old), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.Command(tool[0], tool[1:]...)
			cmd.Dir, cmd.Stdin = dir, strings.NewReader(patch)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			for name, text := range want {
				if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != text {
					t.Errorf("%s is %q, not %q", name, got, text)
				}
			}
		})
	}
}

func BenchmarkUnrelatedTexts(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	x, y := randomLines(random, 1e5, 1000), randomLines(random, 1e5, 1000)
	for b.Loop() {
		Lines(x, y)
	}
}
