package check

import (
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestEarlierCommitsSettleADoubtfulTask(t *testing.T) {
	const (
		scripts  = "package.json --\n" + `{"scripts": {"check": "x"}}` + "\n"
		packages = "-- a/" + scripts + "-- b/" + scripts + "-- c/" + scripts
		run      = "-- AGENTS.md --\nRun `npm run check`.\n"
		makefile = "-- AGENTS.md --\nRun `make lint` and `make vet`.\n-- Makefile --\ninclude shared.mk\n"
	)
	for _, c := range []struct{ before, after, want string }{
		{packages + run + "-- " + scripts, "-- package.json --\n{}\n", "warning check"},
		{packages + "-- " + scripts, run + "-- package.json --\n{}\n", ""},
		{makefile + "lint:\n", makefile, "warning lint"},
	} {
		dir := fixture.Dir(t, c.before)
		for _, command := range []string{"init -q", "add .", "commit -qm before"} {
			fixture.Git(t, dir, command)
		}
		fixture.Write(t, dir, c.after)
		for history, want := range map[bool]string{false: "", true: c.want} {
			if got := verdicts(runIn(t, dir, Options{History: history})); got != want {
				t.Errorf("%q, history %v: got %q, want %q", c.after, history, got, want)
			}
		}
	}
}
