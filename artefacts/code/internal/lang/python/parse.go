package python

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// parser reads a file's statements into scopes, symbols and uses.
type parser struct {
	lexer
	module   *module
	file     *graph.File
	keys     lang.Keys
	uses     []use
	bindings []*binding
	methods  map[int]*binding // the classes of methods named like tests, by symbol
	words    lang.Copies

	blocks     []block
	from       string   // the key that uses are credited to
	last       int      // the line on which the last statement ended
	decorators []use    // waiting for their definition
	decorated  int      // where their own uses begin
	autouse    bool     // one of them makes a fixture run for every test
	marked     []string // the fixtures that they name
	fresh      bool     // a string here is a docstring
	documented int      // of this symbol, or with -1 of the file
}

// block is an indented suite.
type block struct {
	indent  int // of its header
	keyword string
	scope   *scope
	symbol  int // the one that it is the body of, or -1
}

func parse(path, src string) *parser {
	m := &module{path: path, dotted: map[string]bool{}}
	m.top = &scope{module: m}
	p := &parser{
		lexer: lexer{src: src, line: 1}, module: m, keys: lang.Keys{}, methods: map[int]*binding{}, words: lang.Copies{},
		file:   &graph.File{Path: path, Language: "python", Lines: lang.Lines(src), Test: isTestFile(path)},
		blocks: []block{{indent: -1, scope: m.top, symbol: -1}}, fresh: true, documented: -1,
	}
	for ts, indent := p.next(); len(ts) > 0; ts, indent = p.next() {
		if p.dedent(indent); len(p.blocks) > maxNesting {
			p.warning.Note(ts[0].line, "blocks are nested too deeply")
			break
		}
		p.statement(ts, indent)
		p.last = ts[len(ts)-1].end
	}
	p.dedent(0)
	p.file.Warning = string(p.warning)
	p.lexer = lexer{}
	return p
}

func (p *parser) block() block { return p.blocks[len(p.blocks)-1] }

func (p *parser) dedent(indent int) {
	for b := p.block(); b.indent >= indent; b = p.block() {
		if b.symbol >= 0 {
			p.file.Symbols[b.symbol].EndLine = p.last
		}
		p.blocks, p.fresh = p.blocks[:len(p.blocks)-1], false
	}
}

// statement reads one logical line.
func (p *parser) statement(ts []token, indent int) {
	outer := p.block()
	s, keyword := outer.scope, ts[0].text
	p.from = s.key
	skip := 1
	if keyword == "async" && len(ts) > 1 {
		keyword, skip = ts[1].text, 2
	}
	switch keyword {
	case "@":
		if len(p.decorators) == 0 {
			p.decorated, p.autouse, p.marked = len(p.uses), false, nil
		}
		p.readMarks(ts)
		p.decorators = append(p.decorators, use{what: p.operand(ts[1:], s), line: ts[0].line})
		return
	case "def", "class", "if", "elif", "else", "while", "for", "try", "except", "finally", "with":
	default: // match and case are keywords only here
		if !(keyword == "match" && ts[len(ts)-1].text == ":" || keyword == "case" && outer.keyword == "match") {
			p.simples(ts, s)
			return
		}
	}
	header, body := cut(ts, ":")
	if len(header) == len(ts) {
		p.warning.Note(ts[0].line, "a colon is missing after "+keyword)
	}
	inner := block{indent, keyword, s, -1}
	p.fresh = false
	switch rest := header[min(skip, len(header)):]; keyword {
	case "def", "class":
		if named(rest) {
			p.define(&inner, header, rest)
		} else {
			p.warning.Note(ts[0].line, "a name is missing after "+keyword)
		}
	case "for":
		targets, source := cut(rest, "in")
		p.loop(targets, source, s, s)
	case "with", "except":
		p.items(rest, s, keyword, skip > 1)
	case "case":
		pattern, guard := cut(rest, "if")
		p.pattern(pattern, s)
		p.scan(guard, s)
	default:
		p.scan(rest, s)
	}
	p.decorators = p.decorators[:0]
	p.blocks = append(p.blocks, inner)
	p.from = inner.scope.key
	p.simples(body, inner.scope)
}

// loop reads "targets in source", and binds the targets in the scope inner.
func (p *parser) loop(targets, source []token, s, inner *scope) {
	item := binding{in: s, value: &expr{op: opItem, of: p.operand(source, s)}}
	if pairs := item.value.of; pairs != nil && pairs.op == opCall && pairs.of != nil && lang.OneOf(pairs.of.name, "enumerate", "items") {
		first, second := cut(targets, ",")
		p.assign(first, inner, binding{}, nil)
		targets, item.value.name = second, pairs.of.name
	}
	p.assign(targets, inner, item, nil)
}

// items reads the "x as y" clauses of with and except.
func (p *parser) items(ts []token, s *scope, keyword string, async bool) {
	if keyword == "with" && starts(ts, "(") && ts[0].size == len(ts) {
		ts = inside(ts)
	}
	for item := range split(ts, ",") {
		source, target := cut(item, "as")
		value := &expr{op: opEnter, name: "__enter__", of: p.operand(source, s)}
		if async {
			value.name = "__aenter__"
		} else if keyword == "except" {
			value = &expr{op: opInstance, of: value.of}
		}
		p.assign(target, s, binding{value: value}, nil)
	}
}

