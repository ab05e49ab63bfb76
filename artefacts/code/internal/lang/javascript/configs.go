package javascript

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// manifest is what a package.json says of where modules are.
type manifest struct {
	dir                                             string
	Name, Source, Types, Module, Main               string
	Exports, Imports                                any // a path, a list, or an object of subpaths or conditions
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// tsconfig is what a tsconfig.json or jsconfig.json says of where modules are.
type tsconfig struct {
	Extends         any // a path or a list
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL string
		Paths   map[string]any
	}
}

// mapping is a tsconfig with those it extends. Its folders are relative to the root.
type mapping struct {
	baseURL, pathsDir string
	paths             map[string]any
}

// decode reads JSON with comments and trailing commas. What cannot be read is left empty, so its imports stay unresolved.
func (p *project) decode(name string, into any) {
	text, _ := p.tree.Read(name)
	var plain []byte
	s := scanner{src: text}
	for s.scan(); s.kind != eof; s.scan() {
		if n := len(plain); (s.tok == "}" || s.tok == "]") && n > 0 && plain[n-1] == ',' {
			plain = plain[:n-1]
		}
		plain = append(plain, s.tok...)
	}
	_ = json.Unmarshal(plain, into)
}

// readConfigs reads every package.json and tsconfig.json.
func (p *project) readConfigs(names []string) {
	for _, name := range names {
		switch dir := path.Dir(name); path.Base(name) {
		case "package.json":
			m := &manifest{dir: dir}
			p.decode(name, m)
			p.manifests[dir], p.packages[m.Name] = m, append(p.packages[m.Name], m)
		case "tsconfig.json", "jsconfig.json":
			p.mappings[dir] = &mapping{}
			p.extend(p.mappings[dir], name, map[string]bool{})
		}
	}
}

// extend fills in what m still lacks from a tsconfig, then from those it extends, then from its parts in the same folder.
func (p *project) extend(m *mapping, name string, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	var config tsconfig
	p.decode(name, &config)
	dir, options := path.Dir(name), config.CompilerOptions
	if m.baseURL == "" && options.BaseURL != "" {
		m.baseURL = path.Join(dir, options.BaseURL)
	}
	if m.paths == nil {
		m.paths, m.pathsDir = options.Paths, dir
	}
	for _, base := range slices.Backward(targets(config.Extends)) {
		p.extend(m, path.Join(dir, strings.TrimSuffix(base, ".json")+".json"), seen)
	}
	for _, part := range config.References {
		if name := path.Join(dir, part.Path); path.Dir(name) == dir {
			p.extend(m, name, seen)
		}
	}
}
