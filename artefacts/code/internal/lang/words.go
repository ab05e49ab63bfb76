package lang

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// OneOf reports whether v is among the choices.
func OneOf[T comparable](v T, choices ...T) bool { return slices.Contains(choices, v) }

// Words is a set of words.
type Words map[string]bool

// Set returns the words of a text.
func Set(text string) Words {
	words := Words{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsUpper reports whether c is a capital of ASCII.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// InName reports whether c is a letter, a digit, an underscore or part of a character beyond ASCII.
func InName(c byte) bool { return IsUpper(c&^' ') || IsDigit(c) || c == '_' || c >= utf8.RuneSelf }
