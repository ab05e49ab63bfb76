package instructions

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFilesNestedTooDeeplyAreNotPassedOver(t *testing.T) {
	for depth, refused := range map[int]bool{maxFolderDepth: false, maxFolderDepth + 1: true} {
		repo, _ := walk(t, "-- rules"+strings.Repeat("/a", depth)+"/rule.md --\n")
		names, err := ListFiles(repo, "rules")
		if refused != (err != nil) || refused != (len(names) == 0) {
			t.Errorf("%d folders deep: %q, %v", depth, names, err)
		}
	}
}

func TestReaderFollowsLinksAndStubs(t *testing.T) {
	repo, _ := walk(t, "-- docs/long.md --\n"+strings.Repeat("Be brief. ", maxStubSize)+`
-- docs/short.md --
Be brief.
-- docs/stub.md --
long.md
-- stubbed --
docs
`)
	for name, target := range map[string]string{"linked": "docs", "docs/link.md": strings.Repeat("./", maxStubSize) + "long.md"} {
		if err := os.Symlink(target, filepath.Join(repo.Dir(), name)); err != nil {
			t.Skip(err)
		}
	}
	paths := NewReader(repo)
	for _, dir := range []string{"docs", "linked", "stubbed"} {
		for name, want := range map[string]string{"long": "long", "short": "short", "stub": "long", "link": "long", "absent": "absent"} {
			if got, err := paths.RealPath(dir + "/" + name + ".md"); err != nil || got != "docs/"+want+".md" {
				t.Errorf("%s/%s.md: got %q, %v", dir, name, got, err)
			}
		}
	}
}

func TestReaderFollowsNoLinkToAnIgnoredFile(t *testing.T) {
	repo, _ := walk(t, "-- .gitignore --\nmine.md\n-- rules --\ndocs\n-- docs/mine.md --\n"+strings.Repeat("Private. ", maxStubSize))
	if got, err := NewReader(repo).RealPath("rules/mine.md"); err == nil {
		t.Errorf("it led to %s", got)
	}
}
