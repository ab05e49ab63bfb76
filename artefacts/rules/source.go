// Package rules keeps rules and personas once, under .cortexbuild, and the
// files that each host reads in step with them.
//
// Package hosts says where each host looks and what it expects, and hosts.go
// spells that. Text flows through these files:
//
//	source.go    reads the sources
//	plan.go      decides which sources make up which host file
//	document.go  writes one host file, and says what one means
//	drift.go     compares the plan with the disk and the lock
//	render.go    makes the disk agree with the plan
//
// The way back starts in import.go: adopt.go and merge.go make sources of
// new files, edits.go carries hand edits, and save.go writes the sources.
package rules

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// Kind says what a source is.
type Kind int

// The kinds of source.
const (
	Rule Kind = iota
	Persona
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
	stray, seen := doc.Tail, map[string]bool{}
	if len(doc.Entries) > 0 {
		stray = doc.Entries[0].Above
	}
	for line := range strings.Lines(stray) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return nil, &artefacts.Error{Path: name, Line: 2, Cause: fmt.Sprintf("front matter holds %q where a key should be", line),
				Remedy: `write "key: value" from the start of the line, or move the text below the closing ---`}
		}
	}
	for _, e := range doc.Entries {
		key := strings.ToLower(e.Key)
		cause, remedy := s.set(key, e)
		if seen[key] {
			cause, remedy = "appears twice", "keep one"
		}
		seen[key] = true
		if cause != "" {
			return nil, &artefacts.Error{Path: name, Line: e.Line, Cause: fmt.Sprintf("%q %s", e.Key, cause), Remedy: remedy}
		}
	}
	return s, nil
}

// The keys of a source, besides one for each host.
var (
	ruleKeys    = []string{"description", "globs", "always", "hosts", "from"}
	personaKeys = []string{"description", "read-only", "hosts", "from"}
)

// hostSpellings are keys that people bring from a host's own format. Ignoring
// one would turn a scoped rule always on, or let a read-only persona write.
var hostSpellings = map[string]string{
	"paths": "globs", "applyto": "globs", "alwaysapply": "always", "targets": "hosts",
	"readonly": "read-only", "read_only": "read-only",
}

// set stores one key of the front matter, or says what is wrong with it.
func (s *Source) set(key string, e front.Entry) (cause, remedy string) {
	known := ruleKeys
	if s.Kind == Persona {
		known = personaKeys
	}
	if hosts.Get(key).Name != "" {
		if e.Value.Kind != data.Scalar || !e.Strict {
			return "must be a block of that host's front matter", "write " + key + ": | and indent the lines under it"
		}
		s.extra[key] = strings.TrimRight(e.Value.Text, "\n") + "\n"
		return "", ""
	}
	if !slices.Contains(known, key) {
		if meant := cmp.Or(hostSpellings[key], artefacts.Nearest(key, known)); slices.Contains(known, meant) {
			return "is not a key here", fmt.Sprintf("write %q", meant)
		}
		s.unknown = append(s.unknown, e)
		return "", ""
	}
	if e.Value.Kind == data.Map && key != "globs" {
		return "cannot hold a mapping", "put its value in quotes"
	}
	switch key {
	case "description":
		if e.Value.Kind == data.List {
			return "cannot hold a list", "put its value in quotes"
		}
		s.Description = strings.TrimSpace(e.Value.String())
	case "globs":
		s.Globs = instructions.Globs(&e)
		if slices.ContainsFunc(s.Globs, func(g string) bool { return strings.ContainsFunc(g, unicode.IsControl) }) {
			return "holds a line break or control character", "list one pattern per item"
		}
		if slices.ContainsFunc(s.Globs, func(g string) bool { return strings.HasPrefix(g, "[") && !strings.Contains(g, "]") }) {
			return "opens a list and does not close it", "add the ]"
		}
	case "always", "read-only":
		on, ok := front.Booleans[strings.ToLower(e.Value.String())]
		if !ok {
			return "must be true or false", "correct its value"
		}
		if key == "always" {
			s.onDemand = !on
		} else {
			s.ReadOnly = on
		}
	case "hosts":
		var err error
		if s.Hosts, err = hosts.Parse(wordsOf(e.Value)); err != nil {
			return "names an " + err.Error(), "correct or remove it"
		}
	case "from":
		s.from = e.Value.Strings()
		for _, name := range s.from {
			if l := layoutOf(name); l == nil || l.holds() != s.Kind {
				return fmt.Sprintf("names %q, which no host reads as this kind of file", name), "correct or remove it"
			}
		}
	}
	return "", ""
}

// wordsOf reads a list of names, written as a list or with commas.
func wordsOf(value *data.Node) []string {
	return strings.FieldsFunc(strings.Join(value.Strings(), ","), func(r rune) bool { return strings.ContainsRune(`, "'[]`, r) })
}

// slug turns any text into a name that every host and file system accepts. It may be empty.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789", r) })
	return strings.Join(words, "-")
}
