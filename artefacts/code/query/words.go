package query

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// words yields the words of a name or a sentence, in their own case: "parseHTTPHeader_v2" gives parse, HTTP, Header and v2.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, ' '
		for i, r := range text {
			if !inWord(r) || unicode.IsUpper(r) && (!unicode.IsUpper(previous) || startsWord(text[i+utf8.RuneLen(r):])) {
				if inWord(previous) && !yield(text[start:i]) {
					return
				}
				start = i
			} else if !inWord(previous) {
				start = i
			}
			previous = r
		}
		if inWord(previous) {
			yield(text[start:])
		}
	}
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// startsWord reports whether the last of some capitals begins a word, given the text after it. In "URLs" it does not.
func startsWord(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	after, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(after))
}

// stem returns a word in lower case and without its English ending, so that "Parses", "parser" and "parsing" are one term.
func stem(word string) string {
	const shortest = 3
	word = strings.ToLower(word)
	cut := func(endings ...string) bool {
		for _, ending := range endings {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
				word = rest
				return true
			}
		}
		return false
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	cut("ing", "ed", "er", "or", "ion")
	cut("ie", "e", "y", "i")
	if len(word) > 2*shortest {
		cut("at")
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}
