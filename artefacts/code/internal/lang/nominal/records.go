package nominal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// describe fills in a file's records.
func (p *Parser) describe(w *world, file *graph.File) {
	var shape []string
	for _, d := range p.all {
		if d.kind == graph.Module && file.Package == "" {
			file.Package = d.qualified
		}
		shape = append(shape, fmt.Sprint(d.key, d.kind, d.qualified, d.typeParams, d.typ, d.items, d.bases, d.params, d.least, d.most, d.flags))
		for _, imp := range d.imports {
			imp.At = 0
			shape = append(shape, fmt.Sprint(imp))
		}
	}
	file.Shape = digest.Of(shape...)
	file.Relations = walk(w, p)
	file.Warning = string(p.warning)
	if p.Text(1) == "package" {
		file.Doc = p.doc(1, "/**")
	}
	slices.SortStableFunc(p.all, func(a, b *decl) int { return cmp.Compare(a.head, b.head) })
	for _, d := range p.all {
		if d.kind != graph.Module {
			s := p.symbol(d)
			file.Symbols = append(file.Symbols, s)
			file.Test = file.Test || s.Test
		}
	}
	file.Test = file.Test || slices.ContainsFunc(strings.Split(file.Path, "/"), func(folder string) bool {
		return folder == "test" || folder == "tests" || strings.HasSuffix(folder, ".Tests")
	})
}

func (p *Parser) symbol(d *decl) graph.Symbol {
	head := p.at(d.head)
	s := graph.Symbol{
		Key: d.key, Name: strings.TrimPrefix(d.name, "@"), Kind: d.kind,
		Line: head.line, EndLine: max(head.line, p.at(d.last).line),
		Signature: lang.Signature(p.source[head.start:max(head.start, p.at(d.body-1).end)]),
		Doc:       cmp.Or(p.doc(d.first, "/**"), p.doc(d.first, "///")),
	}
	if d.parent.kind != graph.Module {
		s.Parent = d.parent.id()
	}
	s.Test = p.isTest(d)
	return s
}

func (p *Parser) isTest(d *decl) bool { return d.isCallable() && p.isAnnotated(d, p.dialect.Tests) }

func (p *Parser) isAnnotated(d *decl, with lang.Words) bool {
	return slices.ContainsFunc(d.annotations, func(at int) bool {
		name, _ := p.Type(at)
		return with[strings.TrimSuffix(Last(name), "Attribute")]
	})
}

// doc returns the comment that opens with mark before token i, without its marks or the tags that only divide it.
func (p *Parser) doc(i int, mark string) string {
	_, text, found := strings.Cut(p.source[p.at(i-1).end:max(p.at(i-1).end, p.at(i).start)], mark)
	if !found {
		return ""
	}
	if mark == "/**" {
		text, _, _ = strings.Cut("*"+text, "*/")
	}
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if mark == "///" && lines != nil && !strings.HasPrefix(line, mark) {
			continue
		}
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, mark[1:2])))
	}
	text = strings.Join(lines, "\n")
	for _, tag := range []string{"<summary>", "</summary>", "<inheritdoc/>", "<inheritdoc />"} {
		text = strings.ReplaceAll(text, tag, "")
	}
	return strings.Clone(strings.TrimSpace(text))
}
