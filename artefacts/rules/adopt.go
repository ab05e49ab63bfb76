package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// adopt makes sources of the host files that have none.
func (im *Import) adopt() {
	var plain, single []*status
	// With no lock, whatever was rendered is all that is left of the sources.
	stale, hasLock := map[string]bool{}, im.survey.repo.Exists(LockPath)
	for _, st := range im.survey.statuses {
		stale[st.real] = hasLock && st.state == Orphaned && st.ours
	}
	for _, f := range im.newFiles() {
		switch {
		case stale[f.real]:
			im.leave(f.name, "rendered from a source that is gone, so render will remove it")
		case f.layout.plain():
			plain = append(plain, f)
		default:
			single = append(single, f)
		}
	}
	single = im.adoptPlain(plain, single)
	for _, f := range single {
		im.adoptSingle(f, single)
	}
}

// newFiles returns the host files that can be adopted, each real file once.
func (im *Import) newFiles() []*status {
	p := im.survey
	var outputs []*output
	byReal := map[string]*output{}
	for _, name := range instructions.HostFiles(p.repo) {
		real, err := p.reader.RealPath(name)
		if err != nil {
			im.leave(name, cause(err))
			continue
		}
		o := byReal[real]
		if o == nil {
			o = &output{name: name, real: real}
			if layoutOf(real) != nil {
				o.name = real
			}
			o.layout = layoutOf(o.name)
			outputs, byReal[real] = append(outputs, o), o
		}
		o.layout = o.layout.alsoAt(name)
		// The real name comes first: links in the text start from its folder.
		if o.names = append(o.names, name); name == real {
			o.names = append([]string{name}, o.names[:len(o.names)-1]...)
		}
	}
	var files []*status
	tools := generatorsIn(p.repo)
	for _, o := range outputs {
		planned := p.byReal[o.real]
		locked := slices.ContainsFunc(o.names, func(name string) bool { return im.survey.lock[name] != nil })
		if locked || planned != nil && !o.layout.plain() {
			continue
		}
		f, err := im.survey.read(o)
		if err != nil {
			f.fault = err
		}
		if planned != nil && f.disk != nil && planned.isRenderedAs(f.disk) {
			continue // ours, though the lock has lost it
		}
		if why := im.whyLeft(f, writerOf(f.name, tools)); why != "" {
			im.leave(o.name, why)
		} else {
			files = append(files, f)
		}
	}
	return files
}

// isRenderedAs reports whether a document in an output's place came from its sources.
func (o *output) isRenderedAs(d *document) bool {
	return d.banner != "" || d.body == o.doc.body || slices.ContainsFunc(o.sources, o.imported)
}

// whyLeft says why a host file cannot be adopted; "" if it can. writer is any other tool that writes it.
func (im *Import) whyLeft(f *status, writer string) string {
	p := im.survey
	needsKeys, isReadme := len(hosts.Get(f.layout.host).Personas.Required) > 0, strings.EqualFold(firstStem(f.name), "readme")
	switch {
	case slices.ContainsFunc(append([]string{f.real}, f.names...), p.unmanaged):
		return "listed as unmanaged in " + artefacts.ConfigPath
	case inOurFolder(f.real):
		return "a link into " + artefacts.Dir
	case p.repo.Ignored(f.name, false) || p.repo.Ignored(f.real, false):
		return "ignored, so perhaps one person's own"
	case writer != "":
		return "written by " + writer
	case f.fault != nil:
		return cause(f.fault)
	case f.raw == nil:
		return "a link to a file that does not exist"
	case foreignBanner(f.disk):
		return "written by another generator, its banner says"
	case f.disk.body == "":
		return "empty"
	case artefacts.ConflictLine(f.was) > 0:
		return fmt.Sprintf("line %d is a git conflict marker; resolve it, then import", artefacts.ConflictLine(f.was))
	case f.layout.kind == instructions.PersonaFile && len(f.disk.entries) == 0 && (needsKeys || isReadme):
		return "not a persona, as it has no front matter"
	}
	return ""
}

// cause is an error without the path that a list already gives.
func cause(err error) string {
	var e *artefacts.Error
	if !errors.As(err, &e) {
		return err.Error()
	}
	text := strings.TrimSuffix(e.Cause+"; "+e.Remedy, "; ")
	if e.Line > 0 {
		text = fmt.Sprintf("line %d: %s", e.Line, text)
	}
	return text
}

