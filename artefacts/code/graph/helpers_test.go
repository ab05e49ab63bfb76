package graph

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParallelVisitsEachItemOnce(t *testing.T) {
	visits := make([]int, 3)
	Parallel([]int{0, 1, 2}, func(i int) { visits[i]++ })
	if !slices.Equal(visits, []int{1, 1, 1}) {
		t.Errorf("got %v", visits)
	}
}

func TestKeysNeverCollide(t *testing.T) {
	keys := Keys{}
	if got := []string{keys.Take("f"), keys.Take("F"), keys.Take("f")}; !slices.Equal(got, []string{"f", "F", "f~2"}) {
		t.Errorf("got %v", got)
	}
}

func TestOneLine(t *testing.T) {
	if got := OneLine("func f(\n\ta int,\n)"); got != "func f( a int, )" {
		t.Errorf("got %q", got)
	}
	if got := OneLine(strings.Repeat("漢", 1000)); len(got) > maxSignature+len("…") || !utf8.ValidString(got) {
		t.Errorf("got %q", got)
	}
}

func TestDigestTellsPartsApart(t *testing.T) {
	if Digest("ab", "c") == Digest("a", "bc") {
		t.Error("the digests are equal")
	}
}

func TestParallelPassesAPanicOn(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "fault" {
			t.Errorf("got %v", cause)
		}
	}()
	Parallel([]int{0}, func(int) { panic("fault") })
}
