// Package paths finds the files and folders that an instruction names: in code spans, prose and samples
// (extract.go), in the arguments of commands, and in drawings of a tree (listing.go). resolve.go says
// what the tree shows of one, and path.go, which links and imports use too, looks it up.
package paths

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A form is how firmly the text marks a word as a path.
type form int

const (
	inSample form = iota // one word of a longer piece of code; only history can say that it is a path
	inProse
	asCode  // a whole code span, or an entry of a listing
	asInput // what a command runs or reads
)

// marks are what a path may hold besides letters and digits, with those that make a word something else.
const marks = `/\._-+@*{}<>$~:#%`

// maxBytes is more than any path that people write.
const maxBytes = 300

// An extraction gathers a document's paths, the firmest form of each first.
type extraction struct {
	*ref.Document
	found []ref.Reference
	taken map[int]bool // the offsets at which a path ends
}

// Extract returns the paths that a document names.
func Extract(d *ref.Document) []ref.Reference {
	x := &extraction{Document: d, taken: map[int]bool{}}
	for _, b := range d.Blocks {
		x.listing(b)
	}
	x.inputs()
	for span := range d.Spans() {
		if isLabel := strings.HasPrefix(d.Text[span.Offset+len(span.Text):], "`]("); isLabel {
			continue // it may be shortened at will, and the link's target is checked
		}
		if !strings.Contains(span.Text, " ") || spacedPath.MatchString(span.Text) {
			x.add(span, claim{form: asCode})
		}
		x.words(span, inSample)
	}
	for _, b := range d.Blocks {
		if b.IsCode() {
			x.words(ref.Word{Text: d.Text[b.Start:b.End], Offset: b.Start}, inSample)
			continue
		}
		for _, stretch := range d.Prose(b) {
			x.words(stretch, inProse)
		}
		for _, r := range b.Refs {
			if r.Kind == markdown.Import && !d.Imports {
				x.add(ref.Word{Text: r.Text, Offset: r.Start}, claim{form: inProse})
			}
		}
	}
	return x.found
}

func (x *extraction) words(text ref.Word, f form) {
	if !strings.ContainsAny(text.Text, `./\`) {
		return
	}
	for w := range text.Fields(marks) {
		w = w.Trim("*:>", "*.:<")
		if !strings.HasPrefix(x.Text[w.Offset+len(w.Text):], "](") {
			x.add(w, claim{form: f})
		}
	}
}

// makers write the paths that they are given.
var makers = lazy.Compile(`^(mkdir|touch|cp|mv|ln|tee|git|tar|unzip|curl|wget|-o|-O|--out[\w-]*)$`)

// inputs adds the paths that commands run or read.
func (x *extraction) inputs() {
	made, script := map[string]bool{}, -1
	for _, step := range x.Steps {
		if step.Script != script {
			made, script = map[string]bool{}, step.Script
		}
		for _, input := range step.Inputs() {
			w, literal := x.WordOf(step, input.Word, input.Path)
			// A line that starts with a path may as well be a note about that file.
			isNote := input.Word == 0 && !strings.HasPrefix(input.Path, "./") && !filekind.IsScript(input.Path)
			if literal && !isNote {
				x.add(w, claim{form: asInput, step: &step, prefix: input.Partial, made: isMade(made, input.Path)})
			}
		}
		for _, name := range step.Outputs {
			made[path.Clean(name)] = true
		}
		for i, word := range step.Words[1:] {
			if makers.MatchString(step.Words[0]) || makers.MatchString(step.Words[i]) {
				made[path.Clean(word)] = true
			}
		}
	}
}

func isMade(made map[string]bool, name string) bool {
	name = path.Clean(name)
	return made[name] || made[path.Dir(name)]
}

var (
	// location is what may follow a file's name: a line, a symbol, a test's id or a fragment.
	location = lazy.Compile(`(\.\w+)(::?[\w.:,/()\[\]–-]+|#[\w.-]+)$`)
	// fromRoot is the ways in which people and hosts write the project's folder.
	fromRoot   = lazy.Compile(`^(@/?|\$\{?\w+_(PROJECT_DIR|ROOT)\}?/)`)
	plainPath  = lazy.Compile(`^[\pL\pN_./][\pL\pN\pM_./ +@()\[\]-]*$`)
	spacedPath = lazy.Compile(`^[\w.-]+/[\w./-]*( [A-Z][\w/-]*)+(\.\w+|/)$`)
	// fileLike is a word with a folder or an extension.
	fileLike = lazy.Compile(`\pL.*/|/.*\pL|\.[A-Za-z][\w-]*$`)
	// bareFile is the files that people name without an extension.
	bareFile = lazy.Compile(`^([A-Z][a-z]+file|justfile|[A-Z]{6,})$`)
)

// add records a word as a path, if it could be one inside a repository.
func (x *extraction) add(w ref.Word, c claim) {
	end := w.Offset + len(w.Text)
	mayBeBare := c.form >= asCode
	if len(w.Text) > maxBytes || x.taken[end] || !mayBeBare && !strings.ContainsAny(w.Text, `./\`) {
		return
	}
	if at := location.FindStringSubmatchIndex(w.Text); at != nil {
		w.Text = w.Text[:at[3]]
	}
	if root := fromRoot.FindString(w.Text); root != "" && hasExtension(w.Text) {
		w = ref.Word{Text: w.Text[len(root):], Offset: w.Offset + len(root)}
		if !strings.HasSuffix(w.Text, ".md") {
			c.form = inSample // more likely a package's file, or a bundler's alias
		}
	}
	name := strings.ReplaceAll(w.Text, `\`, "/")
	// Of a pattern or a template, only the folders before the first blank are claimed.
	if at := strings.IndexAny(name, "*{<$"); at >= 0 {
		name = name[:strings.LastIndexByte(name[:at], '/')+1]
		w.Text, c.form = w.Text[:len(name)], min(c.form, inProse)
	}
	isNamed := c.form == asInput || c.under != "" || fileLike.MatchString(name) || bareFile.MatchString(name)
	if !isNamed || !plainPath.MatchString(name) || strings.Contains(name, "//") || strings.Trim(name, "./") == "" {
		return
	}
	c.doc, c.written = x.Document, w.Text
	c.Path = New(path.Join(c.under, name), nil)
	c.Path.Folder, c.Path.Anchored = strings.HasSuffix(name, "/"), c.under == "" && (strings.HasPrefix(name, "../") || c.isRoute())
	x.taken[end], x.taken[w.Offset+len(w.Text)] = true, true
	x.found = append(x.found, ref.Reference{Rule: "path", Subject: w.Text, Offset: w.Offset, Clues: c.Clues(), Claim: &c})
}

// hasExtension reports whether a name is a file's, and more than its extension.
func hasExtension(name string) bool { return path.Ext(name) != path.Base(name) && ref.IsFileName(name) }
