package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/protocol/cli"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

var update = flag.Bool("update", false, "rewrite the example's artefacts")

const (
	module  = "cortexbuild.local/cortexbuild"
	example = "testdata/example"
)

var (
	noProcess = []string{"os/exec"}
	noWayOut  = []string{"net", "os/exec"}
)

// layers is the import policy, from the top. A package may import the rows below its own, and those that
// share its folder in the row: "a/..." is a and its sub-packages. Folders on one row do not know each other.
// A banned package may not be reached by any route.
var layers = []struct {
	folders string
	banned  []string
}{
	{".", nil},
	{"protocol/cli/...", nil},
	{"protocol/internal/doctor", nil},
	{"protocol/internal/httpd/...", noProcess},
	{"protocol/internal/report protocol/internal/hook", noWayOut},
	{"protocol", noWayOut},
	{"card/connector/...", noProcess},
	{"card", noWayOut},
	{"tools/...", noWayOut},
	{"artefacts/remediate/...", noWayOut},
	{"artefacts/assess/...", noWayOut},
	{"artefacts/check/... artefacts/guidance", noWayOut},
	{"artefacts/rules/...", noWayOut},
	{"artefacts/servers", noWayOut},
	{"artefacts/instructions artefacts/evals artefacts/code/... artefacts/lessons artefacts/auth artefacts/wiring", noWayOut},
	{"artefacts/hosts artefacts/packs", noWayOut},
	{"artefacts artefacts/internal/...", noWayOut},
	{"artefacts/secret jsonrpc", noWayOut},
}

// place returns a package's row in layers, or -1, and the folder in that row that it belongs to.
func place(pkg string) (row int, folder string) {
	for row, layer := range layers {
		for folder := range strings.FieldsSeq(layer.folders) {
			if base, tree := strings.CutSuffix(folder, "/..."); pkg == base || tree && strings.HasPrefix(pkg, base+"/") {
				// The artefacts package and its private helpers are one unit, and may use each other.
				return row, strings.TrimSuffix(base, "/internal")
			}
		}
	}
	return -1, ""
}

// violations checks one package, given what it imports and all that it reaches.
func violations(pkg string, imports, reached []string) (found []string) {
	row, folder := place(pkg)
	if row < 0 {
		return []string{pkg + " has no row in layers"}
	}
	for _, other := range imports {
		if other, ours := strings.CutPrefix(other, module+"/"); ours {
			if otherRow, otherFolder := place(other); otherRow <= row && otherFolder != folder {
				found = append(found, pkg+" may not import "+other)
			}
		}
	}
	for _, banned := range layers[row].banned {
		if slices.Contains(reached, banned) {
			found = append(found, pkg+" reaches "+banned)
		}
	}
	return found
}

func TestImports(t *testing.T) {
	// Each system has files, and so imports, of its own.
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-json=ImportPath,Imports,Deps", "./...")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system), os.Stderr
		out, err := list.Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("go list printed %d bytes: %v", len(out), err)
		}
		for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
			var pkg struct {
				ImportPath    string
				Imports, Deps []string
			}
			if err := decoder.Decode(&pkg); err != nil {
				t.Fatal(err)
			}
			name := strings.TrimPrefix("."+strings.TrimPrefix(pkg.ImportPath, module), "./")
			// The test cache sees only what the test itself opens, and would miss what go list read.
			if _, err := os.ReadDir(name); err != nil {
				t.Fatal(err)
			}
			for _, violation := range violations(name, pkg.Imports, pkg.Deps) {
				t.Errorf("%s: %s", system, violation)
			}
		}
	}
}

