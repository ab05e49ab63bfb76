package outline

import (
	"iter"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

const (
	maxHead = 50  // tokens before a name in which its type is looked for
	maxKey  = 200 // bytes; a longer key is not passed on to the symbols inside it
)

// A parser reads ranges of tokens, lo up to but not including hi, in which a group counts as one.
type parser struct {
	*scanner
	file    *graph.File
	keys    lang.Keys
	imports []imported
	angles  map[int]int
	types   map[string]*lang.Suite // by key
	members map[int]string         // by symbol: the key of the type that its name or an extension puts it in
	suites  map[int]*lang.Suite    // by symbol, of the tests
}

// A scope is where a statement stands.
type scope struct {
	key   string     // what the keys of its definitions begin with
	id    string     // of the symbol around it
	kind  graph.Kind // of the type whose body it is
	local bool       // it is within a function or an expression, where a variable is no symbol
	title string     // of the describe blocks around it
	suite *lang.Suite
}

func (s scope) inner() scope {
	s.kind, s.local = "", true
	return s
}

// A definition is where a symbol is among the tokens.
type definition struct {
	head
	name, qualifier string
	kind            graph.Kind
	body, end       int // where its signature stops, and the token after it all
}

func parse(l *Language, name, text string) *parser {
	p := &parser{scanner: scan(l, text), keys: lang.Keys{}, angles: map[int]int{}, types: map[string]*lang.Suite{}, members: map[int]string{}, suites: map[int]*lang.Suite{}}
	// No file learns more from another than that it exists, so all have one shape.
	p.file = &graph.File{Path: name, Language: l.name, Lines: lang.Lines(text), Test: filekind.IsTest(name), Warning: string(p.warning), Shape: "outline"}
	if ext := path.Ext(name); l.declarators && ext != ".c" && (ext != ".h" || p.looksLikeCPlusPlus()) {
		p.file.Language = "cpp"
	}
	p.imports = p.includes
	p.matchAngles(0, len(p.tokens))
	p.block(0, len(p.tokens), scope{suite: &lang.Suite{}})
	for i := range p.file.Symbols {
		s := &p.file.Symbols[i]
		if owner := p.members[i]; p.types[owner] != nil {
			s.Parent = graph.ID(name, owner)
		}
		p.file.Relations = append(p.file.Relations, p.suites[i].Link(s)...)
	}
	for _, macro := range p.macros {
		macro.Key = p.keys.Take(macro.Name)
		p.file.Symbols = append(p.file.Symbols, macro)
	}
	slices.SortStableFunc(p.file.Symbols, func(a, b graph.Symbol) int { return a.Line - b.Line })
	return p
}

func (p *parser) block(lo, hi int, in scope) {
	for lo < hi {
		if p.declarators {
			lo = max(lo+1, p.declaration(lo, hi, in))
		} else {
			lo = max(lo+1, p.statement(lo, hi, in))
		}
	}
}

// groups reads the inside of each group in a range. The members of an anonymous class belong to the symbol around it.
func (p *parser) groups(lo, hi int, in scope) {
	inner := in
	for i := lo; i < hi; i = p.next(i) {
		if p.keywords[p.at(i)] == graph.Class && (p.at(i) == "object" || p.at(i-1) == "new") {
			inner.kind, inner.local = graph.Class, false
		}
		if p.at(i) == "{" {
			p.block(i+1, p.last(i), inner)
			inner = in
		} else {
			p.block(i+1, p.last(i), in)
		}
	}
}

// find returns the first of the stops in a range, or hi.
func (p *parser) find(lo, hi int, stops ...string) int {
	for lo < hi && !p.is(lo, stops...) {
		lo = p.next(lo)
	}
	return min(lo, hi)
}

// matchAngles pairs each "<" with the ">" that follows it in its group and statement, if there is one.
func (p *parser) matchAngles(lo, hi int) {
	var open []int
	for i := lo; i < hi; i = p.next(i) {
		switch p.matchAngles(i+1, p.last(i)); p.at(i) {
		case "<":
			open = append(open, i)
		case ";", "{":
			open = open[:0]
		case ">":
			if n := len(open) - 1; n >= 0 {
				p.angles[open[n]], open = i, open[:n]
			}
		}
	}
}

// over is next, and also passes over type arguments that end before hi.
func (p *parser) over(i, hi int) int {
	if p.at(i) == "<" && p.angles[i] > i && p.angles[i] < hi {
		return p.angles[i] + 1
	}
	return p.next(i)
}

// items yields the ranges between the commas of a range.
func (p *parser) items(lo, hi int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for end := lo; lo < hi; lo, end = end+1, end+1 {
			for end < hi && p.at(end) != "," {
				end = p.over(end, hi)
			}
			if end > lo && !yield(lo, min(end, hi)) {
				return
			}
		}
	}
}

