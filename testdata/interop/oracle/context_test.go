package oracle

import (
	"cmp"
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// histories are GitHub repositories, and the commit of each from which its tasks are counted back.
var histories = []struct{ repository, tip string }{
	{"charmbracelet/crush", "37f36e93824e"},
	{"github/github-mcp-server", "64a49f34d076"},
	{"browser-use/browser-use", "85ddbfedf609"},
	{"modelcontextprotocol/python-sdk", "57394b0548d1"},
	{"getsentry/sentry-mcp", "4a109327ef3c"},
	{"eyaltoledano/claude-task-master", "c0c98d367c55"},
	{"google/gson", "9835b6f90192"},
	{"serilog/serilog", "60935b4d7aba"},
	{"max-sixty/worktrunk", "7ee9c628fdfe"},
	{"jdx/hk", "9945f85c9c93"},
}

var sources = []string{"*.go", "*.py", "*.ts", "*.tsx", "*.js", "*.jsx", "*.mjs", "*.java", "*.cs", "*.rs"}

const (
	tasksEach   = 12
	mostChanged = 10 // a sweep over more source files is hit by any answer
	firstFiles  = 5
)

// TestContext takes a commit's subject as the task and its parent as the tree, and counts how often
// a source file that it modified is among the first five. The variable names a folder of clones.
func TestContext(t *testing.T) {
	clones := corpus(t, "CORTEXBUILD_ORACLE_CONTEXT")
	var total, ours, plain, weighted int
	for _, h := range histories {
		clone := filepath.Join(clones, filepath.Base(h.repository))
		tree := t.TempDir()
		git(t, tree, "clone", "-q", "--shared", "--no-checkout", clone, ".")
		git(t, tree, append([]string{"sparse-checkout", "set", "--no-cone", "go.mod", "package.json", "*config*.json", "*.toml", ".gitignore"}, sources...)...)
		for _, task := range tasks(t, clone, h.tip) {
			git(t, tree, "checkout", "-q", "--force", task.commit+"^")
			bundle, texts := bundleOf(t, tree)
			g := query.New(bundle, nil)
			var files []string
			for _, n := range g.Context(task.subject, "") {
				if path := g.Symbol(n).Path; !slices.Contains(files, path) {
					files = append(files, path)
				}
			}
			byCount, byBM25 := keywordSearch(task.subject, texts)
			a, b, c := task.hit(files), task.hit(byCount), task.hit(byBM25)
			t.Logf("context %d, keywords %d, BM25 %d: %s %.8s %s", a, b, c, h.repository, task.commit, task.subject)
			total, ours, plain, weighted = total+1, ours+a, plain+b, weighted+c
		}
	}
	t.Logf("of %d commits: context %d, keywords %d, BM25 over the text %d", total, ours, plain, weighted)
	if total != tasksEach*len(histories) || ours <= plain {
		t.Error("context must beat the keyword search, over every commit")
	}
}

type task struct {
	commit, subject string
	modified        []string
}

func (k task) hit(files []string) int {
	for _, path := range files[:min(len(files), firstFiles)] {
		if slices.Contains(k.modified, path) {
			return 1
		}
	}
	return 0
}

// tasks returns the newest commits, merges aside, that modify a few source files. Their subjects play no part in the choice.
func tasks(t *testing.T, clone, tip string) (found []task) {
	log := git(t, clone, "log", "-200", "--no-merges", "--no-renames", "--diff-filter=M", "--name-only", "--format=%x00%H %s", tip)
	for _, entry := range strings.Split(log, "\x00")[1:] {
		lines := strings.Split(entry, "\n")
		commit, subject, _ := strings.Cut(lines[0], " ")
		modified := slices.DeleteFunc(lines[1:], func(path string) bool {
			return !slices.Contains(sources, "*"+filepath.Ext(path))
		})
		if len(modified) > 0 && len(modified) <= mostChanged && len(found) < tasksEach {
			found = append(found, task{commit, subject, modified})
		}
	}
	return found
}

func git(t *testing.T, dir string, args ...string) string {
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return string(out)
}

// bundleOf indexes a tree. It also returns the text of each indexed file.
func bundleOf(t *testing.T, dir string) (*code.Bundle, map[string]string) {
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err := code.Index(w, code.Options{}); err != nil {
		t.Fatal(err)
	}
	bundle, err := code.NewLive(w.Repo).Bundle(t.Context(), 0, code.Options{})
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for f := range bundle.Files {
		text, _ := w.ReadText(f.Path) // a file that cannot be decoded is found by its path
		texts[f.Path] = text
	}
	return bundle, texts
}

// keywordSearch ranks files by the task's words of three letters or more, in two ways: as one
// would with grep, by how many of the words a file holds and then how often; and by BM25.
func keywordSearch(task string, texts map[string]string) (byCount, byBM25 []string) {
	const k1, b = 1.2, 0.75
	words := strings.FieldsFunc(strings.ToLower(task), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	slices.Sort(words)
	files, meanSize := float64(len(texts)), 0.0
	texts = maps.Clone(texts)
	for path, text := range texts {
		texts[path] = strings.ToLower(path + "\n" + text)
		meanSize += float64(len(texts[path])) / files
	}
	counts, bm25 := map[string]float64{}, map[string]float64{}
	for _, word := range slices.Compact(words) {
		found := map[string]float64{}
		for path, text := range texts {
			if n := strings.Count(text, word); n > 0 && len(word) >= 3 {
				found[path] = float64(n)
			}
		}
		rarity := math.Log(1 + (files-float64(len(found))+0.5)/(float64(len(found))+0.5))
		for path, n := range found {
			counts[path] += 1e6 + n
			bm25[path] += rarity * n / (n + k1*(1-b+b*float64(len(texts[path]))/meanSize))
		}
	}
	ranked := func(scores map[string]float64) []string {
		return slices.SortedFunc(maps.Keys(scores), func(x, y string) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), cmp.Compare(x, y)) })
	}
	return ranked(counts), ranked(bm25)
}
