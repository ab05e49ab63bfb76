package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/packs"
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

// Sources is a repository's rules and personas, each sorted by name.
type Sources struct {
	Rules, Personas []*Source
}

func (s *Sources) all() []*Source { return slices.Concat(s.Rules, s.Personas) }

// AlwaysOn reports whether the source is a rule that its hosts load before any task.
func (s *Source) AlwaysOn() bool { return s.Kind == Rule && !s.onDemand && len(s.Globs) == 0 }

// A view is one state of a repository, with all that several steps would otherwise each read for themselves.
type view struct {
	repo     *artefacts.Repo
	reader   *instructions.Reader
	walk     func() (*artefacts.Tree, error)
	rendered func() map[string][]string
}

func newView(repo *artefacts.Repo) *view {
	rendered := sync.OnceValue(func() map[string][]string { return Rendered(repo) })
	return &view{repo, instructions.NewReader(repo), sync.OnceValues(repo.Walk), rendered}
}

// ReadSources reads every rule and persona, with those of the packs that apply here.
// Its error names each that is faulty; the others are still returned.
func ReadSources(repo *artefacts.Repo) (*Sources, error) { return newView(repo).readSources() }

func (v *view) readSources() (*Sources, error) {
	rules, ruleErr := v.readFolder(instructions.RulesDir)
	personas, personaErr := v.readFolder(instructions.PersonasDir)
	return &Sources{rules, personas}, errors.Join(ruleErr, personaErr)
}

// readFolder reads one folder of sources, and its namesake in each pack.
func (v *view) readFolder(dir string) ([]*Source, error) {
	names, err := instructions.ListFiles(v.repo, dir)
	items, packErr := v.allPackItems(path.Base(dir))
	errs := []error{err, packErr}
	var sources []*Source
	taken := map[string]string{}
	claim := func(s *Source) bool {
		key := strings.ToLower(s.Name) // names that differ only in case are one file on macOS and Windows
		if taken[key] != "" {
			errs = append(errs, namesakeError(s.Path, taken[key]))
			return false
		}
		taken[key] = s.Path
		return true
	}
	for _, name := range names {
		if !strings.EqualFold(path.Ext(name), ".md") {
			continue
		}
		if s, err := v.readSource(name); err != nil {
			errs = append(errs, err)
		} else if claim(s) {
			sources = append(sources, s)
		}
	}
	for _, item := range items {
		// One that does not apply yet keeps its name, so that adding a file to the project cannot bring a clash.
		if item.source != nil && claim(item.source) && item.Unused == "" {
			sources = append(sources, item.source)
		}
	}
	sortSources(sources)
	return sources, errors.Join(errs...)
}

func sortSources(sources []*Source) {
	slices.SortFunc(sources, func(a, b *Source) int { return cmp.Compare(a.Name, b.Name) })
}

func (v *view) readSource(name string) (*Source, error) {
	real, err := v.reader.RealPath(name)
	if err != nil {
		return nil, err
	}
	text, err := v.repo.ReadToRewrite(real)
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
	own := packs.AsOwn(name)
	s.Name = strings.TrimPrefix(strings.TrimSuffix(own, path.Ext(name)), instructions.RulesDir+"/")
	if strings.HasPrefix(own, instructions.PersonasDir+"/") {
		s.Kind, s.Name = Persona, slug(path.Base(s.Name))
	}
	if s.Name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return nil, &artefacts.Error{Path: name, Cause: "hosts cannot use this name", Remedy: "rename the file with letters, digits and hyphens"}
	}
	if err := s.readKeys(doc); err != nil {
		return nil, err
	}
	if own != name {
		s.from = nil // those are files of another repository
	}
	return s, nil
}

// slug turns any text into a name that every host and file system accepts. It may be empty.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) })
	return strings.Join(words, "-")
}

func inOurFolder(name string) bool { return strings.HasPrefix(name, artefacts.Dir+"/") }

// isMarkdown holds for .md, .mdc and .mdx.
func isMarkdown(name string) bool { return strings.HasPrefix(path.Ext(name), ".md") }
