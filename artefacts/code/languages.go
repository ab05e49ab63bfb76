package code

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/csharp"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/golang"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/java"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/javascript"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/outline"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/python"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang/rust"
)

type language struct {
	name string // for a file on which it fails; otherwise it names its files itself
	graph.Language
}

// languages is all that can be indexed. Adding a language adds a row.
var languages = []language{
	{"go", golang.Language{}},
	{"python", python.Language{}},
	{"javascript", javascript.Language{}},
	{"java", java.Language{}},
	{"csharp", csharp.Language{}},
	{"rust", rust.Language{}},
	{"c", outline.C},
	{"kotlin", outline.Kotlin},
	{"swift", outline.Swift},
	{"ruby", outline.Ruby},
	{"php", outline.PHP},
}

// edition rises when the front ends give other records for the same text. Stored records of another edition are redone.
const edition = 2

// ResolvesCalls is false for a source of which only definitions, imports and tests are recorded.
func ResolvesCalls(path string) bool {
	_, outlined := FrontEnd(path).(*outline.Language)
	return !outlined
}

// FrontEnd returns the language that takes a path as its source, or nil.
func FrontEnd(path string) graph.Language {
	for _, l := range languages {
		if l.Claims(path) == graph.Source {
			return l.Language
		}
	}
	return nil
}
