package tools

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const project = `
-- go.mod --
module example.com/shop

go 1.25
-- shop.go --
package shop
-- shop_test.go --
package shop
-- .cortexbuild/config.json --
{"format": 1, "hosts": ["codex", "cursor"]}
-- .cortexbuild/rules/money.md --
Keep prices in whole cents.
`

var reportPaths = map[string]string{"conformance": assess.ConformancePath, "context_gaps": assess.GapsPath,
	"proposals": assess.ProposalsPath, "remediations": assess.RemediationsPath}

func write(t testing.TB, dir string, do func(*artefacts.Writer) error) {
	t.Helper()
	w, err := artefacts.OpenWriter(dir)
	must(t, err)
	defer w.Close()
	must(t, do(w))
}

func runAssess(w *artefacts.Writer) error {
	reports, err := assess.Run(w.Repo)
	if err != nil {
		return err
	}
	return reports.Write(w)
}

func assessed(t testing.TB) (*Registry, string) {
	reg, dir := serve(t, project)
	write(t, dir, runAssess)
	return reg, dir
}

func TestWithNoRepositoryAnswersNameTheFlag(t *testing.T) {
	reg, err := New(nil, Options{}, Builtin())
	must(t, err)
	for _, tool := range reg.Tools() {
		args := ""
		if i := slices.IndexFunc(tool.params, func(p param) bool { return p.required }); i >= 0 {
			args = `{"` + tool.params[i].name + `": "anything"}`
		}
		args = strings.Replace(args, `"paths": "anything"`, `"paths": ["anything"]`, 1)
		holds(t, call(t, reg, tool.Name, args).JSON, `{"analysis":{"present":false`, "--repo-root", `"sources":[]`)
	}
	holds(t, call(t, reg, "conformance", `{"fresh":true}`).JSON, `"present":false`, "--repo-root")
}

func TestMissingArtefactIsANormalResult(t *testing.T) {
	reg, dir := serve(t, "-- go.mod --\nmodule example.com/shop\n")
	before := fixture.Snapshot(t, dir)
	for name, path := range reportPaths {
		holds(t, call(t, reg, name, "").JSON, "Ask the user", "fresh: true",
			`{"analysis":{"present":false,"artefact":"`+path+`","create_with":"cortexbuild assess"}`)
		holds(t, call(t, reg, name, `{"fresh":true}`).JSON, `{"present":true,"stale":false,"persisted":false`)
	}
	holds(t, call(t, reg, "drift", "").JSON, `"present":false`, `"create_with":"cortexbuild init"`)
	holds(t, call(t, reg, "eval", "").JSON, `"present":false`, `"create_with":"cortexbuild eval record FILE"`)
	holds(t, call(t, reg, "surface", `{"fresh":true}`).JSON, `"conformance":{"present":true`, `"eval":{"present":false`)
	if !maps.Equal(before, fixture.Snapshot(t, dir)) {
		t.Error("a call changed a file")
	}
}

func TestProvenanceNamesTheStoredReport(t *testing.T) {
	reg, dir := assessed(t)
	files := fixture.Snapshot(t, dir)
	for name, path := range reportPaths {
		p := call(t, reg, name, "")
		holds(t, p.JSON, `{"present":true,"stale":false,"persisted":true`, `"provenance":{"server_version":"`+artefacts.Version+
			`","protocol_version":"2025-11-25","license":"Apache-2.0","cost_usd":0,"sources":[{"path":"`+path+`","sha256":"`+artefacts.Digest(files[path])+`"}]}}`)
		if strings.Contains(string(p.JSON), ":null") {
			t.Errorf("%s has a null: %s", name, p.JSON)
		}
	}
}

func TestReformattedReportIsNotStale(t *testing.T) {
	reg, dir := assessed(t)
	want := call(t, reg, "conformance", "")
	text := strings.NewReplacer("\n", "\r\n", "\n  ", "\r\n\t").Replace(fixture.Snapshot(t, dir)[assess.ConformancePath])
	fixture.Write(t, dir, "-- "+assess.ConformancePath+" --\n\ufeff"+text)
	holds(t, call(t, reg, "conformance", "").JSON, string(analysis[json.RawMessage](t, want)))
}

