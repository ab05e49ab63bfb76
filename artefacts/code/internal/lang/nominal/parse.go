package nominal

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// maxKey bounds the part of a key that a declaration takes from those around it.
const maxKey = 1000

// Parser reads declarations from tokens. It passes over bodies, whose declarations the walk asks it for.
type Parser struct {
	*Scanner
	all   []*decl // the file itself comes first
	owner *decl   // whose members are being read
	end   int     // the token at which they end
	keys  lang.Keys
}

func parse(d *Dialect, path, text string) *Parser {
	if d.Decode != nil {
		text = d.Decode(text)
	}
	root := &decl{path: path, kind: graph.Module, syntax: &syntax{}}
	p := &Parser{Scanner: scan(d, text), all: []*decl{root}, keys: lang.Keys{}}
	p.members(root, 1, p.Len())
	return p
}

// Import adds an import to the file or namespace being read.
func (p *Parser) Import(imp Import) {
	if imp.Name != "" {
		imp.Name, imp.Alias = strings.Clone(imp.Name), strings.Clone(imp.Alias)
		p.owner.imports = append(p.owner.imports, imp)
	}
}

// Namespace reads a namespace from the brace or semicolon at token i, and returns the token after it.
func (p *Parser) Namespace(name string, i int) int {
	name = join(p.owner.qualified, name)
	if strings.Count(name, ".") > maxParts {
		p.warning.Note(p.at(i).line, "a namespace has too many parts")
		return p.After(i)
	}
	if !p.dialect.Namespaces {
		p.owner.qualified = name
		return i + 1
	}
	d := &decl{path: p.owner.path, kind: graph.Module, parent: p.owner, qualified: name, syntax: &syntax{}}
	p.all, p.owner.children = append(p.all, d), append(p.owner.children, d)
	end := cmp.Or(p.at(i).match, p.end)
	p.members(d, i+1, end)
	return end + 1
}

// within runs read with owner as the holder of what it declares, up to token end.
func (p *Parser) within(owner *decl, end int, read func()) {
	outer, outerEnd := p.owner, p.end
	p.owner, p.end = owner, end
	read()
	p.owner, p.end = outer, outerEnd
}

func (p *Parser) members(owner *decl, i, end int) {
	p.within(owner, end, func() {
		for i < end {
			i = max(i+1, p.member(i))
		}
	})
}

// add files a declaration under the name by which it is looked up. Its key is its name and then form.
func (p *Parser) add(d *decl, lookup, form string) {
	o := p.owner
	d.path, d.parent, d.name = o.path, o, strings.Clone(d.name)
	if p.dialect.Namespaces && d.typeParams != nil {
		form = "<" + strings.Join(d.typeParams, ",") + ">" + form
	}
	d.key = p.keys.Take(join(strings.ToValidUTF8(o.key[:min(len(o.key), maxKey)], ""), d.name+form))
	if o.members == nil {
		o.members = map[string][]*decl{}
	}
	lookup = strings.Clone(lookup)
	o.members[lookup] = append(o.members[lookup], d)
	// xUnit and JUnit make an object for each test.
	d.flags.setUp = lookup == constructor || p.dialect.SetUps[d.name] || p.isAnnotated(d, p.dialect.SetUps)
	if d.flags.setUp && o.isType() && len(o.setUps) < lang.MaxSetUps {
		o.setUps = append(o.setUps, d)
	}
	if d.isType() && o.kind == graph.Module {
		d.qualified = join(o.qualified, lookup)
	}
	p.all, o.children = append(p.all, d), append(o.children, d)
}

// member reads whatever is at token i, and returns the token after it.
func (p *Parser) member(i int) int {
	d := &decl{syntax: &syntax{}}
	i = p.modifiers(d, i)
	if p.owner.kind == graph.Module {
		if next := p.dialect.Directive(p, d.head); next > d.head {
			return next
		}
	}
	amongStatements := p.owner.kind == graph.Module && p.dialect.Statements
	switch {
	case i >= p.end || p.Text(i) == ";":
		return i + 1
	case p.typeKind(i) != "":
		return p.typeDecl(d, i)
	case p.dialect.Statements && p.Text(i) == "extension" && p.Text(p.typeParameters(&decl{}, i+1)) == "(":
		block := p.Find(i, "{")
		p.members(p.owner, block+1, p.at(block).match)
		return p.After(block)
	case p.Text(i) != "{" && (!amongStatements || p.Text(i) == "delegate" || p.isFunction(i)):
		if next := p.typedMember(d, i); next > 0 {
			return next
		}
		p.warning.Note(p.at(i).line, "expected a declaration")
	}
	next := p.After(p.Find(i, ";", "{"))
	p.owner.code = append(p.owner.code, [2]int{d.first, min(next, p.end)})
	return next
}

