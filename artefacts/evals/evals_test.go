package evals

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// events expands "action package/test" pairs into the output of go test -json.
func events(list string) (text string) {
	for event := range strings.SplitSeq(list, ", ") {
		action, id, _ := strings.Cut(event, " ")
		pkg, test, _ := strings.Cut(id, "/")
		text += fmt.Sprintf("{\"Action\":%q,\"Package\":%q,\"Test\":%q}\n", action, pkg, test)
	}
	return text
}

var samples = []struct{ name, text, want string }{
	{"nested suites under a banner", "> app test\n\n" + `<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuites tests="99"><testsuite name="a"><testsuite name="b">
<testcase classname="b" name="x&amp;quot;"><failure>` + "\x1b[31m" + `a[b[0]]> <![CDATA[<testcase/> &]]></failure></testcase></testsuite>
<testcase name="flaky"><flakyFailure/></testcase><testcase name="s"><skipped/></testcase>
<testcase name="todo"><skipped type="todo"/><failure/></testcase><testcase name="off" status="notrun"/>
<testcase name="e&#10;f"><error/></testcase><error/></testsuite></testsuites>`,
		`junit 0 0/4 skip 3 ["a > (suite)" "a > b > x\"" "a > e f" "a > flaky"]`},
	{"joined reports", `<?xml version="1.0"?><testsuite><testcase/></testsuite><?xml version="1.0"?><testsuite><testcase><error/></testcase></testsuite>`,
		`junit 50 1/2 skip 0 ["(unnamed)"]`},
	{"each attempt is an element", `<testsuite name="s"><testcase name="a"/><testcase name="a"/><testcase name="a"><failure/></testcase>
<testcase name="a"><error/></testcase><testcase name="b"><skipped/></testcase><testcase name="b"/></testsuite>
<testsuite name="s"><testcase name="a"/></testsuite>`, `junit 50 1/2 skip 0 ["s > a"]`},
	{"namesakes in two files", `<testsuite><testcase name="a" file="x.js"/><testcase name="a" file="y.js"><failure/></testcase></testsuite>`,
		`junit 50 1/2 skip 0 ["a"]`},
	{"namesakes from Node.js", `<testsuites><testcase name="a"/><testcase name="a"/><!-- fail 0 --><!-- duration_ms 1 --></testsuites>`,
		`junit 100 2/2 skip 0 []`},
	{"only Node.js's total fails", `<testsuites><testcase name="a"/><!-- fail 1 --></testsuites>`, `junit 50 1/2 skip 0 ["(run)"]`},
	{"only a suite's total fails", `<testsuites errors="1"><testsuite name="s" errors="1"><testcase name="a"/></testsuite></testsuites>`,
		`junit 50 1/2 skip 0 ["s > (suite)"]`},
	{"only the root's total fails", `<testsuites failures="2"><testcase name="a"/></testsuites>`, `junit 50 1/2 skip 0 ["(suite)"]`},
	{"a total counts a todo", `<testsuite failures="1"><testcase name="a"/><testcase><skipped type="todo"/><failure/></testcase></testsuite>`,
		`junit 100 1/1 skip 1 []`},
	{"only a status fails", `<testsuite><testcase name="a" status="FAILED"/></testsuite>`, `junit 0 0/1 skip 0 ["a"]`},
	{"what XML forbids", `<?xml version="1.1"?><testsuite><testcase name="a&#27;b&#x1B;c&#65;"><failure>&nbsp;&#0;&#xFFFF;` + "\xff\uFFFE" +
		`</failure></testcase></testsuite>`, `junit 0 0/1 skip 0 ["a b cA"]`},
	{"Latin-1", "<?xml version='1.0' encoding='iso-8859-1'?>\n<testsuite><testcase name='\xe8'/><testcase name='\xe9'><error/></testcase></testsuite>",
		`junit 50 1/2 skip 0 ["é"]`},
	{"a build fails in plain text", events("pass p/A, pass p") + "FAIL\tq [build failed]\n", `go-test 50 1/2 skip 0 ["q > (package)"]`},
	{"leaves only", "go: downloading x\n" + events("pass p/A/x, fail p/A/y/z, fail p/A, skip p/B, fail p, skip q"),
		`go-test 50 1/2 skip 1 ["p > A/y/z"]`},
	{"a parent fails alone", events("pass p/A/x, fail p/A, fail p"), `go-test 50 1/2 skip 0 ["p > A"]`},
	{"a build fails", `{"ImportPath":"p","Action":"build-fail"}` + "\n" + events("start p, fail p"), `go-test 0 0/1 skip 0 ["p > (package)"]`},
	{"a test hangs", events("run p/A, pass p/B, pass p/C, fail p"), `go-test 66.66 2/3 skip 0 ["p > A"]`},
	{"the stream stops", events("start p, pass p/A"), `go-test 50 1/2 skip 0 ["p > (package)"]`},
	{"one repeat fails", events("fail p/A, run p/A, pass p/A, fail p"), `go-test 0 0/1 skip 0 ["p > A"]`},
	{"reordered keys", `{"Test": "A", "Package": "p", "Action": "pass"}`, `go-test 100 1/1 skip 0 []`},
	{"benchmarks", events("pass p/A, run p/BenchmarkB, pass p"), `go-test 100 1/1 skip 0 []`},
	{"promptfoo", `{"results": {"version": 3, "results": [
{"success": true, "score": 7},
{"success": false, "testCase": {"description": "greets"}, "prompt": {"label": "short"}, "provider": {"id": "echo"}},
{"success": false, "vars": {"b": 2, "a": "x"}, "promptIdx": 1, "provider": {"id": "echo", "label": "E"}}]}}`,
		`promptfoo 33.33 1/3 skip 0 ["a=x b=2 > prompt 1 > E" "greets > short > echo"]`},
	{"a SWE-bench run", `{"total_instances": 500, "submitted_ids": ["a", "b", "c"], "resolved_ids": ["a"], "error_ids": ["c"], "incomplete_ids": ["d"]}`,
		`swe-bench 33.33 1/3 skip 1 ["b" "c"]`},
	{"promptfoo repeats", `{"results": {"results": [{"success": true, "testIdx": 0, "testCase": {"description": "a"}},
{"success": false, "testIdx": 1, "testCase": {"description": "a"}}, {"success": true, "testIdx": 2, "testCase": {"description": "a", "assert": []}}]}}`,
		`promptfoo 50 1/2 skip 0 ["a > prompt"]`},
	{"only promptfoo's total fails", `{"results": {"stats": {"errors": 1}, "results": [{"success": true}]}}`, `promptfoo 50 1/2 skip 0 ["(run)"]`},
	{"a narrowed SWE-bench run", `{"total_instances": 2, "submitted_ids": ["a", "b", "c"], "resolved_ids": ["a"], "unresolved_ids": ["b"]}`,
		`swe-bench 50 1/2 skip 1 ["b"]`},
	{"only SWE-bench's count fails", `{"error_instances": 1, "resolved_ids": ["a"]}`, `swe-bench 50 1/2 skip 0 ["(run)"]`},
	{"a SWE-bench instance", `{"a": {"resolved": true}}`, `swe-bench 100 1/1 skip 0 []`},
}

