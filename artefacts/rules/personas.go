package rules

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

//go:embed personas/*.md
var builtinFiles embed.FS

func builtinPersonas() []*Source {
	entries, _ := builtinFiles.ReadDir("personas")
	var personas []*Source
	for _, e := range entries {
		text, _ := builtinFiles.ReadFile("personas/" + e.Name())
		s, err := parseSource(instructions.PersonasDir+"/"+e.Name(), string(text))
		if err != nil {
			panic(err) // the roster is part of the binary, and a test reads it
		}
		s.Path = ""
		personas = append(personas, s)
	}
	return personas
}

// Personas returns the built-in roster with the repository's additions and
// overrides, by name. repo may be nil. The error names those that could not be read.
func Personas(repo *artefacts.Repo) ([]*Source, error) {
	var own []*Source
	var err error
	if repo != nil {
		own, err = newView(repo).readFolder(instructions.PersonasDir)
	}
	personas := withBuiltins(own, builtinPersonas())
	for _, p := range personas {
		p.Description = p.summary()
	}
	return personas, err
}

// withBuiltins adds the built-in personas that none of own overrides.
func withBuiltins(own, builtins []*Source) []*Source {
	personas := slices.Clone(own)
	for _, b := range builtins {
		if !slices.ContainsFunc(own, func(s *Source) bool { return s.Name == b.Name }) {
			personas = append(personas, b)
		}
	}
	sortSources(personas)
	return personas
}

// namedBuiltins returns the built-in personas of those names. One of the repository's own may be named too.
func namedBuiltins(names []string, own []*Source) ([]*Source, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var named []*Source
	all := withBuiltins(own, builtinPersonas())
	for _, name := range names {
		i := slices.IndexFunc(all, func(s *Source) bool { return s.Name == slug(name) })
		if i < 0 {
			var known []string
			for _, s := range all {
				known = append(known, s.Name)
			}
			return nil, fmt.Errorf("unknown persona %q (the personas are %s)", name, strings.Join(known, ", "))
		}
		if all[i].Path == "" && !slices.Contains(named, all[i]) {
			named = append(named, all[i])
		}
	}
	return named, nil
}

// summary is a persona's description, which most hosts require; failing that, its first line.
func (s *Source) summary() string {
	first, _, _ := strings.Cut(s.Body, "\n")
	return cmp.Or(s.Description, strings.TrimSpace(strings.TrimLeft(first, "# ")), s.Name)
}
