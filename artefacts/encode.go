package artefacts

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"

	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var lineEnd = lazy.Compile(`\r\n?|\n`)

// EncodeLike is the inverse of Decode: it returns text with the encoding and
// byte order mark of old. Each line keeps the end that it had there, and a new
// line takes its neighbour's.
func EncodeLike(text string, old []byte) []byte {
	was, order := string(old), utf16Order(old)
	if order != nil {
		was = fromUTF16(old, order)
	}
	body := strings.TrimLeft(was, byteOrderMark)
	before, ends := lineEnd().Split(body, -1), lineEnd.FindAllString(body, -1)
	if len(ends) == 0 {
		ends = []string{"\n"}
	}
	lines := strings.Split(text, "\n")
	hunks := diff.Lines(before, lines)

	out := []byte(was[:len(was)-len(body)])
	shift := 0 // from a line's number in text to its number in old
	for i, line := range lines {
		for ; len(hunks) > 0 && hunks[0].B1 <= i; hunks = hunks[1:] {
			shift = hunks[0].A1 - hunks[0].B1
		}
		if out = append(out, line...); i < len(lines)-1 {
			out = append(out, ends[min(i+shift, len(ends)-1)]...)
		}
	}
	if order != nil {
		out, _ = binary.Append(nil, order, utf16.Encode([]rune(string(out)))) // fails only on types of no fixed size
	}
	return out
}
