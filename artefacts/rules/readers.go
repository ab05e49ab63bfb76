package rules

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// readers returns the hosts in use that load a file by any of its names.
func (a *arrangement) readers(name string) []string {
	ids, known := a.readersOf[name]
	if known {
		return ids
	}
	owner, kind := instructions.Rendered(name)
	for _, h := range a.used {
		reads := h.Name == owner || slices.Contains(h.Rules.Others, owner)
		if kind == instructions.Always {
			names := slices.Concat(h.Always.Own, h.Always.Others)
			reads = name == h.Always.Private || slices.ContainsFunc(names, func(other string) bool { return a.reader.SameFile(name, other) })
		}
		if reads {
			ids = append(ids, h.Name)
		}
	}
	a.readersOf[name] = ids
	return ids
}

// loadedBy returns the hosts that loaded some files when they were imported:
// by name, for want of their own, or through an @import.
func (a *arrangement) loadedBy(files []string) (ids []string) {
	files = slices.Clone(files)
	for i := 0; i < len(files); i++ {
		name := files[i]
		ids = append(ids, a.readers(name)...)
		for _, h := range a.used {
			hadOwn := slices.ContainsFunc(h.Always.Own, func(own string) bool { return a.origins[own] })
			// With a shared rule, AGENTS.md is every host's.
			if name == h.Always.Fallback && !hadOwn || name == agentsFile && a.shared {
				ids = append(ids, h.Name)
			}
		}
		for _, s := range a.importers[name] {
			ids = append(ids, s.Hosts...)
			files = append(files, slices.DeleteFunc(slices.Clone(s.from), func(from string) bool { return slices.Contains(files, from) })...)
		}
	}
	return union(ids)
}

// forwards reports whether an import in the file at name only brings text that its readers are now given directly.
func (p *plan) forwards(name, target string) bool {
	owner, _ := instructions.Rendered(name)
	wanted := target == agentsFile && hosts.Get(owner).Imports.Pointer != ""
	managed := p.origins[target] || target == agentsFile && !p.unmanaged(target)
	return p.arranged && !wanted && managed && isAlwaysFile(target)
}

// onlyForwards reports whether a rule is nothing but such imports.
func (p *plan) onlyForwards(s *Source) bool {
	targets := s.imports()
	return len(targets) > 0 && len(targets) == len(strings.Fields(s.Body)) &&
		!slices.ContainsFunc(targets, func(target string) bool { return !p.forwards(s.firstFile(), target) })
}

// withoutForwarding turns such imports in a file's text into plain names.
func (p *plan) withoutForwarding(name, text string) string {
	if !p.arranged || !strings.Contains(text, "@") {
		return text
	}
	return respell(text, func(ref markdown.Ref) string {
		if ref.Kind == markdown.Import && p.forwards(name, path.Join(instructions.ImportDir(name), ref.Text)) {
			return ref.Text
		}
		return ""
	})
}