// typeKind returns the kind of type whose keyword is at token i, or "".
func (p *Parser) typeKind(i int) graph.Kind {
	switch word, next := p.Text(i), p.Text(i+1); {
	case word == "@" && next == "interface", word == "record" && (next == "struct" || next == "class"):
		return p.dialect.Types[next]
	case word == "record" && !p.is(i+2, "(", "<", "{", ":") && !(p.dialect.Namespaces && p.Text(i+2) == ";"):
		return ""
	case p.IsName(i + 1):
		return p.dialect.Types[word]
	}
	return ""
}

// isFunction reports whether the statement at token i declares a function.
func (p *Parser) isFunction(i int) bool {
	typ, name := p.Type(i)
	_, open := p.typeArguments("", name+1)
	typed := typ != "" && !p.dialect.Operators[typ]
	return typed && p.IsName(name) && p.Text(open) == "(" && p.is(p.After(open), "{", "=>", "where")
}

func (p *Parser) typeDecl(d *decl, i int) int {
	d.kind = p.typeKind(i)
	record := p.Text(i) == "record"
	if i++; !p.IsName(i) {
		i++
	}
	d.name = p.Text(i)
	i = p.typeParameters(d, i+1)
	p.add(d, p.dialect.generic(d.name, len(d.typeParams)), "")
	if p.Text(i) == "(" {
		p.parameters(d, i)
		if record {
			p.components(d, i)
		}
	}
	d.body = p.Find(i, "{", ";")
	d.last = min(p.After(d.body), p.Len()) - 1
	for listing := false; i < d.body && p.Text(i) != "where" && p.Text(i) != "permits"; i = p.After(i) {
		word := p.Text(i)
		listing = listing || p.is(i, ":", "extends", "implements")
		if listing && p.is(i, ":", ",", "extends", "implements") && !(word == ":" && d.kind == graph.Enum) {
			p.base(d, p.skipAnnotations(i+1))
		} else if listing && word == "(" && p.Text(i-2) != "@" {
			d.code = append(d.code, [2]int{i, p.After(i)})
		}
	}
	if i = d.body + 1; p.Text(d.body) == "{" {
		if d.kind == graph.Enum {
			p.within(d, d.last, func() { i = p.constants(i) })
		}
		p.members(d, i, d.last)
	}
	return d.last + 1
}

func (p *Parser) base(d *decl, i int) {
	if name, _ := p.Type(i); name != "" {
		d.bases = append(d.bases, name)
		d.mentions = append(d.mentions, mention{graph.InheritsFrom, i})
	}
}

// components declares a record's parameters as its properties.
func (p *Parser) components(record *decl, open int) {
	p.within(record, p.at(open).match, func() {
		for _, i := range p.Items(open) {
			d := &decl{kind: graph.Property, syntax: &syntax{}}
			i = p.modifiers(d, i)
			d.items = p.itemsOf(i)
			if d.typ, i = p.Type(i); p.IsName(i) {
				d.name, d.body, d.last = p.Text(i), i+1, p.Find(i, ",")-1
				p.add(d, d.name, "")
			}
		}
	})
}

// constants reads an enum's constants, and returns the token after them.
func (p *Parser) constants(i int) int {
	for i < p.end && p.Text(i-1) != ";" {
		d := &decl{kind: graph.Constant, typ: p.owner.name, syntax: &syntax{}}
		i = p.modifiers(d, i)
		end := p.Find(i, ",", ";")
		if p.IsName(i) && i < end {
			d.name, d.last, d.flags.static = p.Text(i), end-1, true
			d.body = min(end, p.Find(i, "{", ",", ";"))
			d.code = [][2]int{{i + 1, d.body}}
			p.add(d, d.name, "")
			if d.body < end {
				d.bases = []string{d.typ}
				p.members(d, d.body+1, p.at(d.body).match)
			}
		}
		i = end + 1
	}
	return i
}

