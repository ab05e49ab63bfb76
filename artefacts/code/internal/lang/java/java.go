// Package java gives the records of Java files. Begin with dialect, which
// says how Java differs from the other language that package nominal reads.
package java

import (
	"path"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/nominal"
)

// Language is Java.
type Language struct{}

// Claims implements graph.Language.
func (Language) Claims(file string) graph.Role {
	if path.Ext(file) == ".java" {
		return graph.Source
	}
	return graph.None
}

// Index implements graph.Language.
func (Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	dialect().Index(tree, want, emit)
}

func dialect() *nominal.Dialect {
	return &nominal.Dialect{
		Name: "java", Extension: ".java", Arrow: "->", Super: "super", FileNamed: true,
		// The primitive types are left out, as they read like any other type.
		Reserved: lang.Set(`abstract assert break case catch class continue default do else enum extends false final finally
			for if implements import instanceof interface native new null package private protected public return static
			strictfp super switch synchronized this throw throws transient true try volatile while`),
		Operators: lang.Set("yield"),
		Modifiers: lang.Set("abstract default final native private protected public sealed static strictfp synchronized transient volatile"),
		Universal: lang.Set("clone equals finalize getClass hashCode notify notifyAll toString wait"),
		Tests:     lang.Set("Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory"),
		SetUps: lang.Set(`Before After BeforeEach AfterEach BeforeAll AfterAll BeforeClass AfterClass BeforeMethod AfterMethod
			Rule ClassRule RegisterExtension setUp tearDown`),
		Types:  map[string]graph.Kind{"class": graph.Class, "record": graph.Class, "interface": graph.Interface, "enum": graph.Enum},
		Env:    map[string]graph.Predicate{"System.getenv": graph.Reads},
		Decode: decode, Scanner: textBlocks, Annotations: annotation, Directive: directive,
	}
}

// decode replaces \u escapes, which Java does before all else. An escaped line end
// becomes a carriage return, which ends a comment but is not counted as a line.
func decode(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	var b strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if b.WriteString(before); !found {
			return b.String()
		}
		digits := strings.TrimLeft(after, "u")
		code, err := strconv.ParseUint(digits[:min(4, len(digits))], 16, 16)
		if err != nil || len(digits) < 4 || len(digits) == len(after) {
			n := min(1, len(after))
			b.WriteString(`\` + after[:n])
			text = after[n:]
			continue
		}
		if code == '\n' {
			code = '\r'
		}
		b.WriteRune(rune(code))
		text = digits[4:]
	}
}

func textBlocks(s *nominal.Scanner) func() bool {
	return func() bool {
		found := strings.HasPrefix(s.Rest, `"""`)
		if found {
			s.Quoted(`"""`)
		}
		return found
	}
}

func annotation(p *nominal.Parser, i int) (names []int, next int) {
	if p.Text(i) != "@" || !p.IsName(i+1) {
		return nil, i
	}
	return []int{i + 1}, p.AfterAnnotation(i)
}

func directive(p *nominal.Parser, i int) int {
	switch word := p.Text(i); {
	case word == "package":
		name, _ := p.Type(i + 1)
		return p.Namespace(name, p.Find(i, ";"))
	case word == "import":
		imp, end := nominal.Import{At: i, Static: p.Text(i+1) == "static"}, p.Find(i, ";")
		if imp.Static || p.Text(i+1) == "module" && p.IsName(i+2) {
			i++
		}
		if imp.Name, _ = p.Type(i + 1); p.Text(end-1) != "*" {
			imp.Alias = nominal.Last(imp.Name)
		}
		p.Import(imp)
		return end + 1
	case word == "module" && p.IsName(i+1), word == "open" && p.Text(i+1) == "module":
		return p.After(p.Find(i, "{"))
	}
	return i
}
