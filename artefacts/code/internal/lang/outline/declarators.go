package outline

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

var (
	// cTypes are the words of a type that cannot be a declarator's name.
	cTypes = lang.Set(`void bool char short int long float double signed unsigned auto struct class union enum`)
	// cSpecifiers are the words that are neither a type nor a name.
	cSpecifiers = lang.Set(`const volatile static extern inline constexpr consteval constinit mutable register thread_local
		virtual explicit friend typedef typename final override restrict __restrict __thread`)
	// cAttributes are the words whose brackets hold no parameters.
	cAttributes = lang.Set(`__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ noexcept throw requires
		sizeof asm __asm __asm__ _Atomic _Pragma __pragma static_assert _Static_assert`)
	cLabels = lang.Set("public protected private signals slots Q_SIGNALS Q_SLOTS")
)

func (p *parser) looksLikeCPlusPlus() bool {
	for i := range p.tokens {
		if p.at(i) == "::" || p.is(i, "class", "namespace") && p.isWord(i+1) {
			return true
		}
	}
	return false
}

// isMacro reports whether token i is spelt as macros are.
func (p *parser) isMacro(i int) bool {
	text := p.at(i)
	return p.isWord(i) && len(text) > 1 && strings.IndexFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' }) < 0
}

// A cStatement is the landmarks of a declaration. Each is a token, or -1.
type cStatement struct {
	definition
	tag        int // struct, class, union or enum
	typeBody   int
	function   int // the first token of the name before the parameters
	macro      int // likewise, if that name may as well be a macro
	block      int // the function's body
	isType     bool
	isExternal bool // what it names is defined elsewhere
}

// declaration reads one statement of C or C++, and returns where it ends.
func (p *parser) declaration(lo, hi int, in scope) int {
	i := lo
	for p.at(i) == "template" && p.at(i+1) == "<" {
		i = p.over(i+1, hi)
	}
	if p.is(i, "inline", "export") && p.at(i+1) == "namespace" {
		i++
	}
	switch {
	case cLabels[p.at(i)] && (p.at(i+1) == ":" || cLabels[p.at(i+1)]), p.is(i, ";", ":"):
		return i + 1
	case p.at(i) == "namespace" && (p.isWord(i+1) || p.at(i+1) == "{"), p.at(i) == "extern" && p.at(i+2) == "{":
		return p.cNamespace(i, hi, in)
	case p.at(i) == "using":
		d := definition{head: head{first: lo, start: lo}, name: p.at(i + 1), kind: graph.Type, end: p.next(p.find(i, hi, ";"))}
		if d.body = d.end; p.at(i+2) == "=" {
			p.define(d, in)
		}
		return d.end
	case p.isLoneMacro(i, in):
		return p.afterCall(i)
	}
	s := p.landmarks(i, hi, in)
	s.first, s.start = lo, lo
	switch {
	case s.block >= 0:
		p.cFunction(s, in)
	case s.typeBody >= 0:
		p.cType(s, in)
	case s.isExternal:
	case s.function >= 0 && !s.isType && (in.kind != "" || p.is(s.body-1, "default", "delete")):
		p.cFunction(s, in)
	default:
		p.cVariables(s, i, in)
	}
	return s.end
}

func (p *parser) cNamespace(i, hi int, in scope) int {
	body := p.find(i, hi, "{", ";")
	if p.file.Package == "" && p.at(i) == "namespace" && p.at(body) == "{" {
		p.file.Package = lang.OneLine(p.spell(i+1, body))
	}
	p.block(body+1, min(p.last(body), hi), in)
	return p.next(body)
}

// afterCall returns the token after the word at i and its arguments, if it has any.
func (p *parser) afterCall(i int) int {
	if p.at(i+1) == "(" {
		return p.next(i + 1)
	}
	return i + 1
}

// isLoneMacro reports whether token i is a macro that stands for whole statements, with no semicolon: Q_OBJECT.
func (p *parser) isLoneMacro(i int, in scope) bool {
	next := p.afterCall(i)
	if !p.isMacro(i) || !p.token(next).first || p.is(next, "{", ":", "*", ";") {
		return false
	}
	isReturnType := next == i+1 && in.kind == "" && p.at(next+1) == "("
	return !isReturnType || p.isMacro(next)
}

