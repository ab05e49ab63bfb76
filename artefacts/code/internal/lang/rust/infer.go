package rust

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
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
