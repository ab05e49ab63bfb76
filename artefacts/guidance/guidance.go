// Package guidance says what a repository knows about a path: the rules and nested instructions that
// cover it, its lessons and its approved claims. The path need not exist, and nothing need be indexed.
//
// Begin with Guide. rules.go finds the rules, renames.go follows a lesson's file to its new name,
// memory.go keeps the slow parts of both, and shell.go says which files a shell command touches.
package guidance

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

// A Guide answers for one repository. It only reads, and is safe for concurrent use.
type Guide struct {
	Repo   *artefacts.Repo
	Store  *lessons.Store
	Memory *Memory
	Shared bool // the caller may be someone other than the clone's owner
}

// Lessons returns the first lessons for the files, under their present and former names, and how many there are.
func (g Guide) Lessons(paths []string, limit int) ([]lessons.Record, int, error) {
	skim, err := g.Store.Skim(g.Repo.Dir())
	if err != nil {
		return nil, 0, err
	}
	records, total := skim.For(slices.Concat(paths, g.formerNames(paths, skim.Named)), limit)
	return records, total, nil
}

// Claims returns the approved claims about the files. The error is why the gate is closed.
func (g Guide) Claims(paths []string) (approved []claims.Claim, err error) {
	gate := claims.Open(g.Repo)
	for _, name := range paths {
		approved = append(approved, gate.ApprovedIn(g.Repo, name, func() *graph.File { return code.ReadAlone(g.Repo, name) })...)
	}
	return approved, gate.Err()
}

// PathOf turns a name, absolute or from the folder dir, into a path from the root. It is "" for one that lies outside.
func (g Guide) PathOf(dir, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	// Either may be reached through a link, as /tmp is on macOS.
	for _, spell := range []func(string) string{filepath.Clean, physical} {
		if rel, err := filepath.Rel(spell(g.Repo.Dir()), spell(name)); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return ""
}

// physical follows the links in as much of a path as exists.
func physical(name string) string {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		return real
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(physical(dir), filepath.Base(name))
	}
	return name
}

// maxInFolder bounds the files that stand for a folder. More would seldom bring another rule.
const maxInFolder = 50

// Files returns what a path stands for: itself or, for a folder, any new file there and the first that it holds.
func (g Guide) Files(name string, isFolder bool) []string {
	entries, err := g.Repo.ReadDir(name)
	if err != nil && !isFolder {
		return []string{name}
	}
	files := []string{path.Join(name, "*")}
	for _, e := range entries {
		if !e.IsDir() && len(files) <= maxInFolder {
			files = append(files, path.Join(name, e.Name()))
		}
	}
	return files
}
