package python

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// symbol adds a definition to s, and returns its index.
func (p *parser) symbol(s *scope, name string, kind graph.Kind, text []token) int {
	first, last := text[0], text[len(text)-1]
	symbol := graph.Symbol{Name: p.words.Of(name), Kind: kind, Line: first.line, EndLine: last.end, Signature: p.signature(text)}
	key := symbol.Name
	if s.key != "" {
		key, symbol.Parent = s.key+"."+name, graph.ID(p.file.Path, s.key)
	}
	symbol.Key = p.keys.Take(key)
	p.file.Symbols = append(p.file.Symbols, symbol)
	return len(p.file.Symbols) - 1
}

// signature spells tokens on one line, without the comments between them.
func (p *parser) signature(ts []token) string {
	var b strings.Builder
	end := ts[0].at
	for i, t := range ts {
		if b.Len() > lang.MaxRead {
			break
		}
		switch gap := p.src[end:t.at]; {
		case !strings.Contains(gap, "\n"):
			b.WriteString(gap[:min(len(gap), lang.MaxRead)])
		case t.kind != tClose && ts[i-1].kind != tOpen:
			b.WriteByte(' ')
		}
		if t.text != "," || i+1 == len(ts) || ts[i+1].kind != tClose || ts[i+1].line == t.line {
			b.WriteString(t.text[:min(len(t.text), lang.MaxRead)])
		}
		end = t.at + len(t.text)
	}
	return lang.OneLine(b.String())
}

// document records a docstring, without its indentation.
func (p *parser) document(ts []token) {
	var doc strings.Builder
	for _, t := range ts {
		if t.kind == tString {
			doc.WriteString(t.content())
		}
	}
	lines := strings.Split(strings.ReplaceAll(doc.String(), "\\\n", ""), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	if text := strings.TrimSpace(strings.Join(lines, "\n")); p.documented < 0 {
		p.file.Doc = text
	} else {
		p.file.Symbols[p.documented].Doc = text
	}
}

// define reads the header of a function or class, whose name begins rest, and makes inner its body.
func (p *parser) define(inner *block, header, rest []token) {
	s, owner, name := inner.scope, inner.scope.owner, rest[0]
	b, kind, body := binding{kind: function}, graph.Function, s.child(functionScope)
	if inner.keyword == "class" {
		b.kind, b.body, kind, body.kind = class, body, graph.Class, classScope
	} else if s.kind == classScope {
		kind = graph.Member
	}
	index := p.symbol(s, name.text, kind, header)
	b.key = p.file.Symbols[index].Key
	body.key, p.from = b.key, b.key
	if starts(header, "async") {
		b.traits = coroutine
	}
	if len(p.decorators) == 0 {
		p.autouse, p.marked = false, nil
	}
	if b.traits |= p.decorate(s); b.kind == function && (p.autouse || setUpNames[name.text]) {
		b.traits |= setUp
	}
	body.fixtures = p.marked

	if rest = rest[1:]; starts(rest, "[") {
		for parameter := range split(inside(rest), ",") {
			p.parameter(parameter, s, body, nil)
		}
		rest = rest[rest[0].size:]
	}
	var list []token
	if starts(rest, "(") {
		list, rest = inside(rest), rest[rest[0].size:]
	} else if b.kind == function {
		p.warning.Note(name.line, "a function has no parameter list")
	}
	if b.kind == class {
		p.bases(list, s, body)
	} else {
		test := strings.HasPrefix(name.text, "test") && b.traits&(pytestFixture|property) == 0
		collected := s.kind == moduleScope || s.kind == classScope && (strings.Contains(owner.name, "Test") || len(s.bases) > 0)
		p.file.Symbols[index].Test = test && collected && isTestModule(p.file.Path)
		if test && s.kind == classScope {
			p.methods[index] = owner
		}
		for _, fixture := range p.marked {
			p.use(graph.References, &expr{op: opFixture, name: fixture}, nil, s, name.line)
		}
		p.parameters(list, body, name.text, b.traits, p.file.Symbols[index].Test || b.traits&pytestFixture != 0)
		if starts(rest, "->") {
			b.value = p.annotation(rest[1:], s, b.traits&(pytestFixture|contextManager) != 0)
		}
	}
	inner.scope, inner.symbol, body.owner = body, index, p.bind(s, name, b)
	if b.traits&setUp != 0 {
		s.setUps = append(s.setUps, body.owner)
	}
	p.fresh, p.documented = true, index
}

// decorate credits the waiting decorators to the definition being read, and returns what they make of it.
func (p *parser) decorate(s *scope) (traits trait) {
	for i := p.decorated; len(p.decorators) > 0 && i < len(p.uses); i++ {
		p.uses[i].from = p.from
	}
	for _, d := range p.decorators {
		if d.what != nil && d.what.op == opCall {
			d.what = d.what.of
		}
		if d.what == nil {
			continue
		}
		p.use(graph.DecoratedBy, d.what, nil, s, d.line)
		switch d.what.name {
		case "property", "cached_property", "abstractproperty":
			traits |= property
		case "overload", "setter", "deleter":
			traits |= secondary
		case "staticmethod":
			traits |= static
		case "classmethod":
			traits |= classMethod
		case "fixture":
			traits |= pytestFixture
		case "contextmanager", "asynccontextmanager":
			traits |= contextManager
		}
	}
	return traits
}

func (p *parser) bases(list []token, s, body *scope) {
	for item := range split(list, ",") {
		base := p.operand(item, s).unindexed()
		if !starts(item[1:], "=") { // as in metaclass=
			body.bases = append(body.bases, base)
			p.use(graph.InheritsFrom, base, nil, s, item[0].line)
		}
	}
}

// parameters binds those of a function. If injected, pytest fills them with the fixtures of their names.
func (p *parser) parameters(list []token, body *scope, name string, traits trait, injected bool) {
	s := body.parent
	receiver := s.kind == classScope && traits&static == 0
	for item := range split(list, ",") {
		var value *expr
		switch {
		case !named(item):
		case receiver:
			value = &expr{op: opClass}
			if traits&classMethod == 0 && name != "__new__" && name != "__init_subclass__" && name != "__class_getitem__" {
				value, body.self = &expr{op: opInstance, of: value}, p.words.Of(item[0].text)
			}
			p.bind(body, item[0], binding{kind: declared, value: value, in: s})
			receiver = false
			continue
		case injected && item[0].text != name:
			value = &expr{op: opFixture, name: p.words.Of(item[0].text)}
			p.use(graph.References, value, nil, s, item[0].line)
		}
		p.parameter(item, s, body, value)
		receiver = false
	}
}

// parameter binds one in body. Its annotation and default belong to the scope around.
func (p *parser) parameter(item []token, s, body *scope, value *expr) {
	item, fallback := cut(item, "=")
	name, annotation := cut(item, ":")
	p.scan(fallback, s)
	b := binding{in: s, value: value}
	if annotated := p.annotation(annotation, s, false); annotated != nil && len(name) == 1 {
		b.kind, b.value = declared, annotated
	}
	if len(name) > 0 && name[len(name)-1].kind == tName {
		p.bind(body, name[len(name)-1], b)
	}
}
