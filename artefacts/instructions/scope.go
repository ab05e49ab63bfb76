package instructions

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// Scope says when a host's rule file applies: to the files that its globs
// match, always, or, with neither, only when asked for.
func Scope(rules hosts.Rules, matter *front.Doc) (globs []string, always bool) {
	globs = Globs(matter.Get(rules.ScopeKey))
	if matter.Get(rules.AlwaysKey).IsTrue() || slices.Equal(globs, []string{rules.AlwaysGlob}) {
		return nil, true
	}
	return globs, len(globs) == 0 && !rules.OnRequest()
}

// Globs reads patterns however a host or a person writes them: bare, quoted, with commas or as a list.
func Globs(e *front.Entry) []string {
	if e == nil {
		return nil
	}
	values := e.Value.Strings()
	// To YAML, {a,b} is a mapping and !a is a tag.
	if _, raw, _ := strings.Cut(e.Raw, ":"); strings.IndexAny(strings.TrimSpace(raw), "{!&") == 0 {
		values = []string{raw}
	}
	var globs []string
	for _, value := range values {
		if value = strings.TrimSpace(value); !e.Strict && strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") {
			value = value[1 : len(value)-1]
		}
		for _, g := range glob.Split(value) {
			if g = strings.Trim(g, `"' `); g != "" {
				globs = append(globs, g)
			}
		}
	}
	return globs
}
