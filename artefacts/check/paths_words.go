package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A mention is a word of the text that may be a path.
type mention struct {
	text   string
	offset int
	bare   bool // in running prose, not set apart as code
	loose  bool // one word of a longer piece of code, or a lone name in prose
}

// mentions returns a block's code spans, and the words between its references that hold a slash or a dot.
func (d *document) mentions(b markdown.Block) []mention {
	if b.IsCode() || b.Kind == markdown.Comment {
		return nil
	}
	var found []mention
	at := b.Lines[0].Start
	for _, ref := range b.Refs(d.text) {
		found = append(found, proseWords(d.text[:ref.Start], at)...)
		if at = ref.End; ref.Kind == markdown.Code {
			found = append(found, d.withoutAt(mention{text: ref.Text, offset: ref.Start}))
		}
	}
	last := b.Lines[len(b.Lines)-1]
	found = append(found, proseWords(d.text[:last.Start+len(last.Text)], at)...)
	// A list of files may set their names in bold instead of as code.
	if len(found) > 0 && b.Kind == markdown.Item && hasKind(found[0].text) && !capitalised(found[0].text) && strings.HasPrefix(d.text[b.Lines[0].Start:], "**"+found[0].text+"**") {
		found[0].bare = false
	}
	// Prose needs no marks for a name that follows a file of its kind: README.md, INSTALL.md.
	for i := 1; i < len(found); i++ {
		prior, m := found[i-1], &found[i]
		anyProjects := prior.text == "AGENTS.md" || prior.text == "CLAUDE.md" // a list of what agents read
		if m.bare && !anyProjects && hasKind(m.text) && path.Ext(m.text) == path.Ext(prior.text) && strings.HasSuffix(d.text[:m.offset], prior.text+", ") && d.tree.Has(path.Join(d.home, prior.text)) {
			m.bare = false
		}
	}
	// A link's label may be shortened at will; its target is what is checked. An attribute's /x.png is a web site's.
	return slices.DeleteFunc(found, func(m mention) bool {
		return strings.HasPrefix(strings.TrimLeft(d.text[m.offset+len(m.text):], "`*"), "](") ||
			strings.HasSuffix(d.text[:m.offset], `="`) && strings.HasPrefix(m.text, "/")
	})
}

var (
	codeWord    = lazy.Compile("[^\\s`|(),;=\"'“”—]+")
	codeComment = lazy.Compile(`(^|\s)(//|#|--|/?\*)\s`)
)

// looseWords returns the words of a block's code that hold a slash or name a file: anywhere in a
// command or in plain text, but only in the comments of a program, whose strings are its own affair.
func (d *document) looseWords(b markdown.Block) []mention {
	var found []mention
	add := func(text string, start int) {
		for _, at := range codeWord.FindAllStringIndex(text, -1) {
			if word := strings.TrimRight(text[at[0]:at[1]], ".:"); strings.Contains(word, "/") || hasKind(word) {
				if inner := strings.Trim(word, "[]"); len(inner) == len(word)-2 && word[0] == '[' && hasKind(inner) {
					word, at[0] = inner, at[0]+1
				}
				found = append(found, mention{text: word, offset: start + at[0], loose: true})
			}
		}
	}
	for _, ref := range b.Refs(d.text) {
		if ref.Kind == markdown.Code && strings.Contains(ref.Text, " ") && !d.spacedPath(ref.Text) {
			add(ref.Text, ref.Start)
		}
	}
	if !b.IsCode() || nests(parseListing(b)) {
		return found
	}
	program := b.Language != "" && !plainLanguages[b.Language] && !b.IsShell()
	for _, line := range b.Lines {
		if strings.Contains(line.Text, "[ -") {
			continue // it tests for a file
		} else if !program {
			add(line.Text, line.Start)
		} else if at := codeComment.FindStringIndex(line.Text); at != nil {
			add(line.Text[at[1]:], line.Start+at[1])
		}
	}
	return found
}

// spacedPath reports whether a code span is the whole name of a file or folder, spaces and all.
func (d *document) spacedPath(span string) bool {
	return len(span) <= maxPath && strings.Contains(span, "/") && slices.ContainsFunc(d.reading().bases, func(base string) bool {
		return d.tree.Has(path.Join(base, span)) || d.tree.HasDir(path.Join(base, span))
	})
}

// fixedStart returns the folders before the first wildcard or blank of src/old/*.go or docs/old/<name>.md.
func fixedStart(m mention) (mention, bool) {
	at := strings.IndexAny(m.text, "*<{$[")
	m.text = m.text[:strings.LastIndexByte(m.text[:max(at, 0)], '/')+1]
	_, ok := pathOf(m.text)
	return m, ok
}

// withoutAt takes the sign off a quoted @docs/x.md. Unlike a package's scope, its folder is here.
func (d *document) withoutAt(m mention) mention {
	if name, ok := strings.CutPrefix(m.text, "@"); ok && path.Ext(name) == ".md" && strings.Contains(name, "/") && d.tree.HasDir(path.Dir(name)) {
		return mention{text: name, offset: m.offset + 1}
	}
	return m
}

var proseWord = lazy.Compile("<!--(?s:.*?)(?:-->|$)|[^\\s`|(),;\"“”—]+")

func proseWords(text string, from int) []mention {
	var found []mention
	if from >= len(text) || !strings.ContainsAny(text[from:], "/.") {
		return nil
	}
	for _, at := range proseWord.FindAllStringIndex(text[from:], -1) {
		field := text[from+at[0] : from+at[1]]
		word := strings.TrimLeft(field, "*'")
		offset := from + at[0] + len(field) - len(word)
		if word = strings.TrimRight(word, "*'.:!?"); strings.ContainsAny(word, "/.") {
			found = append(found, mention{text: word, offset: offset, bare: true})
		}
	}
	return found
}

// location is what may follow a file's name: a line, a symbol, a test's id or a fragment.
var location = lazy.Compile(`(\.\w+)(:\d[\d/]+|::?[\w.:,()\[\]–-]+|#[\w-]+)$`)

const maxPath = 300

// pathOf returns the path that text spells, if it could be one inside a repository.
func pathOf(text string) (string, bool) {
	if len(text) > maxPath {
		return "", false
	}
	if at := location.FindStringSubmatchIndex(text); at != nil {
		text = text[:at[3]]
	}
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+@*[](){},", r)
	}
	ok := strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsFunc(text, foreign) &&
		!strings.ContainsAny(text[:1], "@-+") && !strings.Contains(text, "//") && !strings.Contains(text, "...")
	return text, ok
}
