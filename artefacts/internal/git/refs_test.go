package git

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestRevisionsResolveAsInGit(t *testing.T) {
	origin := randomHistory(t, 1)
	c := clone{t, t.TempDir()}
	c.git("clone", "-q", origin.dir, ".")
	c.git("tag", "-am", "release", "v1", "c30")
	c.git("tag", "-am", "tag of a tag", "nested", "v1")
	c.git("tag", "tree", "HEAD^{tree}")
	c.git("branch", "c5", "c6")
	c.git("branch", "config", "c7")
	c.git("branch", "topic/x", "c8")
	c.git("fetch", "-q")
	head := c.git("rev-parse", "HEAD")
	names := strings.Fields(`HEAD @ main heads/main refs/heads/main origin origin/main v1 nested v1^{} v1^0 v1~2 c5 config topic/x
		HEAD~ HEAD~2 HEAD^ HEAD^^ HEAD^2 HEAD~1^2~1 HEAD~0 @{u} main@{upstream}~1 FETCH_HEAD
		absent tree topic HEAD~99 HEAD^3 HEAD~x ../HEAD refs/../config index abc ~1 topic/x@{u} main/x`)
	names = append(names, head, head[:7], strings.ToUpper(head[:9]), "v1-3-g"+head[:7], strings.Repeat("1", 40))
	for _, packed := range []bool{false, true} {
		if packed {
			c.git("gc", "-q")
			c.git("branch", "-f", "topic/x", "c9")
		}
		r := c.open()
		for _, name := range names {
			want, _ := c.try("", "rev-parse", "-q", "--verify", name+"^{commit}")
			got, err := r.Resolve(name)
			equal(t, name, got.String(), want)
			if want == "" {
				wantError(t, err, ErrUnknownRevision)
			}
		}
		tips, err := r.Branches()
		check(t, err)
		equal(t, "branches", fmt.Sprint(tips), fmt.Sprint(slices.Sorted(strings.FieldsSeq(c.git("rev-parse", "--branches")))))
	}
	_, err := newClone(t).open().Resolve("HEAD")
	wantError(t, err, ErrUnknownRevision)
}

// Git 2.56 wrote the tables in testdata/reftable, with blocks of 256 bytes. The first holds HEAD, main, b01 to b30
// and the annotated tag v1, all at one commit. Later ones delete b07 and move b08 to that commit's child.
func TestReftables(t *testing.T) {
	const first, second = "593ff770feaa6c58bc7b029da3fbf8509193d33c", "d4b79e4219021d8ee6d693ec174f80db2876a87b"
	c := clone{t, t.TempDir()}
	c.write(".git/HEAD", "ref: refs/heads/.invalid\n", ".git/config", "[extensions]\nrefStorage = reftable\n")
	check(t, os.CopyFS(c.in(".git/reftable").dir, os.DirFS("testdata/reftable")))
	r := c.open()
	for name, want := range map[string]string{
		"HEAD": first, "refs/heads/b01": first, "refs/heads/b30": first, "refs/tags/v1": "f6a3feba038fec8dc4867e07b392248096bdc530",
		"refs/heads/b07": "", "refs/heads/b08": second, "refs/heads/b3": "",
	} {
		got, err := r.refs().follow(name)
		check(t, err)
		equal(t, name, got.String(), want)
	}
	tips, err := r.Branches()
	check(t, err)
	equal(t, "branches", fmt.Sprint(tips), fmt.Sprint(slices.Sorted(slices.Values([]string{first, second}))))

	c.write(".git/reftable/tables.list", "cut", ".git/reftable/cut", "REFT\x01")
	_, err = r.Resolve("HEAD")
	wantError(t, err, errDamaged)
}

func TestReftablesOfTheInstalledGit(t *testing.T) {
	if _, err := newClone(t).try("", "init", "-q", "--ref-format=reftable", "probe"); err != nil {
		t.Skip("this git is older than 2.45")
	}
	for _, format := range []string{"sha1", "sha256"} {
		c := randomHistory(t, 2, "--ref-format=reftable", "--object-format="+format)
		c.git("worktree", "add", "-qb", "side", "linked", "c20")
		c.sameLog(c.open())
		c.in("linked").sameLog(c.in("linked").open())
	}
}