func TestStale(t *testing.T) {
	reg, dir := assessed(t)
	stale := func() bool { return analysis[reportState](t, call(t, reg, "conformance", "")).Stale }
	warm(t, reg, "conformance", "")
	fixture.Write(t, dir, "-- AGENTS.md --\nRun `go test ./...` before each commit.\n")
	for deadline := time.Now().Add(30 * staleLag); !stale(); time.Sleep(staleLag / 20) {
		if time.Now().After(deadline) {
			t.Fatal("a kept answer never became stale")
		}
	}
	holds(t, call(t, reg, "conformance", "").JSON, "(stale)", "fresh: true")

	// The new report must not be judged against the tree of a moment ago.
	must(t, os.Remove(filepath.Join(dir, "shop_test.go")))
	write(t, dir, runAssess)
	if stale() {
		t.Error("stale straight after assess")
	}
	fixture.Write(t, dir, "-- .cortexbuild/config.json --\n{")
	holds(t, call(t, reg, "proposals", "").JSON, `"stale":true,"stale_reason":".cortexbuild/config.json:1:`)
}

func TestDamagedReport(t *testing.T) {
	reg, dir := assessed(t)
	for text, want := range map[string]string{
		"{\n\"format\": 1,\n]":                         "cortexbuild assess",
		"{\n\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}": "conflict",
		"{\n\n\"format\": 2}":                          "upgrade",
	} {
		fixture.Write(t, dir, "-- "+assess.GapsPath+" --\n"+text)
		_, err := try(reg, "context_gaps", "")
		holds(t, err, assess.GapsPath+":3: ", want)
		holds(t, call(t, reg, "surface", "").JSON, `"context_gaps":{"present":false,"error":"`+assess.GapsPath+":3: ", `"proposals":{"present":true`)
		holds(t, call(t, reg, "context_gaps", `{"fresh":true}`).JSON, `"persisted":false`)
	}
}

func TestSurfaceIsAFirstLook(t *testing.T) {
	reg, dir := serve(t, project+"-- .cortexbuild/rules/start.md --\nRead [the guide](docs/gone.md).\n")
	write(t, dir, runAssess)
	for _, args := range []string{"", `{"fresh":true}`, `{"detail":true}`} {
		p := call(t, reg, "surface", args)
		holds(t, p.JSON, `{"analysis":{"present":true,"proposals":{`, `"proposals":[{"id":"sync-host-files"`, `"summary":"In short: the first of`)
		if strings.Contains(string(p.JSON), `"checks":[]`) || len(p.JSON) >= 2500 && !strings.Contains(args, "detail") {
			t.Errorf("%d bytes: %s", len(p.JSON), p.JSON)
		}
	}
}

func TestStoredReportIsServedWithTodaysLines(t *testing.T) {
	const untrue = "Read [the guide](docs/gone.md).\n"
	reg, dir := serve(t, "-- AGENTS.md --\n"+untrue)
	write(t, dir, runAssess)
	fixture.Write(t, dir, "-- AGENTS.md --\nBe brief.\n\n"+untrue)
	holds(t, call(t, reg, "context_gaps", "").JSON, `"stale":false`, `"evidence":[{"path":"AGENTS.md","line":3}]`, `"fix":"Correct the link`)
}

func TestDrift(t *testing.T) {
	reg, dir := serve(t, project+"-- .cursorrules --\nOld habits.\n")
	holds(t, warm(t, reg, "drift", "").JSON, `"in_sync":false,"files":[{"path":"AGENTS.md"`, `"state":"missing"`,
		`"state":"unmanaged"`, "drift in 1 instruction file.", "Ask the user before running `cortexbuild render`")
	if strings.Contains(string(call(t, reg, "drift", "").JSON), `"diff"`) {
		t.Error("a diff without detail")
	}
	fixture.Write(t, dir, "-- .cortexbuild/rules/money.md --\nNever use floats.\n")
	holds(t, call(t, reg, "drift", `{"detail":true}`).JSON, `+Never use floats.`)
}

// hugeReports returns reports with n of everything, each text being text.
func hugeReports(n int, text string) *assess.Reports {
	r := &assess.Reports{Conformance: assess.Conformance{Format: 1, Dimensions: make([]assess.Dimension, 8)},
		Gaps: assess.Gaps{Format: 1}, Proposals: assess.Proposals{Format: 1}, Remediations: assess.Remediations{Format: 1}}
	evidence := slices.Repeat([]artefacts.Evidence{{Path: text, Line: 1}}, 5)
	for i := range n {
		id, d := fmt.Sprint("id", i), &r.Conformance.Dimensions[i%8]
		d.Checks = append(d.Checks, assess.Check{ID: id, Status: statusOrder[(i+1)%3], Message: text, Evidence: evidence, Fix: text})
		r.Gaps.Gaps = append(r.Gaps.Gaps, assess.Gap{ID: id, Message: text, Evidence: evidence, Fix: text})
		r.Proposals.Proposals = append(r.Proposals.Proposals, assess.Proposal{ID: id, Title: text, Why: text, Task: text, Evidence: evidence})
		r.Remediations.Plans = append(r.Remediations.Plans, assess.Plan{ID: id, Title: text, Files: slices.Repeat([]assess.Edit{{Path: text, Diff: text}}, 5)})
	}
	return r
}

