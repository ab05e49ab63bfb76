package rust

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// Past either of these the rest of a file is not read, and it gets a warning.
const (
	stepsPerToken = 100          // of looking ahead, which keeps the time linear on any text
	maxRecursion  = 2 * maxDepth // one bracket may hold both an item and its body
)

// parser reads ranges of tokens, lo up to but not including hi, in which a bracketed group counts as one.
type parser struct {
	*source
	unit   *unit
	wanted bool
	steps  int
	depth  int
	names  lang.Copies
	bodies [][2]int // ranges of tokens that other files learn nothing from

	scope   *scope
	owner   *def
	inMacro bool
	passed  map[int]*expr // what the closure at a token is given
	locals  map[string][]*expr
	bound   []string // the locals, in the order of binding
}

func parse(path, text string, wanted bool) *unit {
	u := &unit{file: &graph.File{Path: path, Language: "rust", Lines: lang.Lines(text)}}
	u.module = &def{unit: u, spaces: types}
	u.module.inner = &scope{module: u.module, unit: u}
	p := &parser{source: scan(text), unit: u, wanted: wanted, names: lang.Copies{}, scope: u.module.inner, locals: map[string][]*expr{}, passed: map[int]*expr{}}
	p.steps = stepsPerToken * (len(p.tokens) + maxDepth)
	p.items(0, len(p.tokens))
	assignKeys(u.symbols)
	u.file.Doc, u.file.Warning, u.file.Shape = strings.Clone(p.docs[-1]), string(p.warning), p.shape()
	return u
}

// assignKeys names each symbol. Where several traits give a type one name, the trait tells them apart.
func assignKeys(symbols []*def) {
	type member struct {
		around    *def
		typ, name string
	}
	identify := func(d *def) member {
		if d.in.isImpl() {
			return member{d.in.symbol(), d.in.Name + ".", d.Name}
		}
		return member{d.in, "", d.Name}
	}
	count := map[member]int{}
	for _, d := range symbols {
		count[identify(d)]++
	}
	keys := lang.Keys{}
	for _, d := range symbols {
		m := identify(d)
		key := m.typ + m.name
		if m.around != nil {
			key = m.around.Key + "." + key
		}
		if count[m] > 1 && d.in.isImpl() && len(d.in.traits) > 0 {
			key += "(" + d.in.traits[0].text + ")"
		}
		d.Key = keys.Take(key)
	}
}

func (p *parser) shape() string {
	var b strings.Builder
	bodies := p.bodies
	for i := 0; i < len(p.tokens); i++ {
		if len(bodies) > 0 && i == bodies[0][0] {
			i, bodies = bodies[0][1], bodies[1:]
			continue
		}
		b.WriteString(p.tokens[i].text)
		b.WriteByte(' ')
	}
	return digest.Of(b.String())
}

func (p *parser) token(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{last: int32(i), line: int32(p.unit.file.Lines)}
	}
	return p.tokens[i]
}

func (p *parser) at(i int) string    { return p.token(i).text }
func (p *parser) isWord(i int) bool  { return p.token(i).kind == word }
func (p *parser) last(i int) int     { return int(p.token(i).last) }
func (p *parser) next(i int) int     { return p.last(i) + 1 }
func (p *parser) isGroup(i int) bool { return p.last(i) > i }

// is reports whether token i is one of the texts.
func (p *parser) is(i int, texts ...string) bool { return slices.Contains(texts, p.at(i)) }

// name returns a word as a string that does not keep the file in memory.
func (p *parser) name(i int) string { return p.names.Of(strings.TrimPrefix(p.at(i), "r#")) }

// str returns what a string literal holds, or "".
func (p *parser) str(i int) string {
	text := strings.Trim(strings.TrimPrefix(p.at(i), "r"), "#")
	if len(text) < 2 || text[0] != '"' {
		return ""
	}
	return strings.Clone(text[1 : len(text)-1])
}

// spell returns a range as written, on one line.
func (p *parser) spell(lo, hi int) string {
	if hi = min(hi, len(p.tokens)); lo >= hi {
		return ""
	}
	return lang.Signature(p.text[p.tokens[lo].pos : int(p.tokens[hi-1].pos)+len(p.tokens[hi-1].text)])
}

