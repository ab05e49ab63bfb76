// Package links finds the targets of Markdown links with their anchors (anchors.go), and @imports.
// Their syntax says that they are paths, so no guess is needed.
package links

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/paths"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// Extract returns a document's links, anchors and imports.
func Extract(d *ref.Document) (found []ref.Reference) {
	for _, b := range d.Blocks {
		for _, r := range b.Refs {
			switch w := (ref.Word{Text: r.Text, Offset: r.Start}); {
			case r.Kind == markdown.Link:
				found = append(found, link(d, w)...)
			case r.Kind == markdown.Import && d.Imports:
				found = append(found, imported(d, w)...)
			}
		}
	}
	return found
}

var (
	// elsewhere matches a URL, with or without its scheme, and what a template fills in.
	elsewhere = lazy.Compile(`^([\w+.-]+:[^\d]|//|~|[\w-]+(\.[\w-]+)*\.[a-z]{2,}/)|[{}<>$*]`)
	line      = lazy.Compile(`:\d[\d:-]*$`)
)

func link(d *ref.Document, w ref.Word) (found []ref.Reference) {
	bases := slices.Concat(d.Dirs, d.Bases) // an agent also finds a target that was written from the root
	if rest, ok := strings.CutPrefix(w.Text, "mdc:"); ok {
		w, bases = ref.Word{Text: rest, Offset: w.Offset + len("mdc:")}, d.Bases
	}
	written, fragment, _ := strings.Cut(w.Text, "#")
	written, _, _ = strings.Cut(written, "?")
	written = line.ReplaceAllString(written, "")
	name, err := url.PathUnescape(unescape(written))
	if err != nil || elsewhere.MatchString(written) {
		return nil
	}
	if strings.HasPrefix(name, "/") {
		bases = []string{".", d.Home}
	}
	t := &target{Path: paths.New(name, bases), written: written}
	t.Anchored = true
	if name == "" {
		t.Path = paths.New(d.Path, []string{"."})
	} else {
		found = append(found, ref.Reference{Rule: "link", Subject: written, Offset: w.Offset, Clues: t.Clues(), Claim: t})
	}
	if fragment != "" {
		found = append(found, anchorOf(w, t, fragment)...)
	}
	return found
}

var escape = lazy.Compile(`\\([ ()_*])`)

// unescape reads a backslash as Markdown's escape, or else as Windows' separator.
func unescape(target string) string {
	return strings.ReplaceAll(escape.ReplaceAllString(target, "$1"), `\`, "/")
}

// unspaced is where an import ends in a script that puts no space after it.
var unspaced = lazy.Compile(`^(.+?\.[a-z]+)[^\x00-\x7f]`)

func imported(d *ref.Document, w ref.Word) []ref.Reference {
	written, _, _ := strings.Cut(w.Text, "#")
	if m := unspaced.FindStringSubmatch(written); m != nil {
		written = m[1]
	}
	name := line.ReplaceAllString(instructions.ImportedName(written), "")
	if name == "" || name[0] == '/' || elsewhere.MatchString(name) {
		return nil
	}
	t := &target{Path: paths.New(name, []string{d.ImportDir}), written: written, importedBy: d}
	t.Anchored = true
	return []ref.Reference{{Rule: "import", Subject: written, Offset: w.Offset, Clues: t.Clues(), Claim: t}}
}

// A target is the file or folder that a link or an import leads to.
type target struct {
	paths.Path
	written    string
	importedBy *ref.Document // nil for a link
}

func (t *target) Resolve(s *snapshot.Snapshot) ref.Match {
	m := t.Find(s)
	served := func(dir string) bool { return s.EndingIn(dir+"/"+t.Name) != "" }
	if m.State == ref.Absent && t.written[0] == '/' && (served("public") || served("static")) {
		return ref.Match{} // a web site has it at that address
	}
	return m
}

func (t *target) Respell(was ref.Match, to string) string {
	space := "%20"
	if t.importedBy != nil {
		space = `\ `
	}
	return strings.ReplaceAll(paths.Relative(unescape(t.written), was.Base, to), " ", space)
}

func (t *target) Explain(s *snapshot.Snapshot) ref.Fault {
	f := ref.Fault{Message: t.written + " does not exist", Places: t.Places(), Placeholder: ref.IsPlaceholder(t.Name)}
	to, _ := t.Namesake(s)
	// Other targets are stand-ins such as "url", pages of a web site, people and packages.
	isFile := ref.IsFileName(t.Name)
	inKnownFolder := slices.ContainsFunc(f.Places, func(name string) bool { return path.Dir(name) != t.Bases[0] && s.Had(path.Dir(name)) })
	inKnownFolder = inKnownFolder && strings.Contains(t.Name, "/")
	switch {
	case t.importedBy != nil:
		f.Declared = path.Ext(t.Name) == ".md" || isFile && (inKnownFolder || t.written[0] == '.')
		if m := paths.New(t.Name, t.importedBy.Bases).Find(s); m.State == ref.Found && isFile {
			to, f.Declared = m.Path, true
			f.Message = t.written + " is not loaded: an import starts from the folder of its own file"
		}
	case t.written[0] == '/':
		f.Declared = isFile && inKnownFolder
	default:
		f.Declared = isFile || inKnownFolder || t.written[0] == '.'
	}
	if to != "" {
		f.Replacement = t.Respell(ref.Match{Base: t.Bases[0]}, to)
	}
	return f
}
