package artefacts

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// units holds the units that the page uses, and those of package time.
var units = map[string]int64{
	"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30,
	"ms": int64(time.Millisecond), "s": int64(time.Second), "min": int64(time.Minute), "h": int64(time.Hour),
	"Millisecond": int64(time.Millisecond), "Second": int64(time.Second), "Minute": int64(time.Minute), "Hour": int64(time.Hour),
}

// quantities returns the numbers in a cell of the page, in bytes or nanoseconds where they have such a unit.
func quantities(cell string) (values []int64) {
	for _, m := range regexp.MustCompile(`(\d+(?:,\d{3})*)(?: (\w+))?`).FindAllStringSubmatch(cell, -1) {
		n, _ := strconv.ParseInt(strings.ReplaceAll(m[1], ",", ""), 10, 64)
		values = append(values, n*max(units[m[2]], 1))
	}
	return values
}

// declarations maps each constant of a package, and each field of a table of limits, to the values given to it.
type declarations map[string][]ast.Expr

func declarationsIn(t *testing.T, dir string) declarations {
	found := declarations{}
	names, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		must(t, err)
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.ValueSpec:
				for i, value := range node.Values {
					found[node.Names[i].Name] = append(found[node.Names[i].Name], value)
				}
			case *ast.KeyValueExpr:
				key, isField := node.Key.(*ast.Ident)
				if _, isCopy := node.Value.(*ast.Ident); isField && !isCopy {
					found[key.Name] = append(found[key.Name], node.Value)
				}
			}
		}
	}
	return found
}

// value is unknown for all but arithmetic on numbers, units and the package's own constants.
func (d declarations) value(e ast.Expr) constant.Value {
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.ToInt(constant.MakeFromLiteral(e.Value, e.Kind, 0))
	case *ast.ParenExpr:
		return d.value(e.X)
	case *ast.Ident:
		if len(d[e.Name]) > 0 {
			return d.value(d[e.Name][0])
		}
	case *ast.SelectorExpr:
		if unit, ok := units[e.Sel.Name]; ok {
			return constant.MakeInt64(unit)
		}
	case *ast.BinaryExpr:
		if e.Op == token.SHL {
			shift, _ := constant.Uint64Val(d.value(e.Y))
			return constant.Shift(d.value(e.X), e.Op, uint(shift))
		}
		return constant.ToInt(constant.BinaryOp(d.value(e.X), e.Op, d.value(e.Y)))
	}
	return constant.MakeUnknown()
}

func TestEachDocumentedLimitHasThatValue(t *testing.T) {
	page, err := os.ReadFile("../docs/limits.md")
	must(t, err)
	rows := regexp.MustCompile("(?m)^\\| (.*?) \\| .* \\| (\\S+) (`.*`) \\|$").FindAllStringSubmatch(string(page), -1)
	if listed := strings.Count(string(page), "` |\n"); len(rows) == 0 || len(rows) < listed {
		t.Fatalf("read %d of the page's %d limits", len(rows), listed)
	}
	packages := map[string]declarations{}
	for _, row := range rows {
		names, dir, stated := strings.Split(strings.ReplaceAll(row[3], "`", ""), ", "), row[2], quantities(row[1])
		if packages[dir] == nil {
			packages[dir] = declarationsIn(t, dir)
		}
		for i, name := range names {
			var declared []int64
			for _, e := range packages[dir][name] {
				if n, known := constant.Int64Val(packages[dir].value(e)); known {
					declared = append(declared, n)
				}
			}
			// A row gives its values in the order of its names, or one value for all.
			if len(stated) == 0 || !slices.Contains(declared, stated[min(i, len(stated)-1)]) {
				t.Errorf("%s declares %s as %v, but the page says %q", dir, name, declared, row[1])
			}
		}
	}
}