// pattern reads a case, where a bare name captures and Point(x) calls nothing.
func (p *parser) pattern(ts []token, s *scope) {
	for i := 0; i < len(ts); i++ {
		if ts[i].kind != tName || starts(ts[i+1:], "=") {
			continue
		}
		first := i
		for starts(ts[i+1:], ".") && named(ts[i+2:]) {
			i += 2
		}
		if i > first || starts(ts[i+1:], "(") {
			p.scan(ts[first:i+1], s)
		} else {
			p.bind(s, ts[i], binding{})
		}
	}
}

func (p *parser) simples(ts []token, s *scope) {
	for statement := range split(ts, ";") {
		p.decorators = p.decorators[:0]
		documented := p.fresh
		p.fresh, p.from = false, s.key
		if documented && statement[0].kind == tString && statement[len(statement)-1].kind == tString {
			p.document(statement)
		} else {
			p.simple(statement, s)
		}
	}
}

func (p *parser) simple(ts []token, s *scope) {
	switch first, rest := ts[0], ts[1:]; first.text {
	case "import":
		p.imports(rest, s, nil)
	case "from":
		source, names := cut(rest, "import")
		if from := p.moduleName(source); from != nil {
			if starts(names, "(") {
				names = inside(names)
			}
			p.imports(names, s, from)
		}
	case "global", "nonlocal":
		p.share(rest, s, first.text == "global")
	case "raise":
		raised, cause := cut(rest, "from")
		p.use(graph.Raises, p.operand(raised, s), nil, s, first.line)
		p.scan(cause, s)
	case "del":
		for target := range split(rest, ",") {
			p.store(target, s)
		}
	case "return":
		// Few context managers annotate that they enter as themselves.
		value := p.operand(rest, s)
		if f := s.owner; f != nil && f.value == nil && lang.OneOf(f.name, "__enter__", "__aenter__") && s.isSelf(value.spell()) {
			f.value = &expr{op: opInstance, of: &expr{name: "Self"}}
		}
	default:
		p.assignment(ts, s)
	}
}

// share reads the names after global or nonlocal.
func (p *parser) share(ts []token, s *scope, global bool) {
	if s.shared == nil {
		s.shared = map[string]*scope{}
	}
	for name := range split(ts, ",") {
		for outer := s.parent; outer != nil; outer = outer.parent {
			encloses := outer.kind == functionScope && outer.names[name[0].text] != nil
			if global && outer.parent == nil || !global && encloses {
				s.shared[p.words.Of(name[0].text)] = outer
				break
			}
		}
	}
}

func (p *parser) moduleName(ts []token) *expr {
	var name strings.Builder
	for _, t := range ts {
		if t.kind != tName && t.text != "." && t.text != "..." {
			return nil
		}
		name.WriteString(t.text)
	}
	if name.Len() == 0 {
		return nil
	}
	p.module.relative = p.module.relative || ts[0].kind != tName
	return &expr{op: opModule, name: name.String()}
}

// imports reads the list after the word import. From is nil in a plain import.
func (p *parser) imports(ts []token, s *scope, from *expr) {
	for item := range split(ts, ",") {
		source, alias := cut(item, "as")
		value := p.moduleName(source)
		switch {
		case from != nil && starts(item, "*"):
			p.module.stars = append(p.module.stars, from)
			p.module.either = p.module.either || len(p.blocks) > 1
			p.use(graph.Imports, from, nil, s, item[0].line)
			continue
		case value == nil || !named(source):
			continue
		case from != nil:
			value = &expr{op: opFrom, name: value.name, of: from}
		}
		p.use(graph.Imports, value, nil, s, item[0].line)
		if !named(alias) {
			alias = source
			if from == nil { // import a.b binds a
				for name := value.name; strings.Contains(name, ".") && len(source) < maxDepth; name = name[:strings.LastIndexByte(name, '.')] {
					p.module.dotted[name] = true
				}
				value = p.moduleName(source[:1])
			}
		}
		p.bind(s, alias[0], binding{kind: imported, value: value})
	}
}

// bind gives a name a meaning in s, or in the scope that s shares it with.
func (p *parser) bind(s *scope, name token, b binding) *binding {
	if b.in == nil {
		b.in = s
	}
	if outer := s.shared[name.text]; outer != nil {
		s = outer
	}
	if s.names == nil {
		s.names = map[string][]*binding{}
	}
	b.name, b.at = p.words.Of(name.text), p.tokens[len(p.tokens)-1].at+1
	s.names[b.name] = append(s.names[b.name], &b)
	p.bindings = append(p.bindings, &b)
	return &b
}

func (p *parser) use(predicate graph.Predicate, what, argument *expr, s *scope, line int) {
	if what != nil {
		p.uses = append(p.uses, use{predicate, what, argument, s, p.from, line})
	}
}
