// Package scopes checks that each glob in a rule's front matter matches a file.
package scopes

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/paths"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// Extract returns the patterns of a rule's scope.
func Extract(d *ref.Document) (found []ref.Reference) {
	for _, pattern := range d.Globs {
		if strings.HasPrefix(pattern, "!") || strings.HasPrefix(pattern, "..") || strings.ContainsAny(pattern, "()<>$") {
			continue
		}
		clues := []ref.Clue{{Kind: ref.Deleted, Text: ref.Stem(ref.FixedFolder(pattern))}}
		for _, p := range glob.Expand(pattern) {
			clues = append(clues, ref.Clue{Kind: ref.Deleted, Text: path.Ext(p)}, ref.Clue{Kind: ref.Deleted, Text: ref.Stem(p)})
		}
		found = append(found, ref.Reference{Rule: "glob", Subject: pattern, Offset: offsetOf(d.Matter, pattern), Clues: clues, Claim: &scope{d, pattern}})
	}
	return found
}

var scopeKey = lazy.Compile(`(?mi)^(globs|paths|applyTo)\b`)

// offsetOf returns where front matter has a pattern as a whole item of its scope; if it is spelt with escapes, the key.
func offsetOf(matter, pattern string) int {
	const separators = " \t\n\"',:[]"
	key := scopeKey.FindStringIndex(matter)
	if key == nil {
		return 0
	}
	for at := key[1]; ; at++ {
		i := strings.Index(matter[at:], pattern)
		if i < 0 {
			return key[0]
		}
		at += i
		if strings.ContainsAny(matter[at-1:at], separators) && strings.IndexAny(matter[at+len(pattern):], separators) == 0 {
			return at
		}
	}
}

// A scope is one pattern of a rule.
type scope struct {
	doc     *ref.Document
	pattern string
}

// readings returns a pattern without braces, from each folder that a host may start it at.
func (c *scope) readings(pattern string) (readings []string) {
	for _, p := range glob.Expand(pattern) {
		if strings.HasSuffix(p, "/") {
			p += "**"
		}
		// Hosts differ on ** within a name; the generous reading keeps an error certain.
		p = strings.ReplaceAll(p, "**.", "**/*.")
		readings = append(readings, path.Join(".", p), path.Join(c.doc.Home, p))
	}
	return slices.Compact(readings)
}

type matchKey string

func (c *scope) matches(s *snapshot.Snapshot, pattern string) bool {
	return slices.ContainsFunc(c.readings(pattern), func(p string) bool {
		// A folder's name may hold brackets, as the routes of some web frameworks do.
		if literal := strings.TrimSuffix(strings.TrimSuffix(p, "/*"), "/**"); s.Exists(literal) {
			return true
		}
		return snapshot.Memo(s, matchKey(p), func() bool { return slices.ContainsFunc(s.Listed.Under(ref.FixedFolder(p)), glob.Git(p).Match) })
	})
}

func (c *scope) Resolve(s *snapshot.Snapshot) ref.Match {
	fixed := ref.FixedFolder(c.pattern)
	if c.matches(s, c.pattern) && c.misspelt(s) != nil {
		return ref.Match{State: ref.Absent}
	}
	if c.matches(s, c.pattern) {
		p := paths.New(c.fixedPart(), []string{c.doc.Home, "."}).Find(s)
		return ref.Match{State: ref.Found, Path: p.Path, Base: p.Base}
	}
	if c.deeper(s) != "" && c.depth() == everyClient {
		return ref.Match{State: ref.Found}
	}
	// Beside a pattern that works, another extension or a customary name is there in case such a file is ever added.
	spare := c.fixedPart() != c.pattern && s.HasDir(path.Join(c.doc.Home, fixed))
	if fixed == "." {
		spare = c.deeper(s) == ""
	}
	if spare && c.applies(s) || fixed == ".changeset" {
		return ref.Match{}
	}
	return ref.Match{State: ref.Absent}
}

// applies reports whether any pattern of the rule matches.
func (c *scope) applies(s *snapshot.Snapshot) bool {
	return snapshot.Memo(s, c.doc, func() bool {
		return slices.ContainsFunc(c.doc.Globs, func(other string) bool {
			return c.matches(s, other) || (&scope{c.doc, other}).deeper(s) != ""
		})
	})
}

// fixedPart returns the pattern's leading folders that hold no wildcard; all of it if it has none.
func (c *scope) fixedPart() string {
	if strings.ContainsAny(c.pattern, "*?[{") {
		return ref.FixedFolder(c.pattern)
	}
	return c.pattern
}

// deeper returns the pattern for any depth, if it matches there and some client may look there.
func (c *scope) deeper(s *snapshot.Snapshot) string {
	if c.depth() != noClient && c.matches(s, "**/"+c.pattern) {
		return "**/" + c.pattern
	}
	return ""
}

func (c *scope) Respell(was ref.Match, to string) string {
	return paths.Relative("", was.Base, to) + strings.TrimPrefix(strings.TrimPrefix(c.pattern, "./"), path.Clean(c.fixedPart()))
}

var sample = strings.NewReplacer("**/", "", "**", "x", "*", "x", "?", "x")

func (c *scope) Explain(s *snapshot.Snapshot) ref.Fault {
	if f := c.misspelt(s); f != nil && c.matches(s, c.pattern) {
		return *f
	}
	f := ref.Fault{Message: c.pattern + " matches no file", Near: true, Declared: true}
	for _, p := range c.readings(c.pattern) {
		f.Places = append(f.Places, sample.Replace(p))
	}
	if f.Replacement = c.deeper(s); f.Replacement != "" {
		f.Message = c.pattern + " matches only below the root, where not every client looks"
		f.Declared, f.Near = false, !slices.ContainsFunc(c.doc.Globs, func(other string) bool { return c.matches(s, other) })
		return f
	}
	if moved := s.Named(path.Base(c.fixedPart())); len(moved) == 1 {
		if to := c.Respell(ref.Match{Base: c.doc.Home}, moved[0]); c.matches(s, to) {
			f.Replacement = to
		}
	}
	if strings.HasPrefix(c.pattern, ".") && f.Replacement == "" && c.applies(s) {
		f.Declared = false // a tool's folder, which the project may yet get
	}
	if slices.Contains(c.doc.Globs, f.Replacement) {
		f.Declared, f.Near = false, false // the rule lists both layouts
	}
	if !c.applies(s) {
		f.Message += ", so the rule never applies"
	}
	return f
}
