package code

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// Outline is what one file defines.
type Outline struct {
	Language, Package string
	Definitions       []Definition // in the order of the text
	Partial           bool         // only part of the text could be read, so it may define more
}

// Definition is one symbol of an Outline.
type Definition struct {
	Name   string
	Kind   graph.Kind
	Parent string // the name of the type or function that it belongs to, or ""
	Line   int
	Text   string // its lines, with its body

	// Closed says that it is a type with no members from a base, a decorator, another part or run time. Each of its
	// members is then a word of Text or, in Go and Rust, a Definition with this Parent in its package or crate.
	// The members that a language gives to every type, such as toString, are not counted.
	Closed bool
}

// openingWords holds the languages in which a type can be closed, and the words in its text that keep it open.
var openingWords = map[string][]string{
	"go":         nil,
	"rust":       {"!"}, // a macro among a trait's items
	"java":       {"@Getter", "@Setter"},
	"csharp":     {"partial "},
	"python":     {"__getattr", "setattr(", "__dict__", "metaclass"},
	"javascript": {"Object.assign(this", "this[", "new Proxy", " extends "},
	"typescript": {"Object.assign(this", "this[", "new Proxy", " extends ", ": string]"},
}

// maxRereads keeps OutlineOf linear where many types share their lines. The types past it are not closed.
const maxRereads = 16

// OutlineOf returns the definitions in a file's text, which has LF line ends. It reads no other
// file and checks no types. It returns nil if no language takes the path, or the text is too large.
func OutlineOf(path, text string) *Outline {
	f := RecordsOf(path, text)
	if f == nil {
		return nil
	}
	open, names, starts := map[string]bool{}, map[string]string{}, []int{0}
	for _, r := range f.Relations {
		if r.Predicate == graph.InheritsFrom || r.Predicate == graph.DecoratedBy {
			open[r.From] = true
		}
	}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	offset := func(lines int) int { return starts[min(max(lines, 0), len(starts)-1)] }
	o := &Outline{Language: f.Language, Package: f.Package, Partial: f.Warning != ""}
	words, closable := openingWords[f.Language]
	closable = closable && !o.Partial
	budget := maxRereads * len(text)
	for _, s := range f.Symbols {
		names[graph.ID(path, s.Key)] = s.Name
		d := Definition{Name: s.Name, Kind: s.Kind, Parent: names[s.Parent], Line: s.Line, Text: text[offset(s.Line-1):offset(s.EndLine)]}
		if owner, _ := implied(s.Key); d.Parent == "" && s.Kind != graph.TestCase { // a method of a type in another file
			d.Parent = owner[strings.LastIndexAny(owner, "#.")+1:]
		}
		if closable && listsMembers(f.Language, s.Kind) && !open[s.Key] && budget > 0 {
			budget -= len(d.Text)
			d.Closed = !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(d.Text, word) })
		}
		o.Definitions = append(o.Definitions, d)
	}
	return o
}

// listsMembers is false for an alias, and for an enum that has methods from its language.
func listsMembers(language string, kind graph.Kind) bool {
	switch kind {
	case graph.Class, graph.Struct, graph.Interface:
		return true
	case graph.Enum:
		return language != "java"
	}
	return kind == graph.Type && language == "go"
}
