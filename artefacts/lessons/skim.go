package lessons

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// A Skim is a store of which only enough was decoded to find the lessons for a file.
// A hook reads the store anew after each tool call, and Load would take most of its time.
type Skim struct {
	root    string // the repository's folder, with slashes
	entries []entry
	retired map[string]bool
}

// An entry is one line, and what decides where it applies.
type entry struct {
	line, kind, surface, appliesWhen string
	names                            []string // of files, folders and globs
}

// Skim reads the store for the repository in the folder root.
func (s *Store) Skim(root string) (*Skim, error) {
	k := &Skim{root: strings.ReplaceAll(root, `\`, "/"), retired: map[string]bool{}}
	err := s.open(func(repo *artefacts.Repo) error {
		names, err := s.list(repo)
		for _, name := range names {
			text, err := repo.ReadText(path.Join(s.dir, name))
			if err != nil {
				return err
			}
			k.add(text)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return k, err
}

func (k *Skim) add(text string) {
	k.entries = slices.Grow(k.entries, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		line = strings.Trim(line, " \t\r\n\uFEFF")
		kind := strings.ToLower(strings.TrimSpace(valueOf(line, "type")))
		switch kind {
		case retirement:
			k.retired[valueOf(line, "retires")] = true
		case Prevention: // it tells of a lesson, and is none
		default:
			e := entry{line: line, kind: kind, surface: valueOf(line, "surface"), names: k.names(valueOf(line, "files"))}
			if kind == Decision {
				e.appliesWhen = valueOf(line, "applies_when")
			}
			k.entries = append(k.entries, e)
		}
	}
}

// valueOf returns a field of a line. It decodes the line only if the value is not plain text at the top of it.
func valueOf(line, key string) string {
	before, rest, found := strings.Cut(line, key+`"`) // a search that began with a quote would stop at each one
	if !found {
		return ""
	}
	rest, isKey := strings.CutPrefix(rest, ":")
	rest, isText := strings.CutPrefix(strings.TrimPrefix(rest, " "), `"`)
	value, _, _ := strings.Cut(rest, `"`)
	atTop := strings.HasSuffix(before, `"`) && strings.Count(before, "{") == 1
	if isKey && atTop && isText && !strings.Contains(value, `\`) {
		return value
	}
	if r := parseRecord([]byte(line)); r != nil {
		for _, f := range r.fields() {
			if f.key == key {
				return *f.value
			}
		}
	}
	return ""
}

// names cuts a record's Files into paths from the root. One from another machine stays absolute.
func (k *Skim) names(files string) []string {
	names := glob.Split(files)
	for i, name := range names {
		name = strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), k.root+"/")
		if drive := strings.Index(name, ":/"); drive == 1 {
			name = name[len("C:"):]
		}
		name, _, _ = strings.Cut(name, ":") // a line number may follow
		names[i] = path.Clean(name)
	}
	return names
}

// Named yields the files and folders that lessons name from the root, as often as they do.
func (k *Skim) Named(yield func(string) bool) {
	for _, e := range k.entries {
		for _, name := range e.names {
			if !isGlob(name) && fs.ValidPath(name) && !yield(name) {
				return
			}
		}
	}
}

func isGlob(name string) bool {
	return strings.Contains(name, "*") || strings.Contains(name, "?") || strings.Contains(name, "{") // faster than ContainsAny
}
