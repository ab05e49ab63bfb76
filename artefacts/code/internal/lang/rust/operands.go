package rust

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// chain reads an operand with the calls and fields after it.
func (p *parser) chain(i, hi int, head bool) (*expr, int) {
	e, i := p.operand(i, hi, head)
	for i < hi {
		switch text := p.at(i); {
		case text == "?":
			e, i = &expr{op: unwrapped, of: e}, i+1
		case text == "(" || text == "[":
			p.walk(i+1, p.last(i))
			isIndex := text == "[" && p.find(i+1, p.last(i), "..") == p.last(i)
			if e, i = (&expr{op: item, of: e, name: "[]"}), p.next(i); !isIndex {
				e = nil
			}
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
					if passesItem[e.name] {
						p.passed[end+1] = &expr{op: item, of: e.of}
					}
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
