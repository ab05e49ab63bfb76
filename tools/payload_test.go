package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand"
	"strings"
	"sync"
	"testing"
	"testing/quick"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// cutsCleanly reports whether s is kept whole if it fits, and is else a marked prefix that fits.
func cutsCleanly(s string, most int) bool {
	var whole, got []string
	list := []string{s, "after"}
	if json.Unmarshal(encode(cutStrings(list, most)), &got) != nil || json.Unmarshal(encode(list), &whole) != nil || got[1] != "after" {
		return false
	}
	if len(encode(s))-len(`""`) <= most {
		return got[0] == whole[0]
	}
	kept, marked := strings.CutSuffix(got[0], cutMark)
	return marked && strings.HasPrefix(whole[0], kept) && len(encode(got[0]))-len(`""`) <= most
}

func TestCutStringsKeepsJSONWhole(t *testing.T) {
	property := func(s string, extra uint8) bool { return cutsCleanly(s+"\"\\\x01"+s, minString+int(extra)) }
	must(t, quick.Check(property, &quick.Config{MaxCount: 500, Rand: rand.New(rand.NewSource(1))}))
}

func TestCutStringsReachesEveryStringAndChangesNoneThatIsShared(t *testing.T) {
	long := strings.Repeat("x", 2*minString)
	value := surfaceResult{Drift: []any{&damaged{Error: long}, map[string][]string{"k": {long}}, reportState{StaleReason: long},
		gapsResult{reportState: reportState{StaleReason: long}}}}
	if cut := string(encode(cutStrings(value, minString))); strings.Count(cut, cutMark) != 4 {
		t.Errorf("not every string was cut: %s", cut)
	}
	if after := string(encode(value)); strings.Count(after, long) != 4 {
		t.Errorf("the original changed: %s", after)
	}
}

func TestAnotherProgramsFieldsOfALessonAreCut(t *testing.T) {
	long := strings.Repeat("x", 2*maxString)
	reg, _ := serve(t, "-- .cortexbuild/lessons/misses.jsonl --\n"+
		`{"type":"miss","id":"a","description":"`+long+`","trace":[12345678901234567890,{"text":"`+long+`"}]}`+"\n")
	holds(t, call(t, reg, "lessons_surface", "").JSON, `whole]","trace":[12345678901234567890,{"text":"x`, cutMark+`"}]`)
	holds(t, call(t, reg, "lessons_surface", `{"detail":true}`).JSON, long+`"}]`)
}

func FuzzCutStrings(f *testing.F) {
	f.Add(strings.Repeat("é\\\"\n\x00\u2028😀\xff", 20))
	f.Fuzz(func(t *testing.T, s string) {
		if !cutsCleanly(s, minString) {
			t.Errorf("%q gave %s", s, cutStrings(s, minString))
		}
	})
}

// counter is a tool that answers with note.txt, and counts its loads and runs.
type counter struct{ loads, runs int }

func (c *counter) tool(effect Effect, direct bool) *Tool {
	note := &source[string]{load: func(repo *artefacts.Repo) (string, error) { c.loads++; return repo.ReadText("note.txt") }}
	return Define(Tool{Name: "note", Effect: effect}, func(req *Request, _ paging) (r struct{ Text string }, g Guidance, err error) {
		c.runs++
		if direct {
			r.Text, err = req.Repo().ReadText("note.txt")
		} else {
			r.Text, err = note.get(req)
		}
		return r, g, err
	})
}

// warm repeats a call until its answer is kept: a file written a moment ago is not yet trusted.
func warm(t testing.TB, reg *Registry, name, args string) *Payload {
	t.Helper()
	for range 500 {
		if p := call(t, reg, name, args); p == call(t, reg, name, args) {
			return p
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("the answer of %s is never kept", name)
	return nil
}

func TestAnAnswerIsKeptUntilItsSourceChanges(t *testing.T) {
	var c counter
	reg, dir := serve(t, "-- note.txt --\nold", c.tool(Read, false))
	if c.loads != 0 {
		t.Error("loaded before first use")
	}
	p := warm(t, reg, "note", "")
	before := c
	if call(t, reg, "note", "") != p || c != before {
		t.Errorf("a repeated call did work: %+v, then %+v", before, c)
	}
	if call(t, reg, "note", `{"limit":1}`); c.loads != before.loads || c.runs != before.runs+1 {
		t.Errorf("new arguments should run the handler and load nothing: %+v, then %+v", before, c)
	}
	fixture.Write(t, dir, "-- note.txt --\nnew")
	holds(t, call(t, reg, "note", "").JSON, `"new"`)
}

func TestWritesAndDirectReadsAreNeverKept(t *testing.T) {
	for effect, direct := range map[Effect]bool{Write: false, Read: true} {
		reg, _ := serve(t, "-- note.txt --\nold", new(counter).tool(effect, direct))
		if call(t, reg, "note", ""); len(reg.answers.answers) != 0 {
			t.Errorf("kept the answer of a %s tool", effect)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	reg, _ := serve(t, "", search)
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for i := range 30 {
				if _, err := try(reg, "code_search", fmt.Sprintf(`{"query":"%d %d"%*s}`, worker, i, maxCacheBytes/50, "")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	if n := len(reg.answers.answers); n == 0 || n > 50 {
		t.Errorf("%d answers are kept", n)
	}
}

func TestCancelledCallDoesNotRun(t *testing.T) {
	reg, _ := serve(t, "", record)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := reg.Call(ctx, record, testRevision, []byte(`{"query":"a"}`)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkWarmCall(b *testing.B) {
	reg, _ := assessed(b)
	for _, tool := range reg.Tools() {
		if tool.Toolset != "repo" {
			continue // the others' answers are not kept
		}
		warm(b, reg, tool.Name, "{}")
		b.Run(tool.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := reg.Call(b.Context(), tool, testRevision, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
