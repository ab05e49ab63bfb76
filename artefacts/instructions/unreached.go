package instructions

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Unreached is a file whose text, from Line on or in part, a host never gets.
type Unreached struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Why  string `json:"why"`
	// Paragraphs holds the words of each one that is lost. It is empty where a size cap cuts the file.
	Paragraphs []string `json:"-"`
}

// unreached returns the files with text that the host does not get, whatever it
// reads below the folder that it started in. It leaves the session having read all of that.
func (s *session) unreached(found []File) (lost []Unreached) {
	found = slices.DeleteFunc(slices.Clone(found), func(f File) bool {
		return InSkill(f.Home()) || !holds(f.Home(), s.From) && !holds(s.From, f.Home())
	})
	for _, f := range found {
		s.enter(f.Home(), OnFile)
	}
	reached := s.reachable(found)
	for _, i := range s.Imported(found) {
		if path.Ext(i.Path) == ".md" {
			found = append(found, File{Path: i.Path, Nested: i.Root.Nested})
		}
	}
	for _, f := range found {
		isCopy := f.Nested && strings.Contains(s.Text(f.Path), BannerStart) // the file beside it is named
		if isCopy || slices.Contains([]Kind{MCPConfig, Settings, RuleSource, PersonaSource, Skill}, f.Kind) {
			continue
		}
		u := Unreached{Path: f.Path}
		for _, p := range s.passages(f.Path) {
			if !reached[p.key] {
				u.Line, u.Paragraphs = cmp.Or(u.Line, p.line), append(u.Paragraphs, p.key)
			}
		}
		if u.Line > 0 {
			u.Why = s.whyNot(f)
			lost = append(lost, u)
		}
	}
	return append(lost, s.unlistedSkills(found)...)
}

// reachable returns the passages that the host has, or gets once a rule matches or something is asked for.
func (s *session) reachable(found []File) map[string]bool {
	reached := map[string]bool{}
	s.Files = nil
	all := slices.Concat(s.loaded, s.offered(found))
	for _, r := range s.waiting {
		if slices.ContainsFunc(r.globs, func(g string) bool { return !NeverMatches(s.host.Rules.Globs, g) }) {
			all = append(all, Loaded{Path: r.path})
		}
	}
	for _, l := range all {
		for _, p := range s.passages(l.Path) {
			reached[p.key] = true
		}
	}
	return reached
}

// whyNot says why the host does not load a file. One with no kind is imported by another.
func (s *session) whyNot(f File) string {
	h, name := s.host, path.Base(f.Path)
	why := "does not read this file"
	switch {
	case slices.ContainsFunc(s.waiting, func(r rule) bool { return r.path == f.Path }):
		why = "matches no file with these globs, as they are spelled"
	case f.Kind == 0 && h.Imports.BelowStart && !holds(s.From, f.Path):
		why = "imports nothing from outside the folder that it starts in"
	case f.Kind == 0:
		why = "does not follow the import that leads here"
	case f.Kind == Command:
		why = "does not read this slash command; a skill can reach every host"
	case f.Kind != Always:
	case h.Always.OnlyAtStart && !holds(f.Home(), s.From):
		why = "loads a folder's instructions only if it starts there, or below"
	case h.Imports.BelowStart && s.isImported(f.Path):
		why = "imports nothing from outside the folder that it starts in"
	case name == h.Always.Fallback:
		why = "reads " + name + " only if it has no file of its own"
	case f.Host == h.Name && h.Always.Override != "":
		why = "reads " + h.Always.Override + " in its place"
	case f.Host == h.Name && h.Always.MaxFileBytes > 0:
		why = fmt.Sprintf("skips a file over %d MiB", h.Always.MaxFileBytes>>20)
	}
	return h.Title + " " + why
}

func (s *session) isImported(name string) bool {
	return slices.ContainsFunc(s.loaded, func(l Loaded) bool { return slices.Contains(s.imported(l.Path), name) })
}

// unlistedSkills returns one file for each skill that the host has under no name.
func (s *session) unlistedSkills(found []File) (lost []Unreached) {
	listed, _ := s.listSkills()
	known := map[string]bool{}
	for _, skill := range listed {
		known[skill.Name] = true
	}
	// The host's own folders go first, as a fault there is the nearest reason.
	folders := slices.Concat([]string{s.host.Skills.Dir}, s.host.Skills.Others, []string{SkillsDir}, SkillFolders)
	for _, home := range SkillHomes(found) {
		for _, skill := range s.Skills(home, folders...) {
			if known[skill.Name] || !s.counts(skill.File()) {
				continue
			}
			known[skill.Name] = true
			why := cmp.Or(skill.WhyNot(s.host), "lists a folder's skills only if it starts there")
			lost = append(lost, Unreached{Path: skill.File(), Line: 1, Why: s.host.Title + " " + why})
		}
	}
	return lost
}
