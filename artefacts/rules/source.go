// Package rules keeps rules and personas once, under .cortexbuild, and the
// files that each host reads in step with them.
//
// Package hosts says where each host looks and what it expects, and hosts.go
// spells that. Text flows through these files:
//
//	source.go    reads the sources
//	plan.go      decides which sources make up which host file
//	skills.go    adds the copies of skills
//	compose.go   joins them, with links.go and include.go for what they refer to
//	document.go  writes one host file, and says what one means
//	drift.go     compares the plan with the disk
//	judge.go     tells an edit from an earlier render, by lock.go, record.go and history.go
//	render.go    makes the disk agree with the plan
//
// The way back starts in import.go: adopt.go and merge.go make sources of
// new files, share.go gives those to more hosts, edits.go and divide.go carry
// hand edits, and save.go writes the sources.
package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// Kind says what a source is.
type Kind int

// The kinds of source.
const (
	Rule Kind = iota
	Persona
	Nested // a subfolder's own always-on file, which stays where it is
	Skill  // one file of a skill
)

// A Source is one rule or one persona.
type Source struct {
	Kind        Kind
	Name        string
	Path        string // "" for a built-in persona
	Description string
	Globs       []string // none: always on
	Hosts       []string // none: every configured host
	ReadOnly    bool
	Body        string
	BodyLine    int

	onDemand bool              // "always: false": without globs, an agent or its user must ask for it
	from     []string          // the host files that it was imported from, and renders back to
	extra    map[string]string // by host: front matter to lay over ours, as the host spells it
	unknown  []front.Entry     // keys that mean nothing here
	changed  bool              // it differs from its file

	content []byte // of a skill's file
	mode    fs.FileMode
}

// Sources is a repository's own rules and personas, each sorted by name.
type Sources struct {
	Rules, Personas []*Source
}

// AlwaysOn reports whether the source is a rule that its hosts load before any task.
func (s *Source) AlwaysOn() bool { return s.Kind == Rule && !s.onDemand && len(s.Globs) == 0 }

// ReadSources reads every rule and persona. Its error names each that is
// faulty; the others are still returned.
func ReadSources(repo *artefacts.Repo) (*Sources, error) {
	rules, ruleErr := readFolder(repo, instructions.RulesDir)
	personas, personaErr := readFolder(repo, instructions.PersonasDir)
	return &Sources{rules, personas}, errors.Join(ruleErr, personaErr)
}

func readFolder(repo *artefacts.Repo, dir string) ([]*Source, error) {
	names, err := instructions.ListFiles(repo, dir)
	errs := []error{err}
	var sources []*Source
	taken, paths := map[string]string{}, instructions.NewResolver(repo)
	for _, name := range names {
		if !strings.EqualFold(path.Ext(name), ".md") {
			continue
		}
		s, err := readSource(repo, paths, name)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		// Names that differ only in case are one file on macOS and Windows.
		if other, ok := taken[strings.ToLower(s.Name)]; ok {
			errs = append(errs, &artefacts.Error{Path: name, Cause: "it has the same name as " + other, Remedy: "rename one of them"})
			continue
		}
		taken[strings.ToLower(s.Name)] = name
		sources = append(sources, s)
	}
	sortSources(sources)
	return sources, errors.Join(errs...)
}

func sortSources(sources []*Source) {
	slices.SortFunc(sources, func(a, b *Source) int { return cmp.Compare(a.Name, b.Name) })
}

func readSource(repo *artefacts.Repo, paths *instructions.Resolver, name string) (*Source, error) {
	real, err := paths.RealPath(name)
	if err != nil {
		return nil, err
	}
	text, err := repo.ReadToRewrite(real)
	if err != nil {
		return nil, err
	}
	return parseSource(name, text)
}

// parseSource reads the text of the source at name.
func parseSource(name, text string) (*Source, error) {
	if line := artefacts.ConflictLine(text); line > 0 {
		return nil, &artefacts.Error{Path: name, Line: line, Cause: "it holds git conflict markers", Remedy: "resolve the conflict, or indent markers that are only an example"}
	}
	doc, err := front.Parse(name, text)
	if err != nil {
		return nil, err
	}
	lead, body, _ := trimBody(doc.Body)
	s := &Source{Path: name, Body: body, BodyLine: doc.BodyLine + strings.Count(lead, "\n"), extra: map[string]string{}}
	s.Name = strings.TrimPrefix(strings.TrimSuffix(name, path.Ext(name)), instructions.RulesDir+"/")
	if strings.HasPrefix(name, instructions.PersonasDir+"/") {
		s.Kind, s.Name = Persona, slug(path.Base(s.Name))
	}
	if s.Name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return nil, &artefacts.Error{Path: name, Cause: "hosts cannot use this name", Remedy: "rename the file with letters, digits and hyphens"}
	}
	if err := s.readKeys(doc); err != nil {
		return nil, err
	}
	return s, nil
}

// slug turns any text into a name that every host and file system accepts. It may be empty.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) })
	return strings.Join(words, "-")
}
