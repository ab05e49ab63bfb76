package artefacts

import (
	"os"
	"path/filepath"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestReadEachAgreesWithReadText(t *testing.T) {
	dir := fixture.Dir(t, "-- .gitignore --\n.env\n-- a.txt --\n\ufeffa\r\n-- b/c.txt --\nc\n-- b/.env --\nsecret\n-- b/empty --\n-- z.txt --\nz\n")
	_ = os.Symlink(".env", filepath.Join(dir, "b", "link")) // where links cannot be made, the rest is still compared
	repo, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	names := []string{"a.txt", "b/c.txt", "b/empty", "b/link", "gone/d.txt", "z.txt"}
	for _, r := range []*Repo{repo, repo.With([]Change{{Path: "z.txt", Data: []byte("pending")}})} {
		visited := make([]bool, len(names))
		r.ReadEach(names, func(i int, text string, err error) {
			visited[i] = true
			if want, wantErr := r.ReadText(names[i]); text != want || (err == nil) != (wantErr == nil) {
				t.Errorf("%s: got %q, %v; want %q, %v", names[i], text, err, want, wantErr)
			}
		})
		for i, name := range names {
			if !visited[i] {
				t.Errorf("%s was not visited", name)
			}
		}
	}
}
