package nominal

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// decl is a declaration, a namespace or a file. Those of files that are only consulted outlive their tokens.
type decl struct {
	path, key, name string
	kind            graph.Kind
	parent          *decl
	qualified       string // of a namespace or a type
	members         map[string][]*decl
	imports         []Import
	typeParams      []string
	typ             string  // of a variable, or what a method returns
	items           items   // of that, if it is a container
	setUps          []*decl // its members that run around each test
	bases           []string
	params          []param
	least, most     int // arguments
	flags           flags
	*syntax
}

type param struct {
	name, typ, spelled string
	items              items
}

type flags struct{ static, private, partial, override, extension, constant, setUp bool }

// syntax is where a declaration is among its file's tokens.
type syntax struct {
	first, head, body, last int // its first annotation, its first other token, the end of its signature, and its end
	annotations             []int
	mentions                []mention
	code                    [][2]int
	children                []*decl
}

// mention is a type that a declaration's head names.
type mention struct {
	predicate graph.Predicate
	at        int
}

// Names under which members are filed that no expression can name.
const constructor, anonymous = "(new)", "new "

func (d *decl) isType() bool {
	return lang.OneOf(d.kind, graph.Class, graph.Interface, graph.Struct, graph.Enum, graph.Type)
}
func (d *decl) isCallable() bool { return d.kind == graph.Member || d.kind == graph.Function }
func (d *decl) isValue() bool    { return !d.isType() && !d.isCallable() }
func (d *decl) id() string       { return graph.ID(d.path, d.key) }
