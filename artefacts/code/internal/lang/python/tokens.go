package python

import "iter"

// find returns the index of the first token with this text outside brackets, or the length.
// The parameters of a lambda count as bracketed.
func find(ts []token, text string) int {
	for i, lambdas := 0, 0; i < len(ts); i += ts[i].size {
		switch t := ts[i].text; {
		case t == text && lambdas == 0:
			return i
		case t == "lambda":
			lambdas++
		case t == ":" && lambdas > 0:
			lambdas--
		}
	}
	return len(ts)
}

// cut divides tokens around the first separator outside brackets.
func cut(ts []token, separator string) (before, after []token) {
	i := find(ts, separator)
	return ts[:i], ts[min(i+1, len(ts)):]
}

// split yields the parts between separators that are not empty.
func split(ts []token, separator string) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		for part, rest := cut(ts, separator); len(part)+len(rest) > 0; part, rest = cut(rest, separator) {
			if len(part) > 0 && !yield(part) {
				return
			}
		}
	}
}

// inside returns what the bracket at the start of ts encloses.
func inside(ts []token) []token { return ts[1 : ts[0].size-1] }

// starts reports whether the first token has this text.
func starts(ts []token, text string) bool { return len(ts) > 0 && ts[0].text == text }

// named reports whether the first token is a name.
func named(ts []token) bool { return len(ts) > 0 && ts[0].kind == tName }
