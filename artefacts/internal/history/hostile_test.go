package history

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// id makes up an id. Nothing checks one against its object.
func id(n int) string { return fmt.Sprintf("%020d", n) }

func deflate(content string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	w.Write([]byte(content))
	w.Close()
	return out.String()
}

func writeLoose(t *testing.T, dir, id, kind, data string) {
	write(t, dir, fmt.Sprintf(".git/objects/%x/%x", id[:1], id[1:]), deflate(fmt.Sprintf("%s %d\x00%s", kind, len(data), data)))
}

func file(name string) string           { return "100644 " + name + "\x00" + id(0) }
func subtree(name string, n int) string { return "40000 " + name + "\x00" + id(n) }

// forge writes a history with these root trees, newest first. Tree i has id(i), and its commit id(1000+i).
func forge(t *testing.T, trees ...string) (dir string) {
	dir = t.TempDir()
	write(t, dir, ".git/HEAD", fmt.Sprintf("%x\n", id(1000)))
	for i, tree := range trees {
		writeLoose(t, dir, id(i), "tree", tree)
		writeLoose(t, dir, id(1000+i), "commit", fmt.Sprintf("tree %x\nparent %x\n", id(i), id(1001+i)))
	}
	return dir
}

func TestHead(t *testing.T) {
	wantPaths(t, t.TempDir())
	dir := forge(t, file("new"), file("old"))
	write(t, dir, ".git/packed-refs", fmt.Sprintf("# pack-refs\n%x refs/heads/ab\n%x refs/heads/a\n", id(1000), id(1001)))
	write(t, dir, ".git/refs/heads/loop", "ref: refs/heads/loop\n")
	write(t, dir, ".git/refs/heads/alias", "ref: refs/heads/ab\r\n")
	write(t, dir, "elsewhere", fmt.Sprintf("%x\n", id(1000)))
	for content, want := range map[string][]string{
		"ref: refs/heads/a\n":        {"old"},
		"ref: refs/heads/alias\n":    {"new", "old"},
		"ref: refs/heads/loop\n":     nil,
		"ref: refs/heads/.invalid\n": nil, // what reftable leaves here
		"ref: refs/../../elsewhere":  nil,
		fmt.Sprintf("%x", id(0)):     nil, // a tree
		"3030":                       nil,
		"":                           nil,
	} {
		write(t, dir, ".git/HEAD", content)
		wantPaths(t, dir, want...)
	}
}

func TestDamagedTrees(t *testing.T) {
	dir := forge(t, subtree("absent", 99)+subtree("commit", 1000)+file("a")+file(".."), file("b")+file("c/d"), file("e")+file("cut")[:15])
	wantPaths(t, dir, "a", "b", "e")
	writeLoose(t, dir, id(0), "tree", file("a")+strings.Repeat("x", maxObject))
	wantPaths(t, dir, "b", "e")
}

func TestCycles(t *testing.T) {
	dir := forge(t, file("a")+subtree("d", 0))
	writeLoose(t, dir, id(1000), "commit", fmt.Sprintf("tree %x\nparent %x\n", id(0), id(1000)))
	if got := pathsWithin(open(t, dir), budget); len(got) == 0 || got[0] != "a" || len(got[len(got)-1]) > maxPath {
		t.Errorf("got %d paths", len(got))
	}
}

func TestTreeBombLeavesBudgetForOlderCommits(t *testing.T) {
	dir := forge(t, subtree("bomb", 100), subtree("again", 100), file("oldest"))
	for n := 100; n < 140; n++ {
		writeLoose(t, dir, id(n), "tree", file("f")+subtree("a", n+1)+subtree("b", n+1))
	}
	const small = 1 << 20
	got := pathsWithin(open(t, dir), small)
	if len(got) > small/pathCost || !slices.Contains(got, "bomb/f") || !slices.Contains(got, "oldest") {
		t.Errorf("got %d paths, ending %q", len(got), got[max(0, len(got)-2):])
	}
}