// spell returns a range as it is written.
func (p *parser) spell(lo, hi int) string {
	if hi = min(hi, len(p.tokens)); lo >= hi {
		return ""
	}
	return p.text[p.tokens[lo].start : int(p.tokens[hi-1].start)+len(p.tokens[hi-1].text)]
}

func unquote(text string) string { return strings.Trim(text, "\"'`:") }

func join(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

// define adds a symbol, and returns the scope of its body.
func (p *parser) define(d definition, in scope) scope {
	first, index := p.token(d.start), len(p.file.Symbols)
	s := graph.Symbol{
		Name: lang.OneLine(d.name), Kind: d.kind, Parent: in.id, Line: int(first.line), EndLine: int(max(first.line, p.token(d.end-1).endLine)),
		Signature: strings.TrimSuffix(lang.Signature(p.spell(d.start, d.body)), ";"), Doc: prose(p.docs[d.first]),
	}
	if s.Name == "" {
		return in.inner()
	}
	owner := join(in.key, lang.OneLine(d.qualifier))
	if s.Kind == graph.Function && (in.kind != "" || p.declarators && d.qualifier != "") {
		s.Kind = graph.Member
	} else if s.Kind == graph.Variable && in.kind != "" {
		s.Kind = graph.Property
	}
	s.Key = p.keys.Take(join(owner, in.title+s.Name))
	if d.qualifier != "" || in.kind == extension {
		p.members[index] = owner
	}
	suite := in.suite
	if p.types[owner] != nil {
		suite = p.types[owner]
	}
	if s.Test = p.isTest(d, s); s.Test {
		p.suites[index], p.file.Test = suite, true
	} else if p.setUps[s.Name] || slices.ContainsFunc(d.annotations, func(name string) bool { return p.setUps[name] }) {
		suite.SetUps = append(suite.SetUps, graph.ID(p.file.Path, s.Key))
	}
	p.file.Symbols = append(p.file.Symbols, s)
	body := scope{key: s.Key, id: graph.ID(p.file.Path, s.Key), local: true, suite: in.suite}
	if len(body.key) > maxKey {
		body.key = ""
	}
	if isType(d.kind) {
		body.kind, body.local, body.suite = d.kind, false, &lang.Suite{Outer: in.suite}
		p.types[s.Key] = body.suite
	}
	return body
}

func isType(kind graph.Kind) bool {
	return lang.OneOf(kind, graph.Class, graph.Struct, graph.Interface, graph.Enum, graph.Module)
}

// isTest reports whether a runner starts a symbol.
func (p *parser) isTest(d definition, s graph.Symbol) bool {
	if d.kind != graph.Function {
		return d.kind == graph.TestCase
	}
	if slices.ContainsFunc(d.annotations, func(name string) bool { return p.tests[name] }) {
		return true
	}
	isHidden := p.is(d.start, "private", "fileprivate", "protected")
	byName := strings.HasPrefix(s.Name, "test") && (s.Kind == graph.Member || p.declarators) && !isHidden
	return p.file.Test && (byName || slices.Contains(strings.Fields(s.Doc), "@test"))
}

// prose returns a comment without its marks.
func prose(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		text.WriteString(strings.TrimSpace(strings.TrimLeft(line, " \t/*#!")))
		text.WriteByte('\n')
	}
	return strings.TrimSpace(text.String())
}
