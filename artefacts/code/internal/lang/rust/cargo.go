package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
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

// readManifest reads the Cargo.toml of dir. One that Cargo would refuse marks a package, and says no more.
func readManifest(dir, text string) *manifest {
	doc, _ := data.ParseTOML(text)
	m := &manifest{
		libName:      cmp.Or(doc.Get("lib", "name").String(), crateName(doc.Get("package", "name").String())),
		libPath:      path.Join(dir, cmp.Or(doc.Get("lib", "path").String(), "src/lib.rs")),
		dependencies: readDependencies(dir, append(slices.Clip(doc.Get("target").Members()), doc)...),
		shared:       readDependencies(dir, doc.Get("workspace")),
	}
	for _, kind := range []string{"bin", "test", "bench", "example"} {
		for _, target := range doc.Get(kind).Each() {
			if file := target.Get("path"); file != nil {
				m.targets = append(m.targets, path.Join(dir, file.String()))
			}
		}
	}
	return m
}

// readDependencies returns those of each table's dependencies, of any kind, that are in the repository.
func readDependencies(dir string, tables ...*data.Node) map[string]dependency {
	found := map[string]dependency{}
	for _, table := range tables {
		for _, kind := range []string{"dependencies", "dev-dependencies", "build-dependencies"} {
			for _, d := range table.Get(kind).Members() {
				if folder := d.Get("path"); folder != nil {
					found[crateName(d.Key)] = dependency{dir: path.Join(dir, folder.String())}
				} else if d.Get("workspace") != nil {
					found[crateName(d.Key)] = dependency{workspace: true}
				}
			}
		}
	}
	return found
}