func TestRefDeltas(t *testing.T) {
	// Both deltas copy a tree of one entry, and rename it.
	delta := deflate("\x1d\x1d\x90\x07\x01z\x91\x08\x15")
	for base, want := range map[int][]string{1: {"a", "z"}, 0: {"a"}, 50: {"a"}} {
		dir := forge(t, "", file("a"))
		pack, index := "PACK\x00\x00\x00\x02\x00\x00\x00\x02", []byte(indexMagic)
		for b := range 256 {
			index = binary.BigEndian.AppendUint32(index, map[bool]uint32{true: 2}[b >= '0'])
		}
		index = append(index, id(0)+id(50)+"crc.crc."...)
		for _, base := range []int{base, 0} { // 0 rests on base, and 50 on 0
			index = binary.BigEndian.AppendUint32(index, uint32(len(pack)))
			pack += "\x79" + id(base) + delta
		}
		write(t, dir, ".git/objects/pack/p.pack", pack)
		write(t, dir, ".git/objects/pack/p.idx", string(index))
		wantPaths(t, dir, want...)
	}
}

func TestFindAmongManyIDs(t *testing.T) {
	const count = 5*window + 3
	index := []byte(indexMagic)
	for b := range 256 {
		index = binary.BigEndian.AppendUint32(index, map[bool]uint32{true: count}[b >= '0'])
	}
	var offsets []byte
	for n := range count {
		index, offsets = append(index, id(2*n+1)...), binary.BigEndian.AppendUint32(offsets, uint32(2*n+1))
	}
	dir := t.TempDir()
	write(t, dir, ".git/objects/pack/p.idx", string(slices.Concat(index, make([]byte, 4*count), offsets)))
	write(t, dir, ".git/objects/pack/p.pack", "")
	s := openStore(open(t, dir))
	defer s.Close()
	for n := range 2*count + 1 {
		if offset, ok := s.packs[0].find(id(n)); ok != (n%2 == 1) || ok && offset != int64(n) {
			t.Fatalf("id %d: got %d, %v", n, offset, ok)
		}
	}
}

func TestApplyDelta(t *testing.T) {
	for delta, want := range map[string]string{
		"\x04\x03\x91\x01\x02\x01x": "bcx",
		"\x05\x01\x01x":             "", // another base
		"\x04\x02\x01x":             "", // too little
		"\x04\x01\x02xy":            "", // too much
		"\x04\x02\x91\x03\x02":      "", // past the base
		"\x04\x02\x91\x03":          "",
		"\x04\x02\x02x":             "",
		"\x04\x01\x00\x01x":         "",
		"\x04\xff\xff\xff\xff\x7f":  "",
	} {
		if got, ok := applyDelta([]byte("abcd"), []byte(delta)); ok != (want != "") || ok && string(got) != want {
			t.Errorf("%q: got %q, %v", delta, got, ok)
		}
	}
	if got, ok := applyDelta(make([]byte, 1<<16), []byte("\x80\x80\x04\x80\x80\x04\x80")); !ok || len(got) != 1<<16 {
		t.Errorf("a copy with no length gave %d bytes, %v", len(got), ok)
	}
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("abcd"), []byte("\x04\x03\x91\x01\x02\x01x"))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		out, ok := applyDelta(base, delta)
		if cap(out) > maxObject {
			t.Fatalf("took %d bytes", cap(out))
		}
		if ok {
			_, n := binary.Uvarint(delta)
			if size, _ := binary.Uvarint(delta[n:]); size != uint64(len(out)) {
				t.Errorf("made %d bytes of %d", len(out), size)
			}
		}
	})
}

func FuzzTreeEntry(f *testing.F) {
	f.Add([]byte(file("a b") + subtree("c", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, rest, ok := parseTreeEntry(data, 20)
		if ok && (bytes.ContainsAny(e.name, "/\x00") || !bytes.HasSuffix(data, fmt.Appendf(nil, " %s\x00%s%s", e.name, e.id, rest))) {
			t.Errorf("got %+v, then %q", e, rest)
		}
	})
}

func FuzzPackEntry(f *testing.F) {
	f.Add([]byte("\xe5\x01\x81\x00"))
	f.Add([]byte("\x79" + id(1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, ok := parseEntry(data, 20)
		if ok && (e.length > min(len(data), maxHeader) || e.size > maxObject || (e.back > 0) != (e.kind == offsetDelta)) {
			t.Errorf("got %+v", e)
		}
	})
}

func FuzzCommit(f *testing.F) {
	f.Add(fmt.Appendf(nil, "tree %x\nparent %x\n", id(1), id(2)))
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, parent := parseCommit(data)
		for _, id := range []string{tree, parent} {
			if !slices.Contains([]int{0, 20, 32}, len(id)) || !bytes.Contains(bytes.ToLower(data), fmt.Appendf(nil, "%x", id)) {
				t.Errorf("got %x", id)
			}
		}
	})
}
