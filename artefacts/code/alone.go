package code

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// ReadAlone returns a file's records as if it were the only one, or nil if it is not a source that can be read.
func ReadAlone(repo *artefacts.Repo, path string) (file *graph.File) {
	defer func() { _ = recover() }() // as when indexing, a scanner's fault costs only this file
	if text, skipped := readSource(repo, path); skipped == "" && FrontEnd(path) != nil {
		FrontEnd(path).Index(oneFile{path, text}, []string{path}, func(f *graph.File) { file = f })
	}
	return file
}
