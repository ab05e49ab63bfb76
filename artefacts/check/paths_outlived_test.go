package check

import (
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestATextThatIsOlderThanALossMeantThatPlace(t *testing.T) {
	const reworded = "Flags were once in `src/store/pool.go`, which was removed."
	for _, c := range []struct{ lost, before, after, want string }{
		{lost: "local/setup.sh", before: "Run `local/setup.sh` first.", want: "warning local/setup.sh"},
		{lost: "local/setup.md", before: "Read [this](local/setup.md).", want: "warning local/setup.md"},
		{lost: "src/component.types.ts", before: "Read [this](src/component.types.ts).", want: "warning src/component.types.ts"},
		{lost: "src/store/pool.go", before: "Never open a pool without `src/store/pool.go`, if present.", want: "warning src/store/pool.go"},
		{lost: "ops/nightly-jobs.toml", before: "Jobs follow `nightly-jobs.toml`.", want: "warning nightly-jobs.toml"},

		{lost: "local/setup.sh", before: "Be brief.", after: "Run `local/setup.sh` first."},
		{lost: "local/setup.sh", before: "Run `ops/local/setup.sh`.", after: "Run `local/setup.sh` first."},
		{lost: "local/api.ts", before: "The build generates `local/api.ts`."},
		{lost: "src/store/pool.go", before: "See `src/store/pool.go`.", after: reworded},
		{lost: "dist/app.js", before: "Load `dist/app.js`."},
	} {
		if c.after == "" {
			c.after = c.before
		}
		// The text has also moved to another file.
		dir := fixture.Dir(t, orchard+"-- "+c.lost+" --\n-- CLAUDE.md --\n"+c.before+"\n")
		for _, command := range []string{"init -q", "add -f .", "commit -qm before", "rm -q CLAUDE.md " + c.lost, "commit -qm after"} {
			fixture.Git(t, dir, command)
		}
		fixture.Write(t, dir, "-- AGENTS.md --\n"+c.after+"\n")
		for history, want := range map[bool]string{false: "", true: c.want} {
			if got := verdicts(runIn(t, dir, Options{History: history})); got != want {
				t.Errorf("%q, then %q, history %v: got %q, want %q", c.before, c.after, history, got, want)
			}
		}
	}
}
