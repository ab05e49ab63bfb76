package rules

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// carrySkillFile moves a hand edit of a copy into the skill.
func (im *Import) carrySkillFile(st *status) error {
	s, text := st.sources[0], st.was
	if st.origin != "" {
		text = st.disk.body
		own, _ := splitMatter(s.Body)
		rendered, _ := splitMatter(st.doc.body)
		if matter, body := splitMatter(text); matter == rendered {
			text = own + body
		}
	}
	if len(st.spellings) > 0 {
		text = respell(text, func(ref markdown.Ref) string { return st.spellings[ref.Text] })
	}
	_, carried := im.edits[edit{s, "text"}]
	if err := im.record(edit{s, "text"}, change{text, st.name}); err != nil || carried {
		return err
	}
	real, err := im.survey.reader.RealPath(s.Path)
	content := st.raw
	if _, binary := artefacts.Decode("", st.raw); binary == nil && s.content != nil {
		content = artefacts.EncodeLike(text, s.content)
	}
	im.put(real, s.content, content, len(linesLacking(text, s.Body)) > 0)
	im.lastChange().Mode = cmp.Or(s.mode, im.survey.repo.ModeOf(st.real))
	return err
}

// adoptSkillFile moves a file that was added to a copy into the skill.
func (im *Import) adoptSkillFile(st *status) error {
	p, dir := im.survey, instructions.SkillCopyDir(st.name)
	first := p.byName[dir+"/"+instructions.SkillFile]
	if first == nil {
		im.leave(st.name, "part of a skill whose source is gone; to keep the skill, remove the banner from its "+instructions.SkillFile)
		return nil
	}
	name := path.Dir(first.origin) + st.name[len(dir):]
	if _, err := p.repo.Lstat(name); !errors.Is(err, fs.ErrNotExist) || p.repo.Ignored(name, false) {
		im.leave(st.name, "added to a copy of a skill, whose source has or ignores a file of that name")
		return nil
	}
	if st.locked || len(im.survey.renders(st)) > 0 {
		im.leave(st.name, "edited, but deleted from its skill; move it back there, or delete it")
		return nil
	}
	if p.skillFiles[name] == nil {
		p.skillFiles[name] = &Source{Kind: Skill, Path: name}
	}
	st.sources, im.taken[st.name] = slices.Concat(st.sources, []*Source{p.skillFiles[name]}), st
	return im.carrySkillFile(st)
}

// deletedFromCopy reports whether a missing file was taken out of a copy of a skill that still stands, and may leave the skill.
func (sv *survey) deletedFromCopy(st *status) bool {
	if st.layout != skillLayout || !sv.lock.knows(st.name, st.fresh) {
		return false
	}
	s, first := st.sources[0], instructions.SkillCopyDir(st.name)+"/"+instructions.SkillFile
	real, _ := sv.reader.RealPath(s.Path)
	if linked := real != s.Path; linked || s.pack() != "" || !sv.repo.Exists(first) {
		return false
	}
	// The lock comes through git, and so may name a file that never arrived here.
	r := sv.record(st)
	wasHere := len(r.Renders) > 0 || sv.repo.Tracked(st.real)
	return wasHere && st.meaningOf(sv.lastWritten(st, r)) == st.meaningOf(st.text) || sv.history().committed(st)
}

// removeSkillFile takes a file that was deleted from a copy out of the skill, keeping a backup.
func (im *Import) removeSkillFile(st *status) error {
	s := st.sources[0]
	im.taken[st.name] = st
	_, carried := im.edits[edit{s, "text"}]
	if err := im.record(edit{s, "text"}, change{"(deleted)", st.name}); err != nil || carried {
		return err
	}
	im.put(s.Path, s.content, nil, true)
	return nil
}
