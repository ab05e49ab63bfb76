package nominal

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxName bounds a dotted name as it is recorded, in bytes.
const maxName = 200

// value is what is known of an expression.
type value struct {
	typ      []*decl
	typeName string  // as it was declared
	written  string  // the expression, if it is only a dotted name
	prefix   bool    // it is no variable or type, so it may begin a qualified name
	items    []*decl // their type, if it is a container
	keyed    bool    // it is a map to those, so a loop does not give them
	start    int     // its first token
}

func (v value) startingAt(i int) value {
	v.start = i
	return v
}

// unnamed returns the value without how it was written.
func (v value) unnamed() value {
	return value{typ: v.typ, typeName: v.typeName, items: v.items, keyed: v.keyed}
}

// instance returns a value of the type that a name means within a declaration.
func (w *walker) instance(from *decl, typ string) value {
	return value{typ: w.r.findType(from, typ), typeName: typ}
}

// result returns what the members hold or return, if they agree on it.
func (w *walker) result(members []*decl) value {
	if len(members) == 0 || slices.ContainsFunc(members, func(m *decl) bool { return m.typ != members[0].typ || m.items != members[0].items }) {
		return value{}
	}
	return w.declared(members[0], members[0].typ, members[0].items)
}

// receiver returns what the name at token i is a member of, if it is one.
func (w *walker) receiver(i int) (v value, ok bool) {
	if v, ok := w.receivers[i]; ok {
		return v, true
	}
	if !w.is(i-1, ".", "?.", "::") {
		return value{}, false
	}
	if w.Text(i-2) == "!" {
		i--
	}
	return w.values[i-2], true
}

// name resolves the name at token i, and returns the token after it and its type arguments.
func (w *walker) name(i int) int {
	name := w.Text(i)
	recv, dotted := w.receiver(i)
	generic, next := w.typeArguments(name, i+1)
	if !w.is(next, "(", ".", "::", ")") {
		generic, next = name, i+1
	}
	operator := w.dialect.Operators[name] && w.local(i) == nil || name == "var"
	label := w.Text(next) == ":" && w.is(i-1, "(", ",")
	if !dotted && (operator || label) {
		return next
	}
	w.mentioned(i+1, min(next, i+maxHead))
	written, start := name, i
	if dotted {
		written, start = recv.written+"."+name, recv.start
	}
	if w.Text(next) == "(" || w.Text(i-1) == "::" && !w.dialect.Namespaces {
		v := w.call(i, next, written)
		w.values[w.After(next)-1] = v.startingAt(start)
		return next
	}
	v := w.meaning(i, generic)
	if v.start = start; written[0] != '.' && len(written) < maxName {
		v.written = written
	} else {
		v.written, v.prefix = "", false
	}
	w.values[next-1] = v
	return next
}

// meaning resolves a name that is not called: a variable, a member, a type, or a method taken as a value.
func (w *walker) meaning(i int, generic string) value {
	recv, dotted := w.receiver(i)
	if l := w.local(i); l != nil && !dotted {
		return l.unnamed()
	}
	if recv.keyed && w.Text(i) == "Values" {
		return value{items: recv.items}
	}
	members, sure := w.candidates(i, (*decl).isValue)
	// In C#'s "Color Color", the name is the type as much as the property, and either gives the same members.
	if members != nil {
		w.relate(graph.References, members, sure, "", i)
		return w.result(members)
	}
	var typ []*decl
	switch {
	case !dotted:
		typ = w.r.findType(w.from, generic)
	case recv.prefix:
		name := recv.written + "." + generic
		if rest, global := strings.CutPrefix(name, "global."); global {
			name = "::" + rest
		}
		typ = w.r.findType(w.from, name)
	default:
		typ = w.r.member(recv.typ, generic, (*decl).isType)
	}
	if typ == nil && w.dialect.Namespaces {
		members, sure = w.candidates(i, (*decl).isCallable)
		w.relate(graph.References, members, sure, "", i)
	}
	w.relate(graph.References, typ, true, "", i)
	return value{typ: typ, prefix: typ == nil && (!dotted || recv.prefix)}
}

// candidates returns the members that the name at token i may mean.
func (w *walker) candidates(i int, test func(*decl) bool) (found []*decl, sure bool) {
	if recv, dotted := w.receiver(i); dotted {
		return w.r.member(recv.typ, w.Text(i), test), true
	}
	return w.r.inScope(w.from, w.Text(i), test)
}

// call records the call of the name at token i with the arguments at token open. Without any it is a method reference.
func (w *walker) call(i, open int, written string) value {
	recv, dotted := w.receiver(i)
	name, arguments := w.Text(i), anyCount
	if w.Text(open) == "(" {
		arguments = len(w.Items(open))
	}
	var found []*decl
	var sure bool
	if dotted || !w.dialect.Statements || w.local(i) == nil {
		found, sure = w.candidates(i, func(m *decl) bool {
			return m.isCallable() || m.kind == graph.Property && !w.dialect.Namespaces // a record's accessor
		})
	}
	sure = sure && len(found) < maxCandidates // or else some were not looked at
	found = keep(found, func(m *decl) bool { return m.accepts(arguments) })
	if slices.ContainsFunc(found, (*decl).isCallable) {
		found = keep(found, (*decl).isCallable)
	}
	if found == nil && dotted && w.dialect.Namespaces {
		found, sure = w.r.extensions(w.from, recv, name, arguments), recv.typ != nil
	}
	// What overrides a method from outside the repository may have overloads there.
	if len(found) == 1 && found[0].flags.override && arguments != 0 && w.r.lineage(found[0].parent).open {
		sure = false
	}
	if arguments == anyCount {
		w.relate(graph.References, found, sure, "", i)
		return value{}
	}
	w.relate(graph.Calls, found, sure, written, i)
	if found == nil && recv.items != nil {
		return w.containerCall(recv, name, open)
	}
	if found == nil {
		w.environment(written, open)
	}
	return w.result(found)
}

