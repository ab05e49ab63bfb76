package python

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// assignment reads an assignment of any kind, or an expression.
func (p *parser) assignment(ts []token, s *scope) {
	if ts[0].text == "__all__" && s.kind == moduleScope {
		p.exports(ts[1:])
	}
	if ts[0].text == "pytestmark" {
		p.marked = nil
		p.readMarks(ts)
		s.fixtures = p.marked
	}
	kind, rest := graph.Variable, ts
	if ts[0].text == "type" && named(ts[1:]) {
		_, value := cut(ts, "=")
		kind, rest = graph.Type, value
	}
	var targets [][]token
	for i := find(rest, "="); i < len(rest); i = find(rest, "=") {
		targets, rest = append(targets, rest[:i]), rest[i+1:]
	}
	switch {
	case kind == graph.Type:
		targets = [][]token{ts[1:2]}
	case targets == nil && find(ts, ":") < len(ts):
		targets, rest = [][]token{ts}, nil
	case targets == nil:
		if named(ts) && isAugmented(ts[1:]) && s.kind != moduleScope {
			p.bind(s, ts[0], binding{})
		}
		p.scan(ts, s)
		return
	}
	symbols, uses := len(p.file.Symbols), len(p.uses)
	value := p.operand(rest, s)
	for _, target := range targets {
		b := binding{value: value}
		target, annotation := cut(target, ":")
		if annotated := p.annotation(annotation, s, false); annotated != nil {
			b = binding{kind: declared, value: annotated}
		}
		p.assign(target, s, b, ts)
	}
	if len(p.file.Symbols) != symbols+1 {
		return
	}
	// A lone variable owns its initialiser, and may have a docstring after it.
	symbol := &p.file.Symbols[symbols]
	if kind == graph.Type {
		symbol.Kind = kind
	}
	for i := uses; i < len(p.uses); i++ {
		p.uses[i].from = symbol.Key
	}
	p.fresh, p.documented = true, symbols
}

// isAugmented reports whether the first token is an operator such as +=.
func isAugmented(ts []token) bool {
	return len(ts) > 0 && ts[0].kind == tOperator && strings.HasSuffix(ts[0].text, "=") && !lang.OneOf(ts[0].text, "==", "!=", "<=", ">=", ":=")
}

// assign binds the names in a target. At the top of a module, a statement makes the first binding of each a symbol.
func (p *parser) assign(target []token, s *scope, b binding, statement []token) {
	switch {
	case len(target) == 0:
	case find(target, ",") < len(target):
		for item := range split(target, ",") {
			p.assign(item, s, binding{}, statement)
		}
	case len(target) == 2 && starts(target, "*"):
		p.assign(target[1:], s, binding{}, statement)
	case target[0].kind == tOpen && target[0].size == len(target):
		p.assign(inside(target), s, binding{}, statement)
	case len(target) == 1 && named(target):
		if name := target[0].text; statement != nil && s.kind == moduleScope && p.keys[name] == 0 && name != "_" {
			kind := graph.Variable
			if name == strings.ToUpper(name) && name != strings.ToLower(name) {
				kind = graph.Constant
			}
			index := p.symbol(s, name, kind, statement)
			b.key = p.file.Symbols[index].Key
		}
		p.bind(s, target[0], b)
	case len(target) == 3 && s.isSelf(target[0].text) && target[1].text == "." && named(target[2:]):
		b.in = s
		p.bind(s.parent, token{text: instanceMark + target[2].text}, b)
		p.store(target, s)
	default:
		p.store(target, s)
	}
}

// store reads an attribute or item that is assigned or deleted.
func (p *parser) store(target []token, s *scope) {
	if e := p.operand(target, s); e != nil && e.op == opIndex && len(p.uses) > 0 {
		if last := &p.uses[len(p.uses)-1]; last.predicate == graph.Reads && last.what == e.of {
			last.predicate = graph.Writes
		}
	}
}

// exports reads what follows __all__ in a statement that sets or extends it.
func (p *parser) exports(ts []token) {
	m := p.module
	if m.all == nil {
		m.all = map[string]bool{}
	}
	if starts(ts, ":") {
		_, ts = cut(ts, "=")
	}
	for _, t := range ts {
		if t.kind == tString {
			m.all[p.words.Of(t.content())] = true
		} else if t.kind == tName && t.text != "extend" && t.text != "append" {
			m.computed = true
		}
	}
}
