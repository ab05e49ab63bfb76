package tools

import (
	"bytes"
	"unicode/utf8"
)

// fit cuts the strings in a payload to maxString, and further until the whole is under maxAnswer.
// Lists are the handler's to cut, since it must say so.
func fit(payload []byte) []byte {
	for most := maxString; ; most /= 2 {
		if cut := cutStrings(payload, most); len(cut) < maxAnswer || most/2 < minString {
			return cut
		}
	}
}

const cutMark = "… [cut; detail: true gives it whole]"

// cutStrings shortens each string in encoded JSON that is longer than most bytes, and marks it.
// It works on the encoding because escapes can make a string six times its own length.
func cutStrings(text []byte, most int) []byte {
	var out []byte
	for {
		open := bytes.IndexByte(text, '"') + 1
		if open == 0 {
			return append(out, text...)
		}
		out, text = append(out, text[:open]...), text[open:]
		end, keep := 0, 0
		for text[end] != '"' {
			if end+len(cutMark) <= most {
				keep = end
			}
			end += charLen(text[end:])
		}
		if end > most {
			out = append(append(out, text[:keep]...), cutMark+`"`...)
		} else {
			out = append(out, text[:end+1]...)
		}
		text = text[end+1:]
	}
}

// charLen returns the length of the first character or escape in an encoded string.
func charLen(s []byte) int {
	switch {
	case s[0] != '\\':
		_, n := utf8.DecodeRune(s)
		return n
	case s[1] == 'u':
		return len(`\u0000`)
	}
	return len(`\n`)
}
