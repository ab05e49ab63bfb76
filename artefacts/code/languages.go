package code

import (
	"cortexbuild.local/cortexbuild/artefacts/code/csharp"
	"cortexbuild.local/cortexbuild/artefacts/code/golang"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/java"
	"cortexbuild.local/cortexbuild/artefacts/code/javascript"
	"cortexbuild.local/cortexbuild/artefacts/code/python"
	"cortexbuild.local/cortexbuild/artefacts/code/rust"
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
}
