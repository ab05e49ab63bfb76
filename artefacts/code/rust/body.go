package rust

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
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
	for lo < hi && (p.at(lo) == "&" || p.at(lo) == "mut") {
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
			conditional := p.at(i-1) == "if" || p.at(i-1) == "while" || p.at(i-1) == "&&"
			if conditional {
				mark(&condition)
			}
			i = p.let(i+1, hi, conditional)
		case text == "for" && p.at(i+1) != "<":
			in := p.find(i, hi, "in", ";")
			body := p.find(in, hi, "{", ";")
			p.walk(in+1, body)
			mark(&condition)
			p.pattern(i+1, in, nil)
			i = body
		case text == "|" && (i == lo || p.expectsOperand(i)):
			end := p.find(i+1, hi, "|", ";")
			mark(&closure)
			p.parameters(i+1, end)
			i = end + 1
		case text == "{":
			p.block(i)
			release(&condition)
			i, head = p.next(i), false
		case text == "#" && p.at(i+1) == "[":
			i = p.next(i + 1)
		case p.isWord(i) && p.at(i+1) == ":", p.isWord(i+1) && (text == "fn" || text == "struct"): // a field's name, or an item's in a macro
			i += 2
		case p.startsPath(i) || p.isGroup(i) || text == "." || text == "<" && (i == lo || p.expectsOperand(i)):
			e, end := p.chain(i, hi, head)
			if i == lo && end == hi {
				whole = e
			}
			i = max(end, i+1)
		default:
			if text == "," || text == ";" {
				release(&closure)
			}
			head = head || text == "if" || text == "while" || text == "match"
			i++
		}
	}
	p.unbind(outer)
	p.depth--
	return whole
}

