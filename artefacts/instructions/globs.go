package instructions

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// Covers reports whether a source's globs match a file. A pattern starts from
// the root, but a name with no slash is looked for at any depth. A folder stands for
// all that is in it, and a pattern that starts with ! takes files out again.
func Covers(patterns []string, name string) bool { return Covering(patterns)(name) }

// Covering is Covers for many files.
func Covering(patterns []string) func(name string) bool {
	forms := wholePathGlobs(patterns)
	return func(name string) bool {
		for _, f := range slices.Backward(forms) {
			if glob.Match(f.glob, name) {
				return f.sign == ""
			}
		}
		return false
	}
}

// startingFromAll gives globs that only take files out something to take them from.
func startingFromAll(patterns []string) []string {
	if len(patterns) == 0 || slices.ContainsFunc(patterns, func(p string) bool { return !strings.HasPrefix(p, "!") }) {
		return patterns
	}
	return append([]string{"**/*"}, patterns...)
}

// SameGlobs reports whether two lists of globs differ only in how they are spelled.
func SameGlobs(a, b []string) bool {
	return slices.Equal(plainGlobs(a), plainGlobs(b))
}

// A signedGlob takes files out if its sign is "!", and otherwise has none.
type signedGlob struct{ sign, glob string }

// wholePathGlobs spells a source's globs without braces, and for whole paths.
func wholePathGlobs(patterns []string) (all []signedGlob) {
	for _, pattern := range startingFromAll(patterns) {
		if pattern == noFolders {
			continue
		}
		rest := strings.TrimPrefix(pattern, "!")
		for _, p := range glob.Expand(rest) {
			for _, full := range fromRoot(hideBrackets(p)) {
				all = append(all, signedGlob{strings.TrimSuffix(pattern, rest), full})
			}
		}
	}
	return all
}

