// Package releases holds only tests: that the stored files of every release, kept in
// testdata/releases, still open. Begin with TestEveryReleaseOpens.
package releases

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/protocol/cli"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// releases has the SHA-256 of each release's fixture in testdata/releases. Users have those bytes on their
// disks, so a row is added with each release and never changed.
var releases = map[string]string{
	"v0.1.0": "b6735acd369bf569e66159b3fb7973233f00e709468b76a92f3a57bf0be6e5c9",
	"v0.2.0": "99957e075e713c5617f1bdf4eddef4c14a30d4d28d463a075dc70b4669dfa0f1",
}

// oneRender adds the upgrade step to the commands of 0.1.0. Its host files are out of date until one
// render moves them over, and check says so; that render comes last, as an undo cannot follow it.
var oneRender = strings.NewReplacer(
	`> "in_sync":true`, `> "in_sync":false`,
	checkStep, "",
	"$ render --check\n", "$ render\n> removed CLAUDE.md\n$ render --check\n"+checkStep,
)

const checkStep = "$ check --baseline check-baseline.json\n> accepts 1 finding\n"

// eachRelease runs a subtest on each fixture's text.
func eachRelease(t *testing.T, test func(t *testing.T, archive string)) {
	for version, digest := range releases {
		t.Run(version, func(t *testing.T) {
			archive, err := os.ReadFile("../../../testdata/releases/" + version + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%x", sha256.Sum256(archive)); got != digest {
				t.Fatalf("the fixture has changed, to SHA-256 %s; restore it, and make the code open it", got)
			}
			test(t, string(archive))
		})
	}
}

// noted returns the rest of the line of a fixture's comment that starts with label.
func noted(t *testing.T, archive, label string) string {
	comment, _ := fixture.Parse(archive)
	_, rest, found := strings.Cut(comment, "\n"+label+": ")
	if !found {
		t.Fatalf("the fixture has no line %q", label)
	}
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// replay runs the commands in a fixture's comment in the working directory, up to the first that goes wrong.
func replay(t *testing.T, comment string) error {
	var command string
	var out strings.Builder
	for line := range strings.SplitSeq(comment, "\n") {
		switch mark, rest, _ := strings.Cut(line, " "); mark {
		case "$":
			command = rest
			out.Reset()
			if code := cli.Run(t.Context(), strings.Fields(command), noEnv, strings.NewReader(""), &out, &out); code != 0 {
				return fmt.Errorf("%s: exit %d\n%s", command, code, &out)
			}
		case ">":
			if !strings.Contains(out.String(), rest) {
				return fmt.Errorf("%s did not print %s\n%s", command, rest, &out)
			}
		}
	}
	return nil
}

func TestThisReleaseHasAFixture(t *testing.T) {
	if releases["v"+artefacts.Version] == "" {
		t.Errorf("v%s has no fixture; see docs/contributing.md", artefacts.Version)
	}
}

func TestEveryReleaseOpens(t *testing.T) {
	fixture.Slow(t)
	eachRelease(t, func(t *testing.T, archive string) {
		comment, files := fixture.Parse(archive)
		if path.Base(t.Name()) == "v0.1.0" {
			comment = oneRender.Replace(comment)
		}
		t.Chdir(fixture.Dir(t, archive))
		if err := replay(t, comment); err != nil {
			t.Fatal(err)
		}
		// That shows a file to be read only if the commands cannot do without it.
		for _, file := range files {
			if !mustBeRead(file.Name) {
				continue
			}
			t.Chdir(fixture.Dir(t, archive))
			if err := os.Remove(file.Name); err != nil {
				t.Fatal(err)
			}
			if replay(t, comment) == nil {
				t.Errorf("no command missed %s", file.Name)
			}
		}
	})
}

// mustBeRead picks the stored data. A cache may always be dropped. The journal and the code bundle have tests of their own.
func mustBeRead(name string) bool {
	for _, other := range []string{"code/", "local/code/", "local/commit.json", "local/hook/", "local/packs/", "local/rendered/"} {
		if strings.HasPrefix(name, ".cortexbuild/"+other) {
			return false
		}
	}
	return strings.HasPrefix(name, ".cortexbuild/") && slices.Contains([]string{".json", ".jsonl"}, path.Ext(name))
}

func noEnv(string) string { return "" }