// statementItem reads an item among statements and returns where it ends, or 0 if none starts at i.
func (p *parser) statementItem(i, lo, hi int) int {
	if before := p.at(i - 1); p.inMacro || before != ";" && before != "}" && before != "{" || i == lo && before != "{" {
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
	return t.kind == keyword && t.text != "await" && t.text != "true" && t.text != "false" || t.kind == punctuation && !strings.Contains(")]}?<", t.text)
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

// pattern binds the names of a pattern that matches e.
func (p *parser) pattern(lo, hi int, e *expr) {
	if (p.at(lo) == "Some" || p.at(lo) == "Ok") && p.at(lo+1) == "(" && p.next(lo+1) == hi {
		p.pattern(lo+2, hi-1, &expr{op: unwrapped, of: e})
		return
	}
	for lo < hi && (p.at(lo) == "&" || p.at(lo) == "mut" || p.at(lo) == "ref") {
		lo++
	}
	if hi != lo+1 {
		e = nil
	}
	for i := lo; i < hi && p.step(i); i++ {
		if !p.startsPath(i) || p.at(i+1) == ":" && i+1 < hi || p.at(i) == "self" && p.at(i+1) != "::" {
			continue
		}
		r, end := p.path(i, hi)
		if name := r.name(); len(r.path) > 1 || end < hi && p.isGroup(end) || name[0] >= 'A' && name[0] <= 'Z' {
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

// chain reads an operand with the calls and fields after it.
func (p *parser) chain(i, hi int, head bool) (*expr, int) {
	e, i := p.operand(i, hi, head)
	for i < hi {
		switch text := p.at(i); {
		case text == "?":
			e, i = &expr{op: unwrapped, of: e}, i+1
		case text == "(" || text == "[":
			p.walk(i+1, p.last(i))
			e, i = nil, p.next(i)
		case text != ".":
			return e, i
		case p.at(i+1) == "await":
			i += 2
		default:
			e = &expr{op: field, of: e, name: p.name(i + 1)}
			end := i + 2
			if p.isWord(i + 1) {
				if _, end = p.path(i+1, hi); p.at(end) == "(" {
					e.op = method
					p.note(i+1, site{predicate: graph.Calls, expr: e})
					p.walk(end+1, p.last(end))
					end = p.next(end)
				}
			}
			i = end
		}
	}
	return e, i
}

func (p *parser) operand(i, hi int, head bool) (*expr, int) {
	switch p.at(i) {
	case ".":
		return nil, i
	case "(":
		return p.walk(i+1, p.last(i)), p.next(i)
	case "[":
		p.walk(i+1, p.last(i))
		return nil, p.next(i)
	case "<":
		return p.qualified(i, hi)
	}
	r, end := p.path(i, hi)
	if p.at(end) == "!" && p.isGroup(end+1) {
		p.macro(r, i, end+1)
		return nil, p.next(end + 1)
	}
	if local := p.locals[r.name()]; len(r.path) == 1 && len(local) > 0 {
		if p.at(end) == "(" {
			p.note(i, site{predicate: graph.Calls, to: r.name()})
		}
		return local[len(local)-1], end
	}
	switch {
	case len(r.path) == 1 && r.name() == "self":
		return &expr{op: declared, typ: p.scope.self}, end
	case p.at(end) == "(":
		return p.call(r, i, end), p.next(end)
	case p.at(end) == "{" && end < hi && !head:
		p.note(i, site{predicate: graph.Calls, spaces: types, ref: r})
		p.walk(end+1, p.last(end))
		return &expr{op: declared, typ: &typ{ref: r}}, p.next(end)
	}
	p.note(i, site{predicate: graph.References, spaces: types | values, ref: r})
	return &expr{op: named, typ: &typ{ref: r}}, end
}

// qualified reads <Type>::name or <Type as Trait>::name.
func (p *parser) qualified(i, hi int) (*expr, int) {
	end := p.findInType(i+1, hi, ">")
	if p.at(end+1) != "::" || !p.isWord(end+2) {
		return nil, i + 1
	}
	p.mentions(i+1, end)
	t := p.typ(i+1, end)
	if as := p.findInType(i+1, end, "as"); as < end {
		t = p.typ(as+1, end)
	}
	r, end := p.path(end+1, hi)
	if p.at(end) != "(" {
		return nil, end
	}
	if r.path[0] = "<_>"; t != nil {
		r.path = append(t.path, r.path[1:]...)
	}
	return p.call(r, i, end), p.next(end)
}

// call reads a call of the path at i, whose arguments are the group at open.
func (p *parser) call(r ref, i, open int) *expr {
	e := &expr{op: called, typ: &typ{ref: r}}
	s := site{predicate: graph.Calls, expr: e}
	if text := p.str(open + 1); envAccess(r.name()) != "" && text != "" {
		s.arg = &expr{op: quotation, name: text}
	} else if (envAccess(r.name()) != "" || r.name() == "Err") && p.isWord(open+1) && len(p.locals[p.at(open+1)]) == 0 {
		arg, _ := p.path(open+1, p.last(open))
		s.arg = &expr{op: named, typ: &typ{ref: arg}}
	}
	p.note(i, s)
	p.walk(open+1, p.last(open))
	return e
}

// envAccess says what a function of std::env does to the variable that it is given.
func envAccess(function string) graph.Predicate {
	switch function {
	case "var", "var_os":
		return graph.Reads
	case "set_var", "remove_var":
		return graph.Writes
	}
	return ""
}

// macro reads a call of the macro at i. Its arguments, the group at open, are taken for expressions.
func (p *parser) macro(r ref, i, open int) {
	defer func(was bool) { p.inMacro = was }(p.inMacro)
	p.inMacro = true
	p.note(i, site{predicate: graph.Calls, spaces: macros, ref: r})
	lo, hi := open+1, p.last(open)
	switch r.name() {
	case "quote", "quote_spanned", "parse_quote", "stringify", "cfg": // what these hold is not run
		return
	case "matches", "assert_matches":
		comma := p.find(lo, hi, ",")
		p.walk(lo, comma)
		p.arm(comma+1, hi, hi)
		return
	case "env", "option_env":
		if name := p.str(lo); name != "" {
			p.note(i, site{predicate: graph.Reads, to: "env:" + name})
		}
	case "panic", "unreachable", "todo", "unimplemented":
		p.note(i, site{predicate: graph.Raises, to: "panic"})
	}
	p.walk(lo, hi)
}