func TestFormats(t *testing.T) {
	for _, c := range samples {
		for _, text := range []string{c.text, "\uFEFF\r\n" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			r, err := Parse("f", []byte(text))
			if err != nil {
				t.Fatalf("%s: %v", c.name, err)
			}
			if got := fmt.Sprintf("%s %g %d/%d skip %d %q", r.Source, r.Score, r.Passed, r.Total, r.Skipped, r.Failing); got != c.want {
				t.Errorf("%s: got %s, want %s", c.name, got, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                "f: is empty",
		"ok  \tp\t0.1s":                      "f: is not in a known format",
		`{"name": "app"}`:                    "f: is not in a known format",
		"{\n\"results\": [":                  "f:2: is not valid JSON",
		`<testsuites tests="3"/>`:            "f: holds no test cases",
		`{"resolved_ids": []}`:               "f: holds no test cases",
		events("skip p/A, pass p"):           "f: holds only skipped cases",
		"\n<testsuite>\n<testcase/>":         "f:3: is not valid JUnit XML",
		strings.Repeat("<testsuite>", 99):    "nested more than 64",
		events("pass p/A") + `{"Action":"pa`: "f:2: this \"go test -json\" event is cut short",
		`{"results": {"results": [{}]}}`:     `f:1: this result has no "success"`,
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestLongNamesStayShortAndDistinct(t *testing.T) {
	long := strings.Repeat("é", 1000)
	if a, b := caseName([]string{long + "a"}), caseName([]string{long + "b"}); a == b || len(a) > 400 {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestNameThatIsNotUTF8ComesBackFromTheLog(t *testing.T) {
	content := []byte(`{"Action":"pass","Package":"p","Test":"A"}` + "\nFAIL\t\xf1 [build failed]\n")
	if r, err := Parse("f", content); err != nil || !slices.Equal(r.Failing, []string{"\uFFFD > (package)"}) {
		t.Fatalf("got %+v, %v", r, err)
	}
	check(t, content)
}

// check requires that whatever parses could be stored.
func check(t *testing.T, content []byte) {
	r, err := Parse("f", content)
	if err != nil {
		return
	}
	r.RecordedAt = time.Unix(1, 0)
	var back stored
	err = artefacts.DecodeJSON("f", string(artefacts.EncodeJSON(stored{1, *r})), "", &back)
	back.tidy()
	if err != nil || !back.valid() || back.Score != r.Score || !slices.Equal(back.Failing, r.Failing) {
		t.Fatalf("%q: stored %+v, read %+v, %v", content, r, back, err)
	}
}

func TestDamagedSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := samples[random.IntN(len(samples))].text
		check(t, []byte(text[:random.IntN(len(text))]+text[random.IntN(len(text)):]))
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range samples {
		f.Add([]byte(c.text))
	}
	f.Fuzz(check)
}

func TestStatusIsTheLatestOfEachSuiteByTime(t *testing.T) {
	w, err := artefacts.OpenWriter(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, c := range []struct {
		suite, events string
		time          int64
	}{{"b", "fail p/A, fail p/B", 3}, {"a", "fail p/A", 4}, {"b", "pass p/A, fail p/B", 2}} {
		r, err := Parse("f", []byte(events(c.events)))
		if err != nil {
			t.Fatal(err)
		}
		r.Suite = c.suite
		if s, err := Record(w, *r, time.Unix(c.time, 0)); err != nil || s.Delta != nil {
			t.Fatalf("%v: got %+v, %v; want no earlier run", c, s, err)
		}
	}
	got, err := Status(w.Repo)
	if err != nil || len(got) != 2 || got[0].Suite != "a" || got[0].Delta != nil ||
		*got[1].Delta != -50 || got[1].Line != 1 || !slices.Equal(got[1].Regressions, []string{"p > A"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}