func TestDefaultAnswersAreSmallAndPagesMissNothing(t *testing.T) {
	for n, text := range map[int]string{300: "short", 4: strings.Repeat("\x01é\"long\n", 2000)} {
		reg, dir := serve(t, project)
		// Whole, as release 0.1.0 stored them.
		r := hugeReports(n, text)
		for name, report := range map[string]any{"conformance": r.Conformance, "context_gaps": r.Gaps, "proposals": r.Proposals, "remediations": r.Remediations} {
			fixture.Write(t, dir, "-- "+reportPaths[name]+" --\n"+string(artefacts.EncodeJSON(report)))
		}
		if p := call(t, reg, "surface", ""); len(p.JSON) >= 2500 {
			t.Errorf("surface has %d bytes", len(p.JSON))
		}
		for name := range reportPaths {
			var all strings.Builder
			for at := 0; all.Len() == 0 || at > 0; {
				p := call(t, reg, name, fmt.Sprintf(`{"offset":%d}`, at))
				got := analysis[page](t, p)
				if len(p.JSON) >= maxAnswer || got.Total != n || got.NextOffset != 0 && got.NextOffset <= at {
					t.Fatalf("%s at %d: %d bytes, %+v", name, at, len(p.JSON), got)
				}
				holds(t, p.JSON, `_total":5`)
				all.Write(p.JSON)
				at = got.NextOffset
			}
			for i := range n {
				if seen := strings.Count(all.String(), fmt.Sprintf(`"id":"id%d"`, i)); seen != 1 {
					t.Fatalf("%s: item %d is on %d pages", name, i, seen)
				}
			}
			holds(t, call(t, reg, name, `{"limit":200,"offset":1}`).JSON, fmt.Sprintf(`"id":"id%d"`, min(n-1, 200)))
			holds(t, call(t, reg, name, `{"offset":999}`).JSON, fmt.Sprintf(`"total":%d}`, n))
			if whole := string(call(t, reg, name, `{"detail":true}`).JSON); !strings.Contains(whole, string(encode(text))) ||
				strings.Contains(whole, cutMark) || strings.Contains(whole, `_total"`) {
				t.Errorf("%s cuts under detail", name)
			}
		}
		holds(t, call(t, reg, "conformance", `{"limit":1}`).JSON, `"status":"fail","message"`, `"next_offset":1`)
	}
}

func TestEval(t *testing.T) {
	reg, dir := serve(t, project)
	day := 0
	record := func(suite string, failing ...string) {
		day++
		write(t, dir, func(w *artefacts.Writer) error {
			n := len(failing)
			_, err := evals.Record(w, evals.Run{Suite: suite, Source: "junit", Score: float64(100 - 25*n), Passed: 4 - n, Failed: n, Total: 4, Failing: failing},
				time.Date(2026, 3, day, 0, 0, 0, 0, time.UTC))
			return err
		})
	}
	record("unit", "a")
	holds(t, call(t, reg, "eval", "").JSON, `"delta":null,"regressions":[]`, `"other_suites":[]`,
		`"latest":{"suite":"unit","score":75,"passed":3,"failed":1,"skipped":0,"total":4,"recorded_at":"2026-03-01T00:00:00Z"`)
	record("unit", "a", "b", "c")
	record("agents")
	holds(t, call(t, reg, "eval", "").JSON, `"latest":{"suite":"agents"`, `[{"suite":"unit","score":25,"regressions":2}]`, "which has 2 regressions")
	holds(t, call(t, reg, "eval", `{"suite":"unit","limit":1,"detail":true}`).JSON,
		`"delta":-50,"regressions":["b"],"total":2,"next_offset":1`, `"trend":[25,75]`)
	_, err := try(reg, "eval", `{"suite":"units"}`)
	holds(t, err, `argument "suite"`, "the suites are unit, agents")
}
