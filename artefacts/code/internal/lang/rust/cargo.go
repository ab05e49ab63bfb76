package rust

import (
	"path"
	"strings"
)

// manifest is what a Cargo.toml says about names. Its paths are relative to the repository.
type manifest struct {
	libName, libPath string
	targets          []string              // the other roots that it names
	dependencies     map[string]dependency // by the name that code uses
	shared           map[string]dependency // [workspace.dependencies]
}

// dependency is outside the repository if it has neither field.
type dependency struct {
	dir       string
	workspace bool
}

func crateName(name string) string { return strings.ReplaceAll(name, "-", "_") }

// readManifest reads the Cargo.toml of dir. It keeps to the few keys that matter and passes over all else.
func readManifest(dir, text string) *manifest {
	m := &manifest{libPath: path.Join(dir, "src/lib.rs"), dependencies: map[string]dependency{}, shared: map[string]dependency{}}
	table, inText := "", false
	for line := range strings.Lines(text) {
		wasText := inText
		if (strings.Count(line, `"""`)+strings.Count(line, "'''"))%2 == 1 {
			inText = !inText
		}
		line, _, _ = strings.Cut(line, "#")
		key, value, assigns := strings.Cut(line, "=")
		switch line = strings.TrimSpace(line); {
		case wasText:
		case strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]"):
			table = strings.Trim(line, "[]")
		case assigns && strings.HasPrefix(strings.TrimSpace(value), "{"):
			for pair := range strings.SplitSeq(strings.Trim(value, " \t\n{}"), ",") {
				inner, value, _ := strings.Cut(pair, "=")
				m.set(dir, table+"."+key+"."+inner, value)
			}
		case assigns:
			m.set(dir, table+"."+key, value)
		}
	}
	return m
}

// set records one dotted key.
func (m *manifest) set(dir, key, value string) {
	const padding = " \t\n\"'"
	parts := strings.Split(key, ".")
	for i := range parts {
		parts[i] = strings.Trim(parts[i], padding)
	}
	value = strings.Trim(value, padding)
	switch strings.Join(parts, ".") {
	case "package.name":
		if m.libName == "" {
			m.libName = crateName(value)
		}
	case "lib.name":
		m.libName = value
	case "lib.path":
		m.libPath = path.Join(dir, value)
	case "bin.path", "test.path", "bench.path", "example.path":
		m.targets = append(m.targets, path.Join(dir, value))
	}
	n := len(parts)
	if n < 3 || !strings.HasSuffix(parts[n-3], "dependencies") {
		return
	}
	into := m.dependencies
	if parts[0] == "workspace" {
		into = m.shared
	}
	switch name := crateName(parts[n-2]); parts[n-1] {
	case "path":
		into[name] = dependency{dir: path.Join(dir, value)}
	case "workspace":
		into[name] = dependency{workspace: true}
	}
}
