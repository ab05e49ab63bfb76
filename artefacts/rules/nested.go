package rules

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// A folder is a subfolder with instructions of its own. They stay where people
// wrote them, and each host that would miss them gets a copy, or a line that imports them.
type folder struct {
	*plan
	dir     string
	written []string            // the files that people wrote
	holds   map[string][]string // by planned file: those of written that it gives
	stub    string              // a file that only imports AGENTS.md, and gives way to a copy
}

// placeNested plans the files that bring nested instructions to every host.
func (p *plan) placeNested() error {
	tree, err := p.walk()
	if err != nil {
		return err
	}
	folders := map[string]*folder{}
	for _, file := range instructions.Find(tree) {
		dir := file.Home()
		// What a skill or a tool keeps in its folder is there to be looked up.
		inTool := strings.Contains("/"+dir, "/.") || tree.Has(dir+"/SKILL.md")
		unnameable := strings.ContainsFunc(dir, unicode.IsControl) // in the one line of a banner
		if !file.Nested || inTool || unnameable || outputLayout(file.Path) == nil {
			continue
		}
		if hasBanner(p.reader.Text(file.Path)) {
			p.copies = append(p.copies, file.Path)
			continue
		}
		if folders[dir] == nil {
			folders[dir] = &folder{plan: p, dir: dir, holds: map[string][]string{}}
		}
		folders[dir].written = append(folders[dir].written, file.Path)
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		folders[dir].findStub()
		// AGENTS.md comes first, since it serves several hosts.
		for _, shared := range []bool{true, false} {
			for _, id := range p.hosts {
				if h := hosts.Get(id); shared == (h.Always.Nested[0] == agentsFile) {
					if err := folders[dir].serve(h); err != nil {
						return err
					}
				}
			}
		}
	}
	return p.keepFallbacks()
}

// findStub sets aside a file that only imports the folder's AGENTS.md, if its host would not expand that when started further down.
func (f *folder) findStub() {
	shared := path.Join(f.dir, agentsFile)
	for _, h := range hosts.All {
		name := path.Join(f.dir, h.Always.Nested[0])
		i := slices.Index(f.written, name)
		if !h.Imports.BelowStart || i < 0 || !slices.Contains(f.written, shared) {
			continue
		}
		if real, _ := f.reader.RealPath(name); real == name && onlyImports(name, f.reader.Text(name), shared) {
			f.stub, f.written = name, slices.Delete(f.written, i, i+1)
		}
	}
}

// onlyImports reports whether the text of a file is one import of target, and nothing else.
func onlyImports(name, text, target string) bool {
	return len(strings.Fields(text)) == 1 && slices.Contains(instructions.ImportsOf(name, text), target)
}

// serve plans one file that gives a host what it lacks in the folder.
func (f *folder) serve(h *hosts.Host) error {
	missing, target := f.missing(h), ""
	for _, name := range slices.Backward(h.Always.Nested) {
		if name = path.Join(f.dir, name); f.vacant(name) {
			target = name
		}
	}
	switch {
	case len(missing) == 0, f.unmanaged(path.Join(f.dir, h.Always.Nested[0])):
		return nil
	case target == "":
		f.warn("%s does not reach %s, which reads %s in that folder; keep the text in one of them, and delete the other", missing[0], h.Title, h.Always.Nested[0])
		return nil
	}
	o, err := f.output(target)
	if o == nil {
		return err
	}
	o.origin, f.holds[target] = missing[0], missing
	for _, name := range missing {
		text := f.reader.Text(name)
		harmed := h.Imports.BreaksWords && f.guardWords(text, baseOf(name)) != text
		if h.Imports.Pointer != "" && !harmed {
			o.point(h, name)
		} else if err := f.copyTo(o, name); err != nil {
			return err
		}
	}
	return nil
}

// vacant reports whether a file is absent, ours or the stub, and not yet planned.
func (f *folder) vacant(name string) bool {
	_, err := f.repo.Lstat(name)
	return (err != nil || hasBanner(f.reader.Text(name)) || name == f.stub) && f.holds[name] == nil
}

// missing returns the files whose text the host does not get. If it gets most of
// one from another file, the two are rival versions, and are not joined.
func (f *folder) missing(h *hosts.Host) (missing []string) {
	var has []string
	for _, name := range h.Always.Nested {
		name = path.Join(f.dir, name)
		if has = append(has, f.holds[name]...); slices.Contains(f.written, name) {
			has = append(append(has, name), instructions.ImportsOf(name, f.reader.Text(name))...)
		}
	}
	for _, name := range f.written {
		switch lacking, all := f.reader.Lacking(name, slices.Concat(has, missing)); {
		case 2*lacking > all:
			missing = append(missing, name)
		case lacking > 0:
			f.warn("%s gets another version of %s, without %s; keep one file in that folder, and render copies it", h.Title, name, artefacts.Count(lacking, "paragraph"))
		}
	}
	return missing
}

// copyTo adds the text of a person's file to an output.
func (p *plan) copyTo(o *output, name string) error {
	i := slices.IndexFunc(p.nested, func(s *Source) bool { return s.Path == name })
	if i < 0 {
		real, err := p.reader.RealPath(name)
		if err != nil {
			return err
		}
		text, err := p.repo.ReadToRewrite(real)
		if err != nil {
			return err
		}
		_, body, _ := trimBody(text)
		i, p.nested = len(p.nested), append(p.nested, &Source{Kind: Nested, Name: name, Path: name, Body: body})
	}
	o.sources = append(o.sources, p.nested[i])
	return nil
}

// keepFallbacks copies a file that is not ours into the first file that we give a host, which would turn that one off.
func (p *plan) keepFallbacks() error {
	for _, id := range p.usedHosts() {
		always := hosts.Get(id).Always
		first := slices.IndexFunc(always.Own, func(name string) bool { return p.byName[name] != nil })
		hadOwn := slices.ContainsFunc(always.Own, func(name string) bool { return p.origins[name] })
		theirs := p.unmanaged(always.Fallback) && p.reader.Says(always.Fallback)
		if first >= 0 && !hadOwn && theirs {
			if err := p.copyTo(p.byName[always.Own[first]], always.Fallback); err != nil {
				return err
			}
		}
	}
	return nil
}
