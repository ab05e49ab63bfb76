package links

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// An anchor is the heading that a link to a Markdown file names.
type anchor struct {
	file     *target
	fragment string
}

// builtIn matches the fragments that every page has.
var builtIn = lazy.Compile(`^(top|readme|L\d+.*)$`)

func anchorOf(w ref.Word, file *target, written string) []ref.Reference {
	fragment, err := url.PathUnescape(written)
	if err != nil || builtIn.MatchString(fragment) || !strings.HasPrefix(path.Ext(file.Name), ".md") {
		return nil
	}
	clues := []ref.Clue{{Kind: ref.Edited, Text: path.Base(file.Name)}}
	return []ref.Reference{{Rule: "link", Subject: w.Text, Offset: w.Offset, Clues: clues, Claim: &anchor{file, fragment}}}
}

type anchorsKey string

// known returns the anchors of the link's file, or nil if there is no such file.
func (a *anchor) known(s *snapshot.Snapshot) map[string]string {
	name := a.file.Find(s).Path
	if s.Text(name) == "" {
		return nil
	}
	return snapshot.Memo(s, anchorsKey(name), func() map[string]string { return anchorsIn(s.Text(name)) })
}

func (a *anchor) Resolve(s *snapshot.Snapshot) ref.Match {
	known := a.known(s)
	if _, found := known[squeeze(a.fragment)]; found {
		return ref.Match{State: ref.Found}
	}
	if known == nil {
		return ref.Match{} // the fault is the link's
	}
	return ref.Match{State: ref.Absent}
}

func (a *anchor) Explain(s *snapshot.Snapshot) ref.Fault {
	const maxCompared = 500
	f := ref.Fault{Declared: true, Placeholder: ref.IsPlaceholder(a.fragment), Message: fmt.Sprintf("no heading of %s has the anchor #%s", path.Base(a.file.Name), a.fragment)}
	if known := a.known(s); len(known) <= maxCompared {
		if near := artefacts.Nearest(a.fragment, slices.Sorted(maps.Values(known))); near != "" {
			f.Suggestion = a.file.written + "#" + near
		}
	}
	return f
}

var (
	explicit = lazy.Compile(`\b(?:id|name)=["']?([^"'\s>]+)|\{\s*#([^\s}]+)|<h[1-6][^>]*>([^<]+)`)
	markup   = lazy.Compile(`\]\([^)]*\)|</?\w+[^>]*>|\{\s*#[^}]*\}`)
)

// anchorsIn returns a text's anchors as GitHub spells them, by their squeezed form.
func anchorsIn(text string) map[string]string {
	anchors, seen := map[string]string{}, map[string]int{}
	for _, b := range markdown.Blocks(text) {
		if b.Kind != markdown.Heading || len(b.Lines) == 0 {
			continue
		}
		// Angle brackets are markup, unless they are set as code.
		for _, title := range slices.Compact([]string{b.Lines[0].Text, markup.ReplaceAllString(b.Lines[0].Text, "")}) {
			slug := strings.ToLower(strings.Map(inSlug, strings.TrimSpace(title)))
			if seen[slug]++; seen[slug] > 1 {
				slug = fmt.Sprint(slug, "-", seen[slug]-1)
			}
			anchors[squeeze(slug)] = slug
		}
	}
	for _, m := range explicit.FindAllStringSubmatch(text, -1) {
		anchors[squeeze(m[1]+m[2]+m[3])] = m[1] + m[2] + m[3]
	}
	return anchors
}

func inSlug(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case r == '-', r == '_', unicode.IsLetter(r), unicode.IsDigit(r):
		return r
	}
	return -1
}

var punctuation = strings.NewReplacer("-", "", "_", "")

// squeeze keeps only letters and digits, since renderers differ on the rest.
func squeeze(fragment string) string {
	return punctuation.Replace(strings.ToLower(strings.Map(inSlug, fragment)))
}
