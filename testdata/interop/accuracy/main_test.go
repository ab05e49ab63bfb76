// Package accuracy measures "cortexbuild check" on public repositories. TestAccuracy scores its findings against
// labels, and TestChanges counts how often it notices that a file named in the instructions was renamed or deleted.
// TestAssess scores "cortexbuild assess" in the same way, against labels of its own.
//
//	CORTEXBUILD_CLONES=DIR go test -C testdata/interop ./accuracy -count=1 -v -timeout 30m -run 'TestAccuracy|TestChanges'
//
//	CORTEXBUILD_CLONES  holds a full clone of each repository, as DIR/OWNER+NAME, clean and at its commit; nothing is fetched
//	CORTEXBUILD_PART    development (the default) or aside
//	CORTEXBUILD_BINARY  the binary to measure, in place of one built from this tree
//	CORTEXBUILD_FILES   the most files that TestChanges tries in each repository (default 5)
//
// # The labels
//
// All labels are model-labelled. They are in development.txt and aside.txt, which hold no text of the repositories.
// The aside part gives the manual's figures, with CORTEXBUILD_FILES=3. Its 13 repositories were chosen for their
// language, size and history, before their instructions were read or any checker ran: seven from a listing of
// repositories with an AGENTS.md or CLAUDE.md, and six from well-known projects. TestAssess uses the ten whose
// OWNER/NAME has the lowest SHA-256.
//
//	repository OWNER/NAME COMMIT [FILE]
//	  VERDICT KIND FILE:LINE[,LINE...]
//
// The FILE of a repository line was read in full against that commit before any checker ran, so its untrue
// statements are meant to be complete. Examples, placeholders, things yet to be made, generated or ignored files and
// other projects' paths are not untrue.
//
//	matters  untrue, and an agent would run a failing command, seek something absent, or rely on a wrong fact
//	minor    untrue, and harmless
//	real     a finding here was judged afterwards, and is right
//	wrong    a finding here was judged afterwards, and is not
//
// A finding is matched to a label by file and line alone. One with no label is listed, and does not count as real
// until it is judged and added, as real or wrong. Only matters labels in a file read in full count towards what was
// found, so adding verdicts on findings cannot raise that share.
package accuracy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A finding is what the tests read of one that check reports.
type finding struct {
	Rule, Reason, Severity, Path              string
	Line                                      int
	Subject, Message, Suggestion, Replacement string
}

// A setup is what the variables ask to have measured.
type setup struct {
	binary, clones string
	repositories   []repository
}

func setUp(t *testing.T) setup {
	s := setup{binary: os.Getenv("CORTEXBUILD_BINARY"), clones: os.Getenv("CORTEXBUILD_CLONES")}
	if s.clones == "" {
		t.Skip("set CORTEXBUILD_CLONES to a folder of clones")
	}
	s.repositories = loadLabels(t, cmp.Or(os.Getenv("CORTEXBUILD_PART"), "development"))
	if s.binary == "" {
		s.binary = filepath.Join(t.TempDir(), "cortexbuild.exe") // Windows needs the suffix, and no other system minds it
		if out, err := exec.Command("go", "build", "-C", "../../..", "-o", s.binary, ".").CombinedOutput(); err != nil {
			t.Fatalf("building the binary: %v\n%s", err, out)
		}
	}
	return s
}

// clone returns the folder of r, and requires it to be in the state that was labelled.
func (s setup) clone(t *testing.T, r repository) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(filepath.Join(s.clones, strings.ReplaceAll(r.name, "/", "+")))
	if err != nil {
		t.Fatalf("%v; clone %s there", err, r.name)
	}
	if git(t, dir, "rev-parse", "HEAD", "--is-shallow-repository") != r.commit+"\nfalse" {
		t.Fatalf("%s must be a full clone at %s", dir, r.commit)
	}
	if changes := git(t, dir, "--no-optional-locks", "status", "--short"); changes != "" {
		t.Fatalf("%s has changes; undo them:\n%s", dir, changes)
	}
	return dir
}

// check returns the findings in dir, and whether they fail the gate.
func (s setup) check(t *testing.T, dir string) (findings []finding, failed bool) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), s.binary, "check", "--json", "--repo-root", dir)
	cmd.Stderr = &stderr
	out, exit := cmd.Output()
	var result struct{ Findings []finding }
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatalf("check in %s gave no result (%v): %v\n%s", dir, exit, err, &stderr)
	}
	return result.Findings, cmd.ProcessState.ExitCode() == 1
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %s in %s: %v\n%s", strings.Join(args, " "), dir, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
