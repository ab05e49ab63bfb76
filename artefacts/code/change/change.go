// Package change says which symbols differ between a commit and the files as they are now. Begin with Since.
package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// Head is the ref since which the changes are those not committed.
const Head = "HEAD"

// ErrNoGit is the error of a folder that no clone holds.
var ErrNoGit = errors.New("there is no git history to compare with; name a symbol or a file instead")

// What became of a symbol or a file.
const (
	Edited  = "edited"
	Added   = "added"
	Removed = "removed"
)

// Edit is a symbol that changed, or a file whose change lies in no symbol.
type Edit struct {
	ID     string `json:"id"`
	Change string `json:"change" doc:"edited, added or removed"`
	Line   int    `json:"line,omitempty" doc:"where it is now"`

	path string
	name string // by which other code may use it; "" if none does
}

// rank puts the product's code before tests and other files, and in each what is removed, then edited, then added.
func (e Edit) rank() int {
	changes := []string{Removed, Edited, Added}
	rank := slices.Index(changes, e.Change)
	if filekind.Language(e.path) == "" || filekind.IsTest(e.path) {
		rank += len(changes)
	}
	return rank
}

// Diff is the changes since a commit.
type Diff struct {
	Edits []Edit   // the likeliest to break something first
	Paths []string // sorted
	Lines string   // those added and removed, to search with; the old ones may never be shown
}

// Since compares the files with the merge base of HEAD and a ref. It leaves out .cortexbuild/, and new files whose text the bundle lacks.
func Since(repo *artefacts.Repo, tree *artefacts.Tree, bundle *code.Bundle, ref string) (*Diff, error) {
	clone, _, err := repo.Git()
	if err != nil {
		return nil, err
	}
	if clone == nil {
		return nil, ErrNoGit
	}
	defer clone.Close()
	base, err := baseTree(clone, ref)
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %q: %w", ref, err)
	}
	changes, err := repo.Changes(clone, base, tree)
	if err != nil {
		return nil, err
	}
	var d Diff
	var lines strings.Builder
	for _, c := range changes {
		name, text := c.Path(), bundle.Text(c.Path())
		hidden := !c.Deleted() && text == nil
		if strings.HasPrefix(name, artefacts.Dir+"/") || hidden && c.Added() {
			continue
		}
		f := file{path: name, added: c.Added(), removed: c.Deleted()}
		if !hidden && !c.Deleted() {
			f.now = text.Read(repo)
		}
		if !hidden && c.Old.Mode.IsFile() {
			if f.before, err = oldText(clone, c.Old); err != nil {
				return nil, fmt.Errorf("cannot read %s as %q has it: %w", name, ref, err)
			}
		}
		d.Edits, d.Paths = append(d.Edits, f.edits()...), append(d.Paths, name)
		f.writeChangedLines(&lines)
	}
	d.Lines = lines.String()
	slices.SortStableFunc(d.Edits, func(a, b Edit) int { return a.rank() - b.rank() })
	return &d, nil
}

// Names returns, each once, the names of the symbols and files that changed in one way. Tests are left out, as nothing calls them.
func (d *Diff) Names(change string) (names []string) {
	seen := map[string]bool{}
	for _, e := range d.Edits {
		if e.Change == change && e.name != "" && !seen[e.name] {
			names, seen[e.name] = append(names, e.name), true
		}
	}
	return names
}

func baseTree(clone *git.Repo, ref string) (git.Tree, error) {
	head, err := clone.Resolve(Head)
	if errors.Is(err, git.ErrUnknownRevision) && ref == Head {
		return git.Tree{}, nil // before the first commit, every file is new
	} else if err != nil {
		return git.Tree{}, err
	}
	other, err := clone.Resolve(ref)
	if err != nil {
		return git.Tree{}, err
	}
	base, err := clone.MergeBase(head, other)
	if err != nil {
		return git.Tree{}, err
	}
	return clone.Tree(base)
}

// oldText is "" for a file that is too large to have been indexed.
func oldText(clone *git.Repo, e git.Entry) (string, error) {
	content, err := clone.Blob(e.ID)
	if errors.Is(err, git.ErrTooLarge) {
		return "", nil
	}
	return secret.Mask(artefacts.Text(content)), err
}
