package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// skillFaults gives each fault its finding's subject, and the remedy.
var skillFaults = map[hosts.SkillFaults]struct{ subject, remedy string }{
	hosts.NoMatter:        {"front matter", "start the file with name and description between two lines of ---"},
	hosts.NoName:          {"name", "add it"},
	hosts.NoDescription:   {"description", "add it"},
	hosts.LongName:        {"name", "shorten it"},
	hosts.LongDescription: {"description", "shorten it"},
	hosts.BareColon:       {"syntax", "put the value in double quotes"},
	hosts.BadYAML:         {"syntax", "put the value in double quotes"},
	hosts.HintList:        {"argument-hint", "put the value in double quotes"},
	hosts.KeyTwice:        {"repeated key", "keep one"},
	hosts.ByteOrderMark:   {"byte order mark", "save it as UTF-8 without one"},
}

// skillName is the form that the Agent Skills specification asks for.
var skillName = lazy.Compile(`^[\p{Ll}\p{Lm}\p{Lo}\pM\pN]+(-[\p{Ll}\p{Lm}\p{Lo}\pM\pN]+)*$`)

// lintSkill reports why a host would not list a skill. That is an error in the host's own folder or in a
// shared one, and a warning where it only looks into another host's.
func lintSkill(f *file) {
	if f.isInAnotherSkill() {
		return
	}
	content, _ := f.repo.ReadFile(f.Path) // open has read it
	readers, dropped := f.skillReaders(), false
	for _, fault := range instructions.SkillFaults(content) {
		row := skillFaults[fault.Kind]
		dropped = f.dropped(readers, func(s hosts.Skills) bool { return s.Drops&fault.Kind != 0 }, fault.Line, row.subject, fault.Words, row.remedy) || dropped
	}
	if below, inFolder := strings.CutPrefix(path.Dir(f.inProject()), f.skillFolder()+"/"); inFolder && strings.Contains(below, "/") {
		f.dropped(readers, func(s hosts.Skills) bool { return !s.Groups }, 1, below, "it lies in a subfolder of "+f.skillFolder(), "move its folder up")
	}
	if doc, err := front.Parse(f.Path, f.text); err == nil && !dropped {
		f.skillAdvice(doc)
	}
}

// dropped adds a finding if any of the hosts drops the skill, and reports whether one does.
func (f *file) dropped(readers []*hosts.Host, drops func(hosts.Skills) bool, line int, subject, why, remedy string) bool {
	var titles []string
	meant := f.Host == ""
	for _, h := range readers {
		if drops(h.Skills) {
			titles, meant = append(titles, h.Title), meant || h.Name == f.Host
		}
	}
	if len(titles) > 0 {
		f.add(errorIf(meant), line, subject, fmt.Sprintf("the skill is lost to %s, as %s", strings.Join(titles, " and "), why), remedy)
	}
	return len(titles) > 0
}

// skillAdvice warns of what the hosts that were run all load, and the specification forbids.
func (f *file) skillAdvice(doc *front.Doc) {
	manual := textOf(doc, "disable-model-invocation") == "true"
	if strings.TrimSpace(textOf(doc, "description")) == "" && !manual {
		f.add(Warning, 1, "description", "with no description, an agent cannot tell when to use the skill", "add one to its front matter")
	}
	name, folder := textOf(doc, "name"), path.Base(path.Dir(f.Path))
	if name == "" || f.host().Skills.Loose || name == folder && skillName.MatchString(name) {
		return
	}
	suggestion := "give the skill and its folder one name, of lower-case letters, digits and single hyphens"
	if skillName.MatchString(folder) {
		suggestion = "write name: " + folder
	}
	f.add(Warning, doc.Get("name").Line, name, "the Agent Skills specification wants a skill to have its folder's name, in lower case with hyphens", suggestion)
}

// skillFolder returns the folder in which hosts find the skill, or its rendered copy.
func (f *file) skillFolder() string { return cmp.Or(f.host().Skills.Dir, hosts.SharedSkills) }

// skillReaders returns the hosts that were run and look in the skill's folder: its owner and those in use, or else all.
func (f *file) skillReaders() []*hosts.Host {
	readers := slices.DeleteFunc(slices.Clone(hosts.All), func(h *hosts.Host) bool { return h.Seen == "" || !h.Skills.Reads(f.skillFolder()) })
	used := slices.DeleteFunc(slices.Clone(readers), func(h *hosts.Host) bool { return h.Name != f.Host && !slices.Contains(f.usedHosts(), h.Name) })
	if len(used) == 0 {
		return readers
	}
	return used
}

// isInAnotherSkill reports whether the file is only one of a skill's resources.
func (f *file) isInAnotherSkill() bool {
	for dir := path.Dir(path.Dir(f.Path)); dir != "."; dir = path.Dir(dir) {
		if f.tree.Has(path.Join(dir, instructions.SkillFile)) {
			return true
		}
	}
	return false
}