// landmarks finds the parts of the declaration at i, and its end.
func (p *parser) landmarks(i, hi int, in scope) cStatement {
	s := cStatement{tag: -1, typeBody: -1, function: -1, macro: -1, block: -1}
	s.keyword = i
	assigned, initialising := false, false
	for ; i < hi && p.at(i) != ";"; i = p.over(i, hi) {
		named := s.function >= 0 || s.macro >= 0
		switch text := p.at(i); {
		case assigned || s.typeBody >= 0:
		case text == "operator" && s.function < 0:
			s.function, i = i, p.find(p.next(i+1), hi, "(", ";")-1
			if p.at(i) == "<" {
				i++
			}
		case text == "=":
			assigned = true
		case text == ":":
			initialising = named
		case text == "typedef":
			s.isType = true
		case text == "extern" || text == "friend":
			s.isExternal = true
		case p.keywords[text] != "" && s.tag < 0 && !named:
			s.tag = i
		case text == "(" && s.function < 0 && !initialising:
			p.noteParameters(&s, i, in)
		case text != "{":
		case initialising && (p.isWord(i-1) || p.at(i-1) == ">"): // a member's first value
		case s.tag >= 0 && s.function < 0:
			s.typeBody = i
		case named, i == s.keyword, i == s.keyword+1 && p.isMacro(s.keyword):
			s.block, s.body, s.end = i, i, p.next(i)
			return s
		}
	}
	s.isExternal = s.isExternal && !assigned
	s.body, s.end = i, min(i+1, hi)
	return s
}

// noteParameters looks at the bracket at i, which may hold a function's parameters.
func (p *parser) noteParameters(s *cStatement, i int, in scope) {
	name := i - 1
	if p.at(name) == ">" { // a specialisation: f<int>(
		for name > max(s.keyword, i-maxHead) && p.at(name+1) != "<" {
			name--
		}
	}
	text := p.at(name)
	isName := name >= s.keyword && p.isWord(name) && !cTypes[text] && !cSpecifiers[text]
	switch {
	case !isName, cAttributes[text], p.isPointerName(i), name == s.tag+1 && s.tag >= 0:
	case !p.isMacro(name), p.at(name-1) == "::", text == in.key[strings.LastIndexByte(in.key, '.')+1:]:
		s.function = name
	case s.macro < 0 && p.words(s.keyword, name) == 1 && in.kind != "": // a type and a name in capitals
		s.function = name
	case s.macro < 0:
		s.macro = name
	}
}

// words counts the types and names in a short range.
func (p *parser) words(lo, hi int) (n int) {
	for i := max(lo, hi-maxHead); i < hi; i = p.over(i, hi) {
		if p.isWord(i) && !cSpecifiers[p.at(i)] && p.at(i+1) != "::" {
			n++
		}
	}
	return n
}

// isPointerName reports whether the bracket at i holds a declarator, as in void (*name)(int).
func (p *parser) isPointerName(i int) bool {
	return p.at(i) == "(" && p.is(p.next(i), "(", "[") && p.at(p.next(i)+1) != "["
}

// qualified fills in the name that begins at token i, and the A::B<T>:: before it.
func (p *parser) qualified(d *definition, i int) {
	d.name, d.qualifier = p.at(i), ""
	if d.name == "operator" {
		d.name += " " + p.spell(i+1, p.find(p.next(i+1), d.end, "("))
	} else if p.at(i-1) == "~" {
		d.name, i = "~"+d.name, i-1
	}
	var parts []string
	for j := d.keyword; j < i; j = p.over(j, i) {
		if p.isWord(j) && p.at(j-1) != "::" {
			parts = parts[:0]
		}
		if p.isWord(j) {
			parts = append(parts, p.at(j))
		}
	}
	if p.at(i-1) == "::" {
		d.qualifier = strings.Join(parts, ".")
	}
}

func (p *parser) cFunction(s cStatement, in scope) {
	d, name := s.definition, s.function
	if name < 0 {
		name = s.macro
	}
	if name < 0 {
		return
	}
	p.qualified(&d, name)
	d.kind = graph.Function
	if name == s.keyword && p.isMacro(name) && (strings.Contains(d.name, "TEST") || d.name == "SCENARIO") {
		p.testMacro(&d, name+1)
	}
	p.localTypes(s.block+1, p.last(s.block), p.define(d, in))
}

