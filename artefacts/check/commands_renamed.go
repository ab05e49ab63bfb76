package check

import (
	"slices"
	"strings"
)

func taskWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(":-_./@", r) })
}

// renamed returns the one known name that a missing one became, or "". In
// order: other punctuation or order of words, a slip, then one word more.
func renamed(name string, known []string) string {
	words := taskWords(name)
	holds := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(w string) bool { return !slices.Contains(all, w) })
	}
	tests := []func(k string, other []string) bool{
		func(_ string, other []string) bool {
			return strings.Join(other, "") == strings.Join(words, "") || len(other) == len(words) && holds(other, words)
		},
		func(k string, _ []string) bool {
			return len(name) > 4 && !strings.ContainsAny(name, "0123456789") && slip(name, k)
		},
		func(_ string, other []string) bool {
			return len(words) > 1 && len(other) == len(words)+1 && holds(other, words)
		},
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	for _, test := range tests {
		switch like := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return !test(k, taskWords(k)) }); {
		case len(like) == 1:
			return like[0]
		case len(like) > 1:
			return ""
		}
	}
	return ""
}

// slip reports whether two names differ by one letter or one swap, as test:unit and tests:unit do.
func slip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
