package finding

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// The peer is plain BM25 over the source files alone, and over their functions: path and
// text, in lower case, with names split at underscores and capitals.

var word = regexp.MustCompile(`[A-Z]+[a-z0-9]*|[a-z0-9]+`)

// A text is a file, or a function under the name PATH:LINE.
type text struct {
	name        string
	first, last int // its lines
	counts      map[string]float64
	length      float64
}

func newText(name, content string) *text {
	t := &text{name: name, counts: map[string]float64{}}
	for _, w := range word.FindAllString(content, -1) {
		t.counts[strings.ToLower(w)]++
		t.length++
	}
	return t
}

type source struct {
	*text
	functions []*text
}

// A corpus keeps each version of each source file, by its line of git ls-files.
type corpus map[string]source

// read returns the source files of a checkout, by path.
func (known corpus) read(c *checkout) map[string]source {
	now := map[string]source{}
	for line := range strings.SplitSeq(c.git("ls-files", "-s"), "\n") {
		_, name, _ := strings.Cut(line, "\t")
		if !sourceFile.MatchString(name) {
			continue
		}
		if known[line].text == nil {
			content, _ := os.ReadFile(filepath.Join(c.dir, name)) // one that cannot be read is found by its path
			known[line] = newSource(name, strings.ReplaceAll(string(content), "\r\n", "\n"))
		}
		now[name] = known[line]
	}
	return now
}

func newSource(name, content string) source {
	s := source{text: newText(name, name+"\n"+content)}
	outline := cmp.Or(code.OutlineOf(name, content), &code.Outline{})
	for _, d := range outline.Definitions {
		if slices.Contains([]graph.Kind{graph.Function, graph.Member, graph.TestCase}, d.Kind) {
			f := newText(fmt.Sprint(name, ":", d.Line), name+"\n"+d.Text)
			f.first, f.last = d.Line, d.Line+strings.Count(strings.TrimSuffix(d.Text, "\n"), "\n")
			s.functions = append(s.functions, f)
		}
	}
	return s
}

// bm25 returns the names of the files and of the functions, best first.
func bm25(task string, sources map[string]source) (files, functions []string) {
	var whole, parts []*text
	for _, s := range sources {
		whole, parts = append(whole, s.text), append(parts, s.functions...)
	}
	return rank(task, whole), rank(task, parts)
}

func rank(task string, texts []*text) (names []string) {
	const k1, b = 1.2, 0.75
	query, holders, mean := newText("", task).counts, map[string]float64{}, 0.0
	for _, t := range texts {
		mean += t.length / float64(len(texts))
		for w := range t.counts {
			if query[w] > 0 {
				holders[w]++
			}
		}
	}
	scores := map[string]float64{}
	for _, t := range texts {
		names = append(names, t.name)
		for w, n := range t.counts {
			if query[w] > 0 {
				rarity := math.Log1p((float64(len(texts)) - holders[w] + 0.5) / (holders[w] + 0.5))
				scores[t.name] += query[w] * rarity * n / (n + k1*(1-b+b*t.length/mean))
			}
		}
	}
	slices.SortFunc(names, func(x, y string) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y)) })
	return names
}
