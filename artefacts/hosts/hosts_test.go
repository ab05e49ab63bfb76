package hosts

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	if got, err := Parse([]string{" Gemini", "claude", "gemini"}); err != nil || !slices.Equal(got, []string{"claude", "gemini"}) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, name := range []string{"vim", ""} {
		if _, err := Parse([]string{name}); err == nil || !strings.Contains(err.Error(), "claude, codex") {
			t.Errorf("%q gave %v", name, err)
		}
	}
}

func TestRecordsAreWellFormed(t *testing.T) {
	for _, h := range All {
		regexp.MustCompile(h.Personas.Name)
		regexp.MustCompile(h.Personas.Tools)
		for _, m := range h.MCP {
			regexp.MustCompile(m.Variables.Pattern)
		}
		for _, fact := range h.OnlyRead {
			if field := fieldOf(*h, fact); !field.IsValid() || field.IsZero() {
				t.Errorf("%s marks %s as only read, and has no such fact", h.Name, fact)
			}
		}
	}
}

// namesIn returns the places where Go source has a host's name as a string.
func namesIn(t *testing.T, file string, source any) (places []string) {
	names := Names()
	for _, h := range All {
		for _, m := range h.MCP {
			names = append(names, m.Name)
		}
	}
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, file, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.Inspect(tree, func(n ast.Node) bool {
		if literal, ok := n.(*ast.BasicLit); ok {
			if text, _ := strconv.Unquote(literal.Value); text != "" && slices.Contains(names, text) {
				places = append(places, files.Position(literal.Pos()).String())
			}
		}
		return true
	})
	return places
}

// With no name as a string of its own, other code cannot compare one, or key a table by it.
func TestNoOtherPackageNamesAHost(t *testing.T) {
	if len(namesIn(t, "a.go", `package a; var b = c == "codex"`)) != 1 {
		t.Fatal("a comparison goes unseen")
	}
	const root = "../.."
	// There, "cursor" is MCP's word for a place in a list.
	skipped := []string{"artefacts/hosts", "testdata", ".git", "protocol/route.go"}
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		skip := slices.Contains(skipped, strings.TrimPrefix(filepath.ToSlash(file), root+"/"))
		switch {
		case err != nil:
			return err
		case skip && entry.IsDir():
			return filepath.SkipDir
		case !skip && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go"):
			for _, place := range namesIn(t, file, nil) {
				t.Errorf("%s names a host; put the fact in its record", place)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
