package protocol

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/tools"
)

// The files that a random edit may write, and the lines that it chooses from for each kind.
var (
	editedFiles = strings.Fields(`go.mod main.go a/one.go a/two.go a/one_test.go b/one.go tsconfig.json m.ts a/x.ts b/x.ts b/y.ts
		p/__init__.py p/q.py r.py test_r.py A.java B.java K.kt notes.md .gitignore`)
	editedLines = map[string][]string{
		".go": {"func Get() {}", "// Put stores.\nfunc Put() { Get() }", "type I interface{ Get() }", "type T struct{ n int }", "func (T) Get() { Put() }",
			"func Use(i I) { i.Get(); a.Get() }", "func TestGet(t *testing.T) { Get(); a.Put() }", "var hook = Get", ""},
		".ts": {"export function Get() {}", `import {Get} from "@/x"`, `export * from "./y"`, "export function Put() { Get() }",
			"export class T { Get() {} }", `import {T} from "../a/x"` + "\nclass U extends T { Get() {} }", ""},
		".py": {"def Get(): pass", "from p import Get", "from .q import *", "def Put(): Get()", "class T:\n  def Get(self): pass",
			"from r import T\nclass U(T):\n  def Get(self): self.Get()", "def test_get(): Get()", ""},
		".java":      {"class A { void Get() {} }", "class B extends A { void Get() {} }", "class C { void Put(A a) { a.Get(); } }", ""},
		".kt":        {"fun Put() { Get() }", "class T { fun Get() {} }", ""},
		".md":        {"Call Get.", "Put stores.", ""},
		".gitignore": {"b/", "r.py", "*.kt", "", ""},
		".mod":       {"module m", "module m", "module other"},
		".json":      {`{"compilerOptions":{"paths":{"@/*":["./a/*"]}}}`, `{"compilerOptions":{"paths":{"@/*":["./b/*"]}}}`},
	}
)

func randomText(random *rand.Rand, name string) string {
	lines, count, text := editedLines[path.Ext(name)], 1+random.IntN(5), ""
	switch path.Ext(name) {
	case ".go":
		text = "package a\nimport (\"m/a\"; \"testing\")\n"
	case ".mod", ".json", ".gitignore":
		count = 1
	}
	for _, i := range random.Perm(len(lines))[:min(count, len(lines))] {
		text += lines[i] + "\n"
	}
	return text
}

// editAtRandom writes, renames or deletes a file, or a folder. Some of those fail, as the file is not there.
func editAtRandom(random *rand.Rand, dir string) {
	name, other := editedFiles[random.IntN(len(editedFiles))], editedFiles[random.IntN(len(editedFiles))]
	abs := filepath.Join(dir, name)
	switch random.IntN(10) {
	case 0:
		os.Remove(abs)
	case 1, 2:
		os.Rename(abs, filepath.Join(dir, strings.TrimSuffix(other, path.Ext(other))+path.Ext(name)))
	case 3:
		os.Rename(filepath.Join(dir, "a"), filepath.Join(dir, "moved"))
		os.Rename(filepath.Join(dir, "b"), filepath.Join(dir, "a"))
		os.Rename(filepath.Join(dir, "moved"), filepath.Join(dir, "b"))
	default:
		os.MkdirAll(filepath.Dir(abs), 0o777)
		os.WriteFile(abs, []byte(randomText(random, name)), 0o666)
	}
}

// connect starts a server over stdio, and returns a function that calls one of its tools.
func connect(t *testing.T, repo *artefacts.Repo) (call func(tool, arguments string) string, stop func() error) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	go newServer(t, repo, nil, io.Discard, tools.Builtin()...).ServeStdio(t.Context(), in, out)
	lines := bufio.NewReader(replies)
	return func(tool, arguments string) string {
		io.WriteString(requests, request(1, "tools/call", fmt.Sprintf(`"name":%q,"arguments":{%s}`, tool, arguments)))
		reply, err := lines.ReadString('\n')
		check(t, err)
		return reply
	}, requests.Close
}

// TestEveryAnswerEqualsThatOfAFreshIndex takes more rounds from CORTEXBUILD_EDITS.
func TestEveryAnswerEqualsThatOfAFreshIndex(t *testing.T) {
	rounds, _ := strconv.Atoi(os.Getenv("CORTEXBUILD_EDITS"))
	random := rand.New(rand.NewPCG(19, uint64(rounds)))
	repo := openRepo(t, "-- .cortexbuild/config.json --\n{\"format\": 1}\n")
	for range 4 * len(editedFiles) {
		editAtRandom(random, repo.Dir())
	}
	w, err := artefacts.OpenWriter(repo.Dir())
	check(t, err)
	_, err = code.Index(w, nil)
	check(t, cmp.Or(err, w.Close()))
	running, stop := connect(t, repo)
	defer stop()
	running("code_repo_describe", "") // it starts from the stored bundle, which no fresh index may see
	check(t, os.RemoveAll(filepath.Join(repo.Dir(), code.Dir)))

	withCallers := 0
	for round := range cmp.Or(rounds, 15) {
		for range 1 + random.IntN(3) {
			editAtRandom(random, repo.Dir())
		}
		fresh, stop := connect(t, repo)
		file := editedFiles[random.IntN(len(editedFiles))]
		for _, q := range [][2]string{
			{"code_relations_search", `"limit":200`},
			{"code_repo_describe", `"detail":true`},
			{"code_files_search", `"query":"one"`},
			{"code_symbols_search", `"query":"get","detail":true`},
			{"code_context", `"task":"Put stores what Get gives"`},
			{"code_symbols_get", `"symbol_id":"` + file + `"`},
			{"code_callgraph_neighborhood", `"symbol_id":"` + file + `","depth":2,"detail":true`},
			{"code_tests_for_symbol", `"symbol_id":"` + file + `:3"`},
			{"code_change_impact", `"symbol_id":"` + file + `"`},
		} {
			got, want := running(q[0], q[1]), fresh(q[0], q[1])
			if got != want || !strings.Contains(got, `"isError":false`) {
				t.Fatalf("round %d, %s %s:\n got %s\nwant %s", round, q[0], q[1], got, want)
			}
			withCallers += strings.Count(got, `"impacted":[{`)
		}
		stop()
	}
	if withCallers == 0 {
		t.Error("no answer had a dependant, so little was compared")
	}
}
