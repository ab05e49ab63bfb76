package rules

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// Text is an instruction file's text, and how to read the paths in it.
type Text struct {
	Real      string // the file itself, behind any link
	Text      string
	LinkDir   string   // where its relative links start
	ImportDir string   // where its @imports start
	Hosts     []string // who reads it
}

// ReadText reads an instruction file. A source is read as if it stood in the file that it came from.
func ReadText(repo *artefacts.Repo, f File) (Text, error) {
	real, err := realPath(repo, f.Path)
	if err != nil {
		return Text{}, err
	}
	text, err := repo.ReadText(real)
	at, ids := baseOf(real), []string{f.Host}
	if err == nil && (f.Kind == RuleSource || f.Kind == PersonaSource) {
		var s *Source
		if s, err = parseSource(f.Path, text); err != nil {
			return Text{}, err
		}
		if at, ids = s.base(), s.Hosts; len(ids) == 0 {
			config, _ := repo.Config() // drift reports a damaged one
			ids, _ = configuredHosts(config)
		}
	}
	return Text{real, text, at.links, at.imports, ids}, err
}

// Rendition says where the lines of a rendered file came from.
type Rendition struct {
	Sources []string
	ByHand  map[int]bool // the lines, from 1, that no source has
}

// Renditions returns the rendered files by their real paths.
func Renditions(repo *artefacts.Repo) map[string]Rendition {
	all := map[string]Rendition{}
	for name, sources := range Rendered(repo) {
		if real, err := realPath(repo, name); err == nil {
			all[real] = Rendition{sources, nil}
		}
	}
	// While a source is faulty there is no plan, and so no telling what was added by hand.
	_, _, statuses, _ := survey(repo)
	for _, st := range statuses {
		switch {
		case st.state == Unmanaged:
		case st.ours && st.doc != nil:
			all[st.real] = Rendition{st.sourcePaths(), nil}
		case st.locked && !st.ours:
			byHand := map[int]bool{}
			for _, h := range diff.Lines(strings.Split(st.next(), "\n"), strings.Split(st.was, "\n")) {
				for i := h.B0; i < h.B1; i++ {
					byHand[i+1] = true
				}
			}
			all[st.real] = Rendition{all[st.real].Sources, byHand}
		}
	}
	return all
}
