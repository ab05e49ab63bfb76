package artefacts

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEachDocumentedLimitIsDeclared(t *testing.T) {
	page, err := os.ReadFile("../docs/limits.md")
	must(t, err)
	rows := regexp.MustCompile("(?m)^\\| (`.*?) \\| (.*?) \\|").FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("the page lists no limit")
	}
	for _, row := range rows {
		var source []byte
		names, _ := filepath.Glob(filepath.Join("..", row[2], "*.go"))
		for _, name := range names {
			if !strings.HasSuffix(name, "_test.go") {
				text, err := os.ReadFile(name)
				must(t, err)
				source = append(source, text...)
			}
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(row[1], "`", ""), ", ") {
			// A constant, or a field of a table of limits.
			if !regexp.MustCompile(`(?m)^\s*(const )?(\w+, )*` + name + `(, \w+)* += |\b` + name + `: +(\d|time\.)`).Match(source) {
				t.Errorf("%s declares no %s", row[2], name)
			}
		}
	}
}
