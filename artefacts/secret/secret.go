// Package secret finds text in the form of a credential, and masks it.
//
// Begin at Mask, through which passes whatever is indexed, stored as a report
// or given as an answer. forms.go is the table of what counts as a secret.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Mark stands in the place of a secret.
const Mark = "[secret]"

// A Match is one secret in a text.
type Match struct {
	Start, End int    // in bytes
	Kind       string // for a token that its issuer gives a shape: "a GitHub token"
	Name       string // for any other value: the setting, flag or URL scheme that makes it secret
	Sample     bool   // it may be made up, so it is masked but is no ground for a finding

	bare bool // a setting's value without quotes
}

// Find returns the secrets in text, in order. None overlaps another.
func Find(text string) []Match {
	all := scan(text)
	slices.SortStableFunc(all, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	found := all[:0]
	for _, m := range all {
		last := len(found) - 1
		if last < 0 || m.Start >= found[last].End {
			found = append(found, m)
			continue
		}
		m.Start, m.End = found[last].Start, max(m.End, found[last].End)
		if found[last].Kind == "" && m.Kind != "" {
			found[last] = m // a token says more than the setting that holds it
		}
		found[last].End = m.End
	}
	return found
}

// In reports whether text holds a secret.
func In(text string) bool { return len(Find(text)) > 0 }

// Mask puts Mark in the place of each secret. Every line keeps its number, and
// JSON stays valid, so a whole encoded answer can be masked at once.
func Mask(text string) string { return mask(text, Mark) }

// MaskBytes is Mask for encoded text.
func MaskBytes(content []byte) []byte { return []byte(Mask(string(content))) }

// MaskCode is Mask for text that must still parse: a value outside quotes becomes a name.
func MaskCode(text string) string { return mask(text, "SECRET") }

func mask(text, bareMark string) string {
	found := Find(text)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, m := range found {
		mark := Mark
		if m.bare {
			mark = bareMark
		}
		out.WriteString(text[done:m.Start])
		if secret := text[m.Start:m.End]; m.Kind == privateKey {
			out.WriteString(maskKeyLines(secret))
		} else {
			out.WriteString(mark)
		}
		done = m.End
	}
	return out.String() + text[done:]
}

// maskKeyLines masks each line of a key, and keeps the line ends and quotes between them.
func maskKeyLines(key string) string {
	return keyPiece().ReplaceAllStringFunc(key, func(piece string) string {
		if piece[0] == '\\' || piece == "+" {
			return piece
		}
		return Mark
	})
}

// An anchor is one of the texts that a form starts with.
type anchor struct {
	text string
	form int // in forms
}

// pairOf numbers the first two letters of text, in either case.
func pairOf(text string) int { return int(text[0]&31)<<5 | int(text[1]&31) }

// anchorsByPair lets one pass look for every anchor.
var anchorsByPair = sync.OnceValue(func() *[32 * 32][]anchor {
	var table [32 * 32][]anchor
	for i, f := range forms {
		for _, text := range f.anchors {
			table[pairOf(text)] = append(table[pairOf(text)], anchor{text, i})
		}
	}
	return &table
})

// scan returns the matches of every form, which may overlap.
func scan(text string) (found []Match) {
	table := anchorsByPair()
	var readTo [len(forms)]int // no form reads a match twice, so the time stays linear
	for at := range len(text) - 1 {
		for _, a := range table[pairOf(text[at:])] {
			end := min(at+len(a.text), len(text))
			if at < readTo[a.form] || !strings.EqualFold(text[at:end], a.text) {
				continue
			}
			m, end, ok := forms[a.form].match(text, at)
			readTo[a.form] = end
			if ok {
				found = append(found, m)
			}
		}
	}
	return found
}
