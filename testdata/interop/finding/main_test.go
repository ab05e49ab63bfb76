// Package finding measures code_context and code_change_impact on the history of real
// repositories. CORTEXBUILD_FINDING names a folder of their clones; nothing is fetched.
package finding

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/tools"
)

// A history is a GitHub repository, and the commit from which its tasks are counted back.
type history struct{ repository, tip string }

// The weights were fitted on development, and the figures are of heldOut.
var (
	development = []history{
		{"charmbracelet/crush", "37f36e93824e"},
		{"spf13/cobra", "adbc8813901b"},
		{"pallets/click", "2c8cd3ac958a"},
		{"browser-use/browser-use", "85ddbfedf609"},
		{"getsentry/sentry-mcp", "4a109327ef3c"},
		{"fastify/fastify", "83e69762aff0"},
		{"google/gson", "9835b6f90192"},
		{"serilog/serilog", "60935b4d7aba"},
		{"jdx/hk", "9945f85c9c93"},
	}
	heldOut = []history{
		{"github/github-mcp-server", "64a49f34d076"},
		{"gin-gonic/gin", "dcaa4296d111"},
		{"modelcontextprotocol/python-sdk", "57394b0548d1"},
		{"Textualize/rich", "42899d8a0a96"},
		{"honojs/hono", "28a9c128912d"},
		{"axios/axios", "23a25af0688d"},
		{"jhy/jsoup", "46b620860af9"},
		{"FluentValidation/FluentValidation", "ea299fe59719"},
		{"BurntSushi/ripgrep", "3fce3b5bb023"},
		{"rack/rack", "8bf4eb078498"},
	}
)

// eachHistory runs a subtest on each held-out repository or, with CORTEXBUILD_FINDING_SET=development, on each of the others.
func eachHistory(t *testing.T, run func(*testing.T, *checkout, history)) {
	clones(t)
	set := heldOut
	if os.Getenv("CORTEXBUILD_FINDING_SET") == "development" {
		set = development
	}
	for _, h := range set {
		t.Run(path.Base(h.repository), func(t *testing.T) { run(t, newCheckout(t, h.repository), h) })
	}
}

func clones(t *testing.T) string {
	dir := os.Getenv("CORTEXBUILD_FINDING")
	if dir == "" {
		t.Skip("set CORTEXBUILD_FINDING to a folder of clones")
	}
	return dir
}

// A checkout is a work tree under one registry of tools, as under one running server.
type checkout struct {
	t     *testing.T
	dir   string
	tools *tools.Registry
}

func newCheckout(t *testing.T, repository string) *checkout {
	c := &checkout{t: t, dir: t.TempDir()}
	c.git("clone", "-q", "--shared", "--no-checkout", filepath.Join(clones(t), path.Base(repository)), ".")
	repo, err := artefacts.Open(c.dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	if c.tools, err = tools.New(repo, tools.Options{}, tools.Builtin()); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *checkout) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-C", c.dir, "-c", "core.quotePath=false"}, args...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("git %s: %v", args, err)
	}
	return string(out)
}

func (c *checkout) goTo(commit string) { c.git("checkout", "-q", "--force", "--detach", commit) }

// answer is what is measured of a tool's default answer.
type answer struct {
	Partial   bool
	Weak      bool
	Unread    int `json:"unsearched_files"`
	Files     []struct{ Path string }
	TestFiles []struct{ Path string } `json:"test_files"`
	Symbols   []struct {
		ID   string
		Line int
	}

	text string
}

// ask calls a tool as a host does, until the index is whole.
func (c *checkout) ask(name string, args map[string]any) answer {
	tool, err := c.tools.Lookup(name)
	if err != nil {
		c.t.Fatal(err)
	}
	encoded, _ := json.Marshal(args)
	for {
		payload, err := c.tools.Call(c.t.Context(), tool, "2025-11-25", encoded)
		if err != nil {
			c.t.Fatal(err)
		}
		var got struct{ Analysis answer }
		if err := json.Unmarshal(payload.JSON, &got); err != nil {
			c.t.Fatal(err)
		}
		if got.Analysis.text = string(payload.JSON); !got.Analysis.Partial && got.Analysis.Unread == 0 {
			return got.Analysis
		}
	}
}

var (
	sourceFile = regexp.MustCompile(`\.(go|py|[cm]?[jt]sx?|java|cs|rs|rb)$`)
	testPath   = regexp.MustCompile(`(^|[/_.])(tests?|specs?)[/_.]|Tests?[./]`)
	trailer    = regexp.MustCompile(`(?mi)^[\w-]+-by: .*$`)
)

// mostModified is the source files of a commit. A sweep over more is hit by any answer.
const mostModified = 10

// A commit is its message, and the source files that it modified.
type commit struct {
	id, message    string
	sources, tests []string
}

// commits returns, oldest first, the newest n that modify a few source files, not only
// tests, and that keep allows. Merges are left out, and messages play no part in the choice.
func (c *checkout) commits(tip string, n int, keep func(commit) bool) (found []commit) {
	log := c.git("log", "-1000", "--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x00%H%x01%B%x01", tip)
	for _, entry := range strings.Split(log, "\x00")[1:] {
		parts := strings.Split(entry, "\x01")
		k := commit{id: parts[0], message: strings.TrimSpace(trailer.ReplaceAllString(parts[1], ""))}
		for name := range strings.SplitSeq(parts[2], "\n") {
			switch {
			case !sourceFile.MatchString(name):
			case testPath.MatchString(name):
				k.tests = append(k.tests, name)
			default:
				k.sources = append(k.sources, name)
			}
		}
		isSmall := len(k.sources) > 0 && len(k.sources)+len(k.tests) <= mostModified
		if isSmall && len(found) < n && keep(k) {
			found = append(found, k)
		}
	}
	slices.Reverse(found)
	return found
}

// A tally counts hits by name.
type tally map[string]*struct{ hits, of int }

func (t tally) add(name string, hit bool) {
	if t[name] == nil {
		t[name] = &struct{ hits, of int }{}
	}
	t[name].of++
	if hit {
		t[name].hits++
	}
}

func (t tally) String() string {
	var lines []string
	for name, n := range t {
		lines = append(lines, fmt.Sprintf("\n%-40s %3d of %3d, %.1f%%", name, n.hits, n.of, 100*float64(n.hits)/float64(n.of)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// among reports whether one of the first n of ranked is wanted.
func among(n int, ranked, wanted []string) bool {
	return slices.ContainsFunc(ranked[:min(n, len(ranked))], func(s string) bool { return slices.Contains(wanted, s) })
}

func paths(files []struct{ Path string }) (names []string) {
	for _, f := range files {
		names = append(names, f.Path)
	}
	return names
}

func logSizes(t *testing.T, sizes []int) {
	if slices.Sort(sizes); len(sizes) > 0 {
		t.Logf("bytes of an answer: median %d, most %d", sizes[len(sizes)/2], sizes[len(sizes)-1])
	}
}
