package outline

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// arguments returns the range of the arguments after the name at i, with or without brackets.
func (p *parser) arguments(i, end int) (lo, hi int) {
	if p.at(i+1) == "(" {
		return i + 2, p.last(i + 1)
	}
	return i + 1, p.find(i+1, end, "do", "{", ";")
}

// plainText returns what a string or a symbol holds, or "" if token i is none or holds code.
func (p *parser) plainText(i int) string {
	if text := p.at(i); p.token(i).kind == literal && strings.ContainsAny(text[:1], `"':`) && !strings.ContainsAny(text, "{$\n") {
		return unquote(text)
	}
	return ""
}

// definer reads a call such as attr_reader :a, :b or define('A', 1).
func (p *parser) definer(d definition, in scope) {
	d.kind, d.body = p.definers[p.keyword(d.keyword)], p.signatureEnd(d.keyword, d.end)
	inner := in.inner()
	for lo := range p.items(p.arguments(d.keyword, d.end)) {
		if d.name = p.plainText(lo); p.at(d.keyword) == "alias" && p.isWord(lo) {
			d.name = p.at(lo)
		}
		if inner = p.define(d, in); d.kind != graph.Property {
			break
		}
	}
	p.groups(d.keyword, d.end, inner)
}

// dependency reads a statement that names the file's package or imports something, if d is one.
func (p *parser) dependency(d definition, in scope) bool {
	text, i := p.keyword(d.keyword), d.keyword+1
	line := int(p.token(d.keyword).line)
	switch {
	case text == p.namespace && (p.isWord(i) || p.at(i) == "{"):
		body := p.find(i, d.end, "{", ";")
		if p.file.Package == "" {
			p.file.Package = lang.OneLine(p.spell(i, body))
		}
		p.groups(body, d.end, in)
	case p.Language.imports[text] && in.kind == "" && p.isWord(i):
		p.importNames("", i, d.end, line)
	case p.requires[text]:
		lo, hi := p.arguments(d.keyword, d.end)
		beside := text == "require_relative" || p.at(lo) == "__DIR__"
		if name := p.plainText(hi - 1); name != "" {
			p.imports = append(p.imports, imported{name: strings.TrimPrefix(name, "/"), line: line, isFile: hi == lo+1 || beside, beside: beside})
		}
	default:
		return false
	}
	return true
}

// importNames reads "a.b as c", "struct A.B" or "A\{B, C}".
func (p *parser) importNames(prefix string, lo, hi, line int) {
	for lo, hi := range p.items(lo, hi) {
		if p.keywords[p.at(lo)] != "" && p.isWord(lo+1) {
			lo++
		}
		end := p.find(lo, hi, "as", "{", ";")
		name := lang.OneLine(prefix + strings.TrimPrefix(p.spell(lo, end), `\`))
		if end < hi && p.at(end) == "{" {
			p.importNames(name, end+1, p.last(end), line)
		} else if name != "" {
			p.imports = append(p.imports, imported{name: name, line: line})
		}
	}
}

// testBlock reads a call such as it "works" do, describe("a") { or before do, if d is one.
func (p *parser) testBlock(d definition, in scope) bool {
	i := d.keyword
	if p.at(i) == "RSpec" && p.at(i+1) == "." {
		i += 2
	}
	lo, hi := p.arguments(i, d.end)
	d.body = p.find(i, d.end, "do", "{")
	callback := p.find(lo, hi, "function", "fn")
	if d.body == d.end && callback == hi {
		return false
	}
	if callback < hi {
		d.body = callback
	}
	title := unquote(p.spell(lo, p.find(lo, hi, ",")))
	switch call := p.at(i); {
	case suiteCalls[call]:
		in.title, in.suite = lang.OneLine(in.title+title)+" > ", &lang.Suite{Outer: in.suite}
		p.groups(i, d.end, in.inner())
		return true
	case testCalls[call]:
		if d.name, d.kind = title, graph.TestCase; title == "" { // it { is_expected.to be_valid }
			d.name = p.spell(d.body+1, p.last(d.body))
		}
	case p.setUps[call] && call != "init":
		d.name, d.kind, d.annotations = call, graph.Function, []string{call}
		if name := p.plainText(lo); name != "" && lang.OneOf(call, "let", "let!", "subject") {
			d.name = name
		}
	default:
		return false
	}
	p.groups(i, d.end, p.define(d, in))
	return true
}
