package finding

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const commitsEach = 20

// scores is how code_context and BM25 do on some tasks.
type scores struct {
	tally
	sizes []int
}

// add asks both about the tree as it is. files and functions are those that the fix changed.
func (s *scores) add(c *checkout, sources map[string]source, task string, files, functions []string) {
	got := c.ask("code_context", map[string]any{"task": task})
	var symbols []string
	for _, symbol := range got.Symbols {
		name, _, _ := strings.Cut(symbol.ID, "#")
		symbols = append(symbols, fmt.Sprint(name, ":", symbol.Line))
	}
	peerFiles, peerFunctions := bm25(task, sources)
	s.score("code_context", paths(got.Files), symbols, files, functions)
	s.score("BM25", peerFiles, peerFunctions, files, functions)
	s.tally.add(fmt.Sprintf("file among five, where weak is %v", got.Weak), among(5, paths(got.Files), files))
	s.sizes = append(s.sizes, len(got.text))
	c.t.Logf("first %v, among five %v: %.70q", among(1, paths(got.Files), files), among(5, paths(got.Files), files), task)
}

func (s *scores) score(who string, gotFiles, gotFunctions, files, functions []string) {
	s.tally.add("file first: "+who, among(1, gotFiles, files))
	s.tally.add("file among five: "+who, among(5, gotFiles, files))
	if len(functions) > 0 {
		s.tally.add("function among five: "+who, among(5, gotFunctions, functions))
	}
}

func (s *scores) report(t *testing.T) {
	t.Log(s.tally)
	logSizes(t, s.sizes)
	if len(s.sizes) == 0 || s.tally["file first: code_context"].hits <= s.tally["file first: BM25"].hits {
		t.Error("code_context must put a changed file first more often than BM25 does")
	}
}

// TestCommits takes a commit's message as the task, and its parent as the tree.
func TestCommits(t *testing.T) {
	s := scores{tally: tally{}}
	eachHistory(t, func(t *testing.T, c *checkout, h history) {
		known := corpus{}
		for _, k := range c.commits(h.tip, commitsEach, func(commit) bool { return true }) {
			c.goTo(k.id + "^")
			sources := known.read(c)
			patch := c.git("diff", "--no-renames", k.id+"^", k.id)
			s.add(c, sources, k.message, slices.Concat(k.sources, k.tests), changedFunctions(patch, sources))
		}
	})
	s.report(t)
}

// TestSWEBench takes the issues of SWE-bench Lite, from lite.json among the clones, whose repositories are there too.
func TestSWEBench(t *testing.T) {
	type issue struct {
		Repo  string
		Base  string `json:"base_commit"`
		Text  string `json:"problem_statement"`
		Patch string `json:"golden_patch"`
	}
	var issues []issue
	data, err := os.ReadFile(filepath.Join(clones(t), "lite.json"))
	if err == nil {
		err = json.Unmarshal(data, &issues)
	}
	if err != nil {
		t.Fatal(err)
	}
	byRepository := map[string][]issue{}
	for _, i := range issues {
		byRepository[i.Repo] = append(byRepository[i.Repo], i)
	}
	s := scores{tally: tally{}}
	for repository, issues := range byRepository {
		t.Run(path.Base(repository), func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(clones(t), path.Base(repository))); err != nil {
				t.Skipf("no clone for %d issues", len(issues))
			}
			c, known := newCheckout(t, repository), corpus{}
			for _, i := range issues {
				c.goTo(i.Base)
				sources := known.read(c)
				var files []string
				for _, m := range patchedFile.FindAllStringSubmatch(i.Patch, -1) {
					files = append(files, m[1])
				}
				s.add(c, sources, i.Text, files, changedFunctions(i.Patch, sources))
			}
		})
	}
	s.report(t)
}

var (
	patchedFile = regexp.MustCompile(`(?m)^--- a/(.+)`)
	hunkStart   = regexp.MustCompile(`^@@ -(\d+)`)
)

// changedFunctions returns those that a patch removes a line of, or adds a line within.
func changedFunctions(patch string, sources map[string]source) (names []string) {
	var file source
	next := 0 // the old line that comes next
	touch := func(from, to int) {
		for _, f := range file.functions {
			if f.first <= from && to <= f.last {
				names = append(names, f.name)
			}
		}
	}
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "):
			file = source{}
		case patchedFile.MatchString(line):
			file, next = sources[patchedFile.FindStringSubmatch(line)[1]], 0
		case hunkStart.MatchString(line):
			next, _ = strconv.Atoi(hunkStart.FindStringSubmatch(line)[1])
		case line[0] == '+':
			touch(next-1, next)
		case line[0] == '-':
			touch(next, next)
			next++
		case line[0] == ' ':
			next++
		}
	}
	return names
}
