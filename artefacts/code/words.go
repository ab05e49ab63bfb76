package code

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

// A Hit is a line that holds a name as a whole word.
type Hit struct {
	Name string
	Line int
	// Below is the first line from this one on that is no comment. It is Line for a line of code.
	Below int
}

// scanBatch is how many files, mostly of one folder, a goroutine takes at a time.
const scanBatch = 32

// Holding returns those of some files that may hold one of some names. A file that is searched more than
// once gets a filter of its words, so that a server need not read it again and a command pays for none.
func Holding(repo *artefacts.Repo, texts []*Text, names []string) []*Text {
	hashes := make([][]uint64, len(names))
	for i, name := range names {
		eachWord([]byte(name), func(hash uint64) { hashes[i] = append(hashes[i], hash) })
	}
	found := slices.Clone(texts)
	parallel.Each(slices.Collect(slices.Chunk(found, scanBatch)), func(batch []*Text) {
		scanner := repo.Scanner()
		defer scanner.Close()
		for i, t := range batch {
			if !t.mayHold(scanner, names, hashes) {
				batch[i] = nil
			}
		}
	})
	return slices.DeleteFunc(found, func(t *Text) bool { return t == nil })
}

func (t *Text) mayHold(scanner *artefacts.Scanner, names []string, hashes [][]uint64) bool {
	filter := t.words.Load()
	if filter == nil {
		if t.size > maxSource || t.link {
			return false
		}
		content, ok := scanner.Read(t.Path, t.size)
		if !ok {
			return true
		}
		if t.searches.Add(int32(len(names))) == 1 {
			return bytes.Contains(content, []byte(names[0]))
		}
		filter = newWordFilter(content)
		t.words.Store(filter)
	}
	return slices.ContainsFunc(hashes, filter.mayHold)
}

// Find returns the lines that hold each of some names.
func (t *Text) Find(repo *artefacts.Repo, names []string) (hits []Hit) {
	text, _ := readSource(repo, t.Path)
	for _, name := range names {
		hits = appendHits(hits, text, name)
	}
	return hits
}

func appendHits(hits []Hit, text, name string) []Hit {
	line, start, below := 1, 0, 0 // the line that begins at start
	for at := 0; name != ""; {
		skip := strings.Index(text[at:], name)
		if skip < 0 {
			break
		}
		found := at + skip
		at = found + len(name)
		if found > 0 && inWord[text[found-1]] || at < len(text) && inWord[text[at]] {
			continue
		}
		line += strings.Count(text[start:found], "\n")
		start = strings.LastIndexByte(text[:found], '\n') + 1
		if below < line {
			below = line + commentLines(text[start:])
		}
		hits = append(hits, Hit{name, line, below})
		end := strings.IndexByte(text[at:], '\n')
		if end < 0 {
			break
		}
		at += end
	}
	return hits
}

// commentLines counts the lines at the start of a text that look like comments.
func commentLines(text string) (n int) {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t")
		if !slices.ContainsFunc([]string{"//", "/*", "* ", "*/", "*\n", "# ", "#\n"}, func(mark string) bool { return strings.HasPrefix(line, mark) }) {
			break
		}
		n++
	}
	return n
}

// inWord marks the bytes of a name. One beyond ASCII is not, as it may be of a quotation mark or a script that has no spaces.
var inWord = func() (in [256]bool) {
	for _, c := range "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		in[c] = true
	}
	return in
}()

var wordSeed = maphash.MakeSeed()

// eachWord visits the hash of each word of a text.
func eachWord(text []byte, visit func(hash uint64)) {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && inWord[text[at]] {
			at++
		}
		if at > start {
			visit(maphash.Bytes(wordSeed, text[start:at]))
		}
	}
}

// A wordFilter is a Bloom filter of a text's words, with a bit for each byte of the text.
type wordFilter []uint64

func newWordFilter(text []byte) *wordFilter {
	if bytes.IndexByte(text, 0) >= 0 {
		text = nil // it is binary
	}
	f := make(wordFilter, len(text)/64+4)
	eachWord(text, func(hash uint64) {
		block, bits := f.place(hash)
		*block |= bits
	})
	return &f
}

// place returns the four bits that stand for a word, and the block that they are in.
func (f wordFilter) place(h uint64) (block *uint64, bits uint64) {
	return &f[h>>32*uint64(len(f))>>32], 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63) | 1<<(h>>18&63)
}

// mayHold takes the hashes of a name's words.
func (f wordFilter) mayHold(words []uint64) bool {
	return !slices.ContainsFunc(words, func(hash uint64) bool {
		block, bits := f.place(hash)
		return *block&bits != bits
	})
}
