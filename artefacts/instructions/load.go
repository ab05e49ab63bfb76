package instructions

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// minRepeat is in bytes. A shorter paragraph, such as a heading, may recur by chance.
const minRepeat = 40

// BannerStart opens the comment that names a rendered file's source.
const BannerStart = "Rendered by cortexbuild from "

// Load is what one host reads before any task.
type Load struct {
	Host  string   `json:"host"`
	Files []string `json:"files"`
	Bytes int      `json:"bytes"`
	Lines int      `json:"lines"`
	Twice []Repeat `json:"-"`
}

// Repeat is text that two files give one host, and where it starts in each.
type Repeat struct {
	First, Second artefacts.Evidence
	Lines         int
}

// Loads returns what each of the named hosts reads before any task.
func (r *Reader) Loads(names []string) []Load {
	// A file that git ignores is one user's own.
	files := slices.DeleteFunc(HostFiles(r.repo), func(name string) bool { return r.repo.Ignored(name, false) })
	var loads []Load
	for _, name := range names {
		loads = append(loads, r.load(hosts.Get(name), files))
	}
	return loads
}

// starts returns the files that a host reads at its start.
func (r *Reader) starts(h *hosts.Host, names []string) []File {
	present := func(candidates ...string) (files []File) {
		for _, name := range candidates {
			if name != "" && !r.repo.Ignored(name, false) && strings.TrimSpace(r.Text(name)) != "" {
				files = append(files, File{Path: name, Kind: Always})
			}
		}
		return files
	}
	files := present(h.Always.Override)
	if len(files) == 0 {
		files = present(slices.Concat(h.Always.Own, h.Always.Others)...)
	}
	if len(files) == 0 {
		files = present(h.Always.Fallback)
	}
	for _, name := range names {
		if h.Rules.Stem(name) == "" {
			continue
		}
		if doc, err := front.Parse(name, r.Text(name)); err == nil && strings.TrimSpace(doc.Body) != "" {
			if _, always := Scope(h.Rules, doc); always {
				files = append(files, File{Path: name, Kind: Scoped})
			}
		}
	}
	return files
}

func (r *Reader) load(h *hosts.Host, names []string) Load {
	load := Load{Host: h.Name, Files: []string{}}
	roots := r.starts(h, names)
	for _, f := range roots {
		load.Files = append(load.Files, f.Path)
	}
	for _, i := range r.Follow(roots, func(f File) int { return Hops(h, f) }) {
		if !slices.Contains(load.Files, i.Path) {
			load.Files = append(load.Files, i.Path)
		}
	}
	first := map[string]artefacts.Evidence{}
	for _, name := range load.Files {
		text := r.Text(name)
		load.Bytes += len(text)
		load.Lines += strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
		body, above := text, 0
		if doc, err := front.Parse(name, text); err == nil {
			body = strings.TrimLeft(doc.Body, "\n")
			above = strings.Count(text, "\n") - strings.Count(body, "\n")
		}
		for _, b := range Paragraphs(body) {
			earlier, seen := first[b.Text]
			wanted := h.Always.Standalone && earlier.Path == h.Always.Own[0] && name == hosts.SharedFile
			switch here := (artefacts.Evidence{Path: name, Line: above + b.Line}); {
			case len(b.Text) < minRepeat || strings.Contains(b.Text, BannerStart):
			case !seen:
				first[b.Text] = here
			case earlier.Path != name && !wanted:
				load.repeat(earlier, here, strings.Count(b.Text, "\n")+1)
			}
		}
	}
	return load
}

func (l *Load) repeat(first, second artefacts.Evidence, lines int) {
	i := slices.IndexFunc(l.Twice, func(r Repeat) bool { return r.First.Path == first.Path && r.Second.Path == second.Path })
	if i < 0 {
		i, l.Twice = len(l.Twice), append(l.Twice, Repeat{First: first, Second: second})
	}
	l.Twice[i].Lines += lines
}
