package nominal

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// world is the declarations of all files, each read when it is first asked for. It is safe for concurrent use.
type world struct {
	dialect  *Dialect
	tree     graph.Tree
	groups   map[string]*group // by file name and by folder if the dialect is FileNamed, and otherwise all under ""
	projects lang.Words        // folders
	folders  map[string][]string
}

// group is files that are read together.
type group struct {
	files      []func() []*decl
	once       sync.Once
	types      map[string][]*decl  // by qualified name
	extensions map[string][]*decl  // by name
	folders    map[string][]string // by namespace
	globals    map[string][]Import // by project
}

func newWorld(d *Dialect, tree graph.Tree) *world {
	w := &world{dialect: d, tree: tree, groups: map[string]*group{}, projects: lang.Words{}, folders: map[string][]string{}}
	for _, file := range tree.Files() {
		folder := path.Dir(file)
		if !strings.HasSuffix(file, d.Extension) {
			w.projects[folder] = true
			continue
		}
		names := []string{""}
		if d.FileNamed {
			if names = []string{path.Base(file), folder + "/"}; w.groups[folder+"/"] == nil {
				w.folders[path.Base(folder)] = append(w.folders[path.Base(folder)], folder)
			}
		}
		outline := sync.OnceValue(func() []*decl { return w.outline(file) })
		for _, name := range names {
			if w.groups[name] == nil {
				w.groups[name] = &group{}
			}
			w.groups[name].files = append(w.groups[name].files, outline)
		}
	}
	return w
}

// outline returns a file's declarations, with nothing that would keep its text in memory.
func (w *world) outline(file string) []*decl {
	text, err := w.tree.Read(file)
	if err != nil {
		return nil // the file's own record has the warning
	}
	all := parse(w.dialect, file, text).all
	for _, d := range all {
		d.syntax = nil
	}
	return all
}

func (w *world) group(name string) *group {
	g := w.groups[name]
	if g == nil {
		return &group{}
	}
	g.once.Do(func() {
		g.types, g.extensions = map[string][]*decl{}, map[string][]*decl{}
		g.folders, g.globals = map[string][]string{}, map[string][]Import{}
		parallel.Each(g.files, func(outline func() []*decl) { outline() })
		for _, outline := range g.files {
			for _, d := range outline() {
				w.file(g, d)
			}
		}
	})
	return g
}

func (w *world) file(g *group, d *decl) {
	switch {
	case d.flags.extension:
		g.extensions[d.name] = append(g.extensions[d.name], d)
	case d.isType() && d.qualified != "":
		g.types[d.qualified] = append(g.types[d.qualified], d)
		if folder, in := path.Dir(d.path), d.parent.qualified; !slices.Contains(g.folders[in], folder) {
			g.folders[in] = append(g.folders[in], folder)
		}
	}
	for _, imp := range d.imports {
		if imp.Global {
			g.globals[w.project(d.path)] = append(g.globals[w.project(d.path)], imp)
		}
	}
}

// project returns the folder of the project that a file is in.
func (w *world) project(file string) string {
	folder := path.Dir(file)
	for !w.projects[folder] && folder != path.Dir(folder) {
		folder = path.Dir(folder)
	}
	return folder
}

// top returns the declarations of a type that is directly in a namespace. Among twins, those nearest to the asker hide the rest.
func (w *world) top(from *decl, namespace, name string) []*decl {
	home := ""
	if w.dialect.FileNamed {
		home = name + w.dialect.Extension
	}
	found := w.group(home).types[join(namespace, name)]
	if found == nil && w.dialect.FileNamed {
		found = w.group(path.Dir(from.path) + "/").types[join(namespace, name)]
	}
	if len(found) < 2 {
		return found
	}
	found = found[:min(len(found), maxCandidates)]
	for _, near := range []func(*decl) bool{
		func(d *decl) bool { return d.path == from.path && !d.flags.partial },
		func(d *decl) bool { return w.dialect.FileNamed && path.Dir(d.path) == path.Dir(from.path) },
		func(d *decl) bool { return w.project(d.path) == w.project(from.path) },
	} {
		if kept := keep(found, near); kept != nil {
			return kept
		}
	}
	return found
}

// homes returns the folders that hold a namespace's types.
func (w *world) homes(namespace string) []string {
	if !w.dialect.FileNamed {
		return w.group("").folders[namespace]
	}
	var homes []string
	for _, folder := range w.folders[Last(namespace)] {
		homes = append(homes, w.group(folder + "/").folders[namespace]...)
	}
	return homes
}

// keep returns the declarations that pass a test, or nil.
func keep(all []*decl, test func(*decl) bool) (kept []*decl) {
	for _, d := range all[:min(len(all), maxCandidates)] {
		if test(d) {
			kept = append(kept, d)
		}
	}
	return kept
}
