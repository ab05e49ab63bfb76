package change

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxLines is the bytes of Diff.Lines. More would not change which tests resemble them.
const maxLines = 64 << 10

// file is one path, before and after.
type file struct {
	path           string
	before, now    string
	added, removed bool
}

// edits returns the symbols whose own lines differ, so one that only moved, or
// whose member changed, is not among them. If there is none, it returns the file.
func (f file) edits() (edits []Edit) {
	oldSymbols, oldTexts := ownTexts(f.path, f.before)
	symbols, texts := ownTexts(f.path, f.now)
	add := func(s graph.Symbol, change string, line int) {
		if s.Test {
			s.Name = ""
		}
		edits = append(edits, Edit{graph.ID(f.path, s.Key), change, line, f.path, s.Name})
	}
	for _, s := range symbols {
		if old, existed := oldTexts[s.Key]; !existed {
			add(s, Added, s.Line)
		} else if old != texts[s.Key] {
			add(s, Edited, s.Line)
		}
	}
	for _, s := range oldSymbols {
		if _, exists := texts[s.Key]; !exists {
			add(s, Removed, 0)
		}
	}
	whole := Edit{ID: f.path, Change: Edited, path: f.path}
	switch {
	case f.added:
		whole.Change = Added
	case f.removed:
		whole.Change, whole.name = Removed, path.Base(f.path)
	case edits != nil:
		return edits
	}
	return append([]Edit{whole}, edits...)
}

// ownTexts returns a text's symbols and, by key, the lines of each that are not blank and not a member's.
func ownTexts(name, text string) ([]graph.Symbol, map[string]string) {
	outline := code.RecordsOf(name, text)
	if outline == nil {
		return nil, nil
	}
	lines, own := strings.Split(text, "\n"), make([]strings.Builder, len(outline.Symbols))
	for line, owner := range graph.Owners(outline.Symbols, text) {
		if owner >= 0 && strings.TrimSpace(lines[line]) != "" {
			own[owner].WriteString(lines[line] + "\n")
		}
	}
	texts := map[string]string{}
	for i, s := range outline.Symbols {
		texts[s.Key] = own[i].String()
		if texts[s.Key] == "" && 0 < s.Line && s.Line <= len(lines) {
			texts[s.Key] = lines[s.Line-1] // it shares its only line with another
		}
	}
	return outline.Symbols, texts
}

// writeChangedLines writes the lines that one side has more often than the other.
func (f file) writeChangedLines(w *strings.Builder) {
	surplus := map[string]int{}
	for line := range strings.Lines(f.now) {
		surplus[line]++
	}
	for line := range strings.Lines(f.before) {
		surplus[line]--
	}
	for line := range strings.Lines(f.now + "\n" + f.before) {
		if surplus[line] != 0 && w.Len()+len(line) <= maxLines {
			w.WriteString(line)
			surplus[line] = 0
		}
	}
}
