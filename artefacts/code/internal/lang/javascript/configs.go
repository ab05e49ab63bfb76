package javascript

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// manifest is what a package.json says of where modules are.
type manifest struct {
	dir                                             string
	Name, Source, Types, Module, Main               string
	Exports, Imports                                any // a path, a list, or an object of subpaths or conditions
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

func (m *manifest) dependsOn(name string) bool {
	return m.Dependencies[name]+m.DevDependencies[name]+m.PeerDependencies[name] != ""
}

// tsconfig is what a tsconfig.json or jsconfig.json says of where modules are.
type tsconfig struct {
	Extends         any // a path or a list
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL, RootDir, OutDir, DeclarationDir string
		Paths                                    map[string]any
	}
}

// mapping is a tsconfig with those it extends. Its folders are relative to the root.
type mapping struct {
	dir, baseURL, pathsDir          string
	paths                           map[string]any
	rootDir, outDir, declarationDir string
}

// output is a folder that a compiler fills, and the folder of its sources.
type output struct{ built, sources string }

// frameworkAliases are those of a framework's generated tsconfig, for a clone in which it has yet to be generated.
var frameworkAliases = map[string]map[string]any{
	"@sveltejs/kit": {"$lib": "src/lib", "$lib/*": "src/lib/*"},
	"nuxt":          {"~/*": []any{"app/*", "*"}, "@/*": []any{"app/*", "*"}, "~~/*": "*", "@@/*": "*", "#shared/*": "shared/*"},
}

// isTSConfig also takes the files of a package of shared settings, such as packages/typescript-config/base.json.
func isTSConfig(name string) bool {
	folder := path.Base(path.Dir(name))
	isShared := strings.Contains(folder, "tsconfig") || folder == "typescript-config"
	return isShared || path.Base(name) == "jsconfig.json" || strings.HasPrefix(path.Base(name), "tsconfig")
}

// decode reads JSON with comments and trailing commas. What cannot be read is left empty, so its imports stay unresolved.
func decode(text string, into any) { _ = json.Unmarshal([]byte(data.StripJSON(text)), into) }

// Loads implements graph.Loader.
func (Language) Loads(name, text string) []string {
	var config tsconfig
	if isTSConfig(name) {
		decode(text, &config)
	}
	var loaded []string
	for _, base := range append(targets(config.Extends), config.parts()...) {
		if strings.HasPrefix(base, ".") {
			loaded = append(loaded, path.Join(path.Dir(name), jsonName(base)))
		}
	}
	return loaded
}

func jsonName(name string) string { return strings.TrimSuffix(name, ".json") + ".json" }

// parts returns the references that describe the config's own folder: those beside it, and those in a tool's hidden folder.
func (c tsconfig) parts() (parts []string) {
	for _, reference := range c.References {
		if dir := path.Dir(reference.Path); strings.HasPrefix(dir, ".") && !strings.HasPrefix(dir, "..") && path.Ext(reference.Path) == ".json" {
			parts = append(parts, "./"+reference.Path)
		}
	}
	return parts
}

// readConfigs reads every package.json, and then every tsconfig, which may extend one in a package.
func (p *project) readConfigs(names []string) {
	for _, name := range names {
		if path.Base(name) == "package.json" {
			m := &manifest{dir: path.Dir(name)}
			text, _ := p.tree.Read(name)
			decode(text, m)
			p.manifests[m.dir], p.packages[m.Name] = m, append(p.packages[m.Name], m)
		}
	}
	for _, name := range names {
		if path.Ext(name) != ".json" || !isTSConfig(name) {
			continue
		}
		m := &mapping{dir: path.Dir(name)}
		p.extend(m, name, map[string]bool{})
		if lang.OneOf(path.Base(name), "tsconfig.json", "jsconfig.json") {
			p.mappings[m.dir] = m
		}
		for _, built := range []string{m.outDir, m.declarationDir} {
			if built != "" {
				p.outputs[m.dir] = append(p.outputs[m.dir], output{built, cmp.Or(m.rootDir, path.Join(m.dir, "src"))}, output{built, m.dir})
			}
		}
	}
}

// extend fills in what m still lacks from a tsconfig, then from those it extends, then from its parts.
func (p *project) extend(m *mapping, name string, seen map[string]bool) {
	if seen[name] || len(seen) > maxHops {
		return
	}
	seen[name] = true
	var config tsconfig
	text, _ := p.tree.Read(name)
	decode(text, &config)
	dir, options := path.Dir(name), config.CompilerOptions
	for field, value := range map[*string]string{
		&m.baseURL: options.BaseURL, &m.rootDir: options.RootDir, &m.outDir: options.OutDir, &m.declarationDir: options.DeclarationDir,
	} {
		if *field == "" && value != "" {
			*field = m.join(dir, value)
		}
	}
	if m.paths == nil {
		m.paths, m.pathsDir = options.Paths, dir
	}
	bases := targets(config.Extends)
	slices.Reverse(bases)
	for _, base := range append(bases, config.parts()...) {
		if pkg, subpath := splitSpecifier(base); len(p.packages[pkg]) == 1 && !strings.HasPrefix(base, ".") {
			p.extend(m, path.Join(p.packages[pkg][0].dir, jsonName(cmp.Or(subpath[1:], "tsconfig"))), seen)
		} else {
			p.extend(m, path.Join(dir, jsonName(base)), seen)
		}
	}
}

// join returns what a path in a config of dir means.
func (m *mapping) join(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(m.dir, rest)
	}
	return path.Join(dir, name)
}
