package tools

import (
	"sort"

	"cortexbuild.local/cortexbuild/artefacts"
)

const cutMark = "… [cut; detail: true gives it whole]"

// cutStrings returns a copy of v in which no string encodes to more than most bytes.
// Lists are the handler's to cut, since it must say so.
func cutStrings[T any](v T, most int) T {
	return artefacts.MapStrings(v, func(s string) string { return cutString(s, most) })
}

// cutString returns s if it fits, and otherwise its longest start that fits with the mark.
func cutString(s string, most int) string {
	const longestEscape = len(`\u0000`) // what one byte can become
	fits := func(s string) bool { return len(encode(s))-len(`""`) <= most }
	if len(s)*longestEscape <= most || fits(s) {
		return s
	}
	start := []rune(s[:min(len(s), most)])
	keep := sort.Search(len(start), func(i int) bool { return !fits(string(start[:i+1]) + cutMark) })
	return string(start[:keep]) + cutMark
}
