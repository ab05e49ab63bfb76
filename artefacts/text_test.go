package artefacts

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestEncodeLike(t *testing.T) {
	for _, c := range []struct{ old, text, want string }{
		{"", "a\n", "a\n"},
		{"\uFEFFa\r\nb", "a\nx\nb", "\uFEFFa\r\nx\r\nb"},
		{"a\r\nb\nc\rd\n", "new\na\nB\nc\nd\n", "new\r\na\r\nB\nc\rd\n"},
		{"a\r\nb\nc\r\n", "b\nc\n", "b\nc\r\n"},
		{string(toUTF16("\uFEFFa\r\n", binary.BigEndian)), "a\n𝄞\n", string(toUTF16("\uFEFFa\r\n𝄞\r\n", binary.BigEndian))},
	} {
		if got := EncodeLike(c.text, []byte(c.old)); string(got) != c.want {
			t.Errorf("%q like %q: got %q, want %q", c.text, c.old, got, c.want)
		}
	}
}

func FuzzEncodeLikeInvertsDecode(f *testing.F) {
	f.Add([]byte("\uFEFFa\r\nb\rc\n"))
	f.Add(toUTF16("\uFEFFa\r\nb", binary.LittleEndian))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, err := Decode("a", raw); err == nil && !bytes.Equal(EncodeLike(text, raw), raw) {
			t.Errorf("%q became %q", raw, EncodeLike(text, raw))
		}
	})
}
