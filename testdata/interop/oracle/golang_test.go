package oracle

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/callgraph/static"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa/ssautil"
	"golang.org/x/tools/go/types/typeutil"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// TestGo takes the src folder of the Go that runs it. CORTEXBUILD_ORACLE_GOOS picks another platform's files.
func TestGo(t *testing.T) {
	src := corpus(t, "CORTEXBUILD_ORACLE_GO")
	calls := loadGoCalls(t, src)
	t.Run("net", func(t *testing.T) {
		calls.compare(t, index(t, filepath.Join(src, "net"), ".go"), "net/")
	})
	t.Run("src", func(t *testing.T) {
		files := index(t, src, ".go")
		calls.compare(t, files, "")
		got, want := map[string]bool{}, map[string]bool{}
		for _, f := range files {
			if goDefinitions(src, f.Path, want) {
				for _, s := range f.Symbols {
					got[fmt.Sprint(f.Path, " ", s.Name, " ", s.Line, s.EndLine)] = true
				}
			}
		}
		agree(t, "definitions", got, want, 99.5)
	})
}

// goDefinitions adds what go/parser finds in a file, and reports whether it parses.
func goDefinitions(src, name string, into map[string]bool) bool {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, filepath.Join(src, name), nil, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	add := func(ident *ast.Ident, n ast.Node) {
		into[fmt.Sprint(name, " ", ident.Name, " ", fset.PositionFor(n.Pos(), false).Line, fset.PositionFor(n.End(), false).Line)] = true
	}
	var fields func(t ast.Expr)
	fields = func(t ast.Expr) {
		if t, ok := t.(*ast.StructType); ok {
			for _, field := range t.Fields.List {
				for _, ident := range field.Names {
					if fields(field.Type); ident.Name != "_" {
						add(ident, field)
					}
				}
			}
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			add(n.Name, n)
		case *ast.ValueSpec:
			for _, ident := range n.Names {
				if ident.Name != "_" {
					add(ident, n)
				}
			}
		case *ast.TypeSpec:
			add(n.Name, n)
			fields(n.Type)
			if methods, ok := n.Type.(*ast.InterfaceType); ok {
				for _, method := range methods.Methods.List {
					for _, ident := range method.Names {
						add(ident, method)
					}
				}
			}
		}
		return false
	})
	return true
}

// goCalls is what x/tools knows of net/... and its tests. A symbol is spelt "path:line name".
type goCalls struct {
	files map[string]bool    // those that were compiled
	pairs map[[2]string]bool // caller and callee in the static call graph; a closure counts as its function
	sites map[string]bool    // "path:line symbol" for every call of something named
}

func loadGoCalls(t *testing.T, src string) goCalls {
	config := &packages.Config{Mode: packages.LoadAllSyntax, Dir: src, Tests: true, Fset: token.NewFileSet(),
		Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS="+cmp.Or(os.Getenv("CORTEXBUILD_ORACLE_GOOS"), "linux"))}
	loaded, err := packages.Load(config, "net/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("net/... does not load: ", err)
	}
	place := func(pos token.Pos) (string, int) {
		at := config.Fset.PositionFor(pos, false)
		return filepath.ToSlash(strings.TrimPrefix(at.Filename, filepath.Clean(src)+string(filepath.Separator))), at.Line
	}
	spell := func(object types.Object) string {
		name, line := place(object.Pos())
		return fmt.Sprintf("%s:%d %s", name, line, object.Name())
	}
	calls := goCalls{map[string]bool{}, map[[2]string]bool{}, map[string]bool{}}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			name, _ := place(file.Pos())
			calls.files[name] = true
			for n := range ast.Preorder(file) {
				if call, ok := n.(*ast.CallExpr); ok && typeutil.Callee(pkg.TypesInfo, call) != nil {
					_, line := place(call.Lparen)
					calls.sites[fmt.Sprintf("%s:%d %s", name, line, spell(typeutil.Callee(pkg.TypesInfo, call)))] = true
				}
			}
		}
	}
	program, built := ssautil.Packages(loaded, 0)
	for _, pkg := range built {
		pkg.Build()
	}
	for function, node := range static.CallGraph(program).Nodes {
		for function != nil && function.Parent() != nil {
			function = function.Parent()
		}
		for _, edge := range node.Out {
			if callee := edge.Callee.Func.Object(); callee != nil && function.Object() != nil && function.Synthetic == "" && inNet(spell(function.Object())) {
				calls.pairs[[2]string{spell(function.Object()), spell(callee)}] = true
			}
		}
	}
	return calls
}

func inNet(name string) bool { return strings.HasPrefix(name, "net/") }

// compare checks the records of a repository whose root is the folder prefix of src.
func (c goCalls) compare(t *testing.T, files []*graph.File, prefix string) {
	spelt := map[string]string{}
	for _, f := range files {
		for _, s := range f.Symbols {
			spelt[graph.ID(f.Path, s.Key)] = fmt.Sprintf("%s%s:%d %s", prefix, f.Path, s.Line, s.Name)
		}
	}
	pairs, exact, wrong := map[[2]string]graph.Status{}, 0, 0
	for _, f := range files {
		for _, r := range f.Relations {
			if r.Predicate != graph.Calls || !c.files[prefix+f.Path] {
				continue
			}
			pairs[[2]string{spelt[graph.ID(f.Path, r.From)], spelt[r.To]}] = r.Status
			if site := fmt.Sprintf("%s%s:%d %s", prefix, f.Path, r.Line, spelt[r.To]); r.Status == graph.Exact {
				if exact++; !c.sites[site] {
					wrong++
					t.Error("wrong exact edge:", site)
				}
			}
		}
	}
	found, total := map[graph.Status]float64{}, 0.0
	for pair := range c.pairs {
		if strings.HasPrefix(pair[1], prefix) {
			total++
			if found[pairs[pair]]++; pairs[pair] == "" && found[""] <= 40 {
				t.Log("only the oracle's:", pair)
			}
		}
	}
	recall := 100 * (found[graph.Exact] + found[graph.Inferred]) / total
	t.Logf("%.2f%% of %.0f static pairs found (%.2f%% exact); %d of %d exact edges wrong", recall, total, 100*found[graph.Exact]/total, wrong, exact)
	if !(recall >= 98) { // an empty corpus gives NaN, and fails
		t.Error("under 98%")
	}
}
