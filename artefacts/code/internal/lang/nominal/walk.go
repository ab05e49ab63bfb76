package nominal

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// walker finds the relations of one file, in one pass over the tokens of each body.
type walker struct {
	*Parser
	r          resolver
	from       *decl
	values     map[int]value // by the last token of an expression
	receivers  map[int]value // by the name that they hold, where no dot joins the two
	passed     map[int]value // by the name of the lambda's parameter that gets them
	locals     map[string][]*local
	nested     map[int]*decl // the declarations within bodies, by their first token
	relations  []graph.Relation
	referenced map[[2]string]bool
}

// local is a parameter or a local variable.
type local struct {
	value
	end int // the last token of its scope
}

func walk(world *world, p *Parser) []graph.Relation {
	w := &walker{
		Parser: p, r: resolver{world: world, types: map[scoped][]*decl{}, lineages: map[*decl]*lineage{}},
		values: map[int]value{}, receivers: map[int]value{}, passed: map[int]value{},
		locals: map[string][]*local{}, nested: map[int]*decl{}, referenced: map[[2]string]bool{},
	}
	w.decl(p.all[0])
	lang.SortByLine(w.relations)
	return w.relations
}

// relate records a relation to each of the targets or, if there are none, to a name.
func (w *walker) relate(predicate graph.Predicate, targets []*decl, sure bool, name string, at int) {
	if len(targets) > 0 && targets[0].flags.partial && targets[0].isType() {
		targets = targets[:1]
	}
	for _, t := range targets {
		w.record(predicate, t.id(), status(sure && len(targets) == 1), at)
	}
	if name, _, _ = strings.Cut(strings.TrimPrefix(name, "::"), "`"); len(targets) == 0 && name != "" {
		w.record(predicate, strings.Clone(name), graph.Unresolved, at)
	}
}

func status(sure bool) graph.Status {
	if sure {
		return graph.Exact
	}
	return graph.Inferred
}

func (w *walker) record(predicate graph.Predicate, to string, status graph.Status, at int) {
	if pair := [2]string{w.from.key, to}; predicate == graph.References {
		if w.referenced[pair] || to == w.from.id() {
			return
		}
		w.referenced[pair] = true
	}
	w.relations = append(w.relations, graph.Relation{From: w.from.key, Predicate: predicate, To: to, Status: status, Line: w.at(at).line})
}

func (w *walker) decl(d *decl) {
	outer, children := w.from, d.children
	w.from = d
	defer func() { w.from = outer }()
	if w.head(d); w.isTest(d) {
		w.linkSetUps(d)
	}
	for _, p := range d.params {
		if !d.isType() || d.members[p.name] == nil {
			w.declare(p.name, w.declared(d, p.typ, p.items), d.last)
		}
	}
	for _, span := range d.code {
		w.code(span[0], span[1], cmp.Or(d.last, w.Len()))
	}
	for _, child := range children {
		w.decl(child)
	}
}

// linkSetUps links a test to the set-up code of its class, of that one's bases, and of the classes around it.
func (w *walker) linkSetUps(test *decl) {
	var suite lang.Suite
	for class := test.parent; class.isType(); class = class.parent {
		for _, t := range w.r.lineage(class).types {
			for _, d := range t.setUps[:min(len(t.setUps), lang.MaxSetUps-len(suite.SetUps))] {
				suite.SetUps = append(suite.SetUps, d.id())
			}
		}
	}
	w.relations = append(w.relations, suite.Link(&graph.Symbol{Key: test.key, Line: w.at(test.head).line})...)
}

// head records what a declaration says before its body.
func (w *walker) head(d *decl) {
	for _, imp := range d.imports {
		w.imports(imp)
	}
	for _, at := range d.annotations {
		name, _ := w.Type(at)
		typ := w.r.findType(d.parent, name)
		if long := w.r.findType(d.parent, name+"Attribute"); long != nil && w.dialect.Namespaces {
			typ = long
		}
		w.relate(graph.DecoratedBy, typ, true, name, at)
	}
	for _, m := range d.mentions {
		name, _ := w.Type(m.at)
		typ := w.r.findType(d.parent, name)
		w.relate(m.predicate, typ, true, name, m.at)
		for _, t := range typ {
			w.referenced[[2]string{d.key, t.id()}] = true
		}
	}
	if d.kind == graph.Constant && d.bases != nil {
		w.relate(graph.InheritsFrom, []*decl{d.parent}, true, "", d.head)
	}
	if d.kind == graph.Constant && d.parent.kind == graph.Enum && w.Text(d.code[0][0]) == "(" {
		w.construct([]*decl{d.parent}, "", d.head, len(w.Items(d.code[0][0])))
	}
	w.mentioned(d.head, min(d.body, d.head+maxHead))
}

// maxHead bounds the tokens of a signature in which types are looked for.
const maxHead = 500

// mentioned records the types that are named among some tokens.
func (w *walker) mentioned(i, end int) {
	for ; i < end; i++ {
		if !w.IsName(i) || w.Text(i-1) == "." || w.Text(i) == w.from.name && !w.IsName(i+1) {
			continue
		}
		name, _ := w.Type(i)
		if typ := w.r.findType(w.from, strings.TrimRight(name, "[]")); len(typ) > 0 && !typ[0].is(w.from) {
			w.relate(graph.References, typ, true, "", i)
		}
	}
}

