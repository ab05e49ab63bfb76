package rules

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// A base is the folders that a file's relative links and @imports start from.
type base struct{ links, imports string }

// baseOf returns the base of the host file at name.
func baseOf(name string) base { return base{path.Dir(name), instructions.ImportDir(name)} }

// base is that of the file that the source came from, so that its text stays
// as it was written. Other sources start from the root.
func (s *Source) base() base {
	if len(s.from) > 0 {
		return baseOf(s.from[0])
	}
	if s.Kind == Nested {
		return baseOf(s.Path)
	}
	return base{".", "."}
}

// bodyAt returns the source's text as it must read in the host file at name.
func (s *Source) bodyAt(repo *artefacts.Repo, name string) string {
	if slices.Contains(s.from, name) {
		return s.Body
	}
	// An editor's preview leads people to link from the source's own folder.
	return rebase(repo, s.Body, baseOf(name), s.base(), base{path.Dir(s.Path), path.Dir(s.Path)})
}

// rebase rewrites the links and imports of text to work from another base.
// Only what exists from one of the old bases moves: the rest is not known to be a path.
func rebase(repo *artefacts.Repo, text string, to base, from ...base) string {
	if !strings.ContainsAny(text, "]@") {
		return text
	}
	var out strings.Builder
	done := 0
	for _, ref := range markdown.Refs(text) {
		target := ref.Text
		if i := strings.IndexAny(target, "#?"); i >= 0 {
			target = target[:i]
		}
		if ref.Kind == markdown.Code || target == "" || target[0] == '/' || strings.Contains(target, ":") {
			continue
		}
		for _, old := range from {
			was, now := old.links, to.links
			if ref.Kind == markdown.Import {
				was, now = old.imports, to.imports
			}
			name := path.Join(was, target)
			if !fs.ValidPath(name) || !repo.Exists(strings.ReplaceAll(name, "%20", " ")) {
				continue
			}
			// "@docs" is as likely a person or a package as a folder.
			if was != now && (ref.Kind == markdown.Link || !instructions.IsFolder(repo, name)) {
				out.WriteString(text[done:ref.Start] + relative(now, name) + target[len(strings.TrimRight(target, "/")):])
				done = ref.Start + len(target)
			}
			break
		}
	}
	return out.String() + text[done:]
}

// relative returns the path from dir to name; both are from the root.
func relative(dir, name string) string {
	up := ""
	for ; dir != "."; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			return up + rest
		}
		up += "../"
	}
	return path.Join(up, name)
}
