package code

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// toy is a language with each kind of need. A line is "def NAME", "call NAME", "panic", or
// "use NEED", which brings in what those files define and use. The file toy.config names the package.
type toy struct{ beforeRead func(name string) }

func (toy) Claims(name string) graph.Role {
	return map[string]graph.Role{".toy": graph.Source, ".config": graph.Config}[path.Ext(name)]
}

func (l toy) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	for _, name := range want {
		if l.beforeRead != nil {
			l.beforeRead(name)
		}
		f := &graph.File{Path: name, Language: "toy", Shape: "shape"}
		f.Package, _ = tree.Read("toy.config")
		text, err := tree.Read(name)
		if err != nil {
			continue
		}
		keys := lang.Keys{}
		for line := range strings.Lines(text) {
			f.Lines++
			switch verb, word, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
			case "panic":
				panic("as asked")
			case "def":
				f.Shape += line
				f.Symbols = append(f.Symbols, graph.Symbol{Key: keys.Take(word), Name: word, Kind: graph.Function, Line: f.Lines, EndLine: f.Lines})
			case "use":
				f.Shape, f.Needs = f.Shape+line, append(f.Needs, word)
			case "call":
				f.Relations = append(f.Relations, graph.Relation{Predicate: graph.Calls, To: toyFind(tree, name, word, map[string]bool{}) + word, Status: graph.Exact, Line: f.Lines})
			}
		}
		emit(f)
	}
}

func toyFind(tree graph.Tree, name, word string, visited map[string]bool) string {
	visited[name] = true
	text, _ := tree.Read(name)
	lines := strings.Split(text, "\n")
	if slices.Contains(lines, "def "+word) {
		return name + "#"
	}
	for _, other := range tree.Files() {
		used := func(need string) bool { return slices.Contains(lines, "use "+need) }
		if !visited[other] && slices.ContainsFunc([]string{other, path.Dir(other) + "/", graph.Everything}, used) {
			if found := toyFind(tree, other, word, visited); found != "" {
				return found
			}
		}
	}
	return ""
}

// project is a repository under test.
type project struct {
	testing.TB
	*artefacts.Repo
}

// newProject makes l the only language until the test ends.
func newProject(t testing.TB, l toy, txtar string) project {
	real := languages
	languages = []language{{"toy", l}}
	repo, err := artefacts.Open(fixture.Dir(t, txtar+"-- .cortexbuild/.gitignore --\n"))
	must(t, err)
	t.Cleanup(func() { languages = real; repo.Close() })
	return project{t, repo}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p project) abs(name string) string { return filepath.Join(p.Dir(), name) }

func (p project) write(name, text string) {
	must(p, os.MkdirAll(filepath.Dir(p.abs(name)), 0o777))
	must(p, os.WriteFile(p.abs(name), []byte(text), 0o666))
}

func (p project) remove(name string) { must(p, os.RemoveAll(p.abs(name))) }

func (p project) index() *Summary {
	p.Helper()
	summary, err := lockAndIndex(p.Dir(), nil)
	must(p, err)
	return summary
}

// records returns those of the stored bundle.
func (p project) records() (files []*graph.File) {
	p.Helper()
	s, err := load(p.Repo)
	must(p, err)
	for _, path := range slices.Sorted(maps.Keys(s.sources)) {
		if s.sources[path].Skipped == "" {
			files = append(files, s.sources[path].Whole())
		}
	}
	return files
}

// now returns what a live index has.
func (p project) now(l *Live) *Bundle {
	p.Helper()
	b, err := l.Bundle(p.Context(), 0, nil)
	must(p, err)
	return b
}

func (p project) outdated() []string {
	p.Helper()
	paths, err := Check(p.Repo, nil)
	must(p, err)
	return paths
}

func (p project) stored() map[string]string { return fixture.Snapshot(p, p.abs(Dir)) }

func (p project) want(got []string, want ...string) {
	p.Helper()
	if !slices.Equal(got, want) {
		p.Errorf("got %q, want %q", got, want)
	}
}
