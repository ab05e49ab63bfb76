package python

import "cortexbuild.local/cortexbuild/artefacts/code/internal/lang"

// container returns the value of an annotation such as list[T], or of a built-in call such as sorted(x); or else nil.
func (r *resolver) container(e *expr, s *scope) []value {
	if own := r.eval(e.of, s); len(own) == 1 && own[0].isDefinition() { // the repository's own Set, or sorted
		return nil
	}
	if e.op == opInstance {
		return []value{{kind: isContainer, name: e.name, items: e.argument, in: s}}
	}
	given := r.eval(e.argument, s)
	if len(given) != 1 || given[0].kind != isContainer || given[0].name != sequence {
		return nil
	}
	if e.of.name == "enumerate" {
		given[0].name = "enumerate"
	}
	return given
}

// applyToContainer is apply for a container, or a method of one, which its name then tells.
func (r *resolver) applyToContainer(e *expr, v value) []value {
	isIndexed := e.op == opIndex && lang.OneOf(v.name, sequence, mapping)
	switch {
	case isIndexed && e.name == slice:
		return []value{v}
	case isIndexed, e.op == opCall && lang.OneOf(v.name, ".get", ".pop", ".popleft", ".setdefault"):
		return r.item(v)
	case e.op == opItem && (e.name == "" && v.name == sequence || e.name == v.name):
		return r.item(v)
	case e.op == opAttr && lang.OneOf(v.name, sequence, mapping):
		v.name = "." + e.name
	case e.op == opCall && v.name == ".values":
		v.name = sequence
	case e.op == opCall && v.name == ".items":
		v.name = "items"
	default:
		return nil
	}
	return []value{v}
}

func (r *resolver) item(container value) []value { return r.eval(container.items, container.in) }
