package javascript

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// hooks are the functions with which a test file declares set-up and tear-down code.
var hooks = lang.Set("beforeEach beforeAll before afterEach afterAll after")

// testCall reads the arguments of a call that declares a test, a suite or a hook, and reports whether it was one.
func (p *parser) testCall(callee *ref, from mark) bool {
	role, suite, group, symbol := testRole(callee), p.suite, p.group, -1
	switch {
	case role == "hook":
		symbol = p.open(&decl{name: callee.name}, graph.Function, from)
	case role == "" || p.kind != quoted && p.tok != "`" && role == "test":
		return false
	case p.kind != quoted && p.tok != "`": // describe(Store.name, …)
		p.group = &lang.Suite{Outer: group}
	default:
		start := p.start
		p.assignment()
		title := lang.OneLine(unquote(p.src[start:max(start+1, p.previous)]))
		if role == "describe" {
			p.suite, p.group = lang.OneLine(suite+title)+" > ", &lang.Suite{Outer: group}
		} else if p.tok == "," {
			symbol = p.open(&decl{name: title}, graph.TestCase, from)
		}
	}
	if symbol >= 0 {
		d := &p.definitions[symbol]
		d.label, d.group = suite+d.name, group
		p.endSignature(symbol)
	}
	p.elements(")")
	p.close(symbol)
	p.suite, p.group = suite, group
	return true
}

// testRole returns "test" for it, test.only, it.each(…) and the like, "describe" for a suite, "hook" for beforeEach and the like, or "".
func testRole(callee *ref) string {
	if callee != nil && hooks[callee.name] && (callee.is(opName) || lang.OneOf(callee.of.spell(), "test", "it", "t")) {
		return "hook"
	}
	for n := 0; callee != nil && n < maxSpelled; callee, n = callee.of, n+1 {
		switch callee.name {
		case "it", "test":
			if callee.is(opName) {
				return "test"
			}
			return ""
		case "describe", "suite":
			return "describe"
		case "", "only", "skip", "each", "for", "concurrent", "sequential", "serial", "skipIf", "runIf", "fails", "failing":
		default:
			return ""
		}
	}
	return ""
}
