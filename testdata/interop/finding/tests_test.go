package finding

import (
	"slices"
	"strings"
	"testing"
)

const testedCommitsEach = 20

// TestTestFiles applies all of a commit but its tests to its parent, and asks for the impact of that diff.
func TestTestFiles(t *testing.T) {
	counts := tally{}
	var sizes []int
	eachHistory(t, func(t *testing.T, c *checkout, h history) {
		for _, k := range c.commits(h.tip, testedCommitsEach, func(k commit) bool { return len(k.tests) > 0 }) {
			c.goTo(k.id + "^")
			c.applySources(k)
			got := c.ask("code_change_impact", map[string]any{})
			listed := paths(got.TestFiles)
			counts.add("commits with one among five", among(5, listed, k.tests))
			counts.add("commits with one first", among(1, listed, k.tests))
			for _, name := range k.tests {
				counts.add("test files among five", among(5, listed, []string{name}))
			}
			sizes = append(sizes, len(got.text))
			t.Logf("among five %v: %.8s %s", among(5, listed, k.tests), k.id, k.tests)
		}
	})
	t.Log(counts)
	logSizes(t, sizes)
	if n := counts["commits with one among five"]; n == nil || 4*n.hits < 3*n.of {
		t.Error("a changed test file must be among the first five for three commits in four")
	}
}

// applySources stages what a commit did to the source files that are not tests.
func (c *checkout) applySources(k commit) {
	names := slices.DeleteFunc(strings.Split(c.git("diff", "--name-only", "--no-renames", k.id+"^", k.id), "\n"), func(name string) bool {
		return !sourceFile.MatchString(name) || testPath.MatchString(name)
	})
	c.git(append([]string{"--literal-pathspecs", "restore", "--staged", "--worktree", "--source", k.id, "--"}, names...)...)
}