func TestImportPolicy(t *testing.T) {
	for edge, allowed := range map[string]bool{
		"tools " + module + "/artefacts/rules":                              true,
		"artefacts/code/internal/lang/golang " + module + "/artefacts/code": true,
		"artefacts/internal/project " + module + "/artefacts":               true,
		"protocol/internal/httpd net":                                       true,
		"protocol/internal/httpd os/exec":                                   false,
		"protocol net":                                                      false,
		"tools " + module + "/protocol":                                     false,
		"artefacts/lessons " + module + "/artefacts/evals":                  false,
		"artefacts/internal/data " + module + "/artefacts/auth":             false,
		"jsonrpc " + module + "/artefacts":                                  false,
		"tools " + module + "/testdata/fixture":                             false,
		"artefacts/unlisted fmt":                                            false,
	} {
		words := strings.Fields(edge)
		if found := violations(words[0], words[1:], words[1:]); (found == nil) != allowed {
			t.Errorf("%s: allowed should be %v; found %q", edge, allowed, found)
		}
	}
}

func TestOfflineBuildLinksNoNet(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		// The default build shows that this way of looking does find net.
		for tags, want := range map[string]bool{"offline": false, "": true} {
			list := exec.Command("go", "list", "-deps", "-tags="+tags, ".")
			list.Env, list.Stderr = append(os.Environ(), "GOOS="+system), os.Stderr
			out, err := list.Output()
			if err != nil {
				t.Fatal(err)
			}
			if got := slices.Contains(strings.Fields(string(out)), "net"); got != want {
				t.Errorf("%s with tags %q: links net is %v, want %v", system, tags, got, want)
			}
		}
	}
}

// A toolchain line would make an air-gapped machine try to download one.
func TestModuleNeedsNothing(t *testing.T) {
	text, err := os.ReadFile("go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if line := regexp.MustCompile(`(?m)^\s*(require|replace|tool).*`).Find(text); line != nil {
		t.Errorf("go.mod has %q", line)
	}
}

func TestServingChangesNoFile(t *testing.T) {
	bare := copyExample(t)
	if err := os.RemoveAll(filepath.Join(bare, ".cortexbuild")); err != nil {
		t.Fatal(err)
	}
	adopted, stale := copyExample(t), copyExample(t)
	run(t, "", "code", "index", "--repo-root", adopted)
	run(t, "", "code", "index", "--repo-root", stale)
	fixture.Write(t, stale, "-- src/new.js --\nexport function added() {}\n")
	fixture.Write(t, stale, "-- AGENTS.md --\nEdited by hand.\n-- .cortexbuild/reports/proposals.json --\n{damaged\n")

	for name, dir := range map[string]string{"adopted": adopted, "not adopted": bare, "stale and damaged": stale} {
		t.Run(name, func(t *testing.T) {
			before, times := fixture.Snapshot(t, dir), modified(t, dir)
			for _, revision := range protocol.Revisions() {
				useEverything(t, dir, revision)
			}
			if !maps.Equal(before, fixture.Snapshot(t, dir)) || !maps.Equal(times, modified(t, dir)) {
				t.Error("serving changed the repository")
			}
		})
	}
}

