package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// workspace is all of the repository's packages.
type workspace struct {
	tree     graph.Tree
	wanted   map[string]bool
	packages map[string]*cargoPackage // by folder; "." also takes the files that are in no package
}

// cargoPackage is the files below one Cargo.toml. After load it is only read.
type cargoPackage struct {
	*manifest
	workspace *workspace
	dir       string
	files     []string

	once    sync.Once
	units   map[string]*unit
	impls   map[string][]*def // by the name of the type that they are for
	folders map[string]bool   // where its modules were looked for
}

func newWorkspace(tree graph.Tree, want []string) *workspace {
	w := &workspace{tree, map[string]bool{}, map[string]*cargoPackage{}}
	for _, name := range want {
		w.wanted[name] = true
	}
	w.packages["."] = &cargoPackage{manifest: readManifest(".", ""), workspace: w, dir: "."}
	files := tree.Files()
	for _, name := range files {
		if dir := path.Dir(name); (Language{}).Claims(name) == graph.Config {
			text, _ := tree.Read(name) // one that cannot be read still marks a package
			w.packages[dir] = &cargoPackage{manifest: readManifest(dir, text), workspace: w, dir: dir}
		}
	}
	for _, name := range files {
		if (Language{}).Claims(name) == graph.Source {
			pkg := w.packageOf(name)
			pkg.files = append(pkg.files, name)
		}
	}
	return w
}

func (w *workspace) packageOf(name string) *cargoPackage {
	for {
		if name = path.Dir(name); w.packages[name] != nil {
			return w.packages[name]
		}
	}
}

// crate returns the package whose library this one's code calls name, or nil if it is outside the repository.
func (c *cargoPackage) crate(name string) *cargoPackage {
	if name == c.libName {
		return c
	}
	d := c.dependencies[name]
	for above := c; d.workspace; above = c.workspace.packageOf(above.dir) {
		if shared, ok := above.shared[name]; ok || above.dir == "." {
			d = dependency{dir: shared.dir}
		}
	}
	return c.workspace.packages[d.dir]
}

// load parses the package's files and joins them into crates.
func (c *cargoPackage) load() *cargoPackage {
	c.once.Do(func() {
		c.units, c.impls, c.folders = map[string]*unit{}, map[string][]*def{}, map[string]bool{}
		var mu sync.Mutex
		parallel.Each(c.files, func(name string) {
			u := c.read(name, c.workspace.wanted[name])
			mu.Lock()
			defer mu.Unlock()
			c.units[name] = u
		})
		roots := slices.Clone(c.files)
		slices.SortStableFunc(roots, func(a, b string) int { return cmp.Compare(c.rank(a), c.rank(b)) })
		for _, name := range roots {
			u := c.unit(name)
			if u == nil || u.mounted {
				continue
			}
			crate := cmp.Or(c.libName, "crate")
			if name != c.libPath && name != path.Join(c.dir, "src/main.rs") {
				crate = stem(name)
			}
			folder, _, _ := strings.Cut(strings.TrimPrefix(name, c.dir+"/"), "/")
			c.mount(u, crate, path.Dir(name), folder == "tests" || folder == "benches")
		}
	})
	return c
}

// stem returns the name that a file has as a module or a crate.
func stem(name string) string {
	if base := path.Base(name); path.Dir(name) != "." && (base == "mod.rs" || base == "main.rs" || base == "lib.rs") {
		return path.Base(path.Dir(name))
	}
	return strings.TrimSuffix(path.Base(name), ".rs")
}

// rank puts the likeliest roots first. A file that no earlier one declares is taken for a root.
func (c *cargoPackage) rank(name string) int {
	switch base := path.Base(name); {
	case name == c.libPath:
		return 0
	case base == "lib.rs" || base == "main.rs" || slices.Contains(c.targets, name):
		return 1
	}
	return 2 + strings.Count(name, "/")
}

func (c *cargoPackage) read(name string, wanted bool) *unit {
	text, err := c.workspace.tree.Read(name)
	if err != nil {
		return nil
	}
	u := parse(name, text, wanted)
	u.pkg = c
	return u
}

// unit returns a file, or nil. One of another package, which #[path] can name, is parsed again as part of this one.
func (c *cargoPackage) unit(name string) *unit {
	if path.IsAbs(name) || strings.HasPrefix(name, "../") || path.Ext(name) != ".rs" {
		return nil
	}
	c.folders[path.Dir(name)+"/"] = true
	if _, known := c.units[name]; !known && c.workspace.packageOf(name) != c {
		c.units[name] = c.read(name, false)
	}
	return c.units[name]
}

// mount makes u the module of that name, whose own modules are in dir. A file declared twice keeps its first place.
func (c *cargoPackage) mount(u *unit, name, dir string, test bool) {
	u.mounted = true
	u.file.Package, u.file.Test = name, test || u.module.testOnly
	for _, impl := range u.impls {
		c.impls[impl.Name] = append(c.impls[impl.Name], impl)
	}
	type place struct {
		name, dir string
		test      bool
	}
	places := map[*def]place{nil: {name, dir, u.file.Test}}
	for _, d := range u.symbols {
		around, ok := places[d.in]
		if d.Kind == graph.Macro && d.exported {
			d.public = true
			u.module.inner.root().hoist(d)
		}
		if d.Kind != graph.Module || !ok {
			continue
		}
		here := place{around.name + "::" + d.Name, path.Join(around.dir, d.Name), around.test || d.testOnly}
		candidates := []string{here.dir + ".rs", here.dir + "/mod.rs"}
		if d.path != "" {
			if d.in == nil {
				around.dir = path.Dir(u.file.Path)
			}
			here.dir = path.Join(around.dir, d.path)
			candidates = []string{here.dir}
		}
		if places[d] = here; !d.external {
			continue
		}
		for _, file := range candidates {
			child := c.unit(file)
			if child == nil {
				continue
			}
			d.files = append(d.files, child.module)
			if !child.mounted {
				if d.path != "" {
					here.dir = path.Dir(file)
				}
				child.module.inner.parent = d.around()
				c.mount(child, here.name, here.dir, here.test)
			}
		}
	}
	// #[macro_use] lifts a module's macros into its parent, innermost first.
	for _, d := range slices.Backward(u.symbols) {
		if _, ok := places[d]; ok && d.exported {
			for _, module := range d.meanings() {
				d.around().hoistMacros(module.inner)
			}
		}
	}
}

// around returns the scope that declares a module.
func (d *def) around() *scope { return cmp.Or(d.in, d.unit.module).inner }

// meanings returns what d's name stands for: d, or for "mod x;" the module in that file.
func (d *def) meanings() []*def {
	if d.external {
		return d.files
	}
	return []*def{d}
}

func (s *scope) hoistMacros(from *scope) {
	if from == nil {
		return
	}
	for _, defs := range from.defs {
		for _, d := range defs {
			if d.Kind == graph.Macro {
				s.hoist(d)
			}
		}
	}
}

func (s *scope) hoist(d *def) {
	if !slices.Contains(s.defs[d.Name], d) {
		s.add(d)
	}
}
