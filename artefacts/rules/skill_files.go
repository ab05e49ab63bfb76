package rules

import (
	"fmt"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// maxSkillBytes is the size of all copies of skills together. One write must hold them, with their records.
const maxSkillBytes = 20 << 20

// skillLayout is that of every file in a copy of a skill. Its text is not parsed.
var skillLayout = &layout{kind: instructions.Skill}

// IsSkillFile reports whether a path is one that a copy of a skill could have.
func IsSkillFile(name string) bool { return outputLayout(name) == skillLayout }

// textOf returns what stands for a file of a skill in every comparison: its text, or else its digest.
func textOf(content []byte) string {
	if text, err := artefacts.Decode("", content); err == nil {
		return text
	}
	return "binary, with the SHA-256 " + artefacts.Digest(string(content)) + "\n"
}

// copySkill plans a copy of each of a skill's files.
func (sp *skillPlan) copySkill(source skill, dir string) error {
	if sp.byName[dir+"/"+instructions.SkillFile] != nil || sp.bytes > maxSkillBytes { // planned through a link, or refused already
		return nil
	}
	sp.skillDirs = append(sp.skillDirs, source.Dir)
	for _, name := range sp.filesBelow(source.Dir, map[string]bool{}) {
		s, err := sp.readSkillFile(name)
		if err != nil {
			sp.warn("%s is left out of the copies of its skill: %s", name, cause(err))
			continue
		}
		if sp.bytes += len(s.content); sp.bytes > maxSkillBytes {
			return &artefacts.Error{Path: name, Cause: fmt.Sprintf("with it, the copies of skills would be over %d MiB", maxSkillBytes>>20),
				Remedy: `keep large files outside the skill, or list its folder under "unmanaged" in ` + artefacts.ConfigPath}
		}
		o, err := sp.output(dir + name[len(source.Dir):])
		if err != nil {
			return err
		}
		if o == nil {
			continue
		}
		o.layout, o.sources = skillLayout, []*Source{s}
		o.text, o.spellings = sp.outwardLinks(s, source.Dir, o.name)
		if name == source.File() {
			matter, body := splitMatter(portable(source.Name, o.text))
			o.origin, o.text = name, matter+skillLayout.bannerLine(name)+body
		}
		o.doc = parseSkillFile(o.text)
	}
	return nil
}

// outwardLinks returns a file's text with the links that leave its skill
// made to work from the copy at name, and for each of those the source's own spelling.
func (p *plan) outwardLinks(s *Source, skillDir, name string) (text string, spellings map[string]string) {
	if path.Ext(name) != ".md" || !strings.Contains(s.Body, "../") {
		return s.Body, nil
	}
	spellings = map[string]string{}
	return respell(s.Body, func(ref markdown.Ref) string {
		if ref.Kind != markdown.Link || rootPrefix(ref) != "" {
			return ""
		}
		t, found := p.follow(ref, baseOf(s.Path))
		if !found || strings.HasPrefix(t.name+"/", skillDir+"/") {
			return ""
		}
		spelled := relative(path.Dir(name), t.name) + t.suffix
		spellings[spelled] = ref.Text
		return spelled
	}), spellings
}

// readSkillFile reads a file once, however many copies it has.
func (p *plan) readSkillFile(name string) (*Source, error) {
	if s := p.skillFiles[name]; s != nil {
		return s, nil
	}
	real, err := p.reader.RealPath(name)
	if err != nil {
		return nil, err
	}
	content, err := p.repo.ReadFile(real)
	if err != nil {
		return nil, err
	}
	s := &Source{Kind: Skill, Path: name, Body: textOf(content), content: append([]byte{}, content...), mode: p.repo.ModeOf(real)}
	p.skillFiles[name] = s
	return s, nil
}

func parseSkillFile(text string) *document {
	body, banner := cutBanner(text)
	return &document{body: body, banner: banner}
}

// splitMatter cuts a text after its front matter.
func splitMatter(text string) (matter, body string) {
	doc, err := front.Parse("", text)
	if err != nil {
		return "", text
	}
	return strings.TrimSuffix(text, doc.Body), doc.Body
}

// portable returns a SKILL.md with front matter that the strict hosts read as a lenient one read the original.
func portable(name, text string) string {
	text, _ = cutBanner(text)
	doc, err := front.Parse("", text)
	if err != nil {
		return text
	}
	var matter string
	seen := map[string]bool{}
	for _, e := range doc.Entries {
		switch {
		case seen[e.Key], e.Value.Kind == data.Null:
			continue
		case e.Key == "argument-hint" && e.Value.Kind == data.List:
			_, hint, _ := strings.Cut(e.Raw, ":")
			e.Raw = yamlKey(e.Key, strings.Join(strings.Fields(hint), " "))
		case !e.Strict && e.Value.Kind == data.Scalar:
			e.Raw = yamlKey(e.Key, e.Value.Text)
		}
		matter, seen[e.Key] = matter+e.Above+e.Raw, true
	}
	if !seen["description"] {
		_, body, _ := trimBody(doc.Body)
		matter = yamlKey("description", (&Source{Body: body}).summary()) + matter
	}
	if !seen["name"] {
		matter = yamlKey("name", name) + matter
	}
	return "---\n" + matter + doc.Tail + "---\n" + doc.Body
}

// putSkillFile plans to write one file of a copy. One that we do not change keeps every byte.
func (j *Job) putSkillFile(st *status, backup bool) {
	s := st.sources[0]
	content := s.content
	if st.text != s.Body {
		content = []byte(st.text)
	}
	j.put(st.real, st.raw, content, backup)
	j.lastChange().Mode = s.mode
}
