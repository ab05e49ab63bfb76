//go:build linux

package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// job is a writer with the files that it starts from, and those that it leaves when nothing goes wrong.
type job struct {
	command
	before, after files
}

// eachWriter runs test on the writers' jobs.
func eachWriter(t *testing.T, test func(*testing.T, job)) {
	start := inUse(t)
	for _, c := range sample(t, writers, 6) {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			s := newScratch(t, start)
			if c.setup != nil {
				c.setup(s)
			}
			j := job{command: c, before: read(t, s.root)}
			s.succeed(c)
			if j.after = read(t, s.root); maps.Equal(j.before, j.after) {
				t.Fatal("it wrote nothing")
			}
			test(t, j)
		})
	}
}

// working matches the files that a command may leave for the next one to clear away.
var working = regexp.MustCompile(`\.cortexbuild-tmp$|^\.cortexbuild/local/(commit\.|code/)`)

var (
	toolError = regexp.MustCompile(`.*"isError":true`)
	// halfPack is the one error allowed: drift cannot compare with a pack that is not whole.
	halfPack = regexp.MustCompile(`.*\.cortexbuild/packs: a command is changing it.*`)
)

// grows reports whether a file gains a new time or key on every run.
func grows(name string) bool { return path.Ext(name) == ".jsonl" || path.Base(name) == "keys.json" }

// kept reports whether a file that grows still has all that it had.
func kept(name, old, now string) bool {
	if path.Base(name) == "keys.json" {
		return json.Valid([]byte(now)) && strings.HasPrefix(now, strings.TrimRight(old, "]} \n"))
	}
	return strings.HasPrefix(now, old)
}

// recovers checks an interrupted job: each file is as it was or as it will be, it can all be read,
// and running the command again leaves what one whole run does.
func (j job) recovers(s scratch, fault string) {
	s.Helper()
	now := read(s.T, s.root)
	for _, name := range names(j.before, j.after, now) {
		if !working.MatchString(name) && now[name] != j.before[name] && now[name] != j.after[name] && !(grows(name) && kept(name, j.before[name], now[name])) {
			s.Errorf("%s: %s was left as %.200q", fault, name, now[name])
		}
	}
	out, ok := s.run(serve)
	if failed := toolError.FindAllString(halfPack.ReplaceAllString(out, ""), 1); !ok || failed != nil {
		s.Errorf("%s: a tool fails: %s", fault, failed)
	}
	out, _ = s.run(j.command) // it may fail because its work is done
	now = read(s.T, s.root)
	for _, name := range names(j.after, now) {
		text, is := now[name]
		want, wanted := j.after[name]
		switch {
		case name == ".cortexbuild/local/code/cache.json": // holds file times
		case grows(name) && kept(name, j.before[name], text) && strings.Count(text, "\n") >= strings.Count(want, "\n"):
		case text != want || is != wanted:
			s.Errorf("%s: the next run left %s as %.100q (present: %v), want %.100q; it said %.200q", fault, name, text, is, want, out)
		}
	}
}

func names(sets ...files) []string {
	union := files{}
	for _, set := range sets {
		maps.Copy(union, set)
	}
	return slices.Sorted(maps.Keys(union))
}

// refused checks that a command either finished, or named a file, the cause and a remedy.
func (j job) refused(s scratch, fault, cause, out string, ok bool) {
	s.Helper()
	if !ok && !regexp.MustCompile(`[./]\S+: .*`+cause+`; \w`).MatchString(out) {
		s.Errorf("%s: the error lacks a file, cause or remedy: %s", fault, out)
	}
	j.recovers(s, fault)
}

func upTo(n int) (numbers []int) {
	for i := range n {
		numbers = append(numbers, i+1)
	}
	return numbers
}

func TestKilled(t *testing.T) {
	eachWriter(t, func(t *testing.T, j job) {
		s := newScratch(t, j.before)
		changes := s.killAt(j.command, 0)
		if changes == 0 {
			t.Fatal("tracing saw no change")
		}
		for _, n := range sample(t, pick(t, upTo(changes), 12), 3) {
			s := newScratch(t, j.before)
			s.killAt(j.command, n)
			j.recovers(s, fmt.Sprintf("killed at change %d of %d", n, changes))
		}
	})
}

func TestFileSizeLimit(t *testing.T) {
	eachWriter(t, func(t *testing.T, j job) {
		// Each limit stops the writing of one file just short of its end.
		sizes := []int{0}
		for name, text := range j.after {
			if text != j.before[name] {
				sizes = append(sizes, max(0, len(text)-20))
			}
		}
		slices.Sort(sizes)
		for _, size := range sample(t, pick(t, slices.Compact(sizes), 4), 2) {
			s := newScratch(t, j.before)
			out, ok := s.finish(s.restricted(j.command, fmt.Sprint(size)))
			j.refused(s, fmt.Sprintf("files limited to %d bytes", size), "file too large", out, ok)
		}
	})
}

func TestFullDisk(t *testing.T) {
	if !all {
		t.Skip("it mounts a file system; set CORTEXBUILD_FAULTS=1")
	}
	eachWriter(t, func(t *testing.T, j job) {
		for pages, ok := 0, false; !ok; pages += 1 + pages {
			s := newScratch(t, nil)
			if err := syscall.Mount("tmpfs", s.home, "tmpfs", 0, "size=8m"); err != nil {
				t.Skip("cannot mount a tmpfs: ", err)
			}
			t.Cleanup(func() { syscall.Unmount(s.home, syscall.MNT_DETACH) })
			s.write(j.before)
			var disk syscall.Statfs_t
			must(t, syscall.Statfs(s.home, &disk))
			filler := filepath.Join(s.home, "filler")
			must(t, os.WriteFile(filler, make([]byte, (int(disk.Bavail)-pages)*int(disk.Bsize)), 0o644))
			var out string
			out, ok = s.run(j.command)
			must(t, os.Remove(filler))
			j.refused(s, fmt.Sprintf("%d pages free", pages), "no space left on device", out, ok)
		}
	})
}

func TestReadOnlyFolder(t *testing.T) {
	eachWriter(t, func(t *testing.T, j job) {
		var dirs []string
		for _, name := range names(j.before, j.after) {
			if j.before[name] != j.after[name] {
				dirs = append(dirs, path.Dir(name))
			}
		}
		slices.Sort(dirs)
		for _, dir := range sample(t, slices.Compact(dirs), 1) {
			s := newScratch(t, j.before)
			must(t, os.MkdirAll(s.path(dir), 0o755))
			s.disown()
			must(t, os.Chmod(s.path(dir), 0o555))
			out, ok := s.finish(unprivileged(s.command(j.command)))
			os.Chmod(s.path(dir), 0o755) // if it was empty, it may be gone
			j.refused(s, dir+" read-only", "permission denied", out, ok)
		}
	})
}
