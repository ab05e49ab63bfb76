package code

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

type language struct {
	name string // for a file on which it fails; otherwise it names its files itself
	graph.Language
}

// languages is all that can be indexed. Adding a language adds a row.
var languages = []language{
}
