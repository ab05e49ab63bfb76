package check

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// rambling makes a passage long, and leaves its sentences short.
var rambling = strings.Repeat("Keep it tidy. ", 25)

func TestALongFileNeedsEvidenceForADeadLink(t *testing.T) {
	wantInLengthy(t, "AGENTS.md", []textCase{
		{"> Read [this](docs/gone.md).", "warning link docs/gone.md"},
		{"Read [these](docs/gone/).", "warning link docs/gone/"},
		{"Read [this](docs/gone.md). " + rambling, "warning link docs/gone.md"},
		{"Read [this](docs/on-call.md). " + rambling, "error link docs/on-call.md -> docs/ops/on-call.md"},
	})
}

func TestAManualWrittenForAnotherPlace(t *testing.T) {
	dir := fixture.Dir(t, orchard)
	check := func(folder string, links int, opts Options) string {
		text := lengthy
		for n := range links {
			text += fmt.Sprintf("- [guide](%s/guide%d.md)\n", folder, n)
		}
		fixture.Write(t, dir, "-- AGENTS.md --\n"+text)
		got := verdicts(runIn(t, dir, opts))
		return fmt.Sprint(strings.Count(got, "error "), " errors, ", strings.Count(got, "warning "), " warnings")
	}
	for _, c := range []struct{ got, want string }{
		{check("manual", 3, Options{}), "3 errors, 0 warnings"},
		{check("manual", 4, Options{}), "0 errors, 4 warnings"},
		{check("manual", 10, Options{}), "0 errors, 1 warnings"},
		{check("manual", 10, Options{Paths: []string{"AGENTS.md"}}), "0 errors, 10 warnings"},
		{check("docs", 10, Options{}), "10 errors, 0 warnings"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func TestALinkMayStartWhereItsFileIsLinkedFrom(t *testing.T) {
	dir := fixture.Dir(t, orchard+"-- notes/rules.md --\nSee [hosts](hosts.md) and [keys](keys.md).\n-- .claude/rules/hosts.md --\nBe brief.\n")
	if err := os.Symlink("../../notes/rules.md", filepath.Join(dir, ".claude/rules/all.md")); err != nil {
		t.Skip(err)
	}
	if got, want := verdicts(runIn(t, dir, Options{})), "error keys.md"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHistoryDoesNotDecideWhatIsACopiedManual(t *testing.T) {
	dir := felled(t, "old/one.md", "old/two.md", "old/three.md", "old/four.md")
	text := lengthy
	for _, name := range strings.Fields("one two three four") {
		text += fmt.Sprintf("- [guide](manual/%s.md)\n- [guide](/old/%[1]s.md)\n", name)
	}
	fixture.Write(t, dir, "-- AGENTS.md --\n"+text)
	for _, history := range []bool{false, true} {
		if got := verdicts(runIn(t, dir, Options{History: history})); got == "" || strings.Contains(got, Error) {
			t.Errorf("history %v: got %q, want only warnings", history, got)
		}
	}
}
