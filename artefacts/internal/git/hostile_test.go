package git

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// emptyClone needs no git.
func emptyClone(t testing.TB) clone {
	c := clone{t, t.TempDir()}
	c.write(".git/HEAD", "ref: refs/heads/main\n")
	return c
}

func deflate(data string) string {
	var out bytes.Buffer
	w := zlib.NewWriter(&out)
	w.Write([]byte(data))
	w.Close()
	return out.String()
}

func fakeID(n byte) ID { return ID(bytes.Repeat([]byte{n}, 20)) }

// forge stores an object under an id that need not be its own.
func (c clone) forge(id ID, kind, data string) {
	c.write(".git/objects/"+id.String()[:2]+"/"+id.String()[2:], deflate(fmt.Sprintf("%s %d\x00%s", kind, len(data), data)))
}

// forgePack stores entries under fakeID(0), fakeID(1) and so on.
func (c clone) forgePack(entries ...string) {
	index, data := []byte(packIndexSignature), "PACK\x00\x00\x00\x02\x00\x00\x00\x00"
	for first := range 256 {
		index = binary.BigEndian.AppendUint32(index, uint32(min(first+1, len(entries))))
	}
	for i := range entries {
		index = append(index, fakeID(byte(i))...)
	}
	index = append(index, make([]byte, 4*len(entries))...)
	var large []byte // every offset is stored as those past 2 GiB are
	for i, entry := range entries {
		index = binary.BigEndian.AppendUint32(index, 1<<31|uint32(i))
		large = binary.BigEndian.AppendUint64(large, uint64(len(data)))
		data += entry
	}
	c.write(".git/objects/pack/p.idx", string(index)+string(large), ".git/objects/pack/p.pack", data)
}

func TestCyclesAndBombsEnd(t *testing.T) {
	c := emptyClone(t)
	loop, commit, tag := fakeID(1), fakeID(2), fakeID(3)
	c.forge(loop, "tree", "40000 a\x00"+string(loop))
	c.forge(commit, "commit", fmt.Sprintf("tree %s\nparent %s\n\n", loop, commit))
	c.forge(tag, "tag", fmt.Sprintf("object %s\n", tag))
	for level := byte(10); level < 40; level++ {
		below := string(fakeID(level + 1))
		c.forge(fakeID(level), "tree", "40000 "+strings.Repeat("a", 120)+"\x00"+below+"40000 "+strings.Repeat("b", 120)+"\x00"+below)
	}
	c.forge(fakeID(40), "tree", "")
	c.write(".git/refs/heads/main", "ref: refs/heads/main", ".git/objects/info/alternates", ".\n../objects\n")
	r := c.open()
	for _, id := range []ID{loop, fakeID(10)} {
		_, err := Tree{r, id}.Files(".")
		wantError(t, err, ErrTooLarge)
		_, err = r.Diff(Tree{}, Tree{r, id})
		wantError(t, err, ErrTooLarge)
	}
	for _, name := range []string{"HEAD", tag.String()} {
		_, err := r.Resolve(name)
		wantError(t, err, errDamaged)
	}
	commits := 0
	for range r.Log(commit) {
		commits++
	}
	equal(t, "commits", commits, 1)
}

func TestForgedPackEntries(t *testing.T) {
	onFirst := func(delta string) string {
		return string([]byte{0x70 | byte(len(delta))}) + string(fakeID(0)) + deflate(delta)
	}
	for name, want := range map[string]struct {
		entry, text string
		err         error
	}{
		"a good delta":      {entry: onFirst("\x05\x04\x91\x01\x03\x01!"), text: "ell!"},
		"a copy too long":   {entry: onFirst("\x05\x06\x90\x06"), err: errDamaged},
		"a huge result":     {entry: onFirst("\x05\xff\xff\xff\xff\x7f"), err: ErrTooLarge},
		"its own base":      {entry: "\x62\x00" + deflate("\x00\x00"), err: errDamaged},
		"a base before all": {entry: "\x62\x7f" + deflate("\x00\x00"), err: errDamaged},
		"a huge size":       {entry: "\xbf\xff\xff\xff\x7f", err: ErrTooLarge},
		"a wrong size":      {entry: "\x31" + deflate("long"), err: errDamaged},
		"an unknown kind":   {entry: "\x50" + deflate(""), err: errDamaged},
	} {
		c := emptyClone(t)
		c.forgePack("\x35"+deflate("hello"), want.entry)
		got, err := c.open().Blob(fakeID(1))
		if string(got) != want.text || !errors.Is(err, want.err) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestDamagedPackNeverGivesAnotherText(t *testing.T) {
	c := randomHistory(t, 3)
	c.git("gc", "-q")
	files := c.sameTree(c.open(), "HEAD")
	packs, _ := filepath.Glob(c.in(".git/objects/pack/*.pack").dir)
	whole, err := os.ReadFile(packs[0])
	check(t, err)
	check(t, os.Chmod(packs[0], 0o666))
	random, failures := rand.New(rand.NewPCG(1, 1)), 0
	for range 100 {
		data := bytes.Clone(whole)
		for range 20 {
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		}
		check(t, os.WriteFile(packs[0], data, 0o666))
		r := c.open()
		for _, e := range files {
			if content, err := r.Blob(e.ID); err != nil {
				failures++
			} else {
				equal(t, e.Path, r.BlobID(content), e.ID)
			}
		}
		r.Close()
	}
	equal(t, "some reads fail", failures > 0, true)
}

func FuzzConfig(f *testing.F) {
	for _, text := range configSamples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		settings, badLine := parseConfig(text)
		if badLine > 1+strings.Count(text, "\n") {
			t.Errorf("line %d is past the end", badLine)
		}
		quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
		for _, s := range settings {
			again, _ := parseConfig(`[a]k="` + quote.Replace(s.value) + `"`)
			equal(t, "value written again", again.last("a.k"), s.value)
		}
	})
}

