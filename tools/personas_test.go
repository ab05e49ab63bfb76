package tools

import (
	"regexp"
	"slices"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/rules"
)

func TestReadOnlyPersonasGetEveryReadTool(t *testing.T) {
	for _, tool := range Builtin() {
		if given := slices.Contains(rules.ReadTools, tool.Name); given != (tool.Needs() == Read) {
			t.Errorf("%s: in rules.ReadTools is %t, and it needs %v", tool.Name, given, tool.Needs())
		}
	}
}

func TestBuiltinPersonasNameOnlyToolsThatTheyHave(t *testing.T) {
	personas, err := rules.Personas(nil)
	if err != nil {
		t.Fatal(err)
	}
	fields := []string{"stale", "since"}
	for _, p := range personas {
		for _, m := range regexp.MustCompile("`([a-z_]+)`").FindAllStringSubmatch(p.Body, -1) {
			if !slices.Contains(rules.ReadTools, m[1]) && !slices.Contains(fields, m[1]) {
				t.Errorf("%s names %s, which a default server does not give it", p.Name, m[1])
			}
		}
	}
}
