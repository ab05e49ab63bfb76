package rules

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// rootDir, as the folder that links start from, spells them with a leading slash, which works from any file.
const rootDir = "/"

// A base is how a file's relative links and @imports are read.
type base struct {
	links, imports string // the folders that they start from
	scheme         string // a link with it starts from the root; "" if the file's host knows none
}

// baseOf returns the base of the file at name.
func baseOf(name string) base {
	host, _ := instructions.Rendered(name)
	return base{path.Dir(name), instructions.ImportDir(name), hosts.Get(host).Imports.LinkScheme}
}

// base is that of the file that the source came from, so that its text stays
// as it was written. Other sources start from the root.
func (s *Source) base() base {
	if len(s.from) > 0 {
		return baseOf(s.from[0])
	}
	if s.Kind == Nested {
		return baseOf(s.Path)
	}
	return base{links: ".", imports: "."}
}

// bases adds the source's own folder, which an editor's preview leads people to link from, and the root of its pack.
func (s *Source) bases() []base {
	all := []base{s.base(), {links: path.Dir(s.Path), imports: path.Dir(s.Path)}}
	if pack := s.pack(); pack != "" {
		all = append(all, base{links: packs.Dir + "/" + pack, imports: packs.Dir + "/" + pack})
	}
	return all
}

// bodyAt returns a source's text with its links as they must read in the file at name.
func (p *plan) bodyAt(s *Source, name string) string {
	if slices.Contains(s.from, name) {
		return s.Body
	}
	return p.rebase(s.Body, baseOf(name), s.bases()...)
}

// A target is what a link or an import leads to.
type target struct {
	name   string // from the root
	start  string // the folder, scheme or rootDir that it was spelled from
	suffix string // what follows the name, such as a #fragment
}

// follow returns what a reference leads to from the first base that has it.
// Only what exists, or is about to, counts: the rest is not known to be a path.
func (p *plan) follow(ref markdown.Ref, from ...base) (t target, found bool) {
	spelled := ref.Text
	if i := strings.IndexAny(spelled, "#?"); i >= 0 {
		spelled = spelled[:i]
	}
	spelled = strings.TrimRight(spelled, "/")
	t.suffix = ref.Text[len(spelled):]
	var dirs []string
	if t.start = rootPrefix(ref); t.start != "" {
		spelled, dirs = strings.TrimPrefix(spelled, t.start), []string{"."}
	}
	for _, b := range from {
		dirs = append(dirs, b.startOf(ref))
	}
	if spelled == "" || spelled[0] == '/' || strings.Contains(spelled, ":") {
		return t, false
	}
	for _, dir := range dirs {
		t.name = path.Join(dir, spelled)
		if !fs.ValidPath(t.name) || p.byName[t.name] == nil && !p.repo.Exists(t.file()) {
			continue
		}
		if t.start == "" {
			t.start = dir
		}
		// "@docs" is as likely a person or a package as a folder.
		return t, ref.Kind == markdown.Link || !instructions.IsFolder(p.repo, t.file())
	}
	return t, false
}

// file returns the target's name without escapes.
func (t target) file() string {
	return instructions.ImportedName(strings.ReplaceAll(t.name, "%20", " "))
}

// rootPrefix returns the slash, or the scheme, that makes a link start from the root.
func rootPrefix(ref markdown.Ref) string {
	if ref.Kind != markdown.Link {
		return ""
	}
	for _, h := range hosts.All {
		if scheme := h.Imports.LinkScheme; scheme != "" && strings.HasPrefix(ref.Text, scheme) {
			return scheme
		}
	}
	if strings.HasPrefix(ref.Text, rootDir) {
		return rootDir
	}
	return ""
}

func (b base) startOf(ref markdown.Ref) string {
	if ref.Kind == markdown.Link {
		return b.links
	}
	return b.imports
}

// rebase rewrites the links and imports of text to work from another base.
func (p *plan) rebase(text string, to base, from ...base) string {
	if !strings.ContainsAny(text, "]@") {
		return text
	}
	return respell(text, func(ref markdown.Ref) string {
		if ref.Kind == markdown.Code {
			return ""
		}
		t, found := p.follow(ref, from...)
		if works := []string{to.startOf(ref), to.scheme, rootDir}; !found || slices.Contains(works, t.start) {
			return ""
		}
		return sign(ref) + relative(to.startOf(ref), t.name) + t.suffix
	})
}

// respell replaces each reference, with its sign, by what spell returns; "" keeps it.
func respell(text string, spell func(markdown.Ref) string) string {
	var out strings.Builder
	done := 0
	for _, ref := range markdown.Refs(text) {
		if with := spell(ref); with != "" {
			out.WriteString(text[done:ref.Start-len(sign(ref))] + with)
			done = ref.End
		}
	}
	return out.String() + text[done:]
}

// sign returns what precedes a reference's text, and makes it an import.
func sign(ref markdown.Ref) string {
	if ref.Kind == markdown.Import {
		return "@"
	}
	return ""
}

// relative spells the path to name from a folder, a scheme or rootDir.
func relative(dir, name string) string {
	if dir == rootDir || strings.HasSuffix(dir, ":") {
		return dir + name
	}
	up := ""
	for ; dir != "."; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			return up + rest
		}
		up += "../"
	}
	return path.Join(up, name)
}
