package rust

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// block reads the braces at i: statements, the arms of a match or the fields of a value.
func (p *parser) block(i int) {
	defer func(s *scope) { p.scope = s }(p.scope)
	p.scope = p.scope.child()
	if lo, hi := i+1, p.last(i); p.find(lo, hi, "=>") < hi {
		p.arms(lo, hi)
	} else {
		p.walk(lo, hi)
	}
}

// walk reads statements or expressions. If the range is one chain of calls and fields, it returns that.
func (p *parser) walk(lo, hi int) (whole *expr) {
	p.depth++
	outer := len(p.bound)
	// What a condition binds lasts through the next block, and a closure's parameters to the end of its expression.
	condition, closure := -1, -1
	mark := func(m *int) {
		if *m < 0 {
			*m = len(p.bound)
		}
	}
	release := func(m *int) {
		if *m >= 0 {
			p.unbind(*m)
		}
		*m = -1
	}
	for lo < hi && p.is(lo, "&", "mut") {
		lo++
	}
	head := false // between if, while, for or match and its block, where "x {" is no struct
	for i := lo; i < hi && p.step(i); {
		if end := p.statementItem(i, lo, hi); end > i {
			i = end
			continue
		}
		switch text := p.at(i); {
		case text == "let":
			conditional := p.is(i-1, "if", "while", "&&")
			if conditional {
				mark(&condition)
			}
			i = p.let(i+1, hi, conditional)
		case text == "for" && p.at(i+1) != "<":
			in := p.find(i, hi, "in", ";")
			body := p.find(in, hi, "{", ";")
			items := p.walk(in+1, body)
			mark(&condition)
			p.loopPattern(i+1, in, items)
			i = body
		case text == "|" && (i == lo || p.expectsOperand(i)):
			end := p.find(i+1, hi, "|", ";")
			mark(&closure)
			if given := p.passed[i]; given != nil && p.find(i+1, end, ",") == end {
				p.typed(i+1, end, given)
			} else {
				p.parameters(i+1, end)
			}
			i = end + 1
		case text == "{":
			p.block(i)
			release(&condition)
			i, head = p.next(i), false
		case text == "$" && p.isWord(i+1) && p.at(i+1) != "crate": // a macro's parameter
			i += 2
		case p.inMacro && p.token(i).kind == literal:
			p.formatUses(i)
			i++
		case text == "#" && p.at(i+1) == "[":
			i = p.next(i + 1)
		case p.isWord(i) && p.at(i+1) == ":", p.isWord(i+1) && (text == "fn" || text == "struct"): // a field's name, or an item's in a macro
			i += 2
		case p.startsPath(i), p.isGroup(i), text == ".", text == "<" && (i == lo || p.expectsOperand(i)):
			e, end := p.chain(i, hi, head)
			if i == lo && end == hi {
				whole = e
			}
			i = max(end, i+1)
		default:
			if text == "," || text == ";" {
				release(&closure)
			}
			head = head || p.is(i, "if", "while", "match")
			i++
		}
	}
	p.unbind(outer)
	p.depth--
	return whole
}

// statementItem reads an item among statements and returns where it ends, or 0 if none starts at i.
func (p *parser) statementItem(i, lo, hi int) int {
	if p.inMacro || !p.is(i-1, ";", "}", "{") || i == lo && p.at(i-1) != "{" {
		return 0
	}
	if p.at(i) == "thread_local" || p.at(i) == "lazy_static" {
		return p.itemMacro(i, hi)
	}
	return p.item(p.head(i, hi), hi)
}

// expectsOperand tells a closure's bar and a qualified path's < from the operators.
func (p *parser) expectsOperand(i int) bool {
	t := p.token(i - 1)
	return t.kind == keyword && !p.is(i-1, "await", "true", "false") || t.kind == punctuation && !strings.Contains(")]}?<", t.text)
}

func (p *parser) let(lo, hi int, conditional bool) int {
	equals := p.findInType(lo, hi, "=")
	for p.at(equals-1) == ".." && equals < hi {
		equals = p.findInType(equals+1, hi, "=")
	}
	end := p.find(equals, hi, ";")
	if conditional {
		end = p.find(equals, hi, "{", "&&", ";")
	}
	value := end
	if i := p.find(equals, end, "else"); p.at(i-1) != "}" {
		value = i
	}
	e := p.walk(equals+1, value)
	p.walk(value, end)
	p.typed(lo, equals, e)
	return end
}

func (p *parser) parameters(lo, hi int) {
	p.split(lo, hi, ",", func(lo, hi int) { p.typed(p.head(lo, hi).start, hi, nil) })
}

// typed binds a pattern that may be followed by its type.
func (p *parser) typed(lo, hi int, e *expr) {
	colon := p.find(lo, hi, ":")
	if t := p.typ(colon+1, hi); t != nil {
		e = &expr{op: declared, typ: t}
	}
	p.mentions(colon+1, hi)
	p.pattern(lo, colon, e)
}

// loopPattern binds the pattern of a loop over items, which for "(i, x) in y.enumerate()" gives x those of y.
func (p *parser) loopPattern(lo, hi int, items *expr) {
	if items != nil && items.op == method && items.name == "enumerate" && p.at(lo+2) == "," {
		p.pattern(lo+1, lo+2, nil)
		lo, hi, items = lo+3, hi-1, items.of
	}
	p.pattern(lo, hi, &expr{op: item, of: items})
}

// pattern binds the names of a pattern that matches e.
func (p *parser) pattern(lo, hi int, e *expr) {
	if p.is(lo, "Some", "Ok") && p.at(lo+1) == "(" && p.next(lo+1) == hi {
		p.pattern(lo+2, hi-1, &expr{op: unwrapped, of: e})
		return
	}
	for lo < hi && p.is(lo, "&", "mut", "ref") {
		lo++
	}
	if hi != lo+1 {
		e = nil
	}
	for i := lo; i < hi && p.step(i); i++ {
		isField := p.at(i+1) == ":" && i+1 < hi
		if !p.startsPath(i) || isField || p.at(i) == "self" && p.at(i+1) != "::" {
			continue
		}
		r, end := p.path(i, hi)
		if name := r.name(); len(r.path) > 1 || end < hi && p.isGroup(end) || lang.IsUpper(name[0]) {
			p.note(i, site{predicate: graph.References, spaces: types | values, ref: r})
		} else {
			p.locals[name] = append(p.locals[name], e)
			p.bound = append(p.bound, name)
		}
		i = end - 1
	}
}

// unbind forgets all but the first n locals.
func (p *parser) unbind(n int) {
	for ; len(p.bound) > n; p.bound = p.bound[:len(p.bound)-1] {
		name := p.bound[len(p.bound)-1]
		p.locals[name] = p.locals[name][:len(p.locals[name])-1]
	}
}

func (p *parser) arms(lo, hi int) {
	for lo < hi {
		arrow := p.find(lo, hi, "=>")
		// An arm ends at the last comma before the next arrow, or else with its block.
		end := hi
		if following := p.find(arrow+1, hi, "=>"); following < hi {
			end = min(p.next(p.find(arrow, following, "{")), following)
			for i := p.find(arrow, following, ","); i < following; i = p.find(i+1, following, ",") {
				end = i + 1
			}
		}
		p.arm(p.head(lo, arrow).start, arrow, end)
		lo = end
	}
}

// arm reads a pattern, which stops at hi or at its guard, and the code up to end that sees its names.
func (p *parser) arm(lo, hi, end int) {
	defer p.unbind(len(p.bound))
	guard := p.find(lo, hi, "if")
	p.pattern(lo, guard, nil)
	p.walk(guard, end)
}
