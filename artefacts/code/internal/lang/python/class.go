package python

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// class returns the innermost class around s, as a value of this kind.
func (s *scope) class(kind valueKind) []value {
	for n := 0; s != nil && n < maxDepth; s, n = s.parent, n+1 {
		if s.kind == classScope {
			return []value{{kind: kind, def: s.owner}}
		}
	}
	return nil
}

// ancestor is a class of the repository or, failing that, a base's last name.
type ancestor struct {
	class *binding
	name  string
}

// order returns a class and its ancestors in the order that Python searches them (C3).
func (r *resolver) order(class *binding) []ancestor {
	if order, ok := r.orders[class]; ok {
		return order
	}
	order := []ancestor{{class: class}}
	r.orders[class] = order // ends a cycle
	var lists [][]ancestor
	var direct []ancestor
	r.depth++
	for _, base := range class.body.bases[:min(len(class.body.bases), maxDepth)] {
		var list []ancestor
		switch values := r.eval(base, class.in); {
		case base == nil:
			list = []ancestor{{}}
		case lang.OneOf(base.name, "object", "Generic", "Protocol", "ABC"):
			if len(values) != 1 || values[0].kind != isClass {
				continue // they hide no one's methods
			}
			fallthrough
		case len(values) == 1 && values[0].kind == isClass:
			list = r.order(values[0].def)
		default:
			list = []ancestor{{name: base.name}}
		}
		lists, direct = append(lists, list), append(direct, list[0])
	}
	r.depth--
	order = linearise(order, append(lists, direct))
	r.orders[class] = order
	return order
}

// linearise appends to order the first head that is in no list's tail, for as long as there is one.
func linearise(order []ancestor, lists [][]ancestor) []ancestor {
	for len(order) < maxDepth {
		i := slices.IndexFunc(lists, func(list []ancestor) bool {
			return len(list) > 0 && !slices.ContainsFunc(lists, func(other []ancestor) bool { return slices.Index(other, list[0]) > 0 })
		})
		if i < 0 {
			break
		}
		head := lists[i][0]
		order = append(order, head)
		for j, list := range lists {
			if len(list) > 0 && list[0] == head {
				lists[j] = list[1:]
			}
		}
	}
	return order
}

// attribute returns a member of a class, of an instance or of super().
func (r *resolver) attribute(v value, name string) []value {
	if name == "__class__" && v.kind == isInstance {
		return []value{{kind: isClass, def: v.def}}
	}
	order := r.order(v.def)
	if v.kind == isSuper {
		order = order[1:]
	}
	uncertain, own := false, instanceMark+name
	for _, a := range order {
		if a.class == nil {
			uncertain = true // a base from outside may have the name too
			continue
		}
		bindings := a.class.body.names[name]
		isProperty := bindings != nil && bindings[0].traits&property != 0
		if set := a.class.body.names[own]; v.kind == isInstance && set != nil && len(set)+len(bindings) < maxSteps && !isProperty {
			bindings = slices.Concat(bindings, set)
		}
		if bindings == nil {
			continue
		}
		var values []value
		for _, member := range r.choose(bindings) {
			if member.kind == isFunction && member.receiver == nil {
				member.receiver = v.def
			}
			if member.kind == isFunction && member.def.traits&property != 0 {
				values = merge(values, r.computed(member))
			} else {
				values = merge(values, []value{member})
			}
			// A class attribute that holds a class or function is there for subclasses to replace.
			uncertain = uncertain || bindings[0].kind == assigned && bindings[0].in.kind == classScope && member.isDefinition()
		}
		if uncertain {
			values = merge(values, nil)
		}
		return values
	}
	return nil
}

// isTestCase reports whether unittest collects a class.
func (r *resolver) isTestCase(class *binding) bool {
	return slices.ContainsFunc(r.order(class)[1:], func(a ancestor) bool {
		return strings.HasSuffix(a.name, "TestCase") || a.class != nil && a.class.name == "TestCase" && strings.HasSuffix(a.class.in.module.path, "unittest/case.py")
	})
}
