package interop

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// contents returns every file under dir but the clone's own.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.HasPrefix(name, ".cortexbuild/local/") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestKilledRenderAndImportAreFinishedByTheNextRun(t *testing.T) {
	run := func(dir, command string) {
		if out, err := exec.Command(binary, command, "--repo-root", dir).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	// Each command has twenty files changed under it.
	for command, changed := range map[string]string{"render": ".cortexbuild/rules/r%d.md", "import": ".claude/rules/r%d.md"} {
		start := t.TempDir()
		write := func(pattern, text string) {
			for n := range 20 {
				name := filepath.Join(start, fmt.Sprintf(pattern, n))
				os.MkdirAll(filepath.Dir(name), 0o777)
				old, _ := os.ReadFile(name)
				if err := os.WriteFile(name, append(old, text...), 0o666); err != nil {
					t.Fatal(err)
				}
			}
		}
		write(".cortexbuild/rules/r%d.md", "---\nglobs: a\n---\nOld.\n")
		run(start, "render")
		write(changed, "New.\n")
		clone := func() string {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(start)); err != nil {
				t.Fatal(err)
			}
			return dir
		}
		whole := clone()
		began := time.Now()
		run(whole, command)
		took, before, after := time.Since(began), contents(t, start), contents(t, whole)

		r := rand.New(rand.NewPCG(1, 2))
		for range 15 {
			dir := clone()
			cmd := exec.Command(binary, command, "--repo-root", dir)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(time.Duration(r.Int64N(int64(took))))
			cmd.Process.Kill()
			cmd.Wait()
			killed := contents(t, dir)
			for name := range after {
				if killed[name] != before[name] && killed[name] != after[name] {
					t.Fatalf("a killed %s left %s as %q", command, name, killed[name])
				}
			}
			run(dir, command)
			if got := contents(t, dir); fmt.Sprint(got) != fmt.Sprint(after) {
				t.Fatalf("after a killed %s, the next one left\n%q\nwant\n%q", command, got, after)
			}
		}
	}
}
