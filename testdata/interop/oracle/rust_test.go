package oracle

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// TestRustAgainstCtags compares names and first lines. Constants are left out, as ctags has no kind for them.
func TestRustAgainstCtags(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_RUST")
	got, want := map[string]bool{}, map[string]bool{}
	var paths []string
	for _, f := range index(t, dir, ".rs") {
		paths = append(paths, f.Path)
		for _, s := range f.Symbols {
			if s.Kind != graph.Constant {
				got[fmt.Sprintf("%s %s %d", f.Path, s.Name, s.Line)] = true
			}
		}
	}
	ctags := exec.Command("ctags", "--kinds-Rust=nsifgtvMP", "-x", "--_xformat=%F %N %n", "-L", "-")
	ctags.Dir, ctags.Stdin = dir, strings.NewReader(strings.Join(paths, "\n"))
	out, err := ctags.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		want[strings.TrimSpace(line)] = true
	}
	agree(t, "definitions", got, want, 98)
}

// TestRustAgainstRustc compares names and line spans with the syntax tree that nightly rustc prints before it expands macros.
func TestRustAgainstRustc(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_RUST")
	got, want := map[string]bool{}, map[string]bool{}
	for _, f := range index(t, dir, ".rs") {
		rustc := exec.Command("rustc", "+nightly", "--edition=2024", "-Zunpretty=ast-tree", f.Path)
		rustc.Dir = dir
		out, err := rustc.Output()
		if err != nil {
			t.Logf("left out, as rustc does not parse it: %s: %v", f.Path, err)
			continue
		}
		for _, item := range rustcItems(out) {
			want[f.Path+" "+item] = true
		}
		for _, s := range f.Symbols {
			got[fmt.Sprintf("%s %s %d-%d", f.Path, s.Name, s.Line, s.EndLine)] = true
		}
	}
	agree(t, "definitions with spans", got, want, 98)
}

var (
	rustcSpan = regexp.MustCompile(`^span: .*:(\d+):\d+: (\d+):\d+ `)
	rustcKind = regexp.MustCompile(`^kind: (Fn|Struct|Union|Enum|Trait|TraitAlias|Mod|Const|Static|TyAlias|Type|MacroDef)\($`)
	rustcName = regexp.MustCompile(`^(?:ident: )?(?:r#)?([^ #]+)#0,$`)
)

// rustcItems returns "name first-last" for each item of a printed tree. An item's fields are told by their indentation.
func rustcItems(tree []byte) (items []string) {
	spans := map[int]string{} // of the open items, by the indentation of their fields
	pending := ""             // the span of the item whose name comes next
	for line := range bytes.Lines(tree) {
		text := bytes.TrimSpace(line)
		indent := len(line) - len(text)
		span, inItem := spans[indent]
		switch {
		case string(text) == "Item {":
			spans[indent+4] = ""
		case string(text) == "},":
			delete(spans, indent+4)
		case pending != "":
			if m := rustcName.FindSubmatch(text); m != nil {
				if name := string(m[1]); name != "_" {
					items = append(items, name+" "+pending)
				}
				pending = ""
			}
		case inItem && rustcKind.Match(text):
			pending = span
		case inItem:
			if m := rustcSpan.FindSubmatch(text); m != nil {
				spans[indent] = fmt.Sprintf("%s-%s", m[1], m[2])
			}
		}
	}
	return items
}
