package javascript

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// element reads a JSX element. It stops on the last ">", since what follows may be text, which has no tokens.
func (p *parser) element() {
	p.descend()
	defer p.ascend()
	if p.next(); p.kind == word {
		at := p.start
		tag := p.dotted(p.named(p.name()))
		if tag.is(opMember) || tag.name[0] < 'a' || tag.name[0] > 'z' { // a lower-case tag is HTML
			p.note(graph.Calls, tag, values, at)
		}
		if p.tok == "<" {
			p.typeArguments()
		}
	}
	if p.attributes(); p.tok != ">" {
		if p.expect("/"); p.tok != ">" {
			p.fail(">")
		}
		return
	}
	for {
		p.skipTo("<{")
		switch p.next(); {
		case p.kind == eof:
			p.fail("a closing tag")
			return
		case p.tok == "{":
			if p.hole(); p.tok != "}" {
				return
			}
		case strings.HasPrefix(p.src[p.end:], "/"):
			p.skipTo(">")
			p.next()
			return
		default:
			p.element()
		}
	}
}

func (p *parser) attributes() {
	for p.kind != eof && p.tok != ">" && p.tok != "/" {
		switch p.tok {
		case "{":
			p.hole()
		case "<":
			p.element()
		case "=": // an attribute's string has no escapes, and may span lines
			if ahead := p.peek(); ahead.kind == quoted {
				p.end = ahead.start + 1
				p.skipTo(ahead.tok[:1])
				p.end = min(p.end+1, len(p.src))
			}
		}
		p.next()
	}
}

// hole reads "{expression}", and stops on the closing brace.
func (p *parser) hole() {
	p.next()
	if p.eat("..."); p.tok != "}" {
		p.expression()
	}
	if p.tok != "}" {
		p.fail("}")
	}
}
