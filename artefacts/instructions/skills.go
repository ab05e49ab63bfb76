package instructions

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// SkillFile makes a folder a skill.
const SkillFile = "SKILL.md"

// The limits of the Agent Skills specification, in characters.
const (
	maxSkillName        = 64
	maxSkillDescription = 1024
)

// SkillFolders are the folders in which any host looks for skills, the shared one first.
var SkillFolders = func() []string {
	dirs := []string{hosts.SharedSkills}
	for _, h := range hosts.All {
		dirs = append(dirs, h.Skills.Dir)
	}
	return dirs
}()

// A SkillFault is something in a SKILL.md for which some host drops the skill.
type SkillFault struct {
	Kind  hosts.SkillFaults
	Line  int
	Words string
}

// SkillFaults returns the faults of a SKILL.md, given its bytes.
func SkillFaults(content []byte) (faults []SkillFault) {
	add := func(found bool, kind hosts.SkillFaults, line int, words string) {
		if found {
			faults = append(faults, SkillFault{kind, line, words})
		}
	}
	add(bytes.HasPrefix(content, []byte("\uFEFF")), hosts.ByteOrderMark, 1, "it starts with a byte order mark")
	text := artefacts.Text(content)
	doc, err := front.Parse("", text)
	if err != nil || !doc.Present || !strings.HasPrefix(text, "---") {
		return append(faults, SkillFault{hosts.NoMatter, 1, "it does not start with front matter between two lines of ---"})
	}
	name, description := valueOf(doc, "name"), valueOf(doc, "description")
	add(name == "", hosts.NoName, 1, "it has no name")
	add(description == "", hosts.NoDescription, 1, "it has no description")
	for i, e := range doc.Entries {
		length := utf8.RuneCountInString(valueOf(doc, e.Key))
		add(e.Key == "name" && length > maxSkillName, hosts.LongName, e.Line, "its name is over 64 characters")
		add(e.Key == "description" && length > maxSkillDescription, hosts.LongDescription, e.Line, "its description is over 1,024 characters")
		syntax := hosts.BadYAML
		if !strings.HasPrefix(e.Value.Text, "[") && !strings.Contains(e.Key, "-") {
			syntax = hosts.BareColon // some hosts mend that, but only after a key with no hyphen
		}
		add(!e.Strict, syntax, e.Line, "its "+e.Key+" is not valid YAML without quotes")
		add(e.Key == "argument-hint" && e.Value.Kind == data.List, hosts.HintList, e.Line, "its argument-hint is a list without quotes")
		add(doc.Get(e.Key) != &doc.Entries[i], hosts.KeyTwice, e.Line, "it has "+e.Key+" twice")
	}
	return faults
}

func valueOf(doc *front.Doc, key string) string {
	if e := doc.Get(key); e != nil {
		return strings.TrimSpace(e.Value.String())
	}
	return ""
}

// Drops returns the first of the faults for which a host drops a skill, or nil.
func Drops(h *hosts.Host, faults []SkillFault) *SkillFault {
	if i := slices.IndexFunc(faults, func(f SkillFault) bool { return f.Kind&h.Skills.Drops != 0 }); i >= 0 {
		return &faults[i]
	}
	return nil
}

// A FoundSkill is a folder with a SKILL.md.
type FoundSkill struct {
	Home, Folder string // the project, and its folder of skills, such as ".claude/skills"
	Dir          string // from the root, through any link
	Name         string // by which hosts tell skills apart
	Faults       []SkillFault
}

// File returns the path of its SKILL.md.
func (s FoundSkill) File() string { return s.Dir + "/" + SkillFile }