func FuzzIndex(f *testing.F) {
	entry := strings.Repeat("\x00", statMode) + "\x00\x00\x81\xa4" + strings.Repeat("\x00", 32) + "\x00\x01"
	f.Add("DIRC\x00\x00\x00\x02\x00\x00\x00\x01"+entry+"a\x00"+string(fakeID(0)), "")
	bitmap := "\x00\x00\x00\x01\x00\x00\x00\x02" + "\x00\x00\x00\x02\x00\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x01" + "\x00\x00\x00\x00"
	f.Add("DIRC\x00\x00\x00\x04\x00\x00\x00\x01"+entry+"\x00a\x00"+string(fakeID(0)), bitmap+bitmap)
	f.Fuzz(func(t *testing.T, data, link string) {
		file, ok := parseIndex(data, 20)
		if !ok {
			return
		}
		own, _ := parseIndex(data, 20)
		joined, _ := joinSplitIndex(file.entries, own.entries, &cursor{rest: link})
		for i, e := range joined {
			if len(e.ID) != 20 || i > 0 && byPath(joined[i-1], e) >= 0 {
				t.Errorf("entry %d is %+v", i, e)
			}
		}
	})
}

func FuzzReftable(f *testing.F) {
	tables, _ := filepath.Glob("testdata/reftable/*.ref")
	equal(f, "there are tables", len(tables) > 0, true)
	for _, name := range tables {
		data, err := os.ReadFile(name)
		check(f, err)
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, data string) {
		parseReftable(data, 20, func(_ []byte, value ref) {
			equal(t, "both an id and a target", value.id != "" && value.target != "", false)
		})
	})
}

func FuzzObject(f *testing.F) {
	f.Add("100644 a\x00" + string(fakeID(1)) + "40000 a\x00" + string(fakeID(2)))
	f.Add(fmt.Sprintf("tree %s\nparent %[1]s\ncommitter t <t> 1 +0000\n\nsubject\n", fakeID(1)))
	f.Add("\x05\x04\x91\x01\x03\x01!")
	f.Fuzz(func(t *testing.T, data string) {
		l, _ := parseTree(data, 20)
		for _, record := range l {
			equal(t, "found", l.find(record.name()).Path, record.name())
		}
		if c, ok := parseCommit(data, 20); ok && strings.Contains(c.Subject, "\n") {
			t.Errorf("subject %q", c.Subject)
		}
		if out, err := applyDelta("hello", data); err == nil {
			header := cursor{rest: data}
			equal(t, "sizes", [2]int{5, len(out)}, [2]int{header.size(), header.size()})
		}
	})
}

func FuzzFolder(f *testing.F) {
	f.Add("\x62\x0f"+deflate("\x00\x00"), fakeID(0).String()+" refs/heads/main\n", "HEAD~1^2")
	f.Add("\x35"+deflate("hello"), "", "0101")
	c := emptyClone(f)
	commit := "tree " + fakeID(1).String() + "\n"
	first := string([]byte{0x90 | byte(len(commit)&15), byte(len(commit) >> 4)}) + deflate(commit)
	f.Fuzz(func(t *testing.T, entry, packedRefs, name string) {
		c.t = t
		c.forgePack(first, entry)
		c.write(".git/packed-refs", packedRefs)
		r := c.open()
		if id, err := r.Resolve(name); (id == "") == (err == nil) {
			t.Errorf("got %q and %v", id, err)
		}
		tree, err := r.Tree(fakeID(0))
		check(t, err)
		if files, err := tree.Files("."); err != nil && files != nil {
			t.Errorf("got files and %v", err)
		}
	})
}
