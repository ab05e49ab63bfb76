package releases

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// Someone may upgrade between a write that was killed and the next command.
func TestEveryReleasesJournalIsFinished(t *testing.T) {
	const journal, seal, rendered = ".cortexbuild/local/commit.json", ".cortexbuild/local/commit.seal", ".cursor/rules/tariff.mdc"
	eachRelease(t, func(t *testing.T, archive string) {
		dir := fixture.Dir(t, archive+"-- "+seal+" --\n")
		// A journal counts only beside the very seal file that it names, so it is given this one's.
		var st syscall.Stat_t
		if err := syscall.Lstat(dir+"/"+seal, &st); err != nil {
			t.Fatal(err)
		}
		sealed := regexp.MustCompile(`"seal": ".*"`).ReplaceAllString(fixture.Snapshot(t, dir)[journal],
			fmt.Sprintf(`"seal": "%d %d %d"`, st.Ino, st.Mtim.Nano(), st.Ctim.Nano()))
		if err := os.WriteFile(dir+"/"+journal, []byte(sealed), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Chdir(dir)
		if err := replay(t, "$ assess"); err != nil {
			t.Fatal(err)
		}
		after := fixture.Snapshot(t, dir)
		if !strings.Contains(after[rendered], noted(t, archive, "Journal adds")) || after[journal] != "" {
			t.Errorf("the write was not finished; %s is:\n%s", rendered, after[rendered])
		}
	})
}
