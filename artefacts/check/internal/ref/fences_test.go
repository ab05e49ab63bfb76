package ref

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// onlyFencesBlanked fails unless mending keeps every offset, and changes whole fence lines alone.
func onlyFencesBlanked(t *testing.T, text string) {
	before, after := strings.Split(text, "\n"), strings.Split(mendFences(text), "\n")
	if len(before) != len(after) {
		t.Fatalf("%q: %d lines became %d", text, len(before), len(after))
	}
	for i, line := range before {
		if after[i] != line && (after[i] != blank(line) || !strings.HasPrefix(strings.TrimSpace(line), "```")) {
			t.Fatalf("%q: %q became %q", text, line, after[i])
		}
	}
}

func TestMendingBlanksOnlyFences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := []string{"```", "```md", "```go\r", "````", "  ```", "", "## Title", "text", "`a` ```"}
	for range 2000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(lines[random.IntN(len(lines))] + "\n")
		}
		onlyFencesBlanked(t, text.String())
	}
}

func FuzzMendFences(f *testing.F) {
	f.Add("```md\n```go\n```\n```\n```\n## Title")
	f.Fuzz(onlyFencesBlanked)
}
