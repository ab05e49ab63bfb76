package artefacts

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const byteOrderMark = "\uFEFF"

var lineEnd = lazy.Compile(`\r\n?|\n`)

// Text returns a file's text, with LF line ends and no byte order mark. The
// content is UTF-16 if such a mark says so, and is otherwise taken as it is.
func Text(content []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(RawText(content), "\r\n", "\n"), "\r", "\n")
}

// RawText is Text with the file's own line ends.
func RawText(content []byte) string { return strings.TrimLeft(withMark(content), byteOrderMark) }

func withMark(content []byte) string {
	order := utf16Order(content)
	if order == nil {
		return string(content)
	}
	units := make([]uint16, len(content)/2)
	binary.Decode(content, order, units) // cannot fail: content is long enough
	return string(utf16.Decode(units))
}

// utf16Order returns nil unless content starts with a UTF-16 byte order mark.
func utf16Order(content []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(content, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(content, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	return nil
}

// Decode is Text for a file that is to be written again, whole or in part. It
// refuses what could not be written back as it was.
func Decode(name string, content []byte) (string, error) {
	text := Text(content)
	refuse := func(at int, cause string) (string, error) {
		return "", &Error{Path: name, Line: lineAt(text, at), Cause: cause, Remedy: "save it as UTF-8 text"}
	}
	switch {
	case strings.Contains(text, "\x00"):
		return refuse(strings.IndexByte(text, 0), ZeroByteCause)
	case !utf8.ValidString(text):
		return refuse(firstInvalid(text), "is not valid UTF-8")
	case utf16Order(content) != nil && !bytes.Equal(EncodeRaw(RawText(content), content), content):
		return refuse(firstInvalid(strings.ReplaceAll(text, "\uFFFD", "\xff")), "is damaged UTF-16")
	}
	return text, nil
}

// ZeroByteCause says why a file with a zero byte is not text.
const ZeroByteCause = "holds a zero byte, so it is binary, or UTF-16 without a byte order mark"

// EncodeRaw is the inverse of RawText: it returns text with the encoding and byte order mark of old.
func EncodeRaw(text string, old []byte) []byte {
	was := withMark(old)
	text = strings.TrimSuffix(was, strings.TrimLeft(was, byteOrderMark)) + text
	order := utf16Order(old)
	if order == nil {
		return []byte(text)
	}
	content, _ := binary.Append(nil, order, utf16.Encode([]rune(text))) // fails only on types of no fixed size
	return content
}

// EncodeLike is the inverse of Text. Each line keeps the end that it had in
// old, and a new line takes its neighbour's.
func EncodeLike(text string, old []byte) []byte {
	was := RawText(old)
	ends := lineEnd.FindAllString(was, -1)
	if len(ends) == 0 {
		ends = []string{"\n"}
	}
	lines := strings.Split(text, "\n")
	hunks := diff.Lines(lineEnd().Split(was, -1), lines)

	var out strings.Builder
	shift := 0 // from a line's number in text to its number in old
	for i, line := range lines {
		for ; len(hunks) > 0 && hunks[0].B1 <= i; hunks = hunks[1:] {
			shift = hunks[0].A1 - hunks[0].B1
		}
		out.WriteString(line)
		if i < len(lines)-1 {
			out.WriteString(ends[min(i+shift, len(ends)-1)])
		}
	}
	return EncodeRaw(out.String(), old)
}

func firstInvalid(text string) int {
	for at, c := range text {
		if c == utf8.RuneError && !strings.HasPrefix(text[at:], string(utf8.RuneError)) {
			return at
		}
	}
	return len(text)
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(max(offset, 0), len(text))], "\n")
}

// ConflictLine returns the line of the first git conflict marker, or 0. A row
// of = or | alone does not count, since Markdown has uses for both.
func ConflictLine(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		n++
		if word, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); word == "<<<<<<<" || word == ">>>>>>>" {
			return n
		}
	}
	return 0
}

// Digest returns the SHA-256 of text, in hexadecimal.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
