package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"path"
	"slices"
)

const (
	minSimilarity         = 0.5       // git's default
	minNamesakeSimilarity = 0.75      // for a file that kept its name to be paired before any other is tried, as in git
	maxRenamePairs        = 1_000_000 // deleted files times added ones, as in git
	maxRenameBytes        = 256 << 20 // content read
)

// Renames returns changes with each deletion and addition of one file joined, as git diff -M does: first by equal
// content, then by content that is at least half the same. The result keeps the order of the new paths.
//
// read gives a file's content, for a caller whose changes are not committed; if it is nil, Blob does.
// If some content cannot be compared, the error says why, and the renames that were found come with it.
func (r *Repo) Renames(changes []Change, read func(Entry) ([]byte, error)) ([]Change, error) {
	if read == nil {
		read = func(e Entry) ([]byte, error) { return r.Blob(e.ID) }
	}
	m := matcher{changes: slices.Clone(changes), read: read, prints: map[ID]fingerprint{}}
	m.pairEqual(r.BlobID(nil))
	m.pairNamesakes()
	m.pairSimilar()
	return slices.DeleteFunc(m.changes, func(c Change) bool { return c == Change{} }), m.err
}

// A matcher joins changes in place, leaving the zero Change where the deletion was.
type matcher struct {
	changes   []Change
	read      func(Entry) ([]byte, error)
	prints    map[ID]fingerprint
	bytesRead int
	err       error
}

// candidates are the positions of deletions and additions that could be joined.
type candidates struct{ deleted, added []int }

func (m *matcher) join(deleted, added int) {
	m.changes[added].Old, m.changes[deleted] = m.changes[deleted].Old, Change{}
}

// group sorts what is not joined yet by a key. An empty key leaves an entry out.
func (m *matcher) group(key func(Entry) string) map[string]candidates {
	groups := map[string]candidates{}
	for i, c := range m.changes {
		if c.Added() == c.Deleted() {
			continue
		}
		k := key(cmp.Or(c.Old, c.New))
		g := groups[k]
		if c.Deleted() {
			g.deleted = append(g.deleted, i)
		} else {
			g.added = append(g.added, i)
		}
		groups[k] = g
	}
	delete(groups, "")
	return groups
}

// pairEqual prefers a file of the same name. Empty files are all equal, so they are paired only where there is no choice.
func (m *matcher) pairEqual(empty ID) {
	content := func(e Entry) string { return fmt.Sprint(e.Mode.IsFile(), e.ID) }
	contentAndName := func(e Entry) string { return content(e) + path.Base(e.Path) }
	for _, key := range []func(Entry) string{contentAndName, content} {
		for _, g := range m.group(key) {
			for i := range min(len(g.deleted), len(g.added)) {
				if m.changes[g.added[i]].New.ID != empty || len(g.deleted)+len(g.added) == 2 {
					m.join(g.deleted[i], g.added[i])
				}
			}
		}
	}
}

// ofFiles restricts a key to regular files: links and submodules are renamed only if they are equal.
func ofFiles(key func(name string) string) func(Entry) string {
	return func(e Entry) string {
		if !e.Mode.IsFile() {
			return ""
		}
		return key(e.Path)
	}
}

func (m *matcher) pairNamesakes() {
	var pairs []candidates
	for _, g := range m.group(ofFiles(path.Base)) {
		if len(g.deleted) == 1 && len(g.added) == 1 {
			pairs = append(pairs, g)
		}
	}
	// In a fixed order, so that reaching a limit always leaves out the same ones.
	slices.SortFunc(pairs, func(a, b candidates) int { return a.added[0] - b.added[0] })
	for _, g := range pairs {
		before, after := m.fingerprint(m.changes[g.deleted[0]].Old), m.fingerprint(m.changes[g.added[0]].New)
		if similarity(before, after) >= minNamesakeSimilarity {
			m.join(g.deleted[0], g.added[0])
		}
	}
}

func (m *matcher) pairSimilar() {
	g := m.group(ofFiles(func(string) string { return "all" }))["all"]
	if len(g.deleted)*len(g.added) > maxRenamePairs {
		m.err = fmt.Errorf("renames among %d deleted and %d added files: %w", len(g.deleted), len(g.added), ErrTooLarge)
		return
	}
	type pair struct {
		deleted, added int
		score          float64
	}
	var pairs []pair
	for _, added := range g.added {
		for _, deleted := range g.deleted {
			before, after := m.changes[deleted].Old, m.changes[added].New
			score := similarity(m.fingerprint(before), m.fingerprint(after))
			if score < minSimilarity {
				continue
			}
			if path.Base(before.Path) == path.Base(after.Path) {
				score += 1e-9 // only to break a tie
			}
			pairs = append(pairs, pair{deleted, added, score})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	for _, p := range pairs {
		if m.changes[p.deleted] != (Change{}) && m.changes[p.added].Added() {
			m.join(p.deleted, p.added)
		}
	}
}

// A fingerprint is a file's pieces, sorted: its lines, with long ones cut up.
type fingerprint struct {
	pieces []uint64 // a piece's checksum, then its length in the low byte
	size   int
}

func (m *matcher) fingerprint(e Entry) fingerprint {
	f, ok := m.prints[e.ID]
	if ok {
		return f
	}
	if m.bytesRead > maxRenameBytes {
		m.err = cmp.Or(m.err, fmt.Errorf("renames among over %d MiB of files: %w", maxRenameBytes>>20, ErrTooLarge))
		return f
	}
	content, err := m.read(e)
	if errors.Is(err, ErrTooLarge) {
		m.bytesRead += maxObjectBytes // finding that out may have cost as much
	}
	m.err = cmp.Or(m.err, err)
	const maxPiece = 64
	for line := range bytes.Lines(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) {
		for piece := range slices.Chunk(line, maxPiece) {
			f.pieces = append(f.pieces, uint64(crc32.ChecksumIEEE(piece))<<8|uint64(len(piece)))
			f.size += len(piece)
		}
	}
	slices.Sort(f.pieces)
	m.bytesRead += len(content) + 8*len(f.pieces)
	m.prints[e.ID] = f
	return f
}

// similarity returns the share of the larger file that the other has too; 0 where their sizes rule out a rename.
func similarity(a, b fingerprint) float64 {
	larger := float64(max(a.size, b.size, 1))
	if float64(min(a.size, b.size)) < larger*minSimilarity {
		return 0
	}
	shared := 0
	for x, y := a.pieces, b.pieces; len(x) > 0 && len(y) > 0; {
		switch {
		case x[0] < y[0]:
			x = x[1:]
		case x[0] > y[0]:
			y = y[1:]
		default:
			shared += int(x[0] & 0xff)
			x, y = x[1:], y[1:]
		}
	}
	return float64(shared) / larger
}
