package python

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// maxText bounds the strings that are kept as the possible name of a type or an environment variable.
const maxText = 120

// operand is scan for tokens that may be a single operand, which it then returns.
func (p *parser) operand(ts []token, s *scope) *expr {
	if len(ts) == 0 {
		return nil
	}
	awaited := len(ts) > 1 && ts[0].text == "await"
	if awaited {
		ts = ts[1:]
	}
	if ts[0].text == "lambda" {
		p.scan(ts, s)
		return nil
	}
	e, n := p.primary(ts, s)
	if n < len(ts) {
		p.rest(ts[n:], s, e)
		return nil
	}
	if awaited {
		return &expr{op: opAwait, of: e}
	}
	return e
}

// scan records the uses in any run of expressions.
func (p *parser) scan(ts []token, s *scope) { p.rest(ts, s, nil) }

// rest is scan for tokens that follow the operand last.
func (p *parser) rest(ts []token, outer *scope, last *expr) {
	for s := outer; len(ts) > 0; {
		var sought *expr
		switch ts[0].text {
		case ",": // ends any lambda
			s = outer
		case "lambda":
			n := 1
			for n < len(ts) && ts[n].text != ":" && ts[n].text != "lambda" {
				n += ts[n].size
			}
			body := s.child(functionScope)
			for item := range split(ts[1:n], ",") {
				p.parameter(item, s, body, nil)
			}
			s, ts = body, ts[n:]
			continue
		case "not":
			ts = ts[1:]
			continue
		case "in":
			if len(ts) > 1 && ts[1].kind == tName {
				sought, ts = last, ts[1:]
			}
		}
		line := ts[0].line
		e, n := p.primary(ts, s)
		if sought != nil && e != nil && e.name == "environ" {
			p.use(graph.Reads, e, sought, s, line)
		}
		last, ts = e, ts[n:]
	}
}

// primary reads an atom with its attributes, calls and indexes, or any one other token, and says how many it took.
func (p *parser) primary(ts []token, s *scope) (e *expr, n int) {
	t := ts[0]
	switch n = t.size; {
	case t.kind == tName && starts(ts[1:], "="): // a keyword argument, or f"{x=}"
		return nil, 1
	case t.kind == tName && starts(ts[1:], ":="):
		for s.kind == comprehensionScope {
			s = s.parent
		}
		p.bind(s, t, binding{})
		return nil, 1
	case t.kind == tName:
		e = &expr{name: p.words.Of(t.text), at: t.at}
	case t.kind == tOpen:
		if first := p.group(inside(ts), s); t.text == "(" && find(inside(ts), ",") == n-2 {
			e = first
		}
	case t.kind == tString:
		if text := t.content(); text != "" && len(text) <= maxText && leadingWord(text) == text {
			e = &expr{op: opText, name: p.words.Of(text)}
		}
	case t.text == "None":
		return &expr{op: opNone}, 1
	case t.kind != tNumber:
		return nil, 1
	}
	// A dotted name is one use, made when it ends.
	line, pending := t.line, t.kind == tName
	for n < len(ts) {
		if ts[n].text == "." && named(ts[n+1:]) {
			e, line, pending = &expr{op: opAttr, name: p.words.Of(ts[n+1].text), of: e}, ts[n+1].line, true
			n += 2
			continue
		}
		if ts[n].text == "(" {
			call := len(p.uses)
			p.use(graph.Calls, e, nil, s, line)
			argument := p.group(inside(ts[n:]), s)
			if e != nil {
				p.uses[call].argument = argument
			}
			e = called(e, argument)
		} else if ts[n].text == "[" {
			if pending {
				p.use(graph.References, e, nil, s, line)
			}
			if index := p.group(inside(ts[n:]), s); index != nil && e != nil && e.name == "environ" {
				p.use(graph.Reads, e, index, s, line)
			}
			if e = (&expr{op: opIndex, of: e}); find(inside(ts[n:]), ":") < len(inside(ts[n:])) {
				e.name = slice
			}
		} else {
			break
		}
		n, pending = n+ts[n].size, false
	}
	if pending {
		p.use(graph.References, e, nil, s, line)
	}
	return e, n
}

