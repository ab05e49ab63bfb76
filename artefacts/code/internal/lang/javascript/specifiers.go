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
		if found := r.mapped(mappings[0], specifier); found != "" {
			return found
		}
	}
	name, subpath := splitSpecifier(specifier)
	for _, m := range above(r.manifests, dir) {
		for framework, aliases := range frameworkAliases { // no two of which share an alias
			if m.dependsOn(framework) && match(aliases, specifier) != nil {
				return r.built(m, match(aliases, specifier))
			}
		}
		switch {
		case strings.HasPrefix(specifier, "#"):
			return r.built(m, match(m.Imports, specifier))
		case m.Name == name:
			return r.entry(m, subpath)
		case len(r.packages[name]) == 1 && m.dependsOn(name):
			return r.entry(r.packages[name][0], subpath)
		}
	}
	return ""
}

// mapped returns the source to which a tsconfig leads a specifier, or "".
func (r *resolver) mapped(m *mapping, specifier string) string {
	paths := match(m.paths, specifier)
	if m.baseURL != "" {
		paths = append(paths, specifier)
	}
	for _, target := range paths {
		if found := r.source(m.join(cmp.Or(m.baseURL, m.pathsDir), target)); found != "" {
			return found
		}
	}
	return ""
}

// splitSpecifier returns "@a/b" and "./c" for "@a/b/c".
func splitSpecifier(specifier string) (name, subpath string) {
	parts := strings.SplitAfterN(specifier, "/", 3)
	if name = parts[0]; strings.HasPrefix(name, "@") && len(parts) > 1 {
		name += parts[1]
	}
	name = strings.TrimSuffix(name, "/")
	return name, "." + specifier[len(name):]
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

// built returns the first of a package's paths that is a source, or is built from one: build output is seldom committed.
func (r *resolver) built(m *manifest, paths []string) string {
	for _, name := range paths {
		if name == "" {
			continue
		}
		for _, candidate := range r.origins(m, path.Join(m.dir, name)) {
			if found := r.source(candidate); found != "" {
				return found
			}
		}
	}
	return ""
}

var declarationEndings = strings.NewReplacer(".d.ts", "", ".d.mts", ".mjs", ".d.cts", ".cjs")

// origins returns a path, and the sources that it may be built from: as a tsconfig
// says, and then as bundlers usually build, dist/x.js or dist/esm/x.js from src/x.ts.
func (r *resolver) origins(m *manifest, name string) []string {
	origins := []string{name}
	name = declarationEndings.Replace(name)
	for _, o := range r.outputs[m.dir] {
		if rest, ok := strings.CutPrefix(name, o.built+"/"); ok {
			origins = append(origins, path.Join(o.sources, rest))
		}
	}
	if top, rest, _ := strings.Cut(strings.TrimPrefix(name, m.dir+"/"), "/"); lang.OneOf(top, "dist", "build", "lib", "out") {
		origins = append(origins, path.Join(m.dir, "src", rest))
		if format, rest, _ := strings.Cut(rest, "/"); lang.OneOf(format, "esm", "es", "cjs", "mjs", "commonjs", "types", "src") {
			origins = append(origins, path.Join(m.dir, "src", rest))
		}
	}
	return origins
}

// source returns the file that a path stands for, noting each one that it tries.
func (r *resolver) source(name string) string {
	endings := []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", "/index.ts", "/index.tsx", "/index.js", "/index.jsx", ".vue", "/index.vue"}
	switch ext := path.Ext(name); ext {
	case ".js", ".jsx", ".mjs", ".cjs":
		name, endings = strings.TrimSuffix(name, ext), []string{ext, strings.Replace(ext, "j", "t", 1), ".ts", ".tsx", ".d.ts"}
	case ".ts", ".tsx", ".mts", ".cts":
		endings = []string{""}
	case ".vue", ".svelte", ".astro":
		endings = []string{"", ".ts", ".js"}
	}
	for _, ending := range endings {
		candidate := path.Clean(name + ending)
		if r.needs[candidate] = true; r.sources[candidate] != nil {
			return candidate
		}
	}
	return ""
}
