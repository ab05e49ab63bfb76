package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *artefacts.Repo {
	repo, err := artefacts.Open(dir)
	must(t, err)
	t.Cleanup(func() { repo.Close() })
	return repo
}

func write(t testing.TB, dir, name, content string) {
	name = filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o777))
	must(t, os.WriteFile(name, []byte(content), 0o666))
}

func pathsWithin(repo *artefacts.Repo, budget int) []string {
	h := openWithin(repo, budget)
	defer h.Close()
	return h.Paths()
}

func wantPaths(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got := pathsWithin(open(t, dir), budget); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// renames makes six commits. Each renames one file in a folder large enough to be stored as deltas.
func renames(t *testing.T, format string) (dir string, all []string) {
	dir = t.TempDir()
	fixture.Git(t, dir, "init --object-format="+format)
	for i := range 30 {
		all = append(all, fmt.Sprintf("src/a b/kept%02d", i))
		write(t, dir, all[i], all[i])
	}
	for i := range 6 {
		name := fmt.Sprint("src/a b/moved", i)
		all = append(all, name)
		write(t, dir, name, "x")
		fixture.Git(t, dir, "add src")
		fixture.Git(t, dir, "commit -m change")
		must(t, os.Remove(filepath.Join(dir, name)))
	}
	return dir, all
}

func TestRealRepositories(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			dir, all := renames(t, format)
			wantPaths(t, dir, all...)
			for _, command := range []string{"gc", "-c repack.useDeltaBaseOffset=false repack -adf"} {
				fixture.Git(t, dir, command)
				if !strings.Contains(fixture.Git(t, dir, "verify-pack -s "+packFile(t, dir)), "chain length") {
					t.Fatalf("%s made no delta", command)
				}
				wantPaths(t, dir, all...)
			}
			// This puts every offset but the first in the table of 64-bit ones.
			index := strings.TrimSuffix(packFile(t, dir), "pack") + "idx"
			must(t, os.Remove(filepath.Join(dir, index)))
			fixture.Git(t, dir, "index-pack --index-version=2,12 "+packFile(t, dir))
			wantPaths(t, dir, all...)

			// A loose ref overrides the packed one, and loose objects lead to packed ones.
			write(t, dir, "top", "x")
			fixture.Git(t, dir, "add top")
			fixture.Git(t, dir, "commit -m top")
			wantPaths(t, dir, append(all, "top")...)
			fixture.Git(t, dir, "repack -d")
			wantPaths(t, dir, append(all, "top")...)
			fixture.Git(t, dir, "checkout -f --detach HEAD~3")
			wantPaths(t, dir, all[:len(all)-2]...)
		})
	}
}

func packFile(t *testing.T, dir string) string {
	packs, _ := filepath.Glob(filepath.Join(dir, ".git/objects/pack/*.pack"))
	if len(packs) != 1 {
		t.Fatalf("packs: %q", packs)
	}
	return ".git/objects/pack/" + filepath.Base(packs[0])
}

func TestClonesThatLackObjects(t *testing.T) {
	dir, all := renames(t, "sha1")
	fixture.Git(t, dir, "clone --no-local --depth=2 . shallow")
	wantPaths(t, filepath.Join(dir, "shallow"), slices.Concat(all[:30], all[34:])...)
	fixture.Git(t, dir, "clone --shared . alternates")
	wantPaths(t, filepath.Join(dir, "alternates"))
	fixture.Git(t, dir, "worktree add linked")
	wantPaths(t, filepath.Join(dir, "linked"))
}

func TestDamagedPacksInventNothing(t *testing.T) {
	dir, all := renames(t, "sha1")
	fixture.Git(t, dir, "gc")
	repo, pack := open(t, dir), packFile(t, dir)
	partial := false
	for _, name := range []string{pack, strings.TrimSuffix(pack, "pack") + "idx"} {
		whole, err := repo.ReadFile(name)
		must(t, err)
		must(t, os.Chmod(filepath.Join(dir, name), 0o666))
		for i := 0; i < len(whole); i += 13 {
			flipped := slices.Clone(whole)
			flipped[i] ^= 0x81
			for _, content := range [][]byte{whole[:i], flipped} {
				write(t, dir, name, string(content))
				got := pathsWithin(repo, budget)
				partial = partial || len(got) > 0 && len(got) < len(all)
				if slices.ContainsFunc(got, func(p string) bool { return !slices.Contains(all, p) }) {
					t.Fatalf("%s damaged at %d: %q", name, i, got)
				}
			}
		}
		write(t, dir, name, string(whole))
	}
	if !partial {
		t.Error("no damaged pack gave the paths that it still held")
	}
}

func TestSample(t *testing.T) {
	var all []int
	for n := range 21 {
		if got := sample(n); !slices.Equal(got, all) {
			t.Errorf("of %d: %d", n, got)
		}
		all = append(all, n)
	}
	if got := sample(maxCommits); len(got) < 200 || len(got) > 240 || got[len(got)-1] != maxCommits-1 {
		t.Errorf("%d snapshots: %d", len(got), got)
	}
}
