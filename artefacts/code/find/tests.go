package find

import (
	"cmp"
	"math"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// The signals that a file of tests should be run.
const (
	testEdited    = iota // it is part of the change
	testReaches          // its code leads to what changed
	testNamed            // it is named after a file that changed
	testNamedLike        // one of those names is part of the other
	testUses             // it uses something else of such a file
	testTogether         // past commits changed both
	testWords            // it has the words of the change
	testBeside           // it is in such a file's folder, or in its twin among the tests
	testSize
	testSignals
)

var testWeights = [testSignals]float64{testEdited: 20, testReaches: 0.5, testNamed: 2, testNamedLike: 0.8, testUses: 1.1,
	testTogether: 4, testWords: 4.5, testBeside: 0.8, testSize: -0.3}

// testReasons are the signals that are enough to list a file. The rest only order the list.
var testReasons = []struct {
	signal int
	name   string
}{{testEdited, "changed"}, {testReaches, "graph"}, {testNamed, "name"}, {testUses, "import"}, {testNamedLike, "name"}, {testTogether, "history"}}

// A Change is what tests are wanted for.
type Change struct {
	Paths  []string           // sorted
	Edited bool               // the files did change; otherwise they only might
	Words  string             // names, and the lines that changed
	Reach  map[string]float64 // as in query.Impact
	Users  map[string]bool    // the files that use any symbol of the paths
}

// TestFile is a file of tests to run.
type TestFile struct {
	Path    string `json:"path"`
	Command string `json:"command,omitempty" doc:"runs it, from the root; absent if the runner is not known"`
	Reason  string `json:"reason" usual:"graph" doc:"changed, graph, name, import or history"`

	score float64
}

// Tests returns the best few files of tests that something ties to a change, and how many there are.
func (x *Index) Tests(in Scope, c Change, most int) (found []TestFile, total int) {
	in.Late = func() bool { return false } // a list with gaps would read as all that there is to run
	docs, _ := x.documents(in, func(e *entry) bool { return e.runs })
	words, _ := newQuery("\n"+c.Words).bm25(len(docs), func(i int) *bag { return &docs[i].body }, bodyRanking)
	words = relative(words)
	together, names := x.history(in.Repo).companions(c.Paths), newNamesakes(c.Paths)
	for i, d := range docs {
		_, isChanged := slices.BinarySearch(c.Paths, d.path)
		signals := [testSignals]float64{testEdited: oneIf(c.Edited && isChanged), testReaches: math.Log1p(c.Reach[d.path]), testUses: oneIf(c.Users[d.path]),
			testTogether: together[d.path], testWords: words[i], testSize: math.Log1p(float64(len(d.starts)))}
		signals[testNamed], signals[testNamedLike], signals[testBeside] = names.compare(d)
		if reason := reasonOf(signals); reason != "" {
			found = append(found, TestFile{Path: d.path, Reason: reason, score: dot(signals[:], testWeights[:])})
		}
	}
	slices.SortStableFunc(found, func(a, b TestFile) int { return cmp.Compare(b.score, a.score) })
	best := found[:min(len(found), most)]
	x.addCommands(in.Repo, best)
	return best, len(found)
}

func reasonOf(signals [testSignals]float64) string {
	for _, r := range testReasons {
		if signals[r.signal] > 0 {
			return r.name
		}
	}
	return ""
}

// holdsTests goes by a file's name where its front end, if it has one, knows no test in it.
func holdsTests(name string, outline *graph.File) bool {
	if filekind.In(path.Dir(name), filekind.Vendored|filekind.Fixture) {
		return false
	}
	if outline != nil && slices.ContainsFunc(outline.Symbols, func(s graph.Symbol) bool { return s.Test }) {
		return true
	}
	isNamedSo := filekind.Language(name) != "" && filekind.IsTest(path.Base(name))
	isCargoTest := path.Ext(name) == ".rs" && path.Base(path.Dir(name)) == "tests" // its tests may come from a macro
	return (isNamedSo || isCargoTest) && !helperName.MatchString(path.Base(name))
}

var helperName = lazy.Compile(`(?i)helper|util|setup|support|fixture|^export_test\.go$`)

func (x *Index) addCommands(repo *artefacts.Repo, files []TestFile) {
	if len(files) == 0 {
		return
	}
	x.projectMu.Lock()
	defer x.projectMu.Unlock()
	p, err := x.project.Get(repo, 0, func(repo *artefacts.Repo) (*project.Project, error) {
		tree, err := repo.Walk()
		if err != nil {
			return nil, err
		}
		return project.Detect(repo, tree), nil
	})
	if err != nil {
		return // the files are worth having without their commands
	}
	for i := range files {
		files[i].Command = p.TestCommand(files[i].Path)
	}
}
