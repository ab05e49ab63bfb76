package tasks

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// cargoFlags gives what each of Cargo's flags selects.
var cargoFlags = map[string]string{
	"-p": "package", "--package": "package", "--features": "feature", "-F": "feature",
	"--bin": "bin", "--example": "example", "--test": "test", "--bench": "bench",
}

// targetFolders gives where Cargo finds the targets that no manifest lists.
var targetFolders = map[string]string{"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}

// buildVerbs are the subcommands that work on this repository's packages.
var buildVerbs = strings.Fields("build b check c test t run r bench clippy doc fmt nextest publish")

func (c command) cargo() (found []ref.Reference) {
	from := c.after("cargo")
	if from == 0 || !slices.ContainsFunc(c.Words[from:min(len(c.Words), from+2)], func(w string) bool { return slices.Contains(buildVerbs, w) }) {
		return nil
	}
	for word, value := range c.flagged(from, func(flag string) bool { return cargoFlags[flag] != "" }) {
		for _, name := range strings.FieldsFunc(value.text, func(r rune) bool { return r == ',' || r == ' ' }) {
			if !strings.ContainsAny(name, "/@") { // a dependency's
				found = append(found, c.refer(word, name, &cargoName{c, cargoFlags[value.flag], name})...)
			}
		}
	}
	return found
}

// A cargoName is a package, a feature or a target.
type cargoName struct {
	command
	kind, name string
}

type cargoKey struct{}

// cargoNames returns all that the listed manifests and folders offer, by kind; nil if a manifest cannot be read.
func cargoNames(s *snapshot.Snapshot) map[string][]string {
	return snapshot.Memo(s, cargoKey{}, func() map[string][]string {
		names := map[string][]string{}
		for _, file := range s.Named("Cargo.toml") {
			doc, err := data.ParseTOML(s.Text(file))
			if err != nil {
				return nil
			}
			addManifest(names, doc)
		}
		for _, file := range s.Listed.Files {
			target := strings.TrimSuffix(strings.TrimSuffix(file, "/main.rs"), ".rs")
			for kind, folder := range targetFolders {
				if target != file && strings.HasSuffix("/"+path.Dir(target), "/"+folder) {
					names[kind] = append(names[kind], path.Base(target))
				}
			}
		}
		return names
	})
}

func addManifest(names map[string][]string, doc *data.Node) {
	own := doc.Get("package", "name").Strings()
	names["package"], names["bin"] = append(names["package"], own...), append(names["bin"], own...)
	for kind := range targetFolders {
		for _, target := range doc.Get(kind).Each() {
			names[kind] = append(names[kind], target.Get("name").Strings()...)
		}
	}
	names["feature"] = append(names["feature"], "default")
	for _, feature := range doc.Get("features").Members() {
		names["feature"] = append(names["feature"], feature.Key)
	}
	for _, table := range append(slices.Clip(doc.Get("target").Members()), doc) {
		for _, dependency := range table.Get("dependencies").Members() {
			names["package"] = append(names["package"], dependency.Key)
			if dependency.Get("optional").String() == "true" {
				names["feature"] = append(names["feature"], dependency.Key)
			}
		}
	}
}

func (c *cargoName) Resolve(s *snapshot.Snapshot) ref.Match {
	switch names := cargoNames(s); {
	case slices.Contains(names[c.kind], c.name):
		return ref.Match{State: ref.Found}
	case len(names["package"]) == 0, len(c.doc.DirsOf(c.Step, s)) == 0:
		return ref.Match{}
	}
	return ref.Match{State: ref.Absent}
}

func (c *cargoName) Explain(s *snapshot.Snapshot) ref.Fault {
	f := c.fault(c.name, fmt.Sprintf("Cargo has no %s %q here", c.kind, c.name), cargoNames(s)[c.kind])
	// A member that lies in a submodule has a manifest that is not read.
	f.Unlisted = !slices.ContainsFunc(s.Listed.Submodules, func(dir string) bool { return strings.Contains(s.Text("Cargo.toml"), dir) })
	return f
}
