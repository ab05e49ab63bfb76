package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// maxComparedLines is how many of the lines that only one file has are compared with each of the other's.
const maxComparedLines = 500

// An original is a host file, as the sources that came from it have it.
type original struct {
	name    string
	sources []*Source
	pairs   map[string]bool // each two words that follow one another
}

// checkAgreement fails if sharing would give a host two versions of one text. The sources in had are those being shared.
func checkAgreement(sources []*Source, had map[*Source][]string) error {
	byName := map[string]*original{}
	for _, s := range sources {
		words := wordsOf(s.Body)
		for _, name := range s.from {
			if byName[name] == nil {
				byName[name] = &original{name: name, pairs: map[string]bool{}}
			}
			byName[name].sources = append(byName[name].sources, s)
			for i := 1; i < len(words); i++ {
				byName[name].pairs[words[i-1]+" "+words[i]] = true
			}
		}
	}
	var errs []error
	names := slices.Sorted(maps.Keys(byName))
	for i, name := range names {
		for _, other := range names[i+1:] {
			a, b := byName[name], byName[other]
			joined := slices.ContainsFunc(slices.Concat(a.lacking(b), b.lacking(a)), func(s *Source) bool { return had[s] != nil })
			if joined && a.rivals(b) && a.disagrees(b) {
				errs = append(errs, fmt.Errorf("%s and %s are near copies that differ", a.name, b.name), artefacts.Lines(diff.Unified(a.name, b.name, a.text(), b.text())))
			}
		}
	}
	if len(errs) == 0 {
		return nil
	}
	return errors.Join(append(errs, errors.New(`nothing was changed, as each host would get both versions; make them agree, or delete one, and run "cortexbuild init --hosts" again`+
		` (once they are imported, do that in their sources)`))...)
}

// rivals reports whether two hosts' files are for the same purpose.
func (a *original) rivals(b *original) bool {
	s, t := a.sources[0], b.sources[0]
	switch {
	case layoutOf(a.name).host == layoutOf(b.name).host, s.Kind != t.Kind, s.onDemand, t.onDemand:
		return false
	case s.AlwaysOn() && t.AlwaysOn(), len(s.Globs) > 0 && instructions.SameGlobs(s.Globs, t.Globs):
		return true
	}
	return sameStem(a.name, b.name)
}

// disagrees reports whether half of one file's wording is in the other, and each has its own version
// of some line. Text that only one of them adds is no disagreement.
func (a *original) disagrees(b *original) bool {
	if 2*common(a.pairs, b.pairs) < min(len(a.pairs), len(b.pairs)) {
		return false
	}
	theirs := linesOf(b.lacking(a))
	for _, line := range linesOf(a.lacking(b)) {
		if slices.ContainsFunc(theirs, func(other map[string]bool) bool { return 2*common(line, other) >= max(len(line), len(other)) }) {
			return true
		}
	}
	return false
}

// lacking returns the sources of a that b does not have.
func (a *original) lacking(b *original) []*Source {
	return slices.DeleteFunc(slices.Clone(a.sources), func(s *Source) bool { return slices.Contains(s.from, b.name) })
}

// text returns what a file says, and for which files.
func (a *original) text() string {
	var texts []string
	if globs := a.sources[0].Globs; len(globs) > 0 {
		texts = append(texts, "globs: "+commaGlobs(globs))
	}
	for _, s := range a.sources {
		texts = append(texts, s.Body)
	}
	return strings.Join(texts, "\n\n") + "\n"
}

// linesOf returns the words of each line that could state a rule.
func linesOf(sources []*Source) (lines []map[string]bool) {
	for _, s := range sources {
		for line := range strings.SplitSeq(s.Body, "\n") {
			words := map[string]bool{}
			for _, word := range wordsOf(line) {
				words[word] = true
			}
			if len(words) > 1 && !isHeading(line) && len(lines) < maxComparedLines {
				lines = append(lines, words)
			}
		}
	}
	return lines
}

// wordsOf returns a text's runs of letters and digits, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func common(a, b map[string]bool) (n int) {
	for key := range a {
		if b[key] {
			n++
		}
	}
	return n
}
