package git

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// largeClone has 20,000 files in 100 folders of 10 folders, and 10,000 commits that each edit two.
func largeClone(b *testing.B) clone {
	const files, commits = 20_000, 10_000
	random := rand.New(rand.NewPCG(1, 1))
	var script strings.Builder
	edit := func(file, version int) {
		fmt.Fprintf(&script, "M 644 inline area%d/package%d/file%d.go\ndata <<END\n%d %d\nEND\n", file/200, file/20%10, file, file, version)
	}
	for i := range commits {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter t <t@example.com> %d +0000\ndata <<END\nstep %d\nEND\n", 1e9+i, i)
		for file := 0; i == 0 && file < files; file++ {
			edit(file, 0)
		}
		edit(random.IntN(files), i)
		edit(random.IntN(files), i)
	}
	c := newClone(b)
	_, err := c.try(script.String(), "fast-import", "--quiet")
	check(b, err)
	c.git("repack", "-adfq")
	c.git("read-tree", "HEAD")
	return c
}

// BenchmarkAgainstGit opens the clone anew for each answer, and runs git for the same one.
func BenchmarkAgainstGit(b *testing.B) {
	c := largeClone(b)
	for _, task := range []struct {
		name, git string
		ours      func(*Repo)
	}{
		{"index", "ls-files area0/package0", func(r *Repo) {
			_, err := r.Index()
			check(b, err)
		}},
		{"tree", "ls-tree -r HEAD~5000", func(r *Repo) {
			_, err := treeAt(b, r, "HEAD~5000").Files(".")
			check(b, err)
		}},
		{"since", "diff --name-only HEAD~100...HEAD", func(r *Repo) {
			base, err := r.MergeBase(resolve(b, r, "HEAD"), resolve(b, r, "HEAD~100"))
			check(b, err)
			_, err = r.Renames(diff(b, r, base.String(), "HEAD"), nil)
			check(b, err)
		}},
	} {
		b.Run(task.name+"/ours", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r, err := Open(c.dir, nil)
				check(b, err)
				task.ours(r)
				r.Close()
			}
		})
		b.Run(task.name+"/git", func(b *testing.B) {
			for b.Loop() {
				c.git(strings.Fields(task.git)...)
			}
		})
	}
}
