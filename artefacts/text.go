package artefacts

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// Decode returns a file's text with LF line ends. It reads UTF-8 and UTF-16,
// with or without a byte order mark; UTF-16 without one must start with a Latin
// character. Anything else is an *Error.
func Decode(name string, content []byte) (string, error) {
	text, cause := "", "is not valid UTF-8"
	if order := utf16Order(content); order != nil {
		text, cause = fromUTF16(content, order), "is binary, or damaged UTF-16"
	} else {
		text = string(content)
	}
	text = strings.TrimLeft(text, byteOrderMark)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	at := strings.IndexByte(text, 0)
	if at >= 0 {
		cause = "holds a zero byte, so it is binary or mixes encodings"
	} else if utf8.ValidString(text) {
		return text, nil
	} else {
		at = firstInvalid(text)
	}
	return "", &Error{Path: name, Line: lineAt(text, at), Cause: cause, Remedy: "save it as UTF-8 text"}
}

// utf16Order returns nil for content that is not UTF-16.
func utf16Order(b []byte) binary.ByteOrder {
	switch {
	case len(b) < 2:
		return nil
	case bytes.HasPrefix(b, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(b, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	case len(b)%2 != 0 || b[0] != 0 && b[1] != 0:
		return nil
	}
	var order binary.ByteOrder = binary.LittleEndian
	if b[0] == 0 {
		order = binary.BigEndian
	}
	// With no mark to vouch for it, a control character means a binary file.
	for ; len(b) > 0; b = b[2:] {
		if c := order.Uint16(b); c < '\t' || '\r' < c && c < ' ' {
			return nil
		}
	}
	return order
}

// fromUTF16 ends its text with an invalid byte where the input is damaged, so
// that one check finds the line for both encodings.
func fromUTF16(b []byte, order binary.ByteOrder) string {
	text := make([]byte, 0, len(b)/2)
	for ; len(b) >= 2; b = b[2:] {
		c := rune(order.Uint16(b))
		if utf16.IsSurrogate(c) {
			if len(b) < 4 {
				break
			}
			if c = utf16.DecodeRune(c, rune(order.Uint16(b[2:]))); c == utf8.RuneError {
				break
			}
			b = b[2:]
		}
		text = utf8.AppendRune(text, c)
	}
	if len(b) > 0 {
		text = append(text, 0xFF)
	}
	return string(text)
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
