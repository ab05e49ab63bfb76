package digest

import "testing"

func TestOfTellsPartsApart(t *testing.T) {
	if Of("ab", "c") == Of("a", "bc") {
		t.Error("the digests are equal")
	}
}
