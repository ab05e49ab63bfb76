package artefacts

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestChangesSinceACommit(t *testing.T) {
	dir := fixture.Dir(t, "-- same --\na\n-- edited --\nb\n-- staged --\nc\n-- moved --\nd\n-- deleted --\ne\n-- crlf --\nf\n")
	for _, command := range []string{"init -q", "add .", "commit -qm first", "mv staged kept", "rm -q deleted"} {
		fixture.Git(t, dir, command)
	}
	fixture.Write(t, dir, "-- edited --\nB\n-- added --\ng\n")
	if os.Rename(filepath.Join(dir, "moved"), filepath.Join(dir, "there")) != nil || os.WriteFile(filepath.Join(dir, "crlf"), []byte("f\r\n"), 0o600) != nil {
		t.Fatal("cannot change the files")
	}
	repo, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	now, _ := repo.Walk()
	clone, _, _ := repo.Git()
	defer clone.Close()
	head, _ := clone.Resolve("HEAD")
	since, _ := clone.Tree(head)
	changes, err := repo.Changes(clone, since, now)
	if err == nil {
		changes, err = repo.Renames(clone, changes)
	}
	var got []string
	for _, c := range changes {
		got = append(got, c.Old.Path+">"+c.New.Path)
	}
	if want := []string{">added", "deleted>", "edited>edited", "staged>kept", "moved>there"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