// slice is the name of an opIndex such as x[1:].
const slice = ":"

// called returns the result of a call, given its first argument.
func called(callee, argument *expr) *expr {
	e := &expr{op: opCall, of: callee}
	switch {
	case callee == nil || callee.op != opName || argument == nil:
	case callee.name == "super":
		e.name = argument.name
	case lang.OneOf(callee.name, "sorted", "reversed", "list", "tuple", "set", "iter", "enumerate"):
		e.argument = argument
	}
	return e
}

// group reads what stands in brackets, and returns the first item if that is an operand.
func (p *parser) group(ts []token, s *scope) *expr {
	element, clauses := cut(ts, "for")
	if len(element) == len(ts) {
		first, others := cut(ts, ",")
		e := p.operand(first, s)
		p.scan(others, s)
		return e
	}
	// Only a comprehension's first iterable is evaluated outside it.
	inner := s.child(comprehensionScope)
	for clause := range split(clauses, "for") {
		targets, source := cut(clause, "in")
		source, conditions := cut(source, "if")
		p.loop(targets, source, s, inner)
		p.scan(conditions, inner)
		s = inner
	}
	p.scan(element, inner)
	return nil
}

// annotation records the uses in a type, and returns a value of it if it names one class.
// If yielded, the value is that which an iterator of this type gives.
func (p *parser) annotation(ts []token, s *scope, yielded bool) *expr {
	var only *expr
	members := 0
	for member := range split(ts, "|") {
		if !starts(member, "None") {
			only = p.member(member, s, yielded)
			members++
		}
	}
	if members != 1 {
		return nil
	}
	return only
}

// The names of an opInstance whose items have a declared type.
const sequence, mapping = "sequence", "mapping"

var (
	sequences = lang.Set(`list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence AbstractSet Collection
		Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator`)
	mappings = lang.Set("dict Dict defaultdict DefaultDict OrderedDict Mapping MutableMapping")
)

// member is annotation for one member of a union.
func (p *parser) member(ts []token, s *scope, yielded bool) *expr {
	if len(ts) == 1 && ts[0].kind == tString && len(ts[0].text) <= maxText {
		quoted := lexer{src: ts[0].content()}
		inner, _ := quoted.next()
		for i := range inner {
			inner[i].line, inner[i].at = ts[0].line, ts[0].at
		}
		return p.annotation(inner, s, yielded)
	}
	if starts(ts, "[") && ts[0].size == len(ts) { // the parameters of a Callable
		for item := range split(inside(ts), ",") {
			p.annotation(item, s, false)
		}
		return nil
	}
	open := find(ts, "[")
	head := p.operand(ts[:open], s)
	if head == nil || head.op != opName && head.op != opAttr || head.name == "Literal" {
		p.scan(ts[open:], s)
		return nil
	}
	var arguments []*expr
	if open < len(ts) {
		for item := range split(inside(ts[open:]), ",") {
			if head.name == "Annotated" && len(arguments) > 0 {
				p.scan(item, s)
			} else if len(item) > 1 || !starts(item, "None") {
				arguments = append(arguments, p.annotation(item, s, false))
			}
		}
	}
	switch head.name {
	case "Optional", "Union", "Annotated", "ClassVar", "Final", "TypeAlias":
		if len(arguments) == 1 {
			return arguments[0]
		}
		return nil
	case "type", "Type":
		if len(arguments) == 1 && arguments[0] != nil {
			return arguments[0].of
		}
	case "Iterator", "Generator", "AsyncIterator", "AsyncGenerator":
		if yielded && len(arguments) > 0 {
			return arguments[0]
		}
	}
	instance := &expr{op: opInstance, of: head}
	isPlainTuple := strings.EqualFold(head.name, "tuple") && len(arguments) == 2 && ts[len(ts)-2].text == "..."
	switch {
	case len(arguments) > 0 && sequences[head.name], isPlainTuple:
		instance.argument, instance.name = arguments[0], sequence
	case len(arguments) == 2 && mappings[head.name]:
		instance.argument, instance.name = arguments[1], mapping
	}
	return instance
}