func plainGlobs(patterns []string) (all []string) {
	for _, g := range wholePathGlobs(patterns) {
		if strings.HasSuffix(g.glob, "**/*") {
			g.glob = strings.TrimSuffix(g.glob, "/*")
		}
		all = append(all, g.sign+g.glob)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// noFolders ends a list that takes files out, since a folder that matched would take its files along.
const noFolders = "!*/"

// mayBeFolder matches a last name that has no wildcard or extension, and is not like Makefile or LICENSE.
var (
	mayBeFolder = lazy.Compile(`(^|/)\.?[^*?./]+$`)
	fileName    = lazy.Compile(`(^|/)([A-Z]\w*file|[A-Z_]+)$`)
)

// fromRoot spells a source's pattern, which has no braces, as patterns for whole paths.
func fromRoot(pattern string) []string {
	full := strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	switch {
	case full == "" || full == ".":
		return []string{"**"}
	case strings.HasSuffix(full, "/"):
		return []string{full + "**"}
	case !strings.Contains(pattern, "/") && full != "**":
		full = "**/" + full
	}
	if mayBeFolder.MatchString(full) && !fileName.MatchString(full) {
		return []string{full, full + "/**"}
	}
	return []string{full}
}

// matchingPattern returns the pattern by which a host gives a rule to an agent that reads a file, or "".
func matchingPattern(dialect hosts.Globs, patterns []string, name string) string {
	if dialect.Gitignore {
		return matchesAsGit(patterns, strings.ToLower(name))
	}
	for _, pattern := range patterns {
		rest, inverted := strings.CutPrefix(pattern, "!")
		matches := slices.ContainsFunc(glob.Expand(rest), func(p string) bool {
			if !strings.Contains(p, "/") {
				p = "**/" + p
			}
			return !NeverMatches(dialect, p) && glob.Git(strings.TrimPrefix(p, "./")).Match(name)
		})
		if matches != inverted {
			return pattern
		}
	}
	return ""
}

// matchesAsGit tries each folder of a path and then the file: what is in a folder that matches cannot be taken out.
func matchesAsGit(patterns []string, name string) string {
	for _, at := range foldersTo(name)[1:] {
		by := ""
		for _, pattern := range patterns {
			rest, out := strings.CutPrefix(strings.ToLower(pattern), "!")
			matches := slices.ContainsFunc(glob.Expand(rest), func(p string) bool {
				p, onlyFolders := strings.CutSuffix(strings.TrimSuffix(p, "/**"), "/")
				if !strings.Contains(p, "/") {
					p = "**/" + p
				}
				return (at != name || !onlyFolders) && glob.Git(strings.TrimPrefix(p, "/")).Match(at)
			})
			switch {
			case matches && out:
				by = ""
			case matches:
				by = pattern
			}
		}
		if by != "" {
			return by
		}
	}
	return ""
}

// NeverMatches reports whether a host's pattern can match no file, because of how it is spelled.
func NeverMatches(dialect hosts.Globs, pattern string) bool {
	if dialect.Gitignore {
		return strings.HasPrefix(pattern, "./")
	}
	return strings.HasPrefix(pattern, "/") || strings.HasSuffix(pattern, "/")
}

// Translate spells a source's globs so that a host matches the same files.
// Where it cannot, the host gets more files, and widened says why.
func Translate(dialect hosts.Globs, patterns []string) (spelled, widened []string) {
	takesOut := dialect.Gitignore && slices.ContainsFunc(patterns, func(p string) bool { return strings.HasPrefix(p, "!") })
	for _, pattern := range startingFromAll(patterns) {
		rest, out := strings.CutPrefix(pattern, "!")
		if pattern == noFolders {
			continue
		}
		if out && !dialect.Gitignore {
			widened = append(widened, "cannot leave out "+rest)
			continue
		}
		var all []string
		parts := glob.Expand(rest)
		for _, p := range parts {
			forms, why := translate(dialect, hideBrackets(p), takesOut)
			if all = append(all, forms...); why != "" {
				widened = append(widened, why)
			}
		}
		if slices.Equal(all, parts) {
			all = []string{rest} // its braces can stay
		}
		for _, p := range all {
			spelled = append(spelled, pattern[:len(pattern)-len(rest)]+p)
		}
	}
	if takesOut {
		spelled = append(spelled, noFolders)
	}
	return spelled, widened
}

// translate spells one pattern that has no braces.
func translate(dialect hosts.Globs, pattern string, takesOut bool) (forms []string, widened string) {
	forms = fromRoot(pattern)
	full := forms[0]
	atRoot := !strings.Contains(full, "/") && full != "**"
	if !dialect.Gitignore {
		if atRoot {
			widened = "cannot keep " + pattern + " to the root"
		}
		return forms, widened
	}
	if takesOut && len(forms) > 1 {
		return []string{forms[0], forms[1] + "/*"}, ""
	}
	switch top, rest, _ := strings.Cut(full, "/"); {
	case !strings.Contains(pattern, "/") && pattern != ".":
		return []string{pattern}, ""
	case atRoot:
		full = "/" + full
	case rest == "**" && top != "**", takesOut && strings.HasSuffix(full, "/**"):
		full += "/*" // with its /** dropped, the name alone would be looked for at any depth
	}
	if path.Base(full) == "*" && !strings.HasSuffix(full, "**/*") && !takesOut {
		widened = "takes " + pattern + " to match the files in its subfolders too"
	}
	return []string{full}, widened
}

// routeName is a file or folder that a web framework names in brackets: [id], [[...slug]].tsx.
var routeName = lazy.Compile(`^\\?\[+(\.\.\.)?[A-Za-z_]{2}[\w-]*\\?\]+(\.[a-z]{2,})*$`)

// hideBrackets turns the brackets of such names into ?, as no way of escaping them works in every host.
func hideBrackets(pattern string) string {
	names := strings.Split(pattern, "/")
	for i, name := range names {
		if routeName.MatchString(name) {
			names[i] = strings.NewReplacer(`\[`, "?", `\]`, "?", "[", "?", "]", "?").Replace(name)
		}
	}
	return strings.Join(names, "/")
}