// environment records the variable that a call reads or writes, if its name is written out.
func (w *walker) environment(callee string, open int) {
	if !strings.Contains(callee, ".") {
		for _, imp := range w.r.imports(w.all[0]) {
			if imp.Static && imp.Alias == callee {
				callee = imp.Name
			} else if imp.Static && imp.Alias == "" && w.dialect.Env[Last(imp.Name)+"."+callee] != "" {
				callee = imp.Name + "." + callee
			}
		}
	}
	predicate, text := w.dialect.Env[Last(qualifier(callee))+"."+Last(callee)], w.Text(open+1)
	if predicate != "" && len(text) > 2 && text[0] == '"' && w.is(open+2, ")", ",") {
		w.record(predicate, "env:"+strings.Trim(text, `"`), graph.Exact, open)
	}
}

// self resolves the keyword at token i for the object or its base class, which may call a constructor.
func (w *walker) self(i int) {
	own := w.from
	for own.parent != nil && !own.isType() && own.bases == nil {
		own = own.parent
	}
	v := value{typ: []*decl{own}, written: w.Text(i), start: i}
	if outer, dotted := w.receiver(i); dotted {
		v.typ = outer.typ
	} else if w.Text(i) != "this" {
		v.typ = nil
		for _, part := range w.r.parts(own) {
			if v.typ == nil && part.bases != nil {
				v.typ = keep(w.r.findType(part.parent, part.bases[0]), func(b *decl) bool { return b.kind != graph.Interface })
			}
		}
	}
	if w.values[i] = v; w.Text(i+1) == "(" {
		w.construct(v.typ, w.Text(i), i, len(w.Items(i+1)))
	}
}

// construct records a call of a type's constructor, or of the type if none that it declares fits.
func (w *walker) construct(typ []*decl, name string, at, arguments int) {
	found := w.r.member(typ, constructor, func(m *decl) bool { return m.accepts(arguments) })
	if found == nil {
		found = typ
	} else if primary := typ[0]; primary.params != nil && primary.accepts(arguments) && !slices.ContainsFunc(found, func(m *decl) bool { return m.hides(&decl{params: primary.params, parent: &decl{}}) }) {
		found = append(found, primary)
	}
	w.relate(graph.Calls, found, true, name, at)
}

// creation reads the "new" at token i up to its arguments, and returns the token after that.
func (w *walker) creation(i int) int {
	if w.Text(i-1) == "::" {
		w.relate(graph.References, w.r.member(w.values[i-2].typ, constructor, (*decl).isCallable), true, "", i)
		return i + 1
	}
	at := w.skipAnnotations(i + 1)
	v, open := w.values[i-1], at
	switch {
	case w.IsName(at):
		var name string
		name, open = w.Type(at)
		v = w.declared(w.from, name, w.itemsOf(at))
		w.mentioned(at, min(open, at+maxHead))
	case w.Text(i-1) != "=" || w.Text(at) != "(":
		v = value{}
	case v.typeName == "" && w.from.isValue() && (i-1 == w.from.body || i-2 == w.at(w.from.body).match): // a member's "= new()"
		v = w.instance(w.from, w.from.typ)
	}
	body, arguments := open, 0
	if w.Text(open) == "(" {
		body, arguments = w.After(open), len(w.Items(open))
	}
	if w.Text(body) == "{" && w.dialect.Namespaces {
		w.initializer(body, v)
	}
	if v.typeName == "" || strings.HasSuffix(v.typeName, "[]") || body == open && w.Text(open) != "{" {
		return open
	}
	w.construct(v.typ, v.typeName, at, arguments)
	if w.Text(i-1) == "throw" {
		w.relate(graph.Raises, v.typ, true, v.typeName, at)
	}
	v = v.unnamed().startingAt(i)
	if w.values[body-1] = v; w.Text(body) == "{" {
		if w.values[w.at(body).match] = v; !w.dialect.Namespaces {
			w.anonymousClass(i, at, body)
		}
	}
	return open
}

// initializer makes the names that an object initializer assigns members of the new object.
func (w *walker) initializer(open int, object value) {
	for _, i := range w.Items(open) {
		if w.Text(i+1) == "=" {
			w.receivers[i] = value{typ: object.typ}
		}
	}
}

// anonymousClass declares the class whose "new", base and body are at the given tokens.
func (w *walker) anonymousClass(i, base, body int) {
	d := &decl{kind: graph.Class, syntax: &syntax{first: i, head: i, body: body, last: w.at(body).match}}
	if w.base(d, base); d.bases == nil {
		return
	}
	d.name = anonymous + Last(d.bases[0])
	w.within(w.from, d.last, func() { w.add(d, anonymous, "") })
	w.members(d, body+1, d.last)
	w.nested[body] = d
}
