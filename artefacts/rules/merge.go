package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A piece is a paragraph, and the files that have it at this place.
type piece struct {
	text  string
	files []*status
}

// adoptPlain turns always-on files into rules, one for each stretch of text
// that the same files share. Each file is its rules again, in the order of
// their names. It returns the rule files that it did not also take.
func (im *Import) adoptPlain(plain, single []*status) (rest []*status) {
	// AGENTS.md leads, so that sharing pushes none of its text past the Codex cap.
	if i := slices.IndexFunc(plain, func(f *status) bool { return f.name == agentsFile }); i > 0 {
		plain = slices.Concat(plain[i:i+1], plain[:i], plain[i+1:])
	}
	var pieces []piece
	for _, f := range plain {
		im.taken[f.name] = f
		known := im.survey.listLines()
		if planned := im.survey.byReal[f.real]; planned != nil { // written by hand before the first render
			known = append(known, paragraphTexts(planned.doc.body)...)
		}
		texts := slices.DeleteFunc(paragraphTexts(f.disk.body), func(text string) bool { return slices.Contains(known, text) })
		pieces = mergeParagraphs(pieces, f, texts)
	}
	for _, f := range single {
		if !f.layout.asSource(f.disk).AlwaysOn() || !findRun(pieces, f) {
			rest = append(rest, f)
		}
	}
	number := 0
	for _, s := range im.survey.sources.Rules {
		number = max(number, numberOf(s.Name))
	}
	runs := group(pieces)
	step := min(10, max(1, (999-number)/max(1, len(runs))))
	width := max(3, len(strconv.Itoa(number+step*len(runs))))
	for _, run := range runs {
		number += step
		s := im.addRule(fmt.Sprintf("%0*d-%s", width, number, title(run.text)), run.text)
		for _, f := range run.files {
			if f.layout.plain() {
				s.claim(f)
			} else if with := *s; im.join(&with, f) {
				*s = with
			} else {
				delete(s.extra, f.layout.host)
				rest = append(rest, f)
			}
		}
	}
	return rest
}

func paragraphTexts(body string) []string {
	var texts []string
	for _, p := range instructions.Paragraphs(body) {
		texts = append(texts, p.Text)
	}
	return texts
}

// mergeParagraphs adds a file's paragraphs to the pieces, sharing those that come in the same order.
func mergeParagraphs(pieces []piece, f *status, texts []string) []piece {
	var have []string
	for _, p := range pieces {
		have = append(have, p.text)
	}
	var woven []piece
	done := 0
	for _, h := range append(diff.Lines(have, texts), diff.Hunk{A0: len(have), A1: len(have)}) {
		common := pieces[done:h.A0]
		// A heading that two files happen to share stays with what each puts under it.
		shared := len(common)
		for shared > 0 && isHeading(common[shared-1].text) && (h.A0 < h.A1 || h.B0 < h.B1) {
			shared--
		}
		for _, p := range common[:shared] {
			woven = append(woven, piece{p.text, append(slices.Clip(p.files), f)})
		}
		woven = append(woven, pieces[done+shared:h.A1]...)
		for _, text := range texts[h.B0-(len(common)-shared) : h.B1] {
			woven = append(woven, piece{text, []*status{f}})
		}
		done = h.A1
	}
	return woven
}

// isHeading reports whether a paragraph is a heading or a dividing line, and nothing more.
func isHeading(text string) bool {
	return !strings.Contains(text, "\n") && strings.HasPrefix(text, "#") || strings.Trim(text, "-*_ ") == ""
}

// findRun adds a rule file to the pieces that spell its whole text, if the same other hosts' files have them all.
func findRun(pieces []piece, f *status) bool {
	texts := paragraphTexts(f.disk.body)
	for i := 0; i+len(texts) <= len(pieces); i++ {
		run, files := pieces[i:i+len(texts)], pieces[i].files
		if slices.EqualFunc(run, texts, func(p piece, text string) bool {
			return p.text == text && slices.Equal(p.files, files) && !importsHostFile(p)
		}) && !slices.ContainsFunc(files, func(g *status) bool { return g.layout == f.layout }) {
			for j := range run {
				run[j].files = append(slices.Clip(files), f)
			}
			return true
		}
	}
	return false
}

// group joins neighbours that the same files have. A line that imports
// another host file stays apart, since it is no text to share.
func group(pieces []piece) []piece {
	var runs []piece
	for i, p := range pieces {
		if i > 0 && slices.Equal(p.files, pieces[i-1].files) && !importsHostFile(p) && !importsHostFile(pieces[i-1]) {
			runs[len(runs)-1].text += "\n\n" + p.text
		} else {
			runs = append(runs, p)
		}
	}
	return runs
}

func importsHostFile(p piece) bool {
	return slices.ContainsFunc(instructions.ImportsOf(p.files[0].name, p.text), func(name string) bool { return layoutOf(name) != nil })
}

// How much of its first heading or line names a rule, so that the file's name stays readable.
const (
	titleWords    = 5
	maxTitleBytes = 48
)

// title names a rule after its opening.
func title(text string) string {
	first := ""
	for _, b := range markdown.Blocks(text) {
		if b.Kind != markdown.Comment && len(b.Lines) > 0 {
			first = b.Lines[0].Text
			break
		}
	}
	if strings.HasPrefix(first, "@") {
		first = "import " + first
	}
	words := strings.Split(slug(strings.ReplaceAll(first, ".md", "")), "-")
	name := strings.Join(words[:min(len(words), titleWords)], "-")
	return cmp.Or(strings.TrimRight(name[:min(len(name), maxTitleBytes)], "-"), "instructions")
}

// numberOf returns the three-digit number that orders a rule, or 0.
func numberOf(name string) int {
	digits, _, _ := strings.Cut(name, "-")
	if n, err := strconv.Atoi(digits); err == nil && len(digits) == 3 {
		return n
	}
	return 0
}
