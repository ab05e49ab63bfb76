package code

import (
	"slices"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestIgnoredConfigsCountIfAConfigLoadsThem(t *testing.T) {
	repo, err := artefacts.Open(fixture.Dir(t, `
-- .gitignore --
.nuxt
-- tsconfig.json --
{"extends": "./.nuxt/tsconfig.absent.json", "references": [{"path": "./.nuxt/tsconfig.app.json"}, {"path": "../tsconfig.json"}]}
-- .nuxt/tsconfig.app.json --
{"extends": ["./tsconfig.base", "../tsconfig.json", "./secret.json"]}
-- .nuxt/tsconfig.base.json --
-- .nuxt/tsconfig.unused.json --
-- .nuxt/secret.json --
`))
	if err != nil {
		t.Fatal(err)
	}
	defer repo.Close()
	files, err := new(survey).listFiles(repo)
	var got []string
	for _, f := range files {
		if f.claimed() {
			got = append(got, f.Path)
		}
	}
	if want := []string{".nuxt/tsconfig.app.json", ".nuxt/tsconfig.base.json", "tsconfig.json"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
