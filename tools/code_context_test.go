package tools

import (
	"fmt"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const uploader = `
-- app/upload.py --
from app.store import save


def send(blob):
    # A flaky network deserves another attempt.
    for attempt in range(3):
        if save(blob):
            return True
    raise IOError("the bucket refused the object")


def checksum(blob):
    return sum(blob) % 251
-- app/store.py --
def save(blob):
    return len(blob) > 0


def purge(names):
    return [name for name in names if name]
-- app/routes.py --
def mount(server):
    server.get("/api/v2/invoices/:id", lambda: None)
-- config/limits.yaml --
server:
  port: 80
  drain_grace_seconds: 30
-- docs/operations.md --
# Operations

Rotate the signing certificate every ninety days.
-- examples/upload.py --
def demo():
    # flaky network, another attempt; flaky network, another attempt
    pass
-- tests/test_upload.py --
from app.upload import send


def test_flaky_network_gets_another_attempt():
    # flaky network, another attempt; flaky network, another attempt
    assert send(b"x"), "a sent blob went astray"
`

// committed serves a clone that has one commit of some files.
func committed(t *testing.T, files string) (*Registry, string) {
	reg, dir := serve(t, files)
	for _, command := range []string{"init -q -b main", "add -A", "commit -q -m start"} {
		fixture.Git(t, dir, command)
	}
	return reg, dir
}

func contextOf(t *testing.T, reg *Registry, task string) (ContextResult, *Payload) {
	t.Helper()
	p := call(t, reg, "code_context", fmt.Sprintf(`{"task": %s}`, encode(task)))
	return analysis[ContextResult](t, p), p
}

func TestContextLeadsToTheLine(t *testing.T) {
	reg, _ := committed(t, uploader)
	for _, c := range []struct{ kind, task, place, symbol string }{
		{"a comment", "flaky network, another attempt", "app/upload.py:5", "app/upload.py#send"},
		{"a message", "IOError: the bucket refused the object", "app/upload.py:9", "app/upload.py#send"},
		{"a route", "GET /api/v2/invoices/:id", "app/routes.py:2", "app/routes.py#mount"},
		{"a config key", "drain_grace_seconds", "config/limits.yaml:3", ""},
		{"a document", "rotate the signing certificate", "docs/operations.md:3", ""},
		{"a name", "purge", "app/store.py:5", "app/store.py#purge"},
		{"a test's message", "a sent blob went astray", "tests/test_upload.py:6", "tests/test_upload.py#test_flaky_network_gets_another_attempt"},
		{"a stack trace", "Traceback:\n  File \"C:\\srv\\app\\upload.py\", line 13\nTypeError", "app/upload.py:13", "app/upload.py#checksum"},
		{"a diff", "--- a/app/store.py\n+++ b/app/store.py\n@@ -3,4 +3,4 @@\n-old\n+new\n", "app/store.py:6", "app/store.py#purge"},
		{"the end of a long issue", strings.Repeat("Lorem ipsum dolor. ", 2000) + "\nIt is `checksum`.", "app/upload.py:12", "app/upload.py#checksum"},
	} {
		r, p := contextOf(t, reg, c.task)
		if len(r.Files) == 0 || fmt.Sprint(r.Files[0].Path, ":", r.Files[0].Line) != c.place || r.Weak {
			t.Errorf("%s: want %s first, and no weak match: %s", c.kind, c.place, p.JSON)
		} else if c.symbol != "" && (r.Symbols[0].ID != c.symbol || r.Symbols[0].Source == "") {
			t.Errorf("%s: want %s first, with its source: %s", c.kind, c.symbol, p.JSON)
		}
	}
}

func TestContextListsTestsAndSamplesLast(t *testing.T) {
	reg, _ := committed(t, uploader)
	r, p := contextOf(t, reg, "the network is flaky, so attempt the blob again")
	sideSeen := false
	for _, f := range r.Files {
		isSide := !strings.HasPrefix(f.Path, "app/")
		if sideSeen && !isSide || r.Files[0].Path != "app/upload.py" {
			t.Fatalf("%s", p.JSON)
		}
		sideSeen = sideSeen || isSide
	}
	if !sideSeen {
		t.Errorf("neither the test nor the sample is listed: %s", p.JSON)
	}
}

func TestContextSaysWhenLittleMatches(t *testing.T) {
	reg, _ := committed(t, uploader)
	_, p := contextOf(t, reg, "teleport the quantum zebra through a server")
	holds(t, p.JSON, `"weak":true`, "The match is weak")
	for _, task := range []string{"bake sourdough", "?", "for the"} {
		_, p = contextOf(t, reg, task)
		holds(t, p.JSON, `"files":[],"symbols":[]`)
	}
}

func TestContextShowsTheMatchingPartOfALongFunction(t *testing.T) {
	filler := strings.Repeat("    total = total + step(total)\n", 500)
	reg, _ := committed(t, "-- long.py --\ndef settle(total):\n"+filler+"    fail('ledger is unbalanced')\n"+filler)
	r, p := contextOf(t, reg, "ledger is unbalanced")
	holds(t, r.Symbols[0].Source, "def settle(total):\n… [lines 2-", "ledger is unbalanced", "-1002 are left out]")
	if len(p.JSON) >= 6000 {
		t.Errorf("%d bytes", len(p.JSON))
	}
}

func TestContextFollowsEdits(t *testing.T) {
	reg, dir := committed(t, uploader)
	contextOf(t, reg, "drain_grace_seconds")
	fixture.Write(t, dir, "-- config/limits.yaml --\nlinger_millis: 5\n")
	_, p := contextOf(t, reg, "linger_millis")
	holds(t, p.JSON, `"path":"config/limits.yaml","line":1,"text":"linger_millis: 5"`)
	_, p = contextOf(t, reg, "drain_grace_seconds")
	holds(t, p.JSON, `"files":[]`)
}

func TestContextLearnsFromPastCommits(t *testing.T) {
	const twin = "def handle(order):\n    return order\n"
	reg, dir := committed(t, "-- a.py --\n"+twin+"-- b.py --\n"+twin)
	for _, c := range [][2]string{{"b.py", "refunds"}, {"a.py", "shipping"}} {
		fixture.Write(t, dir, "-- "+c[0]+" --\n"+twin+"\n")
		fixture.Git(t, dir, "commit -q -a -m "+c[1])
	}
	for task, want := range map[string]string{"refunds of an order": "b.py", "shipping of an order": "a.py"} {
		if r, p := contextOf(t, reg, task); r.Files[0].Path != want {
			t.Errorf("%s: %s", task, p.JSON)
		}
	}
}

func TestContextShowsNothingPrivate(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3dE9", 6)
	reg, dir := committed(t, "-- .gitignore --\nignored.py\n-- .env --\nHARBOUR=envfile\n-- .cortexbuild/notes.md --\nharbour ownfolder\n"+
		"-- ignored.py --\nharbour = 'ignoredfile'\n-- dock.py --\ndef harbour():\n    return '"+token+"'\n")
	fixture.Write(t, dir, "-- dump.txt --\nharbour untrackedtext\n-- fresh.py --\nharbour = 'untrackedsource'\n")
	_, p := contextOf(t, reg, "harbour")
	holds(t, p.JSON, "def harbour", "untrackedsource")
	for _, hidden := range []string{token, "envfile", "ownfolder", "ignoredfile", "untrackedtext"} {
		if _, own := contextOf(t, reg, hidden); strings.Contains(string(p.JSON), hidden) || !strings.Contains(string(own.JSON), `"files":[]`) {
			t.Errorf("%s can be found: %s", hidden, own.JSON)
		}
	}
}