func (w *walker) imports(imp Import) {
	typ := w.r.imported(w.from, imp.Name)
	if typ == nil && imp.Static && imp.Alias != "" {
		typ = w.r.imported(w.from, qualifier(imp.Name))
	}
	homes := w.r.homes(strings.TrimPrefix(imp.Name, "::"))
	if typ != nil || homes == nil {
		w.relate(graph.Imports, typ, true, imp.Name, imp.At)
		return
	}
	for _, folder := range homes[:min(len(homes), maxCandidates)] {
		w.record(graph.Imports, folder, status(len(homes) == 1), imp.At)
	}
}

func (w *walker) declare(name string, v value, end int) {
	w.locals[name] = append(w.locals[name], &local{v, end})
}

// local returns the variable that the name at token i means, or nil.
func (w *walker) local(i int) *local {
	name := w.Text(i)
	for stack := w.locals[name]; len(stack) > 0; stack = w.locals[name] {
		if top := stack[len(stack)-1]; top.end >= i {
			return top
		}
		w.locals[name] = stack[:len(stack)-1]
	}
	return nil
}

// hoist reads the types and functions that a block declares, as they may be used before they are declared.
func (w *walker) hoist(open int) {
	end := w.at(open).match
	w.within(w.from, end, func() {
		for i := open + 1; i < end; i = w.After(i) {
			if !w.is(i-1, "{", ";", "}", ":") {
				continue
			}
			j, n := w.modifiers(&decl{syntax: &syntax{}}, i), len(w.all)
			if w.dialect.Statements && w.isFunction(j) || !w.dialect.Statements && w.typeKind(j) != "" {
				if next := w.member(i); len(w.all) > n {
					w.nested[i], i = w.all[n], max(i, next-1)
				}
			}
		}
	})
}

// code walks tokens. A variable that they declare lasts until token scope.
func (w *walker) code(i, end, scope int) {
	for end = min(end, w.Len()); i < end; {
		next := i + 1
		switch text := w.Text(i); {
		case w.nested[i] != nil:
			w.decl(w.nested[i])
			next = w.nested[i].last + 1
		case text == "{":
			w.hoist(i)
			w.code(i+1, w.at(i).match, w.at(i).match)
			next = w.After(i)
		case text == "(":
			w.parenthesis(i, scope)
			next = w.After(i)
		case text == "[" && w.values[i-1].items != nil:
			w.values[w.at(i).match] = w.values[i-1].item()
		case text == ";":
			w.infer(i)
		case text == "." && w.Text(i+1) == "<": // Java's x.<T>f()
			next = w.After(i + 1)
			w.receivers[next] = w.values[i-1]
		case text == "@":
			next = w.skipAnnotations(i)
		case text == "new":
			next = w.creation(i)
		case text == "this" || text == w.dialect.Super:
			w.self(i)
		case w.IsName(i):
			if next = w.variable(i, scope); next == i {
				next = w.name(i)
			}
		}
		i = max(i+1, next)
	}
}

func (w *walker) parenthesis(i, scope int) {
	end, before := w.at(i).match, w.Text(i-1)
	switch {
	case w.Text(end+1) == w.dialect.Arrow || before == "var":
		for _, j := range w.Items(i) {
			if w.IsName(j) && (w.Text(j+1) == "," || j+1 == end) {
				w.declare(w.Text(j), w.passed[j], scope)
			}
		}
	case before == "if" || before == "while": // a pattern's variable may outlast the statement
	case w.Text(end+1) == "{":
		scope = w.at(end + 1).match
	case w.IsName(i - 1):
		if !w.dialect.Namespaces { // C#'s out variables outlast the call
			scope = end
		}
	}
	w.code(i+1, end, scope)
	w.infer(end)
	if _, called := w.values[end]; called {
		return
	}
	// A cast in parentheses, as in ((T) x).f() or (x as T).f().
	if typ, next := w.Type(i + 2); w.Text(i+1) == "(" && next == w.at(i+1).match && next+1 < end && w.Text(next+1) != "." {
		w.values[end] = w.instance(w.from, typ).startingAt(i)
	} else if inner := w.values[end-1]; inner.start == i+1 || w.Text(inner.start-1) == "as" {
		w.values[end] = inner.unnamed().startingAt(i)
	}
}

// variable declares the variable whose type or untyped name is at token i, and returns the token after it; or else i.
func (w *walker) variable(i, scope int) int {
	before := w.Text(i - 1)
	if _, dotted := w.receiver(i); dotted || w.dialect.Operators[w.Text(i)] {
		return i
	}
	if w.Text(i+1) == w.dialect.Arrow && before != "case" {
		w.declare(w.Text(i), w.passed[i], scope)
		return i + 1
	}
	typ, name := w.Type(i)
	if !w.IsName(name) || w.dialect.Operators[w.Text(name)] && w.Text(name+1) != "=" || w.Text(name-1) == "*" {
		return i
	}
	if w.Text(name-1) == "?" && !w.is(name+1, "=", ";", ",", ")", "in") || w.is(name+1, "(", ".") {
		return i
	}
	if w.Text(name+1) == "[" || before == "|" { // an array, or one of several caught types
		typ = ""
	}
	w.mentioned(i, min(name, i+maxHead))
	v := w.declared(w.from, typ, w.itemsOf(i))
	w.declare(w.Text(name), v, scope)
	if w.Text(name+1) == "=" && w.Text(name+2) == "new" {
		w.values[name+1] = v
	}
	return name + 1
}

// infer gives a variable declared with var the type of the expression that ends before token i, or in a loop of its items.
func (w *walker) infer(i int) {
	v := w.values[i-1]
	if w.Text(v.start-3) != "var" || w.local(v.start-2) == nil {
		return
	}
	if w.Text(v.start-1) == "=" {
		w.local(v.start - 2).value = v
	} else if w.is(v.start-1, ":", "in") && !v.keyed {
		w.local(v.start - 2).value = v.item()
	}
}
