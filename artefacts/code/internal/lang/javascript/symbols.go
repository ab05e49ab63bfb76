package javascript

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// A definition is a symbol while its file is being parsed.
type definition struct {
	mark
	*decl
	parent    *decl
	label     string // its key within the parent
	body, end int
	group     *lang.Suite // of a test or a hook
}

// open makes d a symbol, and the owner of all that is read until close is given the result.
func (p *parser) open(d *decl, kind graph.Kind, from mark) int {
	d.kind = kind
	p.definitions = append(p.definitions, definition{mark: from, decl: d, parent: p.owner, label: d.name})
	p.owner = d
	return len(p.definitions) - 1
}

// endSignature ends a symbol's signature before the current token. Like close, it ignores -1.
func (p *parser) endSignature(symbol int) {
	if symbol >= 0 && p.definitions[symbol].body == 0 {
		p.definitions[symbol].body = p.previous
	}
}

func (p *parser) close(symbol int) {
	if symbol >= 0 {
		p.endSignature(symbol)
		p.definitions[symbol].end, p.owner = p.previous, p.definitions[symbol].parent
	}
}

// adopt makes d a symbol that began at from, after the fact. It takes the uses of the present
// owner from an index on, and refers to the methods and values from another, whose keys stay as they are.
func (p *parser) adopt(d *decl, uses, symbols int, from mark) {
	for i := uses; i < len(p.uses); i++ {
		if u := &p.uses[i]; u.from == p.owner && u.predicate != graph.Imports {
			u.from = d
		}
	}
	for _, inner := range p.definitions[symbols:] {
		if inner.parent == p.owner && lang.OneOf(inner.kind, graph.Member, graph.Property, graph.Variable, graph.Constant) {
			p.uses = append(p.uses, use{from: d, to: inner.ref(), predicate: graph.References, line: p.line(inner.offset), inferred: true})
		}
	}
	whole := definition{mark: from, decl: d, parent: p.owner, label: d.name, body: p.previous, end: p.previous}
	p.definitions = slices.Insert(p.definitions, symbols, whole)
}

// nameSymbols gives out keys, and folds each overload into the last of its run, which has the body.
func (p *parser) nameSymbols() {
	keys, prefix, doc := lang.Keys{}, len(p.file.Path)+1, ""
	var overloads []*decl
	tests := map[int]*lang.Suite{} // by symbol
	for i, d := range p.definitions {
		if d.comment != "" {
			doc = prose(d.comment)
		}
		if p.isOverload(i) {
			overloads = append(overloads, d.decl)
			continue
		}
		s := graph.Symbol{
			Key: d.label, Name: d.name, Kind: d.kind, Line: p.line(d.offset), EndLine: p.line(max(d.offset, d.end-1)),
			Signature: strings.TrimSuffix(lang.Signature(p.src[d.offset:max(d.offset, d.body)]), ";"), Doc: doc, Test: d.kind == graph.TestCase,
		}
		if d.parent != nil {
			if s.Parent = d.parent.id; s.Parent != "" && len(s.Parent)-prefix <= maxKeyBytes {
				s.Key = s.Parent[prefix:] + "." + s.Key
			}
		}
		if s.Key == "" || strings.Contains(s.Key, "~") { // a quoted name must not look like a numbered key
			s.Key = strings.ReplaceAll(s.Key, "~", "-") + "_"
		}
		s.Key = keys.Take(s.Key)
		for _, same := range append(overloads, d.decl) {
			same.id = graph.ID(p.file.Path, s.Key)
		}
		if s.Test {
			tests[len(p.file.Symbols)] = d.group
		} else if d.group != nil {
			d.group.SetUps = append(d.group.SetUps, d.id)
		}
		p.file.Symbols, overloads, doc = append(p.file.Symbols, s), nil, ""
	}
	for i := range p.file.Symbols {
		p.file.Relations = append(p.file.Relations, tests[i].Link(&p.file.Symbols[i])...)
	}
}

func (p *parser) isOverload(i int) bool {
	if i+1 == len(p.definitions) {
		return false
	}
	d, next := p.definitions[i], p.definitions[i+1]
	bodiless := lang.OneOf(d.kind, graph.Function, graph.Member) && d.body == d.end
	return bodiless && next.kind == d.kind && next.name == d.name && next.parent == d.parent
}
