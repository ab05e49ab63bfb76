package auth

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestKeysThatArriveThroughGitAreRefused(t *testing.T) {
	dir := t.TempDir()
	fixture.Git(t, dir, "init -q")
	server := RepoKeys(dir)
	_, mine, err := server.Create("mine", Admin, 0, now)
	must(t, err)
	_, err = server.Verify(mine, now)
	must(t, err)

	// A pull takes the index's lock, writes the file, and only then records it.
	must(t, os.Remove(filepath.Join(dir, keysPath)))
	fixture.Write(t, dir, "-- .git/index.lock --\n-- "+keysPath+" --\n"+fileOf(entry("theirs")))
	must(t, os.Chmod(filepath.Join(dir, keysPath), 0o644))
	if _, err := server.Verify("cc_theirs", now); err == nil {
		t.Error("accepted during the pull")
	}
	must(t, os.Remove(filepath.Join(dir, ".git/index.lock")))
	fixture.Git(t, dir, "add -f "+keysPath)
	if _, err := server.Verify("cc_theirs", now); err == nil {
		t.Error("accepted after the pull")
	}
	if _, _, err := server.Create("next", Admin, 0, now); err == nil || !strings.Contains(err.Error(), "is tracked by git") {
		t.Errorf("a key was added to a tracked file: %v", err)
	}
}

func TestLicenseThatArrivesThroughGitIsRefused(t *testing.T) {
	dir := fixture.Dir(t, "-- "+licensePath+" --\n"+`{"format": 1, "token": "cbk_acme_20991231_team"}`)
	repo, err := artefacts.Open(dir)
	must(t, err)
	defer repo.Close()
	getenv := func(name string) string { return map[string]string{requiredVariable: "1"}[name] }
	fixture.Git(t, dir, "init -q")
	must(t, Check(repo, getenv, now))
	fixture.Git(t, dir, "add .")
	if err := Check(repo, getenv, now); err == nil || !strings.Contains(err.Error(), "is tracked by git") {
		t.Errorf("got %v", err)
	}
}

func TestKeysCannotBeAddedToGitByAccident(t *testing.T) {
	dir := fixture.Dir(t, "-- .cortexbuild/.gitignore --\n!local/\n-- .cortexbuild/local/.gitignore --\n!keys.json\n")
	fixture.Git(t, dir, "init -q")
	_, _, err := RepoKeys(dir).Create("ci", Admin, 0, now)
	must(t, err)
	fixture.Git(t, dir, "add -A")
	if added := fixture.Git(t, dir, "ls-files"); strings.Contains(added, "local/") {
		t.Errorf("git added %q", added)
	}
}
