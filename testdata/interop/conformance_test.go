package interop

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// scenarios are those of the official conformance suite that a server can pass without the suite's
// fixture tools or an optional feature. Those that check nothing on a server without sessions are left out.
var scenarios = map[string][]string{
	"2025-11-25": {"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"},
	stateless: {"server-stateless", "tools-list", "resources-list", "prompts-list", "caching", "http-header-validation",
		"sep-2164-resource-not-found", "dns-rebinding-protection", "server-sse-multiple-streams"},
}

// needFixtures are the checks of server-stateless that call a tool which only the suite's own example server has.
var needFixtures = []string{
	"sep-2575-server-rejects-undeclared-capability",
	"sep-2575-missing-capability-http-400",
	"sep-2575-http-server-no-independent-requests-on-stream",
	"sep-2575-server-no-log-without-loglevel",
}

func TestConformanceSuite(t *testing.T) {
	needNode(t, 22)
	url := startHTTP(t, nil) + "/mcp"
	for revision, names := range scenarios {
		for _, name := range names {
			t.Run(revision+"/"+name, func(t *testing.T) {
				t.Parallel()
				counts := map[string]int{}
				for _, c := range runScenario(t, url, revision, name) {
					counts[c.Status]++
					// A warning is a SHOULD that was not met.
					if (c.Status == "FAILURE" || c.Status == "WARNING") && !slices.Contains(needFixtures, c.ID) {
						t.Errorf("%s: %s: %s\n%s", c.Status, c.ID, c.Description, c.ErrorMessage)
					}
				}
				if counts["SUCCESS"] == 0 {
					t.Error("no check passed")
				}
				t.Log(counts)
			})
		}
	}
}

type suiteCheck struct{ ID, Status, Description, ErrorMessage string }

// runScenario returns the suite's own record of each check. Its exit code would not do: that is 0 when nothing was checked.
func runScenario(t *testing.T, url, revision, name string) (checks []suiteCheck) {
	dir := t.TempDir()
	out, err := exec.CommandContext(t.Context(), "node", "node_modules/@modelcontextprotocol/conformance/dist/index.js",
		"server", "--url", url, "--spec-version", revision, "--scenario", name, "-o", dir).CombinedOutput()
	files, _ := filepath.Glob(filepath.Join(dir, "*", "checks.json"))
	if len(files) != 1 {
		t.Fatalf("the suite left %d records: %v\n%s", len(files), err, out)
	}
	text, err := os.ReadFile(files[0])
	check(t, err)
	check(t, json.Unmarshal(text, &checks))
	return checks
}