// WhyNot says why a host that starts in the skill's project does not list it; "" if it does.
func (s FoundSkill) WhyNot(h *hosts.Host) string {
	switch fault := Drops(h, s.Faults); {
	case !h.Skills.Reads(s.Folder):
		return "does not look for skills in " + s.Folder
	case path.Dir(s.Dir) != path.Join(s.Home, s.Folder) && !h.Skills.Groups:
		return "does not look for skills in a subfolder of " + s.Folder
	case fault != nil:
		return "drops this skill, as " + fault.Words
	}
	return ""
}

// Skills returns the skills in some folders of a project, through links. What lies in a skill is part of it.
func (r *Reader) Skills(home string, folders ...string) (skills []FoundSkill) {
	for _, folder := range folders {
		entered := map[string]bool{}
		for queue := []string{path.Join(home, folder)}; len(queue) > 0; queue = queue[1:] {
			real, err := r.RealPath(queue[0])
			if err != nil || entered[real] {
				continue
			}
			entered[real] = true
			entries, _ := r.repo.ReadDir(real) // a file has none
			for _, e := range entries {
				if strings.HasPrefix(e.Name(), ".") {
					continue
				}
				dir := queue[0] + "/" + e.Name()
				if s, ok := r.skill(dir); ok {
					s.Home, s.Folder = home, folder
					skills = append(skills, s)
				} else {
					queue = append(queue, dir)
				}
			}
		}
	}
	return skills
}

func (r *Reader) skill(dir string) (FoundSkill, bool) {
	s := FoundSkill{Dir: dir, Name: path.Base(dir)}
	real, err := r.RealPath(s.File())
	if err != nil {
		return s, false
	}
	content, err := r.repo.ReadFile(real)
	if err != nil {
		return s, false
	}
	s.Faults, r.texts[s.File()] = SkillFaults(content), artefacts.Text(content)
	if doc, err := front.Parse("", r.texts[s.File()]); err == nil {
		s.Name = cmp.Or(valueOf(doc, "name"), s.Name)
	}
	return s, true
}

// SkillCopyDir returns the folder directly below a host's folder of skills that holds a file, or "".
func SkillCopyDir(name string) string {
	for _, folder := range SkillFolders {
		_, below, inside := strings.Cut("/"+name, "/"+folder+"/")
		if _, rest, isFile := strings.Cut(below, "/"); inside && isFile {
			return strings.TrimSuffix(name, "/"+rest)
		}
	}
	return ""
}

// listSkills returns the skills that the host lists, and the files that repeat a name.
func (s *session) listSkills() (listed []FoundSkill, twice []Repeat) {
	rules := s.host.Skills
	var homes []string
	for dir := range s.entered {
		if holds(dir, s.From) && (dir == s.From || !rules.OnlyHere) || rules.Nested {
			homes = append(homes, dir)
		}
	}
	slices.Sort(homes)
	first := map[string]string{}
	for _, home := range homes {
		for _, skill := range s.Skills(home, append([]string{rules.Dir}, rules.Others...)...) {
			other := first[skill.Name]
			switch {
			case skill.WhyNot(s.host) != "" || !s.counts(skill.File()):
			case other == "":
				listed, first[skill.Name] = append(listed, skill), skill.File()
			case rules.Namesakes && !s.SameFile(other, skill.File()):
				listed = append(listed, skill)
				twice = append(twice, Repeat{artefacts.Evidence{Path: other, Line: 1}, artefacts.Evidence{Path: skill.File(), Line: 1}, strings.Count(s.Text(other), "\n")})
			}
		}
	}
	return listed, twice
}

// SkillHomes returns the root, and each subfolder that has skills of its own.
func SkillHomes(found []File) []string {
	homes := []string{"."}
	for _, f := range found {
		if f.Kind == Skill && !slices.Contains(homes, f.Home()) && !InSkill(f.Home()) {
			homes = append(homes, f.Home())
		}
	}
	return homes
}

// InSkill reports whether a folder is a skill's, or lies in one.
func InSkill(dir string) bool { return SkillCopyDir(dir+"/"+SkillFile) != "" || holds(SkillsDir, dir) }
