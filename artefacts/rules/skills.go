package rules

import (
	"errors"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// A skill stays in the folder where it was written, and each host that would miss it gets a copy.
// Every file of a copy is an output, so that drift, import and eject treat it as they do a rule.
type skillPlan struct {
	*plan
	tree    *artefacts.Tree
	origins []string // the folders of skills that are ours, and that no host reads

	taken map[string]bool // the folders that hold a skill that someone wrote, or a planned copy
	bytes int             // of the copies so far
}

type skill = instructions.FoundSkill

// placeSkills plans the copies that bring each skill to every host.
func (p *plan) placeSkills() error {
	origins := slices.DeleteFunc([]string{instructions.SkillsDir}, func(dir string) bool { return !p.repo.Exists(dir) })
	all, _ := packs.All(p.repo) // reading the rules has reported any fault
	for _, pack := range all {
		origins = append(origins, pack.Path(packs.Skills))
	}
	if !p.arranged && len(origins) == 0 {
		return nil
	}
	tree, err := p.walk()
	if err != nil {
		return err
	}
	sp := &skillPlan{plan: p, tree: tree, origins: origins, taken: map[string]bool{}}
	items, _ := p.allPackItems(packs.Skills)
	excluded := func(s skill) bool {
		return slices.ContainsFunc(items, func(item PackItem) bool { return item.Path == s.Dir && item.Unused != "" })
	}
	var errs []error
	for _, home := range instructions.SkillHomes(instructions.Find(tree)) {
		folders := instructions.SkillFolders
		if home == "." {
			folders = slices.Concat(origins, folders)
		}
		for _, namesakes := range sp.written(slices.DeleteFunc(sp.reader.Skills(home, folders...), excluded)) {
			errs = append(errs, sp.share(namesakes))
		}
	}
	return errors.Join(errs...)
}

// written groups by name the skills that are not our copies, and notes the files of those that are.
func (sp *skillPlan) written(found []skill) (groups [][]skill) {
	index := map[string]int{}
	for _, s := range found {
		if sp.isCopy(s, found) {
			sp.copies = append(sp.copies, sp.filesOfCopy(s.Dir)...)
			continue
		}
		if _, known := index[s.Name]; !known {
			index[s.Name], groups = len(groups), append(groups, nil)
		}
		groups[index[s.Name]], sp.taken[s.Dir] = append(groups[index[s.Name]], s), true
	}
	return groups
}

// isCopy goes by the banner. If an edit took that, the lock decides for as long as the source is there.
func (sp *skillPlan) isCopy(s skill, found []skill) bool {
	if sp.isOurs(s) {
		return false
	}
	if hasBanner(sp.reader.Text(s.File())) {
		return true
	}
	return slices.ContainsFunc(found, func(other skill) bool {
		namesake := other.Dir != s.Dir && path.Base(other.Dir) == path.Base(s.Dir)
		return namesake && slices.Contains(sp.rendered()[s.File()], other.File()) && !sp.reader.SameFile(other.File(), s.File())
	})
}

func (sp *skillPlan) isOurs(s skill) bool { return slices.Contains(sp.origins, s.Folder) }

// filesOfCopy leaves out what git ignores, such as a cache, unless it ignores the whole copy.
func (sp *skillPlan) filesOfCopy(dir string) []string {
	if files := sp.filesBelow(dir, map[string]bool{}); len(files) > 0 {
		return files
	}
	files, _ := instructions.ListFiles(sp.repo, dir) // reading them reports any fault
	return files
}

// share plans the copies of one skill, given the folders in which people or other tools have put it.
func (sp *skillPlan) share(namesakes []skill) error {
	source, ok, err := sp.sourceAmong(namesakes)
	if !ok {
		return err
	}
	has := func(h *hosts.Host) bool {
		return slices.ContainsFunc(namesakes, func(s skill) bool { return s.WhyNot(h) == "" })
	}
	var missing []*hosts.Host
	for _, id := range sp.hosts {
		// A host that cannot read the shared folder goes first, since others read its own.
		if h := hosts.Get(id); h.Skills.Reads(hosts.SharedSkills) {
			missing = append(missing, h)
		} else {
			missing = slices.Insert(missing, 0, h)
		}
	}
	for _, h := range missing {
		if has(h) {
			continue
		}
		copied, ok := sp.copyFor(h, source, has)
		if !ok {
			continue
		}
		if err := sp.copySkill(source, sp.realDir(copied)); err != nil {
			return err
		}
		namesakes, sp.taken[copied.Dir] = append(namesakes, copied), true
	}
	return nil
}

// realDir returns where a copy goes. If one host's folder is a link to another's, that is the other.
func (sp *skillPlan) realDir(copied skill) string {
	folder, _ := sp.reader.RealPath(path.Dir(copied.Dir)) // planning the copy reports a fault
	if real := path.Join(folder, path.Base(copied.Dir)); IsSkillFile(real + "/" + instructions.SkillFile) {
		return real
	}
	return copied.Dir
}

// sourceAmong returns the folder to copy from, if the skill is ours to share.
func (sp *skillPlan) sourceAmong(namesakes []skill) (source skill, ok bool, err error) {
	var distinct []skill
	for _, s := range namesakes {
		real, _ := sp.reader.RealPath(s.Dir)
		switch {
		case !sp.isOurs(namesakes[0]) && (!sp.arranged || sp.unmanaged(s.Dir) || sp.installed(s)):
			return s, false, nil
		case !sp.tree.Has(real + "/" + instructions.SkillFile): // git ignores it, or it is another repository
		case !slices.ContainsFunc(distinct, func(other skill) bool { return other.Dir == real }):
			s.Dir = real
			distinct = append(distinct, s)
		}
	}
	if len(distinct) == 0 {
		return source, false, nil
	}
	source = distinct[0]
	for _, other := range distinct[1:] {
		if sp.isOurs(source) {
			return source, false, namesakeError(other.File(), source.File())
		}
		if sp.reader.Text(other.File()) != sp.reader.Text(source.File()) {
			sp.warn("%s and %s have one name, and differ; keep one, and render gives the other hosts a copy", source.File(), other.File())
		}
	}
	return source, true, nil
}

// copyFor chooses where a host gets its copy: in the shared folder, unless
// that is taken or would give another host the skill twice; or else in its own.
func (sp *skillPlan) copyFor(h *hosts.Host, source skill, has func(*hosts.Host) bool) (copied skill, ok bool) {
	copied = source
	copied.Faults = instructions.SkillFaults([]byte(portable(source.Name, sp.reader.Text(source.File()))))
	if fault := instructions.Drops(h, copied.Faults); fault != nil {
		sp.warn("%s:%d: %s drops this skill, as %s", source.File(), fault.Line, h.Title, fault.Words)
		return copied, false
	}
	for _, folder := range []string{hosts.SharedSkills, h.Skills.Dir} {
		copied.Folder, copied.Dir = folder, path.Join(source.Home, folder, path.Base(source.Dir))
		doubles := slices.ContainsFunc(sp.hosts, func(id string) bool {
			other := hosts.Get(id)
			return other.Skills.Namesakes && other.Skills.Reads(folder) && has(other)
		})
		switch {
		case !h.Skills.Reads(folder):
		case sp.unmanaged(copied.Dir):
			return copied, false
		case !sp.taken[copied.Dir] && !doubles:
			return copied, true
		}
	}
	sp.warn("%s does not reach %s, as %s is taken by another skill; rename one of the folders", source.File(), h.Title, copied.Dir)
	return copied, false
}

// filesBelow returns the repository's files in a folder, through links.
func (sp *skillPlan) filesBelow(dir string, entered map[string]bool) (names []string) {
	real, err := sp.reader.RealPath(dir)
	holdsItself := real == "." || strings.HasPrefix(dir, real+"/")
	if err != nil || holdsItself || entered[real] {
		return nil
	}
	entered[real] = true
	for _, file := range sp.tree.Under(real) {
		name := dir + file[len(real):]
		if target, _ := sp.reader.RealPath(file); target != file && instructions.IsFolder(sp.repo, file) {
			names = append(names, sp.filesBelow(name, entered)...)
		} else {
			names = append(names, name)
		}
	}
	return names
}

// ownsSkillFile reports whether a file that no source makes is in one of our copies, or is left from one.
func (p *plan) ownsSkillFile(name string) bool {
	first := instructions.SkillCopyDir(name) + "/" + instructions.SkillFile
	return p.byName[first] != nil || hasBanner(p.reader.Text(first)) || !p.repo.Exists(first)
}
