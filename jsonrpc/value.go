package jsonrpc

import (
	"bytes"
	"encoding/json"
	"iter"
)

// Value is the text of one JSON value, with no space around it. A nil Value is one that was absent.
type Value []byte

func (v Value) startsWith(c byte) bool { return len(v) > 0 && v[0] == c }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.startsWith('{') }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.startsWith('[') }

// IsNull reports whether v is null or absent. Clients write an unset member either way.
func (v Value) IsNull() bool { return len(v) == 0 || v[0] == 'n' }

func (v Value) isID() bool {
	startsWithDigit := len(v) > 0 && '0' <= v[0] && v[0] <= '9'
	return v.startsWith('"') || v.startsWith('-') || startsWithDigit
}

// Text returns the string that v holds, and whether v is a string.
func (v Value) Text() (string, bool) { return string(v.unquote()), v.startsWith('"') }

// unquote returns nil unless v is a string, and copies only one that has escapes.
func (v Value) unquote() []byte {
	if len(v) < 2 || v[0] != '"' {
		return nil
	}
	if bytes.IndexByte(v, '\\') < 0 {
		return v[1 : len(v)-1]
	}
	var s string
	if json.Unmarshal(v, &s) != nil {
		return nil
	}
	return []byte(s)
}

// Members yields an object's decoded keys and their values, in order. Anything else has none.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		s := scanner{text: v}
		for more := s.punctuation('{'); more && s.peek() == '"'; more = s.punctuation(',') {
			key := s.skip()
			if !s.punctuation(':') || !yield(key.unquote(), s.skip()) {
				return
			}
		}
	}
}

// Elements yields an array's values, in order. Anything else has none.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		s := scanner{text: v}
		for more := s.punctuation('['); more && s.peek() != ']'; more = s.punctuation(',') {
			if !yield(s.skip()) {
				return
			}
		}
	}
}

// Get returns the last member of an object that has exactly this key, or nil.
func (v Value) Get(key string) Value {
	var found Value
	for k, value := range v.Members() {
		if string(k) == key {
			found = value
		}
	}
	return found
}
