package evals

import (
	"encoding/json"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// goID names a test, or with no Test the package itself.
type goID struct{ Package, Test string }

type goEvent struct {
	goID
	Action string
}

var goOutcomes = map[string]outcome{"pass": passed, "fail": failed, "skip": skipped}

// goKeys are what an event can start with, even if a filter has reordered it.
var goKeys = []string{"Time", "Action", "Package", "Test", "Elapsed", "Output", "FailedBuild", "ImportPath"}

// goBuildFailure is how Go before 1.24 reports a package that does not build: not as an event.
var goBuildFailure = lazy.Compile(`^FAIL\s+(\S+) \[(build|setup) failed\]`)

// isGoEvent looks only at the first key, so that it knows a damaged event too.
func isGoEvent(line string) bool {
	key, _, _ := strings.Cut(strings.TrimLeft(line, "{ "), ":")
	return strings.HasPrefix(line, "{") && slices.Contains(goKeys, strings.Trim(key, `" `))
}

// readGoTest reads the events of "go test -json", passing over other output.
func (c *cases) readGoTest(text string) *artefacts.Error {
	c.source = "go-test"
	outcomes := map[goID]outcome{} // 0 for what began and never ended
	number := 0
	for line := range strings.Lines(text) {
		number++
		if m := goBuildFailure().FindStringSubmatch(line); m != nil {
			outcomes[goID{Package: m[1]}] = failed
		}
		if !isGoEvent(strings.TrimSpace(line)) {
			continue
		}
		var e goEvent
		if json.Unmarshal([]byte(line), &e) != nil {
			return &artefacts.Error{Line: number, Cause: `this "go test -json" event is cut short or damaged`, Remedy: runAgain}
		}
		c.saysFailed = c.saysFailed || e.Action == "build-fail"
		if o := goOutcomes[e.Action]; o != 0 || e.Action == "run" || e.Action == "start" {
			outcomes[e.goID] = max(outcomes[e.goID], o)
		}
	}
	for id, o := range outcomes {
		// A panic or a timeout leaves tests unfinished. So does a benchmark that went well.
		if o == 0 && outcomes[goID{id.Package, ""}] != passed && !strings.HasPrefix(id.Test, "Benchmark") {
			outcomes[id] = failed
		}
	}
	// A parent counts only for what none of its subtests shows already.
	below := map[goID]outcome{}
	for id, o := range outcomes {
		for id.Test != "" {
			id.Test = id.Test[:max(strings.LastIndexByte(id.Test, '/'), 0)]
			if below[id] >= o {
				break
			}
			below[id] = o
		}
	}
	for id, o := range outcomes {
		failedAlone := o == failed && below[id] != failed
		switch {
		case id.Test == "" && failedAlone:
			c.add(failed, "", id.Package, "(package)")
		case id.Test != "" && (below[id] == 0 || failedAlone):
			c.add(o, "", id.Package, id.Test)
		}
	}
	return nil
}
