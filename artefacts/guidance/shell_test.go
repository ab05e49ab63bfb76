package guidance

import (
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestTouched(t *testing.T) {
	repo, err := artefacts.Open(fixture.Dir(t, "-- a --\n-- d/b c --\n"))
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	for script, want := range map[string]string{
		"cat a missing d 2>/dev/null":      "[{a cat false}] false",
		"cd d && nl -ba 'b c' | sed -n 1p": "[{d/b c  false}] false",
		"cd 'ROOT/d'; head b\\ c":          "[{d/b c  false}] false",
		"rg a a; git diff a":               "[] false",
		"echo x >> a 2>&1":                 "[{a  true}] true",
		"sed -Ei s/x/y/ a":                 "[{a  true}] true",
		"git mv a e":                       "[] true",
		"make <<E\ncat a\nE":               "[] true",
	} {
		touches, mayChange := Guide{Repo: repo}.Touched(strings.Replace(script, "ROOT", repo.Dir(), 1), repo.Dir())
		if got := fmt.Sprint(touches, mayChange); got != want {
			t.Errorf("%s gave %s, want %s", script, got, want)
		}
	}
}

func FuzzTouched(f *testing.F) {
	repo, err := artefacts.Open(fixture.Dir(f, "-- a --\n-- d/b --\n"))
	if err != nil {
		f.Fatal(err)
	}
	defer repo.Close()
	f.Add("cd d && sed -i s/x/y/ b ../a > ../a; cat <<E\na\nE")
	f.Fuzz(func(t *testing.T, script string) {
		touches, mayChange := Guide{Repo: repo}.Touched(script, repo.Dir())
		for _, touch := range touches {
			if !repo.Exists(touch.Path) || touch.Written && !mayChange {
				t.Errorf("gave %v, and that it may change a file: %v", touch, mayChange)
			}
		}
	})
}
