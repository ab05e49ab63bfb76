package rules

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// How much an import brings into a host file. A larger file would take most of Codex's cap, and is named instead.
const (
	maxIncludedBytes = 16 << 10
	maxIncludeDepth  = 4 // as Claude has
)

// An inclusion is the lines of a part, from first up to end, that stand for one line of its source: an import of the file.
type inclusion struct {
	file       string
	first, end int
}

// newPart returns a source's text as the hosts that read a file need it.
func (p *plan) newPart(o *output, s *Source) part {
	name := o.nameFor(s)
	to, text := baseOf(name), p.bodyAt(s, name)
	if o.twin != nil {
		to.links = rootDir // the only spelling that both files can have
		text = p.rebase(s.Body, to, s.bases()...)
	}
	pt := part{source: s, body: s.Body, text: p.withoutForwarding(name, text)}
	if !strings.Contains(pt.text, "@") {
		return pt
	}
	asWritten := slices.Contains(s.from, name) && o.twin == nil
	if !asWritten {
		pt.text, pt.included = p.include(o, pt.text, to, maxIncludeDepth)
	}
	if !asWritten && !o.expandsImports(s) {
		pt.text = p.nameImports(pt.text, to)
	}
	if (p.arranged || !asWritten) && p.breaksWords(o) {
		pt.text = p.guardWords(pt.text, to)
	}
	return pt
}

// include puts a file's text in the place of each import that has a line to itself. No host
// can be left to do so: some expand no import, and Claude none from above the folder that it starts in.
func (p *plan) include(o *output, text string, to base, depth int) (string, []inclusion) {
	var all []inclusion
	lines, added := strings.Split(text, "\n"), 0
	for _, ref := range markdown.Refs(text) {
		n := ref.Line - 1
		if strings.TrimSpace(lines[n]) != "@"+ref.Text {
			continue
		}
		t, found := p.follow(ref, to)
		if !found || layoutOf(t.file()) != nil {
			continue
		}
		if o.holds(t.file()) {
			lines[n] = "See " + codeSpans(t.file()) + ", whose text is in this file too."
			continue
		}
		body := p.includable(t.file())
		if body == "" || depth == 0 {
			lines[n] = "Read @" + ref.Text + " before you start."
			continue
		}
		o.included = append(o.included, t.file())
		lines[n], _ = p.include(o, p.rebase(body, to, baseOf(t.file())), to, depth-1)
		if n+1 < len(lines) && lines[n+1] != "" {
			lines[n] += "\n"
		}
		more := strings.Count(lines[n], "\n")
		all, added = append(all, inclusion{t.file(), n + added, n + added + more + 1}), added+more
	}
	return strings.Join(lines, "\n"), all
}

// holds reports whether an output has the text of a file.
func (o *output) holds(file string) bool {
	return slices.Contains(o.included, file) || slices.ContainsFunc(o.sources, func(s *Source) bool { return s.Path == file })
}

// includable returns the text of a Markdown file that may be copied, or "".
func (p *plan) includable(file string) string {
	if !isMarkdown(file) || !p.repo.Quotable(file) || p.byName[file] != nil {
		return ""
	}
	text := p.reader.Text(file)
	if len(text) > maxIncludedBytes {
		return ""
	}
	_, text = splitMatter(text)
	_, body, _ := trimBody(text)
	return body
}

// expandsImports reports whether an import in a file comes with the source's text.
// In a scoped rule, Claude loads it at the start instead.
func (o *output) expandsImports(s *Source) bool {
	imports := hosts.Get(o.layout.host).Imports
	if o.layout.kind == instructions.Scoped {
		return imports.FromRoot || imports.InRules && s.AlwaysOn()
	}
	return o.layout.plain()
}

// nameImports turns imports into paths from the root, which an agent can open.
func (p *plan) nameImports(text string, at base) string {
	return respell(text, func(ref markdown.Ref) string {
		if ref.Kind != markdown.Import {
			return ""
		}
		if t, found := p.follow(ref, at); found {
			return codeSpans(t.file())
		}
		return ""
	})
}
