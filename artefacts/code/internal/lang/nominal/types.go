package nominal

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// maxParts bounds the parts of a dotted name, and the marks after a type.
const maxParts = 24

// After returns the token after i, or after what i opens.
func (p *Parser) After(i int) int { return max(i, p.at(i).match) + 1 }

// is reports whether token i is one of the texts.
func (p *Parser) is(i int, texts ...string) bool { return slices.Contains(texts, p.Text(i)) }

// IsName reports whether token i is a name.
func (p *Parser) IsName(i int) bool { return p.at(i).class == Name }

// Find returns the first of the texts from token i on, outside brackets; or else the end of what is being read.
func (p *Parser) Find(i int, texts ...string) int {
	for i < p.end && !slices.Contains(texts, p.Text(i)) {
		i = p.After(i)
	}
	return min(i, p.end)
}

// Items returns the first token of each item in the list that token i opens.
func (p *Parser) Items(i int) []int {
	var items []int
	for j, fresh := i+1, true; j < p.at(i).match; {
		if fresh {
			items = append(items, j)
		}
		fresh = p.Text(j) == ","
		next := p.After(j)
		// Among arguments, "a < b, c > d" is two comparisons.
		if p.Text(j) == "<" && p.at(next).class == Literal {
			next = j + 1
		}
		j = next
	}
	return items
}

// typeArguments returns the name by which a type is looked up, given that token i follows it, and the token after any type arguments.
func (p *Parser) typeArguments(name string, i int) (string, int) {
	if p.Text(i) != "<" || p.at(i).match == 0 {
		return name, i
	}
	return p.dialect.generic(name, len(p.Items(i))), p.After(i)
}

func (d *Dialect) generic(name string, arity int) string {
	if d.Namespaces && arity > 0 {
		return name + "`" + strconv.Itoa(arity)
	}
	return name
}

// Type reads a type at token i. It returns its dotted name and the token after it, or "" and i if there is none.
// A name that begins with "::" is looked up from the outermost namespace.
func (p *Parser) Type(i int) (name string, next int) {
	switch {
	case p.Text(i) == "(" && p.dialect.Namespaces && len(p.Items(i)) > 1:
		name, i = "(tuple)", p.After(i)
	case p.Text(i) == "delegate" && p.Text(i+1) == "*":
		name, i = "(pointer)", i+2
		for n := 0; n < maxParts && p.Text(i-1) != ">"; n++ {
			i = p.After(i)
		}
	case p.IsName(i):
		root := ""
		if p.dialect.Namespaces && p.Text(i+1) == "::" && p.IsName(i+2) {
			root, i = "::", i+2
		}
		for range maxParts {
			name, i = p.typeArguments(join(name, p.Text(i)), i+1)
			part := p.skipAnnotations(i + 1)
			if p.Text(i) != "." || !p.IsName(part) {
				break
			}
			i = part
		}
		name = root + name
	default:
		return "", i
	}
	for range maxParts {
		switch j := p.skipAnnotations(i); {
		case p.Text(i) == "?" || p.Text(i) == "*":
			i++
		case p.Text(j) == "..." || p.Text(j) == "[" && p.is(j+1, "]", ","):
			name, i = name+"[]", p.After(j)
		default:
			return name, i
		}
	}
	return name, i
}

// skipAnnotations passes over the annotations that may stand within a type.
func (p *Parser) skipAnnotations(i int) int {
	for n := 0; n < maxParts && p.Text(i) == "@" && p.IsName(i+1); n++ {
		i = p.AfterAnnotation(i)
	}
	return i
}

// AfterAnnotation returns the token after the "@a.B(…)" at token i.
func (p *Parser) AfterAnnotation(i int) int {
	for i += 2; p.Text(i) == "." && p.IsName(i+1); {
		i += 2
	}
	if p.Text(i) == "(" {
		return p.After(i)
	}
	return i
}

// spell returns tokens as they stand in a key: without blanks or annotations and, where overloads cannot differ by them, type arguments.
func (p *Parser) spell(i, end int) string {
	var b strings.Builder
	for ; i < end; i++ {
		switch i = p.skipAnnotations(i); {
		case p.Text(i) == "<" && !p.dialect.Namespaces:
			i = p.After(i) - 1
		case p.IsName(i) && p.IsName(i-1) && b.Len() > 0: // the name of a tuple's part
		default:
			b.WriteString(p.Text(i))
		}
	}
	return b.String()
}

// typeParameters reads the list at token i, if there is one, and returns the token after it.
func (p *Parser) typeParameters(d *decl, i int) int {
	if p.Text(i) != "<" {
		return i
	}
	for _, j := range p.Items(i) {
		j = p.modifiers(&decl{syntax: &syntax{}}, j)
		d.typeParams = append(d.typeParams, strings.Clone(p.Text(j)))
	}
	return p.After(i)
}

// parameters reads the list that token i opens.
func (p *Parser) parameters(d *decl, i int) {
	for _, j := range p.Items(i) {
		j = p.modifiers(&decl{syntax: &syntax{}}, j)
		if p.Text(j) == "this" {
			d.flags.extension = true
			j = p.modifiers(&decl{syntax: &syntax{}}, j+1)
		}
		typ, next := p.Type(j)
		if p.Text(next) == "this" { // Java's receiver parameter takes no argument
			continue
		}
		text := p.spell(j, next)
		if p.Text(next+1) == "[" {
			typ, text = typ+"[]", text+"[]"
		}
		switch before := p.Text(j - 1); {
		case before == "params" || p.Text(next-1) == "...":
			d.most = math.MaxInt32
		case before == "ref" || before == "out" || before == "in":
			text = before + " " + text
			fallthrough
		default:
			if d.most++; p.Text(next+1) != "=" {
				d.least++
			}
		}
		d.params = append(d.params, param{strings.Clone(p.Text(next)), typ, text, p.itemsOf(j)})
	}
}

// form returns a declaration's parameters as they stand in its key.
func (d *decl) form() string {
	var spelled []string
	for _, p := range d.params {
		spelled = append(spelled, p.spelled)
	}
	return "(" + strings.Join(spelled, ",") + ")"
}

// modifiers reads annotations and modifiers, and returns the token after them.
func (p *Parser) modifiers(d *decl, i int) int {
	for d.first, d.head = i, i; ; {
		if names, next := p.dialect.Annotations(p, i); next > i {
			for _, at := range names {
				d.annotations = append(d.annotations, at)
				d.flags.override = d.flags.override || p.Text(at) == "Override"
			}
			if d.head == i {
				d.head = next
			}
			i = next
			continue
		}
		word := p.Text(i)
		if word == "non" && p.Text(i+1) == "-" && p.Text(i+2) == "sealed" {
			i += 2
		} else if !p.dialect.Modifiers[word] || p.IsName(i) && p.at(i+1).class == Mark && !p.is(i+1, "(", "@") {
			return i
		}
		f := &d.flags
		f.static = f.static || word == "static"
		f.private = f.private || word == "private" && p.Text(i+1) != "protected"
		f.partial = f.partial || word == "partial"
		f.override = f.override || word == "override"
		f.constant = f.constant || word == "const" || word == "final"
		i++
	}
}
