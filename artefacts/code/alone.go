package code

import (
	"io/fs"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// ReadAlone returns a file's records as if it were the only one, or nil if it is not a source that can be read.
func ReadAlone(repo *artefacts.Repo, path string) *graph.File {
	text, skipped := readSource(repo, path)
	if skipped != "" {
		return nil
	}
	return oneFile{path, text}.records(withRelations)
}

// RecordsOf is OutlineOf as records: the symbols with their keys and spans.
func RecordsOf(path, text string) *graph.File {
	if len(text) > maxSource {
		return nil
	}
	return oneFile{path, text}.records(symbolsOnly)
}

// oneFile is a graph.Tree.
type oneFile struct{ path, text string }

func (f oneFile) Files() []string { return []string{f.path} }

func (f oneFile) Read(path string) (string, error) {
	if path != f.path {
		return "", fs.ErrNotExist
	}
	return f.text, nil
}

func (f oneFile) records(part part) (file *graph.File) {
	defer func() { _ = recover() }() // as when indexing, a scanner's fault costs only this file
	language := FrontEnd(f.path)
	if l, ok := language.(graph.Outliner); ok && part == symbolsOnly {
		return l.Outline(f.path, f.text)
	}
	if language != nil {
		language.Index(f, f.Files(), func(records *graph.File) { file = records })
	}
	return file
}
