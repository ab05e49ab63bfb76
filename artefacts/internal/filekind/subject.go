package filekind

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

var (
	testWords = strings.Fields("test tests spec specs unittest")
	// entryNames are the files that stand for their folder.
	entryNames = strings.Fields("index init mod lib main")
)

// Subject returns the words that a file is named for, in lower case, so that a source
// and its test have the same: UserStore.ts, user_store_test.go and user-store/index.js give "user store".
func Subject(name string) string {
	var words []string
	for word := range search.Words(strings.TrimSuffix(path.Base(name), path.Ext(name))) {
		if word = strings.ToLower(word); !slices.Contains(testWords, word) {
			words = append(words, word)
		}
	}
	subject := strings.Join(words, " ")
	if dir := path.Dir(name); dir != "." && (subject == "" || slices.Contains(entryNames, subject)) {
		return Subject(dir)
	}
	return subject
}
