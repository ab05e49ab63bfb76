//go:build linux

package faults

import (
	"io/fs"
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

const (
	huge   = 1 << 40 // bytes of a sparse file, which could be neither held nor read through
	secret = "text-from-outside-the-root"
)

// places are the paths that commands read or write.
var places = strings.Fields(`
	.cortexbuild .cortexbuild/config.json .cortexbuild/.gitignore .cortexbuild/render.lock.json
	.cortexbuild/rules .cortexbuild/rules/project.md .cortexbuild/personas/tariff-reviewer.md
	.cortexbuild/reports .cortexbuild/reports/conformance.json .cortexbuild/eval/trend.jsonl
	.cortexbuild/code .cortexbuild/code/manifest.json .cortexbuild/claims.jsonl .cortexbuild/reviews.jsonl
	.cortexbuild/lessons .cortexbuild/lessons/misses.jsonl
	.cortexbuild/skills/ship/SKILL.md .cortexbuild/mcp/servers.json .cortexbuild/packs/acme/pack.json .claude/settings.json
	.cortexbuild/local .cortexbuild/local/commit.json .cortexbuild/local/keys.json .cortexbuild/local/license.json
	AGENTS.md .claude/rules .claude/rules/tariff.md .cursor/mcp.json .well-known/agent-card.json report.html baseline.json
	.gitignore .gitmodules .git .git/HEAD package.json src src/rates.js`)

// replaceable matches the places whose whole content a command produces.
var replaceable = regexp.MustCompile(`^\.cortexbuild/(code|reports|local/(commit|license))`)

// obstacles each put something at a path, from which whatever was there has been moved to aside.
var obstacles = map[string]func(name, aside string) error{
	"FIFO":      func(name, _ string) error { return syscall.Mkfifo(name, 0o666) },
	"link loop": func(name, _ string) error { return os.Symlink(filepath.Base(name), name) },
	"link out":  func(name, aside string) error { return os.Symlink(aside, name) },
	"huge file": func(name, _ string) error {
		os.WriteFile(name, nil, 0o644)
		return os.Truncate(name, huge)
	},
	"unreadable": func(name, aside string) error {
		if info, err := os.Stat(aside); err == nil && info.IsDir() {
			return os.Mkdir(name, 0)
		}
		return os.WriteFile(name, []byte(secret), 0)
	},
}

func TestObstacles(t *testing.T) {
	start := inUse(t)
	for kind, put := range obstacles {
		t.Run(kind, func(t *testing.T) {
			for _, place := range sample(t, places, 2) {
				t.Run(place, func(t *testing.T) {
					t.Parallel()
					obstruct(newScratch(t, start), place, put)
				})
			}
		})
	}
}

func obstruct(s scratch, place string, put func(name, aside string) error) {
	outside := filepath.Join(s.home, "outside")
	name, aside := s.path(place), filepath.Join(outside, "moved")
	must(s.T, os.Mkdir(outside, 0o755))
	must(s.T, os.MkdirAll(filepath.Dir(name), 0o755))
	before := read(s.T, s.root)
	os.Rename(name, aside) // some places are empty
	if _, isFile := before[place]; isFile {
		must(s.T, os.WriteFile(aside, []byte(secret), 0o644))
	}
	must(s.T, put(name, aside))
	s.disown()
	obstacle, _ := os.Lstat(name)
	outsideBefore := read(s.T, outside)

	for _, c := range slices.Concat(readers, gates, writers) {
		if obstacle.Mode().Type() == fs.ModeNamedPipe && (c.line == "check --baseline "+place || c.line == "a2a validate "+place) {
			continue // a user who names a pipe means it to be waited for
		}
		out, ok := s.finish(unprivileged(s.command(c)))
		if strings.Contains(out, secret) {
			s.Errorf("%s read outside the root: %s", c.line, out)
		}
		verdict := c.line == "a2a validate "+place && strings.Contains(out, " fix: ") // on the one file that was named
		if !ok && !verdict && !explains(out, place) {
			s.Errorf("%s does not name the file and a remedy: %.300q", c.line, out)
		}
	}
	if !maps.Equal(read(s.T, outside), outsideBefore) {
		s.Error("something was written outside the root")
	}
	if now, _ := os.Lstat(name); !os.SameFile(obstacle, now) && !replaceable.MatchString(place) {
		s.Error("the obstacle was replaced")
	}

	must(s.T, os.RemoveAll(name))
	maps.DeleteFunc(before, func(file, _ string) bool { return !strings.HasPrefix(file+"/", place+"/") })
	s.write(before)
	s.succeed(command{line: "render --force"}, assess, index)
	s.succeed(readers...)
}

// knockOn matches the errors of a command that lacks what an earlier one passed over or could not make.
var knockOn = regexp.MustCompile(`^there is (no plan|no pack|no code bundle|nothing to undo)|^no symbol or file is called|^The code bundle is out of date|what the plan rests on, has changed`)

// explains reports whether a failed command's output names the place and says what to do.
func explains(out, place string) bool {
	return knockOn.MatchString(out) || strings.Contains(out, path.Base(place)) && (strings.Contains(out, "; ") || strings.Contains(out, `"cortexbuild `))
}

var oddNames = map[string]string{
	"newline":   "a\nb",
	"escape":    "a\x1b[2Jb",
	"not UTF-8": "a\xffb",
	"dash":      "-rf",
	"syntax":    "a\\b\t*[\"#`",
	"long":      strings.Repeat("n", 250),
	"deep":      strings.Repeat("d/", 1000) + "d",
}

// An odd name is either refused with a remedy, or handled so that the gates agree with the writers.
func TestOddNames(t *testing.T) {
	start := inUse(t)
	const rule = "---\nglobs: src/**\npaths: src/**\n---\nKeep prices whole.\n"
	for kind, odd := range oddNames {
		t.Run(kind, func(t *testing.T) {
			for _, pattern := range sample(t, []string{"src/%.js", "%/AGENTS.md", ".claude/rules/%.md", ".cortexbuild/rules/%.md"}, 1) {
				t.Run(pattern, func(t *testing.T) {
					t.Parallel()
					s, name := newScratch(t, start), strings.Replace(pattern, "%", odd, 1)
					s.write(files{name: rule})
					gate := map[string]string{"render": "render --check", "code index": "code index --check"}
					for _, c := range slices.Concat(readers, writers) {
						out, ok := s.run(c)
						if !ok && !explains(out, strings.Split(name, "/")[0]) || strings.Contains(out, "\x1b") {
							t.Errorf("%s said %.400q", c.line, out)
						}
						if ok && gate[c.line] != "" {
							s.succeed(command{line: gate[c.line]})
						}
					}
					if text, err := os.ReadFile(s.path(name)); !strings.Contains(string(text), "Keep prices whole.") {
						t.Errorf("the file was lost: %v", err)
					}
				})
			}
		})
	}
}
