package javascript

import (
	"cmp"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// targets lists the paths in a string, a list or an object of conditions.
func targets(entry any) (all []string) {
	switch entry := entry.(type) {
	case string:
		return []string{entry}
	case []any:
		for _, item := range entry {
			all = append(all, targets(item)...)
		}
	case map[string]any:
		for _, condition := range []string{"source", "import", "node", "default", "require", "types"} {
			all = append(all, targets(entry[condition])...)
		}
	}
	return all
}

// match returns the paths that a table gives for a name: its own entry's, or those of the pattern with the longest prefix.
func match(table any, name string) []string {
	entries, _ := table.(map[string]any)
	if entry, ok := entries[name]; ok {
		return targets(entry)
	}
	best, star := "", ""
	for pattern := range entries {
		prefix, suffix, isPattern := strings.Cut(pattern, "*")
		rest, begins := strings.CutPrefix(name, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		longer := cmp.Or(len(prefix)-strings.Index(best, "*"), len(pattern)-len(best)) > 0
		if isPattern && begins && ends && longer {
			best, star = pattern, rest
		}
	}
	paths := targets(entries[best])
	for i := range paths {
		paths[i] = strings.ReplaceAll(paths[i], "*", star)
	}
	return paths
}

// above lists what a table holds for a folder and those above it, nearest first.
func above[T any](table map[string]*T, dir string) (all []*T) {
	for {
		if entry := table[dir]; entry != nil {
			all = append(all, entry)
		}
		if dir == path.Dir(dir) {
			return all
		}
		dir = path.Dir(dir)
	}
}

// locate returns the source that a specifier means to the file from, or "".
func (r *resolver) locate(from, specifier string) string {
	dir := path.Dir(from)
	if strings.HasPrefix(specifier, ".") {
		name := path.Join(dir, specifier)
		if strings.HasSuffix(specifier, "/") || strings.HasSuffix(specifier, ".") {
			name = path.Join(name, "index")
		}
		if found := r.source(name); found != "" {
			return found
		}
		return r.entry(r.manifests[path.Join(dir, specifier)], ".")
	}
	if mappings := above(r.mappings, dir); mappings != nil {
		m := mappings[0]
		root := m.pathsDir
		if m.baseURL != "" {
			root = m.baseURL
		}
		for _, target := range match(m.paths, specifier) {
			if found := r.source(path.Join(root, target)); found != "" {
				return found
			}
		}
		if m.baseURL != "" {
			if found := r.source(path.Join(root, specifier)); found != "" {
				return found
			}
		}
	}
	parts := strings.SplitAfterN(specifier, "/", 3)
	name := parts[0]
	if strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += parts[1]
	}
	name = strings.TrimSuffix(name, "/")
	subpath := "." + specifier[len(name):]
	for _, m := range above(r.manifests, dir) {
		switch {
		case strings.HasPrefix(specifier, "#"):
			return r.built(m, match(m.Imports, specifier))
		case m.Name == name:
			return r.entry(m, subpath)
		case len(r.packages[name]) == 1 && m.Dependencies[name]+m.DevDependencies[name]+m.PeerDependencies[name] != "":
			return r.entry(r.packages[name][0], subpath)
		}
	}
	return ""
}

// entry returns the source of a package's subpath, such as "." or "./client".
func (r *resolver) entry(m *manifest, subpath string) string {
	if m == nil {
		return ""
	}
	paths := match(m.Exports, subpath)
	if subpath == "." {
		paths = append(append(paths, targets(m.Exports)...), m.Source, m.Module, m.Main, m.Types, "index")
	} else if m.Exports == nil {
		paths = []string{subpath}
	}
	return r.built(m, paths)
}

// built returns the first of a package's paths that is a source. Build output is seldom committed, so it stands for its namesake in src.
func (r *resolver) built(m *manifest, paths []string) string {
	for _, name := range paths {
		if name == "" {
			continue
		}
		found := r.source(path.Join(m.dir, name))
		if top, rest, _ := strings.Cut(path.Clean(name), "/"); found == "" && lang.OneOf(top, "dist", "build", "lib", "out") {
			found = r.source(path.Join(m.dir, "src", strings.TrimSuffix(rest, ".d.ts")))
		}
		if found != "" {
			return found
		}
	}
	return ""
}

// source returns the file that a path stands for, noting each one that it tries.
func (r *resolver) source(name string) string {
	endings := []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", "/index.ts", "/index.tsx", "/index.js", "/index.jsx"}
	switch ext := path.Ext(name); ext {
	case ".js", ".jsx", ".mjs", ".cjs":
		name, endings = strings.TrimSuffix(name, ext), []string{ext, strings.Replace(ext, "j", "t", 1), ".ts", ".tsx", ".d.ts"}
	case ".ts", ".tsx", ".mts", ".cts":
		endings = []string{""}
	}
	for _, ending := range endings {
		candidate := path.Clean(name + ending)
		if r.needs[candidate] = true; r.sources[candidate] != nil {
			return candidate
		}
	}
	return ""
}
