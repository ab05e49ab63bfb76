package tools

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const someLessons = `-- .cortexbuild/lessons/misses.jsonl --
{"type": "miss", "id": "m1", "timestamp": "2020-01-01T00:00:00.000000Z", "description": "Used local time", "team": {"a": 1}}
`

func TestAReadOnlyCallerSurfacesButWritesNothing(t *testing.T) {
	reg, dir := serve(t, someLessons)
	before, viewer := fixture.Snapshot(t, dir), ReadOnly(t.Context())
	for _, tool := range reg.Tools() {
		if tool.Needs() == Write {
			_, err := reg.Call(viewer, tool, testRevision, nil)
			holds(t, err, "may only read")
		}
	}
	surface, err := reg.Lookup("cma_surface")
	must(t, err)
	if surface.Effect != Write || surface.Needs() != Read {
		t.Errorf("effect %s, needs %s", surface.Effect, surface.Needs())
	}
	p, err := reg.Call(viewer, surface, testRevision, nil)
	must(t, err)
	holds(t, p.JSON, `"team":{"a":1}`, `"event_logged":false`, `"path":".cortexbuild/lessons/misses.jsonl"`)
	for _, r := range reg.Resources() {
		_, err := reg.Read(t.Context(), r.URI, testRevision)
		must(t, err)
	}
	if !maps.Equal(before, fixture.Snapshot(t, dir)) {
		t.Error("a read wrote")
	}
	call(t, reg, "lessons_surface", "")
	call(t, reg, "lessons_surface", "")
	holds(t, call(t, reg, "lessons_stats", `{"view":"leaks"}`).JSON, `"surface_events":2`)
}

func TestLessonArgumentsAreEnforced(t *testing.T) {
	reg, _ := serve(t, "")
	described := func(n int) string { return fmt.Sprintf(`{"description":%q}`, strings.Repeat("é", n)) }
	for _, c := range [][2]string{
		{"miss", described(7)}, {"miss", described(4097)}, {"decision", described(14)}, {"reject", `{}`},
		{"surface", `{"type":"core"}`}, {"surface", `{"limit":51}`}, {"surface", `{"file":"` + strings.Repeat("a", 2049) + `"}`},
		{"distill", `{"mode":"default"}`}, {"distill", `{"mode":"retire"}`}, {"stats", `{"window":3651}`},
	} {
		if _, err := try(reg, "cma_"+c[0], c[1]); !errors.As(err, new(*ArgumentError)) {
			t.Errorf("%s %.40s: %v", c[0], c[1], err)
		}
	}
	call(t, reg, "cma_miss", described(8))
	call(t, reg, "cma_miss", described(4096))
}

func TestLessonResourcesAnswerToBothNames(t *testing.T) {
	reg, _ := serve(t, "")
	call(t, reg, "lessons_decision", `{"description":"Migrations only add"}`)
	call(t, reg, "lessons_reject", `{"description":"Redis for sessions"}`)
	call(t, reg, "lessons_distill", `{"mode":"default","description":"Compare in UTC"}`)
	for name, want := range map[string]string{"decisions": "Migrations", "rejections": "Redis", "core": "UTC", "stats": `"total":3`} {
		ours, err := reg.Read(t.Context(), "cortexbuild://lessons/"+name, testRevision)
		must(t, err)
		theirs, err := reg.Read(t.Context(), "cma://"+name, testRevision)
		must(t, err)
		holds(t, ours.JSON, want)
		if !bytes.Equal(ours.JSON, theirs.JSON) {
			t.Errorf("cma://%s differs", name)
		}
	}
}

func TestLessonPagesAreSmallAndEnd(t *testing.T) {
	text := someLessons
	for i := range 24 {
		text += fmt.Sprintf(`{"type":"miss","id":"n%d","description":%q,"excerpt":%[2]q}`+"\n", i, strings.Repeat("long ", 800))
	}
	reg, _ := serve(t, text)
	seen := map[string]bool{}
	for offset := 0; offset > 0 || len(seen) == 0; {
		p := call(t, reg, "lessons_surface", fmt.Sprintf(`{"offset":%d}`, offset))
		m := analysis[matches](t, p)
		if len(p.JSON) >= maxAnswer || m.MatchedCount == 0 {
			t.Fatalf("%d records in %d bytes", m.MatchedCount, len(p.JSON))
		}
		for _, r := range m.Matched {
			seen[r.ID] = true
		}
		offset = m.NextOffset
	}
	if len(seen) != 25 {
		t.Errorf("saw %d of 25", len(seen))
	}
}
