package assess

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// lessonFile is a store's file with a record for each set of further fields. Its ids are the type and a number.
func lessonFile(name, kind string, fields ...string) string {
	text := "-- .cortexbuild/lessons/" + name + ".jsonl --\n"
	for i, more := range fields {
		text += fmt.Sprintf(`{"type": %q, "id": "%s%d", "timestamp": "2026-01-02T09:00:0%d.000000Z", %s}`+"\n", kind, kind, i, i, more)
	}
	return text
}

func TestWhichLessonsAreProposed(t *testing.T) {
	const (
		miss   = `"description": "Used local time", "surface": "auth", "fm": "tz"`
		useUTC = `"description": "Use UTC"`
	)
	learnt := lessonFile("core", "core", useUTC)
	for name, c := range map[string]struct {
		files                    string
		recurring, lesson, plans int
	}{
		"one miss":          {lessonFile("misses", "miss", miss), 0, 0, 0},
		"a repeat":          {lessonFile("misses", "miss", miss, miss), 1, 0, 0},
		"untagged misses":   {lessonFile("misses", "miss", useUTC, useUTC), 0, 0, 0},
		"a learning":        {learnt, 0, 1, 1},
		"distilled twice":   {lessonFile("core", "core", useUTC, `"description": "use  UTC."`), 0, 1, 1},
		"on two surfaces":   {lessonFile("core", "core", useUTC+`, "surface": "a"`, useUTC+`, "surface": "b"`), 0, 2, 2},
		"no words":          {lessonFile("core", "core", `"description": " "`), 0, 0, 0},
		"retired":           {learnt + `{"type": "retirement", "id": "r", "timestamp": "2026-02-02T09:00:00.000000Z", "retires": "core0"}` + "\n", 0, 0, 0},
		"stated":            {learnt + "-- AGENTS.md --\nBe brief. Use\n**UTC**; always.\n", 0, 0, 0},
		"only its opposite": {learnt + "-- AGENTS.md --\nNever use UTC.\n\n<!-- Use UTC -->\n", 0, 1, 1},
		"a secret":          {lessonFile("core", "core", `"description": "Log in with ghp_`+strings.Repeat("aB3xZ9", 6)+`"`), 0, 1, 0},
	} {
		r := reportsOf(t, fixture.Dir(t, c.files))
		got := map[string]int{}
		for _, p := range r.Proposals.Proposals {
			kind, _, _ := strings.Cut(p.ID, "-")
			got[kind]++
		}
		if got["recurring"] != c.recurring || got["lesson"] != c.lesson || len(r.Remediations.Plans) != c.plans {
			t.Errorf("%s: got %v and the plans %+v", name, got, r.Remediations.Plans)
		}
		if strings.Contains(fmt.Sprint(r), "ghp_") {
			t.Errorf("%s: a report quotes the secret", name)
		}
	}
}

func TestARewordedRuleStillCounts(t *testing.T) {
	learnt := lessonFile("core", "core", `"description": "Use UTC"`)
	rule := reportsOf(t, fixture.Dir(t, learnt)).Remediations.Plans[0].Files[0].Path
	if plans := reportsOf(t, fixture.Dir(t, learnt+"-- "+rule+" --\nNo local time.\n")).Remediations.Plans; len(plans) > 0 {
		t.Errorf("still planned: %+v", plans)
	}
}

func FuzzALearningStaysText(f *testing.F) {
	for _, seed := range []string{"Use UTC", "---\nhosts: [claude]\n---\nA", "@docs/a.md and *@b*", "```sh", "# A", "1. > a", "<!-- a -->",
		"See [a](b.md)", "[a]: b.md", "Use `@Override` and `a<b>`", "a ` @b", "``a` @b `", `\@a`, "\\`a` @b `c`", "a\x00\r\x1bb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = artefacts.OneLine(text); text == "" {
			return
		}
		rule := "- " + literal(text) + "\n"
		if blocks := markdown.Blocks(rule); len(blocks) != 1 || blocks[0].Kind != markdown.Item || blocks[0].Depth != 1 {
			t.Errorf("%q is not one list item: %+v", rule, blocks)
		}
		if slices.ContainsFunc(markdown.Refs(rule), func(r markdown.Ref) bool { return r.Kind != markdown.Code }) {
			t.Errorf("%q has a link or an import", rule)
		}
		if sentences(literal(text)) != sentences(text) {
			t.Errorf("%q does not say %q", rule, text)
		}
	})
}