// step reports whether there is still time to look at token i.
func (p *parser) step(i int) bool {
	if p.steps--; p.steps < 0 || p.depth > maxRecursion {
		p.warning.Note(int(p.token(i).line), "the code is too tangled to read")
		return false
	}
	return true
}

// find returns the first of the stops in the range, or hi.
func (p *parser) find(lo, hi int, stops ...string) int {
	for i := lo; i < hi && p.step(i); i = p.next(i) {
		if slices.Contains(stops, p.at(i)) {
			return i
		}
	}
	return hi
}

// findInType is find where < and > are brackets too.
func (p *parser) findInType(lo, hi int, stops ...string) int {
	for i, angles := lo, 0; i < hi && p.step(i); i = p.next(i) {
		switch text := p.at(i); {
		case text == ";" || angles <= 0 && slices.Contains(stops, text):
			return i
		case text == "<":
			angles++
		case text == ">":
			angles--
		}
	}
	return hi
}

// split calls do for each part of a list of types, fields or parameters.
func (p *parser) split(lo, hi int, separator string, do func(lo, hi int)) {
	for lo < hi {
		end := p.findInType(lo, hi, separator)
		do(lo, end)
		lo = end + 1
	}
}

// path reads a path at i, which is a word or "::", and returns where it ends. It passes over turbofish arguments.
func (p *parser) path(i, hi int) (ref, int) {
	r := ref{[]string{""}, p.scope}
	if p.isWord(i) {
		r.path[0] = p.name(i)
		i++
	}
	for ; i+1 < hi && p.at(i) == "::"; i += 2 {
		if p.at(i+1) == "<" {
			end := p.findInType(i+2, hi, ">")
			p.mentions(i+2, end)
			i = end - 1
		} else if p.isWord(i + 1) {
			r.path = append(r.path, p.name(i+1))
		} else {
			break
		}
	}
	return r, i
}

func (p *parser) startsPath(i int) bool { return p.isWord(i) || p.at(i) == "::" && p.isWord(i+1) }

// typ reads a type. It is nil unless the type has a name.
func (p *parser) typ(lo, hi int) *typ {
	for ; lo < hi && !p.startsPath(lo); lo++ {
		switch text := p.at(lo); text {
		case "(":
			if p.at(lo+1) != "dyn" {
				return nil
			}
		case "[":
			return p.sliceOf(lo)
		case "&", "&&", "mut", "dyn", "impl", "const", ",":
		default:
			if !strings.HasPrefix(text, "'") {
				return nil
			}
		}
	}
	if lo >= hi || !p.step(lo) {
		return nil
	}
	r, end := p.path(lo, hi)
	t := &typ{ref: r}
	if p.at(end) == "<" {
		if mapTypes[t.name()] {
			end = p.findInType(end+1, hi, ",", ">")
		} else if p.at(end+1) == "Item" && p.at(end+2) == "=" {
			end += 2
		}
		p.depth++
		t.arg = p.typ(end+1, hi)
		p.depth--
	}
	return t
}

// sliceOf reads the [T] or [T; N] at i.
func (p *parser) sliceOf(i int) *typ {
	p.depth++
	defer func() { p.depth-- }()
	if !p.step(i) {
		return nil
	}
	return wrap(slice, p.typ(i+1, p.last(i)))
}

// mentions records a reference to each type named in the range.
func (p *parser) mentions(lo, hi int) {
	p.depth++
	for i := lo; p.wanted && i < hi && p.step(i); i++ {
		if p.startsPath(i) && p.at(i-1) != ">" && p.at(i+1) != ":" && p.at(i+1) != "=" {
			r, end := p.path(i, hi)
			p.note(i, site{predicate: graph.References, spaces: types, ref: r})
			i = end - 1
		}
	}
	p.depth--
}

// note records a site at token i.
func (p *parser) note(i int, s site) {
	if p.wanted {
		s.from, s.line = p.owner, p.token(i).line
		p.unit.sites = append(p.unit.sites, s)
	}
}