// useEverything calls every tool with each of its switches, reads every resource and gets every prompt.
func useEverything(t *testing.T, dir, revision string) {
	var listed struct {
		Tools []struct {
			Name        string
			InputSchema struct {
				Properties map[string]struct{ Type string }
				Required   []string
			}
		}
		Resources []struct{ URI string }
		Prompts   []struct{ Name string }
	}
	for _, result := range serve(t, dir, revision, [][2]string{{"tools/list"}, {"resources/list"}, {"prompts/list"}}) {
		if err := json.Unmarshal(result, &listed); err != nil {
			t.Fatal(err)
		}
	}
	if len(listed.Tools) == 0 || len(listed.Resources) == 0 || len(listed.Prompts) == 0 {
		t.Fatalf("%s: a list is empty: %+v", revision, listed)
	}
	var requests [][2]string
	for _, tool := range listed.Tools {
		required := ""
		for _, name := range tool.InputSchema.Required {
			value := `"quote"` // a function of the example
			if tool.InputSchema.Properties[name].Type == "array" {
				value = "[" + value + "]"
			}
			required += fmt.Sprintf(`%q:%s,`, name, value)
		}
		requests = append(requests, [2]string{"tools/call", fmt.Sprintf(`"name":%q,"arguments":{%s},`, tool.Name, strings.TrimSuffix(required, ","))})
		for name, property := range tool.InputSchema.Properties {
			if property.Type == "boolean" {
				requests = append(requests, [2]string{"tools/call", fmt.Sprintf(`"name":%q,"arguments":{%s%q:true},`, tool.Name, required, name)})
			}
		}
	}
	for _, prompt := range listed.Prompts {
		requests = append(requests, [2]string{"prompts/get", fmt.Sprintf(`"name":%q,`, prompt.Name)})
	}
	wanted := len(requests)
	// Reading a damaged resource is an error, not a result.
	for _, resource := range listed.Resources {
		requests = append(requests, [2]string{"resources/read", fmt.Sprintf(`"uri":%q,`, resource.URI)})
	}
	if got := len(serve(t, dir, revision, requests)); got < len(requests)-1 || got <= wanted {
		t.Errorf("%s: %d results for %d requests", revision, got, len(requests))
	}
}

// serve sends each method with its parameters to one server, and returns the results.
func serve(t *testing.T, dir, revision string, requests [][2]string) (results []json.RawMessage) {
	const client = `{"name":"test","version":"1"}`
	var in, meta string
	if revision == "2026-07-28" {
		meta = fmt.Sprintf(`"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{},`+
			`"io.modelcontextprotocol/clientInfo":%s`, revision, client)
	} else {
		in = fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":`+
			`{"protocolVersion":%q,"capabilities":{},"clientInfo":%s}}`+"\n", revision, client)
	}
	for i, request := range requests {
		in += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s"_meta":{%s}}}`+"\n", i+1, request[0], request[1], meta)
	}
	for line := range strings.Lines(run(t, in, "mcp", "serve", "--repo-root", dir)) {
		var reply struct {
			ID     int
			Result json.RawMessage
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		if reply.ID > 0 && reply.Result != nil {
			results = append(results, reply.Result)
		}
	}
	return results
}

// modified returns when each file and folder last changed. A folder's time also shows a file that came and went.
func modified(t *testing.T, dir string) map[string]int64 {
	times := map[string]int64{}
	err := filepath.Walk(dir, func(name string, info os.FileInfo, err error) error {
		if err == nil {
			times[name] = info.ModTime().UnixNano()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func TestExampleIsCurrent(t *testing.T) {
	// Producing in a copy also shows that the bytes do not depend on the folder.
	dir := copyExample(t)
	if *update {
		dir = example
	}
	run(t, "", "render", "--repo-root", dir)
	run(t, "", "assess", "--repo-root", dir)
	committed, produced := fixture.Snapshot(t, example), fixture.Snapshot(t, dir)
	names := maps.Clone(committed)
	maps.Copy(names, produced)
	for name := range names {
		if committed[name] != produced[name] && !strings.HasPrefix(name, ".cortexbuild/local") {
			t.Errorf("%s/%s is out of date; run go test . -update", example, name)
		}
	}

	surface := run(t, "", "mcp", "call", "surface", "--repo-root", example)
	for _, unwanted := range []string{`"present":false`, `"stale":true`, `"in_sync":false`} {
		if strings.Contains(surface, unwanted) {
			t.Errorf("the example's surface has %s:\n%s", unwanted, surface)
		}
	}
	if !strings.Contains(surface, "exactly 2 kg") {
		t.Errorf("the example's surface does not name its regression:\n%s", surface)
	}
}

func copyExample(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func noEnv(string) string { return "" }

// run returns the output of a command that must succeed.
func run(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := cli.Run(t.Context(), args, noEnv, strings.NewReader(stdin), &stdout, &stderr); code != 0 {
		t.Fatalf("%s: exit %d\n%s%s", args, code, &stdout, &stderr)
	}
	return stdout.String()
}
