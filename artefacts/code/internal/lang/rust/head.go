package rust

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// head is what comes before an item's keyword.
type head struct {
	attributes []int // the index of each "["
	doc        string
	public     bool
	start      int // the first token after the attributes
	keyword    int
}

func (p *parser) head(i, hi int) head {
	h := head{doc: p.docs[i]}
	for i < hi && p.at(i) == "#" && p.step(i) {
		if p.at(i+1) == "[" {
			h.attributes = append(h.attributes, i+1)
			i = p.next(i + 1)
		} else if p.at(i+1) == "!" && p.at(i+2) == "[" {
			p.scope.enclosing().module.testOnly = p.scope.enclosing().module.testOnly || p.forTests(i+2)
			i = p.next(i + 2)
		} else {
			break
		}
		h.doc = strings.TrimSpace(h.doc + "\n" + p.docs[i])
	}
	h.start = i
	if h.public = p.at(i) == "pub"; h.public {
		if i++; p.at(i) == "(" && slices.Contains([]string{"crate", "super", "self", "in"}, p.at(i+1)) {
			i = p.next(i)
		}
	}
	for i < hi && p.isModifier(i) && p.step(i) {
		i++
	}
	h.keyword = i
	return h
}

func (p *parser) isModifier(i int) bool {
	switch p.at(i) {
	case "async", "unsafe", "default", "safe", "auto", "const":
		return p.token(i+1).kind == keyword || p.at(i+1) == "auto"
	case "extern":
		return p.at(i+1) != "crate"
	}
	return p.at(i-1) == "extern" && p.token(i).kind == literal
}

// forTests reports whether the attribute at i is cfg(test) or cfg(all(test, …)).
func (p *parser) forTests(i int) bool {
	if p.at(i+1) == "cfg" && p.at(i+3) == "all" {
		return p.find(i+5, p.last(i+4), "test") < p.last(i+4)
	}
	return p.at(i+1) == "cfg" && p.at(i+3) == "test"
}

func (p *parser) attribute(d *def, i int) {
	if !p.startsPath(i + 1) {
		return
	}
	r, end := p.path(i+1, p.last(i))
	switch r.name() {
	case "path":
		d.path = p.str(end + 1)
	case "cfg":
		d.testOnly = d.testOnly || p.forTests(i)
	case "macro_export", "macro_use":
		d.exported = true
	case "derive":
		p.split(end+1, p.last(end), ",", func(lo, hi int) {
			if t := p.typ(lo, hi); t != nil {
				p.note(lo, site{predicate: graph.DecoratedBy, spaces: macros, ref: t.ref})
			}
		})
	case "fixture":
		d.fixture = true
		p.note(i, site{predicate: graph.DecoratedBy, spaces: macros, ref: r})
	case "proc_macro", "proc_macro_attribute":
		d.spaces |= macros
	case "doc", "allow", "warn", "deny", "expect", "forbid", "cfg_attr", "inline", "must_use": // these only advise the compiler
	case "test", "bench", "rstest", "test_case", "wasm_bindgen_test", "quickcheck", "proptest":
		d.Test = d.Kind == graph.Function
		fallthrough
	default:
		p.note(i, site{predicate: graph.DecoratedBy, spaces: macros, ref: r})
	}
}
