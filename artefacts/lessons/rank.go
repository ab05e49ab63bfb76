package lessons

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// BM25's usual constants.
const (
	saturation   = 1.2  // how soon a repeated word stops adding
	lengthEffect = 0.75 // how much a long record is marked down
)

// index ranks records against plain words, by BM25.
type index struct {
	postings map[string][]posting
	lengths  []float32 // of each record, in weighted terms
	mean     float32
}

type posting struct {
	record int32
	count  float32
}

func newIndex(records []*Record) *index {
	x := &index{postings: map[string][]posting{}, lengths: make([]float32, len(records))}
	for i, r := range records {
		x.add(i, 2, r.Description, r.Surface, r.FM)
		x.add(i, 1, r.Files, r.Intended, r.Corrected, r.AppliesWhen, r.RevisitWhen)
		x.add(i, 0.25, r.Excerpt)
		x.mean += x.lengths[i] / float32(len(records))
	}
	return x
}

func (x *index) add(record int, weight float32, texts ...string) {
	for _, text := range texts {
		for _, term := range terms(text) {
			x.lengths[record] += weight
			if list := x.postings[term]; len(list) > 0 && list[len(list)-1].record == int32(record) {
				list[len(list)-1].count += weight
			} else {
				x.postings[term] = append(list, posting{int32(record), weight})
			}
		}
	}
}

// scores gives each record's relevance: 0 if it shares no term with the query.
func (x *index) scores(query string) []float32 {
	wanted := terms(query)
	if telling := slices.DeleteFunc(slices.Clone(wanted), isFiller); len(telling) > 0 {
		wanted = telling
	}
	slices.Sort(wanted)
	scores := make([]float32, len(x.lengths))
	for _, term := range slices.Compact(wanted) {
		list := x.postings[term]
		rarity := float32(math.Log1p((float64(len(scores)-len(list)) + 0.5) / (float64(len(list)) + 0.5)))
		for _, p := range list {
			length := 1 - lengthEffect + lengthEffect*x.lengths[p.record]/x.mean
			scores[p.record] += rarity * p.count / (p.count + saturation*length)
		}
	}
	return scores
}

// best returns the limit highest scorers in order, the earlier of equals first.
// It spares sorting every match of a common word.
func best(found []int, scores []float32, limit int) []int {
	var top []int
	for _, i := range found {
		if len(top) == limit && scores[i] <= scores[top[limit-1]] {
			continue
		}
		at := sort.Search(len(top), func(j int) bool { return scores[top[j]] < scores[i] })
		top = slices.Insert(top, at, i)
		top = top[:min(len(top), limit)]
	}
	return top
}

func isFiller(term string) bool {
	const filler = "a about an and any are as at be but by can did do does for from had has have how i if in " +
		"is it its me my not of on or our should so that the their then there this to was we were what when where which why will with you"
	return slices.Contains(terms(filler), term)
}

// terms returns the stems of text's words. A name in camel case gives its
// parts, and a script written without spaces gives each character.
func terms(text string) []string {
	var out []string
	start, previous := 0, ' '
	flush := func(end int) {
		if start < end {
			out = append(out, stem(strings.ToLower(text[start:end])))
		}
		start = end
	}
	inWord := false
	for i, c := range text {
		letter := unicode.IsLetter(c) || unicode.IsDigit(c) || unicode.IsMark(c)
		if !inWord {
			start = i
		} else if !letter || unicode.IsUpper(c) && unicode.IsLower(previous) || unspaced(c) || unspaced(previous) {
			flush(i)
		}
		inWord, previous = letter, c
	}
	if inWord {
		flush(len(text))
	}
	return out
}

func unspaced(c rune) bool {
	return c > unicode.MaxLatin1 && unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// stem drops English endings, so that "migrate", "migrating" and "migrations" meet.
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"s", "ing", "ed", "ion", "e", "y", "i"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
			word = rest
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && 'a' <= word[n-1] && word[n-1] <= 'z' {
		return word[:n-1] // "dropped"
	}
	return word
}
