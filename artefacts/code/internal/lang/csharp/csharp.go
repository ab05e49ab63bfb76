// Package csharp gives the records of C# files. Begin with dialect, which
// says how C# differs from the other language that package nominal reads.
package csharp

import (
	"path"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/nominal"
)

// Language is C#.
type Language struct{}

// Claims implements graph.Language.
func (Language) Claims(file string) graph.Role {
	switch path.Ext(file) {
	case ".cs":
		return graph.Source
	case ".csproj":
		return graph.Config
	}
	return graph.None
}

// Index implements graph.Language.
func (Language) Index(tree graph.Tree, want []string, emit func(*graph.File)) {
	dialect().Index(tree, want, emit)
}

func dialect() *nominal.Dialect {
	return &nominal.Dialect{
		Name: "csharp", Extension: ".cs", Project: ".csproj", Arrow: "=>", Super: "base", Namespaces: true, Statements: true,
		// The built-in types are left out, as they read like any other type.
		Reserved: lang.Set(`abstract as base break case catch checked class const continue default delegate do else enum event
			explicit extern false finally fixed for foreach goto if implicit in interface internal is lock namespace new null
			operator out override params private protected public readonly ref return sealed sizeof stackalloc static struct
			switch this throw true try typeof unchecked unsafe using virtual volatile while`),
		Operators: lang.Set("and await nameof not or orderby select when where with yield"),
		Modifiers: lang.Set(`abstract async const event explicit extern file fixed implicit in internal new out override params
			partial private protected public readonly ref required scoped sealed static unsafe virtual volatile`),
		Universal: lang.Set("Equals GetHashCode GetType MemberwiseClone ReferenceEquals ToString"),
		Tests:     lang.Set("Fact Theory SkippableFact SkippableTheory Test TestCase TestCaseSource TestMethod DataTestMethod"),
		SetUps: lang.Set(`SetUp TearDown OneTimeSetUp OneTimeTearDown TestInitialize TestCleanup ClassInitialize ClassCleanup
			InitializeAsync Dispose DisposeAsync`),
		Types: map[string]graph.Kind{
			"class": graph.Class, "record": graph.Class, "struct": graph.Struct, "interface": graph.Interface, "enum": graph.Enum,
		},
		Env: map[string]graph.Predicate{
			"Environment.GetEnvironmentVariable": graph.Reads, "Environment.SetEnvironmentVariable": graph.Writes,
		},
		Scanner: newScanner, Annotations: attributes, Directive: directive,
	}
}

func attributes(p *nominal.Parser, i int) (names []int, next int) {
	if p.Text(i) != "[" {
		return nil, i
	}
	if target := p.Text(i + 1); p.Text(i+2) == ":" && (target == "assembly" || target == "module") {
		return nil, p.After(i)
	}
	for _, name := range p.Items(i) {
		if p.Text(name+1) == ":" {
			name += 2
		}
		names = append(names, name)
	}
	return names, p.After(i)
}

func directive(p *nominal.Parser, start int) int {
	imp, i := nominal.Import{At: start, Global: p.Text(start) == "global"}, start
	if imp.Global {
		i++
	}
	switch p.Text(i) {
	case "namespace":
		name, _ := p.Type(i + 1)
		return p.Namespace(name, p.Find(i, "{", ";"))
	case "extern":
		if p.Text(i+1) == "alias" {
			return p.Find(i, ";") + 1
		}
	case "using":
		if imp.Static = p.Text(i+1) == "static"; imp.Static {
			i++
		} else if p.Text(i+2) == "=" {
			imp.Alias, i = p.Text(i+1), i+2
		}
		// Otherwise it is a using statement.
		if imp.Name, i = p.Type(i + 1); p.Text(i) == ";" {
			p.Import(imp)
			return i + 1
		}
	}
	return start
}
