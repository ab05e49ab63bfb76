package rust

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// eval finds what an expression names or calls, and returns its type if declarations tell it.
func (r *resolver) eval(e *expr) *typ {
	if e == nil || r.depth >= maxDepth {
		return nil
	}
	if e.done {
		return e.result
	}
	e.done = true
	r.depth++
	defer func() { r.depth-- }()
	switch of := r.eval(e.of); e.op {
	case declared:
		e.result = e.typ
	case named, called:
		e.targets = r.path(e.typ.ref, values)
		e.result = r.valueOf(e)
	case unwrapped:
		e.result = held(of)
	case item:
		if of != nil && (isSequence(of) || mapTypes[of.name()] && e.name != "") {
			e.result = of.arg
		} else {
			e.result = held(of)
		}
	case field:
		if found := r.receiver(of); len(found) == 1 {
			e.result = found[0].fields[e.name]
		}
	case method:
		r.method(e, of)
	}
	return e.result
}

func (r *resolver) method(e *expr, receiver *typ) {
	// A pointer has these itself, so they do not reach what it points to.
	if e.name != "clone" && e.name != "as_ref" && e.name != "as_mut" || !r.isPointer(receiver) {
		for _, d := range r.receiver(receiver) {
			if d != outside {
				e.targets = merge(e.targets, r.associated(d, e.name, values)...)
			}
		}
	}
	e.targets = slices.DeleteFunc(e.targets, func(d *def) bool { return d.Kind != graph.Member })
	if len(e.targets) > 0 {
		e.result = r.valueOf(e)
		return
	}
	if e.result = containerCall(receiver, e.name); e.result != nil {
		return
	}
	switch e.name {
	case "unwrap", "expect", "unwrap_or", "unwrap_or_else", "unwrap_or_default":
		e.result = held(receiver)
	case "clone":
		e.result = receiver
	case "as_ref", "as_mut", "ok", "ok_or", "ok_or_else", "map_err", "context", "with_context":
		if held(receiver) != nil {
			e.result = receiver
		}
	}
}

// slice is the name of the type [T].
const slice = "[]"

// The containers of the standard library, and their methods by what they give.
var (
	sequences = lang.Set(slice + " Vec VecDeque HashSet BTreeSet BinaryHeap Iterator IntoIterator")
	mapTypes  = lang.Set("HashMap BTreeMap")

	givesItems  = lang.Set("iter iter_mut into_iter as_slice rev filter skip take cloned copied drain peekable")
	mayGiveItem = lang.Set("get get_mut first last next pop pop_front pop_back find")
	// passesItem holds those whose closure takes an item, or what an Option holds.
	passesItem = lang.Set("map filter for_each any all find find_map filter_map flat_map position retain sort_by_key and_then is_some_and")
)

func isSequence(t *typ) bool { return t != nil && sequences[t.name()] }

// wrap returns a standard container of t, or nil.
func wrap(container string, t *typ) *typ {
	if t == nil {
		return nil
	}
	return &typ{ref: ref{[]string{container}, t.scope}, arg: t}
}

// containerCall returns what a method of a standard container gives, or nil.
func containerCall(t *typ, method string) *typ {
	isMap := t != nil && mapTypes[t.name()]
	switch {
	case isSequence(t) && givesItems[method], isMap && lang.OneOf(method, "values", "values_mut", "into_values"):
		return wrap(slice, t.arg)
	case isSequence(t) && mayGiveItem[method], isMap && lang.OneOf(method, "get", "get_mut", "remove"):
		return wrap("Option", t.arg)
	}
	return nil
}

// valueOf returns the type of a resolved call, constant or constructor.
func (r *resolver) valueOf(e *expr) *typ {
	if len(e.targets) == 0 && e.op == called && len(e.typ.path) > 1 && e.typ.name() == "default" { // derived
		return &typ{ref: ref{e.typ.path[:len(e.typ.path)-1], e.typ.scope}}
	}
	if len(e.targets) != 1 {
		return nil
	}
	switch d := e.targets[0]; {
	case d.variant || d.Kind == graph.Struct:
		return e.typ
	case (d.Kind == graph.Function || d.Kind == graph.Member) == (e.op != named):
		return d.typ
	}
	return nil
}

// held returns the T of an Option<T> or a Result<T, E>.
func held(t *typ) *typ {
	if t != nil && (t.name() == "Option" || t.name() == "Result") {
		return t.arg
	}
	return nil
}

func (r *resolver) isPointer(t *typ) bool {
	return t != nil && slices.Contains([]string{"Box", "Rc", "Arc", "Pin", "LazyLock"}, t.name()) && slices.Contains(r.definitions(t), outside)
}

// receiver returns the types whose fields and methods a value of type t has.
func (r *resolver) receiver(t *typ) (found []*def) {
	for r.isPointer(t) {
		t = t.arg
	}
	for _, d := range r.definitions(t) {
		if d.variant {
			d = d.in
		}
		found = merge(found, d)
	}
	return found
}
