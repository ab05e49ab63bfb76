package find

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// A term is the hash of a stem, or of two in a row. With no table of terms to share, a
// document depends on its own file alone, and leaves nothing behind when that changes.
type term uint32

// The constants of the FNV-1a hash.
const (
	hashStart = 2166136261
	hashPrime = 16777619
)

func termOf(word string) term {
	t := term(hashStart)
	for _, c := range []byte(search.Stem(word)) {
		t = (t ^ term(c)) * hashPrime
	}
	return t
}

// then returns the term of two words in a row.
func (t term) then(next term) term { return (t*hashPrime ^ next) * hashPrime }

// names yields the names and words of a text. "max_retries", "api/v2" and "a.b" are one name each.
func names(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool {
		return !search.InWord(r) && !strings.ContainsRune("_-./", r)
	})
}

// A counter makes a bag.
type counter map[term]int

// add counts the words of a text, and each two that are neighbours in one name. It appends the words to inOrder.
func (c counter) add(text string, inOrder []term) []term {
	for name := range names(text) {
		first := len(inOrder)
		for word := range search.Words(name) {
			t := termOf(word)
			c[t]++
			if len(inOrder) > first {
				c[inOrder[len(inOrder)-1].then(t)]++
			}
			inOrder = append(inOrder, t)
		}
	}
	return inOrder
}

// A bag is how often each term occurs in a text.
type bag struct {
	terms  []term // sorted
	counts []uint8
	length int
}

func (c counter) bag() bag {
	b := bag{terms: slices.AppendSeq(make([]term, 0, len(c)), maps.Keys(c)), counts: make([]uint8, len(c))}
	slices.Sort(b.terms)
	for i, t := range b.terms {
		b.counts[i] = uint8(min(c[t], math.MaxUint8)) // BM25 has long stopped counting by then
		b.length += c[t]
	}
	return b
}

func bagOf(text string) bag {
	c := counter{}
	c.add(text, nil)
	return c.bag()
}
