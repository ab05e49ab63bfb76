package check

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// importedClone makes a clone of a stream for git fast-import. It checks nothing out.
func importedClone(t testing.TB, stream string) string {
	dir := t.TempDir()
	fixture.Git(t, dir, "init -q -b main")
	load := exec.Command("git", "-C", dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream)
	if out, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// largeClone makes a clone with half as many commits as files. Each commit edits two files, and every twentieth renames one.
// The instructions are as old as the clone, and name 200 paths, 200 functions and 20 names of other projects.
func largeClone(b *testing.B, files int) string {
	var stream, text strings.Builder
	names := make([]string, files)
	put := func(name, content string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	source := func(i, edition int) string {
		return fmt.Sprintf("package p\n\nfunc RunJob%d() int { return %d }\n", i, edition) + strings.Repeat(fmt.Sprintf("// Line of file %d, which says little.\n", i), 30)
	}
	for commit := range files / 2 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter t <t@example.com> %d +0000\ndata 0\n", 1_600_000_000+commit)
		for i := 0; commit == 0 && i < files; i++ {
			names[i] = fmt.Sprintf("src/area%d/part%d/job%d.go", i/1000, i/25, i)
			put(names[i], source(i, 0))
			if i%(files/200) == 0 {
				fmt.Fprintf(&text, "- `%s` has `RunJob%d`, like `OtherName%d`. Run `make test`.\n", names[i], i, i/(files/20))
			}
		}
		if commit == 0 {
			put("AGENTS.md", text.String())
			put("Makefile", "test:\n")
		}
		for _, i := range []int{commit * 7 % files, commit * 13 % files} {
			put(names[i], source(i, commit))
		}
		if i := commit * 3 % files; commit%20 == 0 && commit > 0 {
			renamed := strings.TrimSuffix(names[i], ".go") + "_v2.go"
			fmt.Fprintf(&stream, "R %s %s\n", names[i], renamed)
			names[i] = renamed
		}
	}
	dir := importedClone(b, stream.String())
	gitIn(b, dir, "repack -adfq", "reset -q --hard", "mv "+names[0]+" src/first.go")
	return dir
}

// BenchmarkLargeClone times a whole run, from opening the repository. git log is the peer that reads the same history.
func BenchmarkLargeClone(b *testing.B) {
	for _, files := range []int{5_000, 20_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			dir := largeClone(b, files)
			for name, revision := range map[string]string{"check": "", "since-uncommitted": "HEAD", "since-20-commits": "HEAD~20"} {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						repo, _ := artefacts.Open(dir)
						tree, _ := repo.Walk()
						if result, err := Since(repo, tree, revision, Options{}); err != nil || len(result.Findings) == 0 {
							b.Fatal("the rename was not found: ", err)
						}
						repo.Close()
					}
				})
			}
			b.Run("git-log", func(b *testing.B) {
				for b.Loop() {
					fixture.Git(b, dir, "log --raw --no-renames")
				}
			})
		})
	}
}
