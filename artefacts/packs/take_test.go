package packs

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const organisation = `
-- README.md --
-- .gitignore --
*.pyc
-- pack/rules/a.md --
A.
-- pack/rules/diagram.png --
-- pack/skills/notes.md --
-- pack/skills/s/SKILL.md --
-- pack/skills/s/README.md --
-- pack/skills/s/.env --
-- pack/skills/s/.env.example --
-- pack/skills/s/.gitattributes --
-- pack/skills/s/cache.pyc --
`

func take(t *testing.T, dir string) *Offer {
	t.Helper()
	offer, err := Take(filepath.Join(dir, "pack"))
	if err != nil {
		t.Fatal(err)
	}
	return offer
}

func TestTakesOnlyItemsAndPinsOnlyATrueCommit(t *testing.T) {
	dir := fixture.Dir(t, organisation)
	for _, command := range []string{"init -q", "add -A", "commit -qm start"} {
		fixture.Git(t, dir, command)
	}
	clean := take(t, dir)
	want := []string{"rules/a.md", "skills/s/.env.example", "skills/s/README.md", "skills/s/SKILL.md"}
	if got := slices.Sorted(maps.Keys(clean.Files)); !slices.Equal(got, want) {
		t.Errorf("took %q, want %q", got, want)
	}
	if head := strings.TrimSpace(fixture.Git(t, dir, "rev-parse HEAD")); clean.Commit != head {
		t.Errorf("pinned the commit %q, want %s", clean.Commit, head)
	}
	fixture.Write(t, dir, "-- pack/rules/a.md --\n\uFEFFA.\r\n")
	if saved := take(t, dir); saved.Digest != clean.Digest || saved.Commit != clean.Commit {
		t.Errorf("a byte order mark and CRLF changed the pin to %+v", saved.Pin)
	}
	fixture.Write(t, dir, "-- pack/rules/b.md --\nNot committed.\n")
	if dirty := take(t, dir); dirty.Commit != "" || dirty.Digest == clean.Digest {
		t.Errorf("with a new file, the pin is %+v", dirty.Pin)
	}
	fixture.Git(t, dir, "sparse-checkout set pack/skills")
	if _, err := Take(filepath.Join(dir, "pack")); err == nil || !strings.Contains(err.Error(), "not checked out") {
		t.Errorf("a sparse checkout gave the error %v", err)
	}
}

func TestFollowsOnlyLinksInsideTheFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making a link needs a privilege")
	}
	dir := fixture.Dir(t, "-- outside.md --\n-- pack/shared/a.md --\nA.\n-- pack/rules/own.md --\n")
	for name, target := range map[string]string{"in": "../shared", "out.md": "../../outside.md", "loop": ".", "up": ".."} {
		if err := os.Symlink(target, filepath.Join(dir, "pack/rules", name)); err != nil {
			t.Fatal(err)
		}
	}
	offer := take(t, dir)
	if got := slices.Sorted(maps.Keys(offer.Files)); !slices.Equal(got, []string{"rules/in/a.md", "rules/own.md"}) || len(offer.Warnings) != 3 {
		t.Errorf("took %q, and warned %q", got, offer.Warnings)
	}
}

func TestRefusesWhatIsNoPackOrTooLarge(t *testing.T) {
	var many strings.Builder
	for n := range maxPackEntries {
		fmt.Fprintf(&many, "-- rules/%d.md --\n", n)
	}
	for want, txtar := range map[string]string{
		"nothing is a part of a pack": "-- README.md --\n",
		"2000 files and folders":      many.String(),
		"16 MiB":                      "-- rules/a.md --\n" + strings.Repeat("x", maxPackBytes) + "\n",
	} {
		if _, err := Take(fixture.Dir(t, txtar)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
}
