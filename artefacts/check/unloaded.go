package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// misnomers gives the names that people give instruction files by mistake, and the name that a host loads.
var misnomers = []struct {
	wrong lazy.Regexp
	right string
}{
	{lazy.Compile(`(?i)^(.*/)?agents\.md$`), "${1}AGENTS.md"},
	{lazy.Compile(`(?i)^(.*/)?claude\.md$`), "${1}CLAUDE.md"},
	{lazy.Compile(`(?i)^(.*/)?gemini\.md$`), "${1}GEMINI.md"},
	{lazy.Compile(`(?i)^(\.github/(instructions/)?)?copilot[-_.]instructions?\.md$`), ".github/copilot-instructions.md"},
	{lazy.Compile(`(?i)^\.github/(?:instructions/(.+?)(?:[-_.]instructions?)?|([^/]+)\.instructions)\.md$`), ".github/instructions/$1$2.instructions.md"},
	{lazy.Compile(`(?i)^((?:.*/)?\.\w+/skills/)(?:([^/]+)/skills?|([^/]+?)(?:\.skill)?)\.md$`), "$1$2$3/SKILL.md"},
}

// unloaded finds the files that are meant as instructions, and that no host loads.
func (r *run) unloaded(docs map[string]*document) {
	for _, name := range r.tree.Files {
		if !strings.EqualFold(path.Ext(name), ".md") || strings.EqualFold(path.Base(name), "README.md") || docs[name] != nil {
			continue
		}
		right := rightName(name)
		if right == "" || r.tree.Has(right) || isInstruction(name) || !isInstruction(right) {
			continue
		}
		if r.mayBePage(name) || r.isPointedTo(name, docs) {
			continue
		}
		r.result.Findings = append(r.result.Findings, Finding{Rule: "unloaded", Severity: Warning, Path: name, Line: 1, Subject: name,
			Message: "no host loads a file of this name and place", Suggestion: "rename it to " + right})
	}
}

func rightName(name string) string {
	for _, m := range misnomers {
		if m.wrong.MatchString(name) {
			return m.wrong.ReplaceAllString(name, m.right)
		}
	}
	return ""
}

func isInstruction(name string) bool {
	return len(instructions.Find(&artefacts.Tree{Files: []string{name}})) > 0
}

// mayBePage reports whether a file such as docs/agents.md may be a page about agents: its folder is no project's.
func (r *run) mayBePage(name string) bool {
	dir := path.Dir(name)
	if dir == "." || dir == ".claude" || strings.Contains(rightName(name), "instructions.md") || path.Base(rightName(name)) == "SKILL.md" {
		return false
	}
	isManifest := func(file string) bool {
		return path.Dir(file) == dir && (filekind.IsBuild(file) || path.Base(file) == "go.mod")
	}
	return strings.Contains("/"+name, "/docs/") || !slices.ContainsFunc(r.tree.Under(dir), isManifest)
}

// isPointedTo reports whether an instruction sends agents to a file, or a link under a right name does.
func (r *run) isPointedTo(name string, docs map[string]*document) bool {
	for _, d := range docs {
		if strings.Contains(d.Text, name) {
			return true
		}
	}
	return slices.ContainsFunc(r.files, func(f instructions.File) bool {
		real, _ := instructions.RealPath(r.repo, f.Path)
		return real == name
	})
}
