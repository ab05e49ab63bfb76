package csharp

import (
	"os"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// The repository holds a case of each way to resolve a name, and in its last file what trips scanners.
// Its records stand before its first file.
func TestRecords(t *testing.T) {
	data, err := os.ReadFile("testdata/repo.txtar")
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	files := graphtest.Index(t, Language{}, text)
	for _, f := range files {
		if f.Warning != "" {
			t.Errorf("%s: %s", f.Path, f.Warning)
		}
	}
	want, _, _ := strings.Cut(text, "\n-- ")
	if got := strings.Join(graphtest.Lines(files...), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}
