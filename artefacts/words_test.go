package artefacts

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestOnlyJoinAndLinesStartALineOfAnError(t *testing.T) {
	named, plain := errors.New("a\nb\r\u2028\x1b"), errors.New("c")
	for _, c := range []struct {
		err  error
		want []string
	}{
		{named, []string{"a b  \uFFFD"}},
		{errors.Join(plain, errors.Join(named, plain)), []string{"c", "a b  \uFFFD", "c"}},
		{fmt.Errorf("x\ny: %w; z", errors.Join(plain, plain)), []string{"x y: c", "c; z"}},
		{fmt.Errorf("%w, %w", named, plain), []string{"a b  \uFFFD, c"}},
		{errors.Join(plain, Lines("-old\n+new\r\n")), []string{"c", "-old", "+new "}},
	} {
		if got := strings.Split(ErrorText(c.err), "\n"); !slices.Equal(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.err, got, c.want)
		}
	}
}

func TestOneLine(t *testing.T) {
	if got, want := OneLine(" one\r\n\ttwo\x1b[0m\u2028three\u009b "), "one two [0m three"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
