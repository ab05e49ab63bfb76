package project

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// Files is where a project is read from: a repository on disk, or one of its commits.
type Files interface {
	ReadText(name string) (string, error)
	Ignored(name string, isDir bool) bool
}

// Detect reads the project from the files of tree. The result goes on reading
// scripts through repo, so it is good only while repo is open.
func Detect(repo Files, tree *artefacts.Tree) *Project {
	p := Open(repo, tree)
	p.findCommands()
	return p
}

// Open is Detect without the Commands, which take most of the time.
func Open(repo Files, tree *artefacts.Tree) *Project {
	p := &Project{repo: repo, tree: tree, docs: map[string]*data.Node{}, faults: map[string]*artefacts.Error{},
		lists: map[place]taskList{}, holders: map[string][]string{}, definers: map[string]map[string][]string{}}
	p.selectors, p.ci = sync.OnceValue(p.indexSelectors), sync.OnceValue(p.followCI)
	var dirs []string
	seen := map[string]bool{}
	files := map[string][]string{}
	for _, file := range tree.Files {
		dir := path.Dir(strings.TrimSuffix(file, "/project.pbxproj"))
		if !seen[dir] && own(dir) {
			dirs = append(dirs, dir)
		}
		seen[dir] = true
		files[dir] = append(files[dir], pathFrom(dir, file))
	}
	if !seen["."] {
		dirs = append(dirs, ".")
	}
	slices.Sort(dirs)
	p.findPackages(dirs, files)
	p.findTasks(dirs)
	p.findPipelines()
	return p
}

// own reports whether a manifest in dir would describe this project, and not some other.
func own(dir string) bool {
	const others = filekind.Vendored | filekind.Fixture | filekind.Asset | filekind.Sample | filekind.Tests
	hidden := dir != "." && strings.Contains("/"+dir, "/.")
	return !hidden && !filekind.In(dir, others)
}

func set(words string) map[string]bool {
	s := make(map[string]bool, strings.Count(words, " ")+1)
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// first returns the path of the first of the space-separated names that dir holds, or "".
func (p *Project) first(dir, names string) string {
	for name := range strings.FieldsSeq(names) {
		if file := path.Join(dir, name); p.tree.Has(file) {
			return file
		}
	}
	return ""
}

// text returns a file's text, or "" if it cannot be read.
func (p *Project) text(file string) string {
	if !p.tree.Has(file) {
		return ""
	}
	text, err := p.repo.ReadText(file)
	if fault := new(artefacts.Error); errors.As(err, &fault) {
		p.faults[file] = fault
	}
	return text
}

func (p *Project) readable(file string) bool {
	p.text(file)
	return p.tree.Has(file) && p.faults[file] == nil
}

// Unreadable returns, in path order, the manifests, task files and pipelines that could not be read or parsed.
func (p *Project) Unreadable() []*artefacts.Error {
	return slices.SortedFunc(maps.Values(p.faults), func(a, b *artefacts.Error) int { return strings.Compare(a.Path, b.Path) })
}

// doc returns a JSON, TOML or YAML file's content, or nil if it cannot be read.
func (p *Project) doc(file string) *data.Node {
	doc, ok := p.docs[file]
	if ok || !p.tree.Has(file) {
		return doc
	}
	parse := data.ParseYAML
	switch path.Ext(file) {
	case ".json":
		parse = data.ParseJSON
	case ".toml":
		parse = data.ParseTOML
	}
	if text := p.text(file); strings.TrimSpace(text) != "" {
		var err error
		doc, err = parse(text)
		if syntax := new(data.SyntaxError); errors.As(err, &syntax) {
			doc, p.faults[file] = nil, &artefacts.Error{Path: file, Line: syntax.Line, Cause: "cannot be parsed: " + syntax.Cause, Remedy: "correct the syntax"}
		}
	}
	p.docs[file] = doc
	return doc
}

// enter returns the folder that "cd to" reaches from dir. It is "" when that
// cannot be known, or lies outside the repository.
func enter(dir, to string) string {
	if dir == "" || strings.ContainsAny(to, "$`~*{%\\:") || to == "-" || path.IsAbs(to) {
		return ""
	}
	if dir = path.Join(dir, to); dir == ".." || strings.HasPrefix(dir, "../") {
		return ""
	}
	return dir
}

// pathFrom returns file's path from dir, which holds it.
func pathFrom(dir, file string) string { return strings.TrimPrefix(file, dir+"/") }

func at(file string, line int) artefacts.Evidence {
	return artefacts.Evidence{Path: file, Line: max(line, 1)}
}

// matching returns the files that a path or glob names.
func (p *Project) matching(pattern string) []string {
	wild := strings.IndexAny(pattern, "*?[")
	if wild < 0 {
		return []string{pattern}
	}
	var files []string
	for _, file := range p.tree.Under(path.Dir(pattern[:wild+1])) {
		if glob.Match(pattern, file) {
			files = append(files, file)
		}
	}
	return files
}
