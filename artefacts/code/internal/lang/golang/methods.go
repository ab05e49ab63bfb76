package golang

import (
	"go/types"
	"slices"
	"strconv"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// methodSet returns the methods of an interface, or of a pointer to any other type, promoted ones too.
func (r *reader) methodSet(t types.Type) (methods []graph.Method) {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for selection := range types.NewMethodSet(t).Methods() {
		object := selection.Obj()
		// Id qualifies an unexported name, which only its own package can implement.
		form := spelling{object.Id()}
		form.add(object.Type())
		method := graph.Method{Form: object.Name() + " " + digest.Of(form...)}
		if d, _, ok := r.declarationOf(object); ok {
			method.ID = d.id()
		}
		methods = append(methods, method)
	}
	return methods
}

// spelling is a type in words. Unlike types.TypeString, it ignores aliases and the names of parameters.
type spelling []string

// maxSpelling bounds a spelling, as a few aliases can stand for a huge type.
const maxSpelling = 500

func (s *spelling) add(t types.Type) {
	if len(*s) > maxSpelling {
		return
	}
	word, parts := "", []types.Type{}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		word = types.Typ[t.Kind()].Name() // byte is uint8
	case *types.Named:
		if word = t.Obj().Name(); t.Obj().Pkg() != nil {
			word = t.Obj().Pkg().Path() + "." + word
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.TypeParam:
		word = "$" + strconv.Itoa(t.Index())
	case *types.Pointer:
		word, parts = "*", []types.Type{t.Elem()}
	case *types.Slice:
		word, parts = "[]", []types.Type{t.Elem()}
	case *types.Array:
		word, parts = "[n]", []types.Type{t.Elem()} // an outline may not know the length
	case *types.Chan:
		word, parts = "chan"+strconv.Itoa(int(t.Dir())), []types.Type{t.Elem()}
	case *types.Map:
		word, parts = "map", []types.Type{t.Key(), t.Elem()}
	case *types.Signature:
		word, parts = "func"+strconv.FormatBool(t.Variadic()), []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		word = "struct"
		for field := range t.Fields() {
			word, parts = word+" "+field.Name(), append(parts, field.Type())
		}
	case *types.Interface:
		word = "interface"
		for method := range t.Methods() {
			word, parts = word+" "+method.Name(), append(parts, method.Type())
		}
	}
	*s = append(*s, word, strconv.Itoa(len(parts)))
	for _, part := range parts {
		s.add(part)
	}
}

// mayBeHidden reports whether an outside type, embedded nearer than the selected member, could have one of that name.
func mayBeHidden(selection *types.Selection) bool {
	level, seen := []types.Type{selection.Recv()}, map[types.Type]bool{}
	for range len(selection.Index()) - 1 {
		var next []types.Type
		for _, t := range level {
			if pointer, ok := t.Underlying().(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if t.Underlying() == types.Typ[types.Invalid] {
				return true
			}
			if fields, ok := t.Underlying().(*types.Struct); ok && !seen[t] {
				seen[t] = true
				for field := range fields.Fields() {
					if field.Embedded() {
						next = append(next, field.Type())
					}
				}
			}
		}
		level = next
	}
	return false
}
