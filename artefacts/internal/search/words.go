// Package search ranks documents against plain words. Words splits a text, Stem makes the
// forms of a word one term, and an Index scores the documents that hold them by BM25.
package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words yields the words of a name or a sentence, in their own case: "parseHTTPHeader_v2" gives
// parse, HTTP, Header and v2. A script that is written without spaces gives each character.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for i, r := range text {
			if !InWord(previous) {
				start = i
			} else if endsWord(previous, r, text[i:]) {
				if !yield(text[start:i]) {
					return
				}
				start = i
			}
			previous = r
		}
		if InWord(previous) {
			yield(text[start:])
		}
	}
}

// InWord reports whether r can be part of a word.
func InWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// endsWord reports whether a word ends between previous and r, which rest begins with.
func endsWord(previous, r rune, rest string) bool {
	switch {
	case !InWord(r), unspaced(r), unspaced(previous):
		return true
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(previous):
		return true
	}
	// The last of some capitals begins the next word, as in "HTTPHeader", but not in "URLs".
	rest = rest[utf8.RuneLen(r):]
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(after))
}

func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// Stem returns a word in lower case and without its English ending, so that "Parses", "parser" and "parsing" are one term.
func Stem(word string) string {
	const shortest = 3
	word = strings.ToLower(word)
	cut := func(endings ...string) {
		for _, ending := range endings {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
				word = rest
				return
			}
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	cut("ing", "ed", "er", "or", "ion")
	cut("ie", "e", "y", "i")
	if len(word) > 2*shortest {
		cut("at")
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] && isLetter(word[n-1]) {
		word = word[:n-1] // as in "dropped"
	}
	return word
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

const fillers = " a about after also an and any are as at be been but by can could did do does for from had has have how i if in into " +
	"is it its me more my no not of on only or our please s should so some t than that the their them then there these they this to us " +
	"via was we were what when where which while who why will with would you "

// IsFiller reports whether a word is English that says nothing of a query's subject.
func IsFiller(word string) bool { return strings.Contains(fillers, " "+strings.ToLower(word)+" ") }
