package golang

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const vendorList = "vendor/modules.txt"

// mount says that the import paths under prefix are the folders under dir.
type mount struct{ prefix, dir string }

// folder returns where the mount would keep a package.
func (m mount) folder(imported string) (string, bool) {
	if m.prefix == "" {
		return path.Join(m.dir, imported), true
	}
	rest, ok := strings.CutPrefix(imported+"/", m.prefix+"/")
	return path.Join(m.dir, rest), ok
}

// manifest is a go.mod or a go.work.
type manifest struct {
	module   mount
	uses     []string
	replaces []mount
}

// layout finds the folder that an import path means.
type layout struct {
	folders    map[string]*folder
	modules    map[string]manifest // by folder, as are the next two
	workspaces map[string]manifest
	vendors    map[string]bool
	public     []mount // the modules that any other may mean
	root       func() (m mount, evidence int)
}

func newLayout(tree graph.Tree, folders map[string]*folder) *layout {
	l := &layout{folders: folders, modules: map[string]manifest{}, workspaces: map[string]manifest{}, vendors: map[string]bool{}}
	l.root = sync.OnceValues(l.guessRoot)
	claims := map[string][]mount{}
	for _, name := range tree.Files() {
		switch dir := path.Dir(name); path.Base(name) {
		case "go.mod":
			l.modules[dir] = readManifest(tree, name)
			if m := l.modules[dir].module; m.dir != "" && !strings.Contains("/"+name, "/testdata/") {
				claims[m.prefix] = append(claims[m.prefix], m)
			}
		case "go.work":
			l.workspaces[dir] = readManifest(tree, name)
		case path.Base(vendorList):
			l.vendors[path.Dir(dir)] = true
		}
	}
	for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(claims))) { // a module before the one around it
		if len(claims[prefix]) == 1 {
			l.public = append(l.public, claims[prefix][0])
		}
	}
	return l
}

// readManifest takes what it can: a file that is broken leaves imports unresolved.
func readManifest(tree graph.Tree, name string) (m manifest) {
	text, _ := tree.Read(name)
	dir, block := path.Dir(name), ""
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(block + " " + strings.NewReplacer("(", " ( ", "=>", " => ", `"`, "", "`", "", `\`, "/").Replace(line))
		if len(words) < 2 {
			continue
		}
		switch verb, last := words[0], words[len(words)-1]; {
		case last == "(":
			block = verb
		case last == ")":
			block = ""
		case verb == "module" && last == "std": // whose packages have no prefix
			m.module = mount{"", dir}
		case verb == "module":
			m.module = mount{last, dir}
		case verb == "use":
			m.uses = append(m.uses, path.Join(dir, last))
		case verb == "replace" && isRelative(last):
			m.replaces = append(m.replaces, mount{words[1], path.Join(dir, last)})
		}
	}
	return m
}

func isRelative(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "." || first == ".."
}

// nearest returns the manifest in dir or the closest above it, and its folder, which is "" if there is none.
func nearest(manifests map[string]manifest, dir string) (manifest, string) {
	for ; ; dir = path.Dir(dir) {
		if m, ok := manifests[dir]; ok {
			return m, dir
		}
		if dir == path.Dir(dir) {
			return manifest{}, ""
		}
	}
}

// mounts returns where the files of dir look for packages, in order.
func (l *layout) mounts(dir string) []mount {
	module, home := nearest(l.modules, dir)
	work, workDir := nearest(l.workspaces, dir)
	var mounts []mount
	if module.module.dir != "" {
		mounts = append(mounts, module.module)
	}
	if slices.Contains(work.uses, home) {
		for _, used := range work.uses {
			if m := l.modules[used].module; m.dir != "" {
				mounts = append(mounts, m)
			}
		}
		mounts = append(mounts, work.replaces...)
	}
	mounts = append(mounts, module.replaces...)
	slices.SortStableFunc(mounts, func(a, b mount) int { return cmp.Compare(len(b.prefix), len(a.prefix)) })
	for _, owner := range []string{home, workDir} {
		if l.vendors[owner] {
			mounts = append(mounts, mount{"", path.Join(owner, "vendor")})
		}
	}
	mounts = append(mounts, l.public...)
	if home == "" {
		if root, evidence := l.root(); evidence > 0 {
			mounts = append(mounts, root)
		}
		mounts = append(mounts, mount{"", "vendor"})
	}
	return mounts
}

// find returns the folder that an import in dir means, or nil, and the folders that it looked for.
func (l *layout) find(dir, imported string) (found *folder, tried []string) {
	if isRelative(imported) {
		return l.folders[path.Join(dir, imported)], []string{path.Join(dir, imported)}
	}
	for _, m := range l.mounts(dir) {
		// The standard library's paths have no dot before the first slash, and no other module can supply them.
		first, _, _ := strings.Cut(imported, "/")
		standard := !strings.Contains(first, ".")
		if candidate, ok := m.folder(imported); ok && imported != "" && !(standard && path.Base(m.dir) == "vendor") {
			if tried = append(tried, candidate); l.folders[candidate] != nil {
				return l.folders[candidate], tried
			}
		}
	}
	return nil, tried
}

// guessRoot finds the import path of a repository's root, for files that no go.mod covers.
// It is the prefix under which they import the most of its folders; evidence is how many.
func (l *layout) guessRoot() (root mount, evidence int) {
	imports := map[string]bool{}
	for dir, f := range l.folders {
		if _, home := nearest(l.modules, dir); home == "" {
			for _, s := range f.sources() {
				for _, imported := range s.imports {
					imports[imported] = !isRelative(imported)
				}
			}
		}
	}
	votes := map[string]int{}
	for imported, absolute := range imports {
		if !absolute || !strings.Contains(imported, "/") { // "errors" says nothing of a folder named errors
			continue
		}
		whole := "/" + imported
		for i, c := range whole {
			if c == '/' && l.folders[whole[i+1:]] != nil {
				votes[strings.TrimPrefix(whole[:i], "/")]++
			}
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(votes)) {
		if votes[prefix] > evidence {
			root, evidence = mount{prefix, "."}, votes[prefix]
		}
	}
	return root, evidence
}

// likelyName returns what a package is named by convention: yaml for gopkg.in/yaml.v3, chi for go-chi/chi/v5.
func likelyName(imported string) string {
	name := path.Base(imported)
	if major, ok := strings.CutPrefix(name, "v"); ok && major != "" && major != "1" && strings.Trim(major, "0123456789") == "" {
		name = path.Base(path.Dir(imported))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	name, _, _ = strings.Cut(name, "-")
	return cmp.Or(name, "unnamed")
}
