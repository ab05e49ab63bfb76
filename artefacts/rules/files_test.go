package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRulesNestedTooDeeplyAreNotPassedOver(t *testing.T) {
	b := newBench(t, "")
	b.write(RulesDir+strings.Repeat("/a", maxFolderDepth)+"/rule.md", "Be brief.\n")
	if sources, err := ReadSources(b.repo); err != nil || len(sources.Rules) != 1 {
		t.Fatalf("at the limit: %d rules, %v", len(sources.Rules), err)
	}
	b.write(RulesDir+strings.Repeat("/a", maxFolderDepth+1)+"/rule.md", "Be brief.\n")
	if _, err := ReadSources(b.repo); err == nil || !strings.Contains(err.Error(), "folders deep") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestResolverFollowsLinksAndStubs(t *testing.T) {
	b := newBench(t, "")
	long := strings.Repeat("Be brief. ", maxStubSize)
	b.write("docs/long.md", long)
	b.write("docs/short.md", "Be brief.")
	b.write("docs/stub.md", "long.md")
	b.write("stubbed", "docs")
	for name, target := range map[string]string{"linked": "docs", "docs/link.md": strings.Repeat("./", maxStubSize) + "long.md"} {
		if err := os.Symlink(target, filepath.Join(b.dir, name)); err != nil {
			t.Skip(err)
		}
	}
	paths := newResolver(b.repo)
	for _, dir := range []string{"docs", "linked", "stubbed"} {
		for name, want := range map[string]string{"long": "long", "short": "short", "stub": "long", "link": "long", "absent": "absent"} {
			if got, err := paths.realPath(dir + "/" + name + ".md"); err != nil || got != "docs/"+want+".md" {
				t.Errorf("%s/%s.md: got %q, %v", dir, name, got, err)
			}
		}
	}
}
