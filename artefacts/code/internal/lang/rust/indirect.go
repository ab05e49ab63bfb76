package rust

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// macroRules reads what each rule in the group at i expands to, as expressions.
func (p *parser) macroRules(i int) {
	defer func(was bool) { p.inMacro = was }(p.inMacro)
	p.inMacro = true
	for arrow := p.find(i+1, p.last(i), "=>"); p.wanted && arrow < p.last(i); arrow = p.find(arrow+1, p.last(i), "=>") {
		p.walk(arrow+2, p.last(arrow+1))
	}
}

var (
	// pathKeys are the keys of attributes, serde's and its kin's, whose string is a path.
	pathKeys = lang.Set(`default with serialize_with deserialize_with skip_serializing_if getter from try_from into remote
		custom function schema_with format_with`)
	// formatName matches a doubled brace, or a constant in a format string: {LIMIT} or {:WIDTH$}.
	formatName = lazy.Compile(`\{\{|\{([A-Z]\w*)|\b([A-Z]\w*)\$`)
)

// attributeUses notes what attributes name, as in #[serde(default = "f")], #[arg(value_parser = f)] and #[error("{LIMIT}")].
func (p *parser) attributeUses(h head) {
	for _, open := range h.attributes {
		if !p.wanted || p.is(open+1, "doc", "cfg", "path", "deprecated", "allow", "expect") {
			continue
		}
		for i := open + 2; i < p.last(open) && p.step(i); i++ {
			switch assigned := p.at(i-1) == "="; {
			case assigned && p.startsPath(i):
				r, _ := p.path(i, p.last(open))
				p.note(i, site{predicate: graph.References, spaces: types | values, ref: r})
			case assigned && pathKeys[p.at(i-2)] && p.str(i) != "":
				p.quotedUse(i, p.str(i))
				if p.at(i-2) == "with" {
					p.quotedUse(i, p.str(i)+"::serialize")
					p.quotedUse(i, p.str(i)+"::deserialize")
				}
			case p.token(i).kind == literal:
				p.formatUses(i)
			}
		}
	}
}

// formatUses notes the constants that the literal at i holds, if it is a format string.
func (p *parser) formatUses(i int) {
	if p.wanted && strings.Contains(p.at(i), "{") {
		for _, m := range formatName.FindAllStringSubmatch(p.at(i), -1) {
			if name := m[1] + m[2]; name != "" {
				p.quotedUse(i, p.names.Of(name))
			}
		}
	}
}

func (p *parser) quotedUse(i int, path string) {
	p.note(i, site{predicate: graph.References, spaces: types | values, ref: ref{strings.Split(path, "::"), p.scope}})
}

// fixtures notes the functions that rstest calls for the parameters in the group at i, which bear their names.
func (p *parser) fixtures(i int) {
	p.split(i+1, p.last(i), ",", func(lo, hi int) {
		if p.at(lo) == "mut" {
			lo++
		}
		if p.isWord(lo) && p.at(lo+1) == ":" { // one with an attribute, such as #[case], is no fixture
			p.note(lo, site{predicate: graph.References, spaces: values, ref: ref{[]string{p.name(lo)}, p.scope}})
		}
	})
}