// adoptSingle makes a source of a rule or persona file, or adds the file to the source that already says the same.
func (im *Import) adoptSingle(f *status, all []*status) {
	s := f.layout.asSource(f.disk)
	list, dir, name := &im.survey.sources.Rules, instructions.RulesDir, f.layout.Stem(f.name)
	if s.Kind == Persona {
		list, dir, name = &im.survey.sources.Personas, instructions.PersonasDir, cmp.Or(slug(path.Base(name)), "persona")
	}
	for i, other := range *list {
		if !other.sameAs(s) || len(other.from) == 0 || len(other.Hosts) == 0 {
			continue
		}
		twin := *other
		twin.extra = maps.Clone(other.extra)
		if s.Kind == Rule && !slices.ContainsFunc(other.Hosts, func(id string) bool { return hosts.Get(id).Rules.Describes }) {
			twin.Description = cmp.Or(other.Description, s.Description)
		}
		// The same text under a new name is the same file, moved.
		twin.from = slices.DeleteFunc(slices.Clone(other.from), func(from string) bool {
			return layoutOf(from).Dir == f.layout.Dir && !im.survey.repo.Exists(from)
		})
		moved := len(twin.from) < len(other.from)
		addsHost := !slices.Contains(other.Hosts, f.layout.host) && (s.Kind == Rule || other.Name == name)
		if (moved || addsHost) && im.join(&twin, f) {
			(*list)[i] = &twin
			return
		}
	}
	// Namesakes each take their host's name, so that sharing one cannot land on the other's file.
	isNamesake := func(g *status) bool {
		ofOtherHost := g.layout.kind == f.layout.kind && g.layout.host != f.layout.host
		return ofOtherHost && sameStem(g.name, f.name) && !s.sameAs(g.layout.asSource(g.disk))
	}
	if slices.ContainsFunc(all, isNamesake) {
		name += "-" + f.layout.host
	}
	s.Name = im.freeName(*list, dir, name)
	s.Path = dir + "/" + s.Name + ".md"
	if im.join(s, f) {
		*list = append(*list, s)
	} else {
		im.leave(f.name, "its front matter would not come back the same; see that it is valid for its host")
	}
}

// sameStem reports whether two host files have one name, their folders and suffixes aside.
func sameStem(a, b string) bool {
	return strings.EqualFold(path.Base(layoutOf(a).Stem(a)), path.Base(layoutOf(b).Stem(b)))
}

func (s *Source) sameAs(other *Source) bool {
	return s.Body == other.Body && s.onDemand == other.onDemand && instructions.SameGlobs(s.Globs, other.Globs)
}

// join makes f one of the files that s renders to. It fails if s cannot give f back as it is.
func (im *Import) join(s *Source, f *status) bool {
	s.claim(f)
	s.keepExtra(f.layout, f.disk)
	if !s.rendersAs(f.layout, f.disk) {
		return false
	}
	im.taken[f.name] = f
	return true
}

// claim gives a source a file, with the hosts that read it by any of its names.
func (s *Source) claim(f *status) {
	for _, name := range f.names {
		if l := layoutOf(name); l.holds() == s.Kind {
			s.from, s.Hosts = append(slices.Clip(s.from), name), union(s.Hosts, []string{l.host})
		}
	}
	s.changed = true
}

// addRule adds an always-on rule that is for no host in particular yet.
func (im *Import) addRule(name, body string) *Source {
	rules := &im.survey.sources.Rules
	name = im.freeName(*rules, instructions.RulesDir, name)
	s := &Source{Name: name, Path: instructions.RulesDir + "/" + name + ".md", Body: body, extra: map[string]string{}, changed: true}
	*rules = append(*rules, s)
	return s
}

// freeName returns name, numbered if a source or any other file has it.
func (im *Import) freeName(sources []*Source, dir, name string) string {
	// Hosts would take such a file for instructions about the rules folder itself.
	if isAlwaysFile(strings.ToUpper(path.Base(name)) + ".md") {
		name += "-rules"
	}
	free := name
	all, _ := packs.All(im.survey.repo) // the plan has read them
	named := func(s *Source) bool { return strings.EqualFold(s.Name, free) }
	inPack := func(p *packs.Pack) bool { return p.Files[path.Base(dir)+"/"+free+".md"] != "" }
	for n := 2; im.survey.repo.Exists(dir+"/"+free+".md") || slices.ContainsFunc(sources, named) || slices.ContainsFunc(all, inPack); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}
