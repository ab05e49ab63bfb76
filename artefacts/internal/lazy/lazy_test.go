package lazy

import "testing"

func TestCompilesOnceAndOnlyWhenUsed(t *testing.T) {
	Compile("(") // it would panic if compiled
	if r := Compile("a+"); !r.MatchString("baa") || r.MatchString("b") {
		t.Error("a+ does not match as it should")
	} else if first, second := r(), r(); first != second {
		t.Error("it was compiled twice")
	}
}
