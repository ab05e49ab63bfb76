package instructions

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// What rendering adds to a file.
const (
	BannerStart = "Rendered by cortexbuild from "
	ListHeading = "## Rules for some files"
	ListIntro   = "Before you work on what a line names, read its rule."
)

// minRepeat is in bytes. A shorter paragraph may recur by chance.
const minRepeat = 40

var (
	// plumbing is a paragraph that tells an agent nothing: comments, a heading, a dividing line or imports.
	plumbing = lazy.Compile(`^(\s*(<!--(?s:.*?)-->|#+ .*|[-*_]{3,}|@\S+))*\s*$`)
	// sourceSpan is how the list of rules names one.
	sourceSpan = lazy.Compile("`[./]*?(" + regexp.QuoteMeta(artefacts.Dir) + "/(?:packs/[^/`]+/)?rules/[^`]+)`")
	linkTarget = lazy.Compile(`\]\([^)]*\)`)
)

// A passage is a paragraph that says something.
type passage struct {
	key         string // its letters and digits, which stay the same wherever its links are made to start from
	line, lines int
	long        bool
}

func (r *Reader) passages(name string) []passage {
	all, known := r.passagesOf[name]
	if known {
		return all
	}
	text := r.Text(name)
	body, above := text, 0
	if path.Ext(name) == ".toml" {
		settings, _ := data.ParseTOML(text)
		body = settings.Get("developer_instructions").String() + settings.Get("prompt").String()
	} else if doc, err := front.Parse(name, text); err == nil {
		body = strings.TrimLeft(doc.Body, "\n")
		above = strings.Count(text, "\n") - strings.Count(body, "\n")
	}
	for _, p := range Paragraphs(body) {
		if plumbing.MatchString(p.Text) || p.Text == ListIntro || sourceSpan.MatchString(p.Text) {
			continue
		}
		words := strings.FieldsFunc(linkTarget.ReplaceAllString(p.Text, ""), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		all = append(all, passage{strings.Join(words, " "), above + p.Line, strings.Count(p.Text, "\n") + 1, len(p.Text) >= minRepeat})
	}
	r.passagesOf[name] = all
	return all
}

// Says reports whether a file holds more than comments, headings and imports.
func (r *Reader) Says(name string) bool { return len(r.passages(name)) > 0 }

// Lacking counts the paragraphs of a file that none of some others has, and all of its paragraphs.
func (r *Reader) Lacking(name string, others []string) (lacking, all int) {
	has := map[string]bool{}
	for _, other := range others {
		for _, p := range r.passages(other) {
			has[p.key] = true
		}
	}
	for _, p := range r.passages(name) {
		if all++; !has[p.key] {
			lacking++
		}
	}
	return lacking, all
}

// Repeat is text that a host gets twice, and where it starts in each file. An import may bring one file twice.
type Repeat struct {
	First  artefacts.Evidence `json:"first"`
	Second artefacts.Evidence `json:"second"`
	Lines  int                `json:"lines"`
}

// repeats finds the pairs of files that have a long paragraph in common, or all that one of them says.
func (r *Reader) repeats(files []Loaded) []Repeat {
	type place struct{ file, line int }
	type common struct {
		Repeat
		first, count int
		long         bool
	}
	repeats, seenAt := []Repeat{}, map[string]place{}
	for n, f := range files {
		var shared []*common // with each earlier file
		passages := r.passages(f.Path)
		for _, p := range passages {
			at, seen := seenAt[p.key]
			if !seen {
				seenAt[p.key] = place{n, p.line}
			}
			if !seen || at.file == n {
				continue
			}
			i := slices.IndexFunc(shared, func(c *common) bool { return c.first == at.file })
			if i < 0 {
				first, second := artefacts.Evidence{Path: files[at.file].Path, Line: at.line}, artefacts.Evidence{Path: f.Path, Line: p.line}
				i, shared = len(shared), append(shared, &common{Repeat: Repeat{first, second, 0}, first: at.file})
			}
			c := shared[i]
			c.Lines, c.count, c.long = c.Lines+p.lines, c.count+1, c.long || p.long
		}
		for _, c := range shared {
			if c.long || c.count >= min(len(passages), len(r.passages(c.First.Path))) {
				repeats = append(repeats, c.Repeat)
			}
		}
	}
	return repeats
}