// localTypes reads the types that a function's body defines.
func (p *parser) localTypes(lo, hi int, in scope) {
	for i := lo; i < hi; i++ {
		if p.keywords[p.at(i)] != "" && p.is(i-1, ";", "{", "}") && p.is(i+2, "{", ":", "final") {
			i = p.declaration(i, hi, in) - 1
		}
	}
}

// testMacro names a test by its arguments: TEST(Suite, Name), TEST_CASE("title", "[tags]") or TEST(name).
func (p *parser) testMacro(d *definition, open int) {
	d.kind = graph.TestCase
	d.name = cmp.Or(unquote(p.at(open+1)), d.name)
	if p.isWord(open+1) && p.at(open+2) == "," {
		d.qualifier, d.name = d.name, unquote(p.at(open+3))
	}
}

// cType reads a struct, class, union or enum with its body, and the names that are declared after it.
func (p *parser) cType(s cStatement, in scope) {
	d, after := s.definition, p.next(s.typeBody)
	d.kind, d.body, d.keyword = p.keywords[p.at(s.tag)], s.typeBody, s.tag
	if name := p.declaratorName(s.tag, p.find(s.tag, s.typeBody, ":")); name >= 0 {
		p.qualified(&d, name)
	} else if s.isType && p.isWord(after) { // a typedef gives it its only name
		d.name = p.at(p.declaratorName(after, p.find(after, s.body, ",")))
	}
	inner := in
	if d.name != "" {
		inner = p.define(d, in)
	}
	if d.kind == graph.Enum {
		p.constants(s.typeBody+1, after-1, inner)
	} else {
		inner.kind, inner.local = d.kind, false
		p.block(s.typeBody+1, after-1, inner)
	}
	if s.name = d.name; !in.local {
		p.cVariables(s, after, in)
	}
}

// cVariables reads the variables, fields or type names that a statement declares from token lo on.
func (p *parser) cVariables(s cStatement, lo int, in scope) {
	needsType := s.typeBody < 0
	for lo, hi := range p.items(lo, s.body) {
		d, end := s.definition, p.find(lo, hi, "=", ":", "{", "[")
		if p.at(lo) == "[" { // an attribute
			end = p.find(p.next(lo), hi, "=", ":", "{", "[")
		}
		name := p.declaratorName(lo, end)
		if s.function >= 0 && lo == s.keyword {
			// With a literal in its brackets, it is a variable and not a prototype.
			if name = s.function; !s.isType && p.token(name+2).kind != literal {
				return
			}
		}
		isTag := p.keywords[p.at(name-1)] != "" // as in "struct a;"
		if name < 0 || isTag || needsType && p.words(lo, name) == 0 {
			return
		}
		needsType, d.keyword, d.kind, d.body = false, lo, graph.Variable, p.signatureEnd(lo, hi)
		if p.qualified(&d, name); s.typeBody >= 0 {
			d.body = s.typeBody
		}
		if s.isType {
			d.kind = graph.Type
		}
		if !s.isType || d.name != s.name {
			p.define(d, in)
		}
	}
}

// declaratorName returns the last name in a range that is not an attribute, or -1.
func (p *parser) declaratorName(lo, hi int) int {
	name := -1
	for i := lo; i < hi; i = p.over(i, hi) {
		text := p.at(i)
		switch {
		case p.isPointerName(i):
			return p.declaratorName(i+1, p.find(i+1, p.last(i), "["))
		case !p.isWord(i), cTypes[text], cSpecifiers[text]:
		case p.at(i+1) == "(" && !p.isPointerName(i+1) && (p.isMacro(i) || cAttributes[text]):
		case p.isMacro(i) && name >= 0 && !p.isMacro(name) && p.words(lo, i) > 1+p.tags(lo): // "int a UNUSED"
		default:
			name = i
		}
	}
	return name
}

func (p *parser) tags(i int) int {
	if p.keywords[p.at(i)] != "" || p.keywords[p.at(i+1)] != "" {
		return 1
	}
	return 0
}