// typedMember reads a method, property or field, and returns the token after it; or else 0.
func (p *Parser) typedMember(d *decl, i int) int {
	i = p.skipAnnotations(p.typeParameters(d, i))
	word, lookup := p.Text(i), ""
	switch {
	case word == p.owner.name && (p.Text(i+1) == "(" || p.Text(i+1) == "{"):
		d.name, lookup, i = word, constructor, i+1
		if d.flags.static {
			lookup = "(static)"
		}
	case word == "~" && p.IsName(i+1):
		d.name, i = "~"+p.Text(i+1), i+2
	default:
		if word == "delegate" && p.Text(i+1) != "*" {
			d.kind = graph.Type
			i = p.modifiers(&decl{syntax: &syntax{}}, i+1)
		}
		d.items = p.itemsOf(i)
		d.typ, i = p.Type(i)
		if d.name, lookup, i = p.memberName(d, i); d.name == "" {
			return 0
		}
	}
	lookup = cmp.Or(lookup, d.name)
	form := ""
	switch {
	case d.kind == graph.Type:
		lookup = p.dialect.generic(lookup, len(d.typeParams))
	case p.Text(i) == "(":
		p.parameters(d, i)
		if d.kind, form = graph.Member, d.form(); !p.owner.isType() && p.owner.bases == nil {
			d.kind = graph.Function
		}
	case lookup == constructor: // a record's compact one
		d.kind, d.params, d.least, d.most = graph.Member, p.owner.params, p.owner.least, p.owner.most
		form = d.form()
	case d.name == "this":
		p.parameters(d, i)
		d.kind, form = graph.Property, d.form()
	case p.Text(i) == "{" || p.Text(i) == "=>":
		d.kind = graph.Property
	default:
		return p.fields(d, i)
	}
	p.add(d, lookup, form)
	d.body = p.Find(i, "{", ";", "=>", "default")
	d.last = p.After(d.body) - 1
	if p.Text(d.body) != "{" || p.Text(d.last+1) == "=" {
		d.last = p.Find(d.body, ";")
	}
	d.last = min(d.last, p.Len()-1)
	code := d.body
	for throws := false; i < d.body; i = p.After(i) {
		if throws = throws || p.Text(i) == "throws"; throws && (p.Text(i) == "throws" || p.Text(i) == ",") {
			d.mentions = append(d.mentions, mention{graph.Raises, p.skipAnnotations(i + 1)})
		} else if lookup == constructor && p.Text(i) == ":" {
			code = i
		}
	}
	d.code = [][2]int{{code, d.last + 1}}
	return d.last + 1
}

// memberName reads a member's name and type parameters. One that implements an interface explicitly is looked up by its whole name.
func (p *Parser) memberName(d *decl, i int) (name, lookup string, next int) {
	start := i
	for p.IsName(i) {
		_, dot := p.typeArguments("", i+1)
		if p.Text(dot) != "." && p.Text(dot) != "::" {
			break
		}
		i = dot + 1
	}
	switch {
	case p.Text(i) == "operator" && !p.IsName(i):
		for next = i + 2; next < min(p.end, i+maxParts) && p.Text(next) != "("; {
			next++
		}
		return "operator " + p.spell(i+1, next), "", next
	case d.typ != "" && (p.IsName(i) || p.Text(i) == "this"):
		return p.Text(i), p.spell(start, i+1), p.typeParameters(d, i+1)
	}
	return "", "", i
}

// fields reads the variables of one declaration, from the token after the first's name.
func (p *Parser) fields(first *decl, i int) int {
	first.kind = graph.Variable
	inJavaInterface := p.owner.kind == graph.Interface && !p.dialect.Namespaces
	if f := first.flags; f.constant && (f.static || p.dialect.Namespaces) || inJavaInterface {
		first.kind = graph.Constant
	}
	for name := first.name; ; name, i = p.Text(i+1), i+2 {
		d, where := *first, *first.syntax
		d.name, d.syntax = name, &where
		d.body, d.last = i, min(p.Find(i, ",", ";"), p.Len()-1)
		// A comma in a query, as in "orderby a, b.c", begins no variable.
		for p.Text(d.last) == "," && d.last < p.end && !(p.IsName(d.last+1) && p.is(d.last+2, "=", ",", ";", "[")) {
			d.last = p.Find(d.last+1, ",", ";")
		}
		if p.Text(i) == "[" {
			d.typ += "[]"
		}
		d.code = [][2]int{{i, d.last}}
		p.add(&d, name, "")
		if i = d.last; p.Text(i) != "," || i >= p.end {
			return i + 1
		}
		first.annotations = nil
	}
}
