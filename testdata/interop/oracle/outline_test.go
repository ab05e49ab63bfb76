package oracle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// A tag is a definition as an oracle gives it. The line is that of its name, and the end is 0 if unknown.
type tag struct {
	Path, Name, Kind, ScopeKind string
	Line, End                   int
}

func TestC(t *testing.T) {
	outlines(t, "CORTEXBUILD_ORACLE_C", ".c", ctags("--language-force=C++", "--kinds-C++=cdefgmpstuv"))
}

func TestRuby(t *testing.T) {
	outlines(t, "CORTEXBUILD_ORACLE_RUBY", ".rb", ctags("--language-force=Ruby", "--kinds-Ruby=cfmSCAa", "--languages=-RSpec"))
}

// TestPHP leaves properties to tree-sitter, as ctags lists local variables among them.
func TestPHP(t *testing.T) {
	t.Run("ctags", func(t *testing.T) {
		outlines(t, "CORTEXBUILD_ORACLE_PHP", ".php", ctags("--language-force=PHP", "--kinds-PHP=cdfit"), graph.Property)
	})
	t.Run("tree-sitter", func(t *testing.T) { outlines(t, "CORTEXBUILD_ORACLE_PHP", ".php", treeSitter("php.yml")) })
}

func TestKotlin(t *testing.T) {
	outlines(t, "CORTEXBUILD_ORACLE_KOTLIN", ".kt", treeSitter("kotlin.yml"))
}

func TestSwift(t *testing.T) {
	outlines(t, "CORTEXBUILD_ORACLE_SWIFT", ".swift", treeSitter("swift.yml"))
}

// outlines compares definitions twice: by name, where the oracle's line must lie in our span, and then by last line too.
func outlines(t *testing.T, variable, extension string, oracle func(t *testing.T, dir string, paths []string) []tag, without ...graph.Kind) {
	dir := corpus(t, variable)
	var paths []string
	ours := map[[2]string][]graph.Symbol{}
	names, spans := map[string]bool{}, map[string]bool{}
	for _, f := range index(t, dir, extension) {
		if paths = append(paths, f.Path); f.Warning != "" {
			t.Log("warning:", f.Path, f.Warning)
		}
		for _, s := range f.Symbols {
			if name, ok := oracleName(f, s); ok && !slices.Contains(without, s.Kind) {
				key := [2]string{f.Path, name}
				ours[key] = append(ours[key], s)
				names[fmt.Sprint(key, s.Line)], spans[fmt.Sprint(key, s.Line, s.EndLine)] = true, true
			}
		}
	}
	wantNames, wantSpans := map[string]bool{}, map[string]bool{}
	for _, d := range oracle(t, dir, paths) {
		key, line, end := [2]string{d.Path, strings.ReplaceAll(d.Name, " ", "")}, d.Line, d.End
		for _, s := range ours[key] { // the last is the innermost
			if s.Line <= d.Line && d.Line <= s.EndLine {
				if line = s.Line; d.End == 0 {
					end = s.EndLine
				}
			}
		}
		wantNames[fmt.Sprint(key, line)], wantSpans[fmt.Sprint(key, line, end)] = true, true
	}
	agree(t, "definitions", names, wantNames, 95)
	agree(t, "with last lines", spans, wantSpans, 95)
}

// oracleName returns a symbol's name as the oracles spell it. They know no test blocks, and take TEST(a, b) for a function.
func oracleName(f *graph.File, s graph.Symbol) (name string, known bool) {
	call := s.Signature[:strings.IndexAny(s.Signature+" ", " (")]
	switch {
	case s.Kind == graph.TestCase:
		return call, f.Language == "c" || f.Language == "cpp"
	case f.Language != "swift" && f.Test && slices.Contains(strings.Fields("before after around let let! subject setup teardown beforeEach afterEach"), call):
		return "", false
	}
	return strings.ReplaceAll(s.Name, " ", ""), true
}

func output(t *testing.T, dir, input string, command ...string) *json.Decoder {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return json.NewDecoder(bytes.NewReader(out))
}

// ctags asks universal-ctags. Its made-up names for anonymous types, and prototypes outside classes, are left out.
func ctags(options ...string) func(*testing.T, string, []string) []tag {
	return func(t *testing.T, dir string, paths []string) (tags []tag) {
		command := slices.Concat([]string{"ctags", "--output-format=json", "--fields=+neK-P", "--sort=no"}, options, []string{"-L", "-"})
		for lines := output(t, dir, strings.Join(paths, "\n"), command...); lines.More(); {
			var d tag
			if err := lines.Decode(&d); err != nil {
				t.Fatal(err)
			}
			if d.Kind == "accessor" { // one attr_accessor is one symbol
				d.Name = strings.TrimSuffix(d.Name, "=")
			}
			isFree := d.Kind == "prototype" && d.ScopeKind != "class" && d.ScopeKind != "struct"
			if !isFree && !strings.HasPrefix(d.Name, "__anon") {
				tags = append(tags, d)
			}
		}
		return tags
	}
}

// treeSitter asks ast-grep, which holds the tree-sitter grammars, for the nodes that a file of rules picks.
func treeSitter(rules string) func(*testing.T, string, []string) []tag {
	return func(t *testing.T, dir string, paths []string) (tags []tag) {
		text, err := os.ReadFile(rules)
		if err != nil {
			t.Fatal(err)
		}
		type node struct {
			Text  string
			Range struct{ Start, End struct{ Line int } }
		}
		for lines := output(t, dir, "", append([]string{"ast-grep", "scan", "--json=stream", "--inline-rules=" + string(text)}, paths...)...); lines.More(); {
			var match struct {
				node
				File          string
				MetaVariables struct {
					Single struct{ Definition, Name node }
				}
			}
			if err := lines.Decode(&match); err != nil {
				t.Fatal(err)
			}
			whole, name := cmp.Or(match.MetaVariables.Single.Definition, match.node), cmp.Or(match.MetaVariables.Single.Name, match.node)
			end := whole.Range.Start.Line + 1 + strings.Count(strings.TrimSpace(whole.Text), "\n")
			if name.Text == "companion" {
				name.Text = "Companion"
			}
			tags = append(tags, tag{Path: match.File, Name: strings.Trim(name.Text, "`$"), Line: name.Range.Start.Line + 1, End: end})
		}
		return tags
	}
}
