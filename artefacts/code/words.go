package code

import (
	"hash/maphash"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A Hit is a line that holds a name as a whole word.
type Hit struct {
	Name string
	Line int
	// Below is the first line from this one on that is no comment. It is Line for a line of code.
	Below int
}

// Find returns the lines that hold each of some names. A file that is searched more than
// once gets a filter of its words, so that a server reads only the files that may match.
func (t *Text) Find(repo *artefacts.Repo, names []string) (hits []Hit) {
	filter, text, read := t.words.Load(), "", false
	if filter == nil && t.searches.Add(int32(len(names))) > 1 {
		text, _ = readSource(repo, t.Path)
		filter, read = newWordFilter(text), true
		t.words.Store(filter)
	}
	for _, name := range names {
		if filter != nil && !filter.mayHold(name) {
			continue
		}
		if !read {
			text, _ = readSource(repo, t.Path)
			read = true
		}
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

func eachWord(text string, visit func(word string)) {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && inWord[text[at]] {
			at++
		}
		if at > start {
			visit(text[start:at])
		}
	}
}

// A wordFilter is a Bloom filter of a text's words, with a bit for each byte of the text.
type wordFilter []uint64

var wordSeed = maphash.MakeSeed()

func newWordFilter(text string) *wordFilter {
	f := make(wordFilter, len(text)/64+4)
	eachWord(text, func(word string) {
		block, bits := f.place(word)
		*block |= bits
	})
	return &f
}

// place returns the four bits that stand for a word, and the block that they are in.
func (f wordFilter) place(word string) (block *uint64, bits uint64) {
	h := maphash.String(wordSeed, word)
	return &f[h>>32*uint64(len(f))>>32], 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63) | 1<<(h>>18&63)
}

func (f wordFilter) mayHold(name string) bool {
	all := true
	eachWord(name, func(word string) {
		block, bits := f.place(word)
		all = all && *block&bits == bits
	})
	return all
}
