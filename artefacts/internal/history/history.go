// Package history reads which files a git repository once had, and what its
// texts said at the time, straight from its .git folder. Begin with Open.
//
// Nothing in .git is trusted, and ids are not verified against content, so
// objects may form cycles: every step is charged to one budget.
package history

import (
	"bytes"
	"encoding/hex"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	maxCommits = 10_000 // first parents followed
	gapGrowth  = 30     // the gap between snapshots is their distance from HEAD over this
	maxSymrefs = 5      // as in git
	maxPath    = 4096   // bytes; it also bounds the depth of folders

	// The budget counts bytes inflated, patched or listed. Steps that take time
	// or memory whatever their size count as so many bytes more.
	budget      = 128 << 20
	textBudget  = 64 << 20 // and so much more for all calls of Last and Text
	searchCost  = 1024     // searching one pack's index
	inflateCost = 2048     // starting a zlib stream
	openCost    = 4096     // opening a loose object
	pathCost    = 256      // keeping a path
)

// A History is a sample of the commits of the checked-out branch, the newest included.
// Whatever cannot be read, or does not fit the budget, is left out in silence.
type History struct {
	*store
	trees  []string       // of each first parent, newest first
	newest map[string]int // the first of the sampled trees to hold each file, and each folder with its slash
	done   map[folder]bool
}

// Open lists the sampled commits. Close the result.
func Open(repo *artefacts.Repo) *History { return openWithin(repo, budget) }

func openWithin(repo *artefacts.Repo, left int) *History {
	h := &History{store: openStore(repo), newest: map[string]int{}, done: map[folder]bool{}}
	spendUpTo := func(share int, work func()) {
		h.allowance = share
		work()
		left -= share - h.allowance
	}
	spendUpTo(left/2, func() { h.trees = h.rootTrees(head(repo)) })
	ages := sample(len(h.trees))
	for i, age := range ages {
		// Four times an even share, as the first snapshots have the most to list.
		// The next one takes up the folders that this one had to leave.
		spendUpTo(left/(len(ages)-i+3)*4, func() { h.list(folder{"", h.trees[age]}, age) })
	}
	h.allowance = textBudget
	return h
}

// Paths returns, sorted, the files of the sampled commits. One that is not listed may still have existed.
func (h *History) Paths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.newest)), func(name string) bool { return strings.HasSuffix(name, "/") })
}

// head returns the raw id of the commit that is checked out, or "".
func head(repo *artefacts.Repo) string {
	name := "HEAD"
	for range maxSymrefs {
		content, err := repo.ReadFile(".git/" + name)
		if err != nil {
			return packedRef(repo, name)
		}
		target, symbolic := bytes.CutPrefix(content, []byte("ref:"))
		if !symbolic {
			return parseID(content)
		}
		if name = string(bytes.TrimSpace(target)); len(name) > maxPath || !strings.HasPrefix(name, "refs/") || !fs.ValidPath(name) {
			break
		}
	}
	return ""
}

func packedRef(repo *artefacts.Repo, name string) string {
	content, _ := repo.ReadFile(".git/packed-refs")
	for line := range bytes.Lines(content) {
		if id, ref, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" ")); string(ref) == name {
			return parseID(id)
		}
	}
	return ""
}

// parseID returns the bytes of a SHA-1 or SHA-256 id, or "".
func parseID(text []byte) string {
	if text = bytes.TrimSpace(text); len(text) != 40 && len(text) != 64 {
		return ""
	}
	id, err := hex.AppendDecode(nil, text)
	if err != nil {
		return ""
	}
	return string(id)
}

// rootTrees returns the tree of a commit and of each first parent, newest first.
func (s *store) rootTrees(id string) (trees []string) {
	for id != "" && len(trees) < maxCommits {
		commit := s.read(id, 0)
		tree, parent := parseCommit(commit.data)
		if commit.kind != "commit" || tree == "" {
			break
		}
		trees, id = append(trees, tree), parent
	}
	return trees
}

// parseCommit reads the first two lines, where git always puts these fields.
func parseCommit(data []byte) (tree, parent string) {
	field := func(name string) string {
		line, rest, _ := bytes.Cut(data[:min(len(data), 256)], []byte("\n"))
		value, ok := bytes.CutPrefix(line, []byte(name))
		if data = rest; !ok {
			return ""
		}
		return parseID(value)
	}
	return field("tree "), field("parent ")
}

// sample returns the ages to read of n commits: all of the newest, ever fewer of the older, and the oldest.
func sample(n int) (ages []int) {
	for age := 0; age < n-1; age += max(1, age/gapGrowth) {
		ages = append(ages, age)
	}
	if n > 0 {
		ages = append(ages, n-1)
	}
	return ages
}

// folder is one state of one folder. Its prefix is empty or ends in a slash.
type folder struct{ prefix, tree string }

func (h *History) list(f folder, age int) {
	if h.done[f] || !h.spend(pathCost) {
		return
	}
	tree := h.read(f.tree, 0)
	path := []byte(f.prefix)
	for data := tree.data; tree.kind == "tree"; {
		e, rest, ok := parseTreeEntry(data, len(f.tree))
		if !ok || len(f.prefix)+len(e.name) > maxPath || !h.spend(len(f.prefix)+len(data)-len(rest)) {
			break
		}
		if data, path = rest, append(path[:len(f.prefix)], e.name...); e.folder {
			path = append(path, '/')
		}
		if _, known := h.newest[string(path)]; !known && h.spend(pathCost) {
			h.newest[string(path)] = age
		}
		if e.folder {
			h.list(folder{string(path), string(e.id)}, age)
		}
	}
	if h.allowance >= 0 {
		h.done[f] = true
	}
}

type treeEntry struct {
	folder   bool
	name, id []byte
}

// parseTreeEntry reads "mode name\0id" from the start of data.
func parseTreeEntry(data []byte, idSize int) (e treeEntry, rest []byte, ok bool) {
	text, rest, _ := bytes.Cut(data[:min(len(data), 2*maxPath)], []byte{0})
	mode, name, _ := bytes.Cut(text, []byte(" "))
	if len(rest) < idSize || len(name) == 0 || string(name) == "." || string(name) == ".." || bytes.IndexByte(name, '/') >= 0 {
		return treeEntry{}, nil, false
	}
	// Some old tools wrote the mode with a leading zero.
	folder := string(mode) == "40000" || string(mode) == "040000"
	return treeEntry{folder, name, rest[:idSize]}, data[len(text)+1+idSize:], true
}
