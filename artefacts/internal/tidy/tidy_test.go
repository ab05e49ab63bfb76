package tidy

import "testing"

func TestOneLine(t *testing.T) {
	if got, want := OneLine(" one\r\n\ttwo\x1b[0m\u2028three\u009b "), "one two [0m three"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
