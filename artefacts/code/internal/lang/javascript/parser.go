package javascript

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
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
	names      lang.Copies

	scope       *scope
	owner       *decl // the innermost symbol
	namespace   *decl // what "export" adds to
	results     *[]*ref
	suite       string      // the titles of the describe calls around
	group       *lang.Suite // their set-up code
	naming      naming
	callback    callback
	definitions []definition
	assignments []assignment

	depth, rereadsLeft int
	trying, failed     bool
}

// A mark is where a declaration begins.
type mark struct {
	offset  int
	comment string
}

// A naming offers a name to the function or class that begins at an offset.
type naming struct {
	at   int
	from mark
	decl *decl
	kind graph.Kind
}

// A callback gives a value to the first parameter of the function that begins at an offset.
type callback struct {
	at   int
	gets *ref
}

func parse(name, src string) *module {
	ext, markup := path.Ext(name), ""
	if isComponent(name) {
		c := splitComponent(name, src)
		src, ext, markup = c.script, c.extension, c.markup
	}
	p := &parser{
		scanner: scanner{src: src}, module: &module{file: newFile(name, ext), exports: &decl{id: name}},
		typed: strings.Contains(ext, "ts"), jsx: !strings.HasSuffix(ext, "ts"),
		names: lang.Copies{}, group: &lang.Suite{}, scope: &scope{function: true}, rereadsLeft: maxRereads * (len(src) + 64),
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
	if isComponent(name) {
		p.component(markup)
	}
	p.inferAssigned()
	p.attachExports()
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
		if p.rereadsLeft -= p.end - from; p.rereadsLeft < 0 {
			p.fail("")
		}
	}
}

func (p *parser) peek() scanner {
	ahead := p.scanner
	ahead.scan()
	return ahead
}

// at reports whether the token is one of these.
func (p *parser) at(toks ...string) bool { return slices.Contains(toks, p.tok) }

// atPair reports whether these two tokens are next.
func (p *parser) atPair(first, second string) bool { return p.tok == first && p.peek().tok == second }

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
	saved.rereadsLeft = p.rereadsLeft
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
	for p.kind != eof && !p.at(closing, "}", ";") {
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
	return p.names.Of(text)
}

func (p *parser) named(name string) *ref { return &ref{op: opName, name: name, scope: p.scope} }

func (p *parser) push() { p.scope = &scope{outer: p.scope} }

func (p *parser) pop() { p.scope = p.scope.outer }

func (p *parser) note(predicate graph.Predicate, to *ref, in space, offset int) {
	if to != nil && !p.trying {
		p.uses = append(p.uses, use{from: p.owner, to: to, predicate: predicate, space: in, line: p.line(offset)})
	}
}

// guess notes a use that is likely, but that no scope decides.
func (p *parser) guess(predicate graph.Predicate, to *ref, offset int) {
	if !p.trying {
		p.uses = append(p.uses, use{from: p.owner, to: to, predicate: predicate, line: p.line(offset), inferred: true})
	}
}
