package history

import (
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// Each commit has a file of its own and a text that names it. There are enough for the sample to have gaps.
func TestLastAndText(t *testing.T) {
	const commits = 4 * gapGrowth
	dir := t.TempDir()
	fixture.Git(t, dir, "init")
	text := func(age int) string { return strings.Repeat("Keep it small.\n", 20) + fmt.Sprint(age) }
	for age := range commits {
		write(t, dir, fmt.Sprintf("old/%d/file", age), "x")
	}
	for age := commits - 1; age >= 0; age-- {
		write(t, dir, "docs/rules", text(age))
		fixture.Git(t, dir, "add .")
		fixture.Git(t, dir, "commit -m change")
		fixture.Git(t, dir, fmt.Sprintf("rm -r old/%d", age))
	}
	for _, stored := range []string{"loose", "packed"} {
		h := Open(open(t, dir))
		for age := range commits {
			folder := fmt.Sprint("old/", age)
			if a, b := h.Last(folder), h.Last(folder+"/file"); a != age || b != age {
				t.Errorf("%s: %s was last there at ages %d and %d", stored, folder, a, b)
			}
			if got := h.Text(age, "docs/rules"); got != text(age) {
				t.Errorf("%s: at age %d: %q", stored, age, got)
			}
		}
		if got := h.Text(h.Last("never"), "docs/rules") + h.Text(commits, "docs/rules") + h.Text(0, "docs") + h.Text(0, "docs/rules/x"); got != "" {
			t.Errorf("%s: what is no file has the text %q", stored, got)
		}
		if h.allowance = 0; h.Text(1, "docs/rules") != "" {
			t.Errorf("%s: a text was read past the budget", stored)
		}
		h.Close()
		fixture.Git(t, dir, "gc")
	}
}
