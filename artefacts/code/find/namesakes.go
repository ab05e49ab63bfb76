package find

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// namesakes is some source files, by what a test that is named after one would share with it.
type namesakes struct {
	subjects map[sourceName][]string // the paths
	parts    map[sourceName][]string // likewise, for each run of words in a subject
	folders  map[sourceName]bool
}

type sourceName struct{ family, words string }

// layoutFolders part sources from tests, and say nothing of what either is about.
var layoutFolders = strings.Fields("src lib main test tests spec specs unit java kotlin")

// family is the same for languages of which one may test the other.
func family(name string) string {
	language := filekind.Language(name)
	if slices.Contains([]string{"kotlin", "groovy", "scala"}, language) {
		return "java"
	}
	return language
}

func newNamesakes(paths []string) namesakes {
	n := namesakes{map[sourceName][]string{}, map[sourceName][]string{}, map[sourceName]bool{}}
	for _, name := range paths {
		whole := sourceName{family(name), filekind.Subject(name)}
		n.subjects[whole] = append(n.subjects[whole], name)
		for _, words := range runsOf(whole.words) {
			part := sourceName{whole.family, words}
			n.parts[part] = append(n.parts[part], name)
		}
		n.folders[sourceName{whole.family, strings.Join(foldersOf(name), " ")}] = true
	}
	return n
}

// compare returns how far a test is named after one of the files, or partly so, and whether it lies beside one.
func (n namesakes) compare(d *document) (named, like, beside float64) {
	own := sourceName{family(d.path), d.subject}
	for _, name := range n.subjects[own] {
		named = max(named, nearness(name, d.path))
	}
	partly := slices.Clone(n.parts[own])
	for _, words := range runsOf(d.subject) {
		partly = append(partly, n.subjects[sourceName{own.family, words}]...)
	}
	for _, name := range partly {
		like = max(like, nearness(name, d.path))
	}
	return named, like, oneIf(n.folders[sourceName{own.family, strings.Join(foldersOf(d.path), " ")}])
}

// runsOf returns the starts and ends of a subject: "a b c" gives "a", "b c", "a b" and "c".
func runsOf(subject string) (runs []string) {
	for i, c := range subject {
		if c == ' ' {
			runs = append(runs, subject[:i], subject[i+1:])
		}
	}
	return runs
}

func foldersOf(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(path.Dir(name)), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(layoutFolders, word) })
}

// nearness is 1 for two files whose folders have the same names, and less the more they differ.
// It is 0 for Go files of two folders, as a Go test is of the package that it lies in.
func nearness(source, test string) float64 {
	if path.Ext(test) == ".go" {
		return oneIf(path.Dir(source) == path.Dir(test))
	}
	mine, theirs, shared := foldersOf(source), foldersOf(test), 0
	for _, folder := range mine {
		if slices.Contains(theirs, folder) {
			shared++
		}
	}
	return float64(shared+1) / float64(max(len(mine), len(theirs))+1)
}
