package javascript

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const (
	maxNesting  = 400 // of statements, expressions and types; deeper code ends the file with a warning
	maxRereads  = 32  // looking ahead may read a file this many times over, which keeps parsing linear
	maxKeyBytes = 200 // a longer key is not passed on to the symbols inside it
)

// A parser reads declarations and uses straight from the tokens, and builds no tree.
type parser struct {
	scanner
	*module
	typed, jsx bool
	lineStarts []int
	names      map[string]string // copies, so that the source can be freed

	scope       *scope
	owner       *decl // the innermost symbol
	namespace   *decl // what "export" adds to
	results     *[]*ref
	suite       string // the titles of the describe calls around
	naming      naming
	definitions []definition
	assignments []assignment

	depth, fuel    int
	trying, failed bool
}

// A mark is where a declaration begins.
type mark struct {
	offset  int
	comment string
}

// A definition is a symbol while its file is being parsed.
type definition struct {
	mark
	*decl
	parent    *decl
	label     string // its key within the parent
	body, end int
}

// A naming offers a name to the function or class that begins at an offset.
type naming struct {
	at   int
	from mark
	decl *decl
	kind graph.Kind
}

func parse(name, src string) *module {
	ext := path.Ext(name)
	p := &parser{
		scanner: scanner{src: src}, module: &module{file: newFile(name), exports: &decl{id: name}},
		typed: strings.Contains(ext, "ts"), jsx: !strings.HasSuffix(ext, "ts"),
		names: map[string]string{}, scope: &scope{function: true}, fuel: maxRereads * (len(src) + 64),
	}
	p.namespace = p.exports
	offset := 0
	for line := range strings.Lines(src) {
		p.lineStarts, offset = append(p.lineStarts, offset), offset+len(line)
	}
	p.file.Lines = len(p.lineStarts)
	p.next()
	p.file.Doc = p.header()
	for p.statements(); p.kind != eof; p.statements() {
		p.fail("a statement")
		p.next()
	}
	p.settleAssignments()
	p.settleExports()
	p.nameSymbols()
	return p.module
}

// header returns the file's first comment, unless that describes the first declaration.
func (p *parser) header() string {
	text := p.src[:p.start]
	if strings.HasPrefix(text, "#!") {
		_, text, _ = strings.Cut(text, "\n")
	}
	text = strings.TrimSpace(text)
	if before, _, ok := strings.Cut(text, "*/"); ok && strings.HasPrefix(text, "/*") {
		text = before + "*/"
	} else {
		text, _, _ = strings.Cut(text, "\n\n")
	}
	if text == p.comment && p.tok != "import" && p.kind != quoted {
		return ""
	}
	return prose(text)
}

func (p *parser) next() {
	from := p.start
	if p.scan(); p.trying {
		if p.fuel -= p.end - from; p.fuel < 0 {
			p.fail("")
		}
	}
}

func (p *parser) peek() scanner {
	ahead := p.scanner
	ahead.scan()
	return ahead
}

func (p *parser) eat(tok string) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(tok string) {
	if !p.eat(tok) {
		p.fail(tok)
	}
}

// fail notes the first fault and lets parsing go on. It ends a trial.
func (p *parser) fail(wanted string) {
	if p.trying {
		p.failed = true
		p.stop()
	} else if p.file.Warning == "" {
		p.file.Warning = fmt.Sprintf("line %d: expected %s", p.line(p.start), wanted)
	}
}

// stop goes to the end of the text, where every loop ends.
func (p *parser) stop() {
	p.end = len(p.src)
	p.scan()
}

// try reports whether the text ahead satisfies read, and leaves no trace.
func (p *parser) try(read func() bool) bool {
	saved := *p
	uses := len(p.uses)
	p.trying, p.failed, p.scope, p.results = true, false, &scope{function: true}, nil
	ok := read() && !p.failed
	saved.fuel = p.fuel
	*p = saved
	p.uses = p.uses[:uses]
	return ok
}

// descend bounds recursion. Its caller defers ascend.
func (p *parser) descend() {
	if p.depth++; p.depth > maxNesting {
		p.fail(fmt.Sprintf("at most %d levels of nesting", maxNesting))
		p.stop()
	}
}

func (p *parser) ascend() { p.depth-- }

// list reads items up to and including the closing token. It leaves another bracket's end for that bracket.
func (p *parser) list(closing string, item func()) {
	for p.tok != closing && p.kind != eof && p.tok != "}" && p.tok != ";" {
		at := p.start
		if p.eat(",") {
			continue
		}
		if item(); p.tok != closing && !p.eat(",") {
			if p.fail(closing); p.start == at || p.newline {
				break
			}
		}
	}
	p.expect(closing)
}

// until reads items up to a closing brace, and skips what no item can begin with.
func (p *parser) until(item func()) {
	for p.tok != "}" && p.kind != eof {
		at := p.start
		if item(); p.start == at {
			p.fail("a declaration or statement")
			p.next()
		}
	}
}

func (p *parser) line(offset int) int {
	n, _ := slices.BinarySearch(p.lineStarts, offset+1)
	return max(n, 1)
}

func (p *parser) mark() mark { return mark{p.start, p.comment} }

func (p *parser) intern(text string) string {
	name, ok := p.names[text]
	if !ok {
		name = strings.Clone(text)
		p.names[name] = name
	}
	return name
}

// name reads a word, or the string or number that stands for one.
func (p *parser) name() string {
	text := p.tok
	switch p.kind {
	case quoted:
		text = unquote(text)
	case eof, punctuation:
		p.fail("a name")
		return ""
	}
	p.next()
	return p.intern(text)
}

func (p *parser) named(name string) *ref { return &ref{op: opName, name: name, scope: p.scope} }

func (p *parser) push() { p.scope = &scope{outer: p.scope} }

func (p *parser) pop() { p.scope = p.scope.outer }

func (p *parser) note(predicate graph.Predicate, to *ref, in space, offset int) {
	if to != nil && !p.trying {
		p.uses = append(p.uses, use{p.owner, to, predicate, in, p.line(offset)})
	}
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

// nameSymbols gives out keys, and folds each overload into the last of its run, which has the body.
func (p *parser) nameSymbols() {
	keys, prefix, doc := graph.Keys{}, len(p.file.Path)+1, ""
	var overloads []*decl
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
			Signature: strings.TrimSuffix(graph.OneLine(p.src[d.offset:max(d.offset, d.body)]), ";"), Doc: doc, Test: d.kind == graph.TestCase,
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
		p.file.Symbols, overloads, doc = append(p.file.Symbols, s), nil, ""
	}
}

func (p *parser) isOverload(i int) bool {
	if i+1 == len(p.definitions) {
		return false
	}
	d, next := p.definitions[i], p.definitions[i+1]
	return (d.kind == graph.Function || d.kind == graph.Member) && d.body == d.end &&
		next.kind == d.kind && next.name == d.name && next.parent == d.parent
}
