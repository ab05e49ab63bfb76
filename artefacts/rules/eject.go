package rules

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// ejectedDir takes a rule that a host file points to, if no host has a file of its own for it.
const ejectedDir = ".agents/rules"

// Eject plans to make the host files stand alone: without banners, and with
// nothing that leads into our folder. It starts from each file as it is, so edits stay.
func Eject(repo *artefacts.Repo) (*Job, error) {
	p, err := readPlan(repo)
	if err != nil {
		return nil, err
	}
	sv, err := p.survey()
	if err != nil {
		return nil, err
	}
	defer sv.close()
	job := newJob()
	if err := job.removeHooks(repo); err != nil {
		return nil, err
	}
	homes, sources := map[*Source]string{}, p.sources.all()
	for _, st := range sv.statuses {
		if st.state == Unmanaged && !st.hasBanner() {
			continue
		}
		if sv.lacksSourceText(st) {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s lacks text that is in %s; render it before you delete %s", st.name, st.report(sv).Source, artefacts.Dir))
		}
		text, _ := cutBanner(st.was)
		if st.pointer != "" && !repo.Exists(agentsFile) {
			text = strings.TrimLeft(strings.Replace(text, st.pointer+"\n", "", 1), "\n")
		}
		for _, s := range sources {
			if !strings.Contains(text, s.Path) {
				continue
			}
			if homes[s] == "" {
				homes[s] = sv.standaloneFile(job, s)
			}
			text = strings.ReplaceAll(text, s.Path, homes[s])
		}
		if text != st.was {
			job.put(st.real, st.raw, artefacts.EncodeLike(text, st.raw), false)
		}
		if before, _, found := strings.Cut(text, artefacts.Dir); found {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s:%d still mentions %s; reword it before you delete the folder", st.name, 1+strings.Count(before, "\n"), artefacts.Dir))
		}
	}
	return job, sv.warnOfEntries(job)
}

// lacksSourceText reports whether render has something to add to a file.
func (sv *survey) lacksSourceText(st *status) bool {
	return sv.isDrift(st) && slices.Contains([]string{Missing, Outdated, Conflict}, st.state)
}

func (j *Job) removeHooks(repo *artefacts.Repo) error {
	for _, h := range hosts.Hooked() {
		old, next, backup, err := wiring.Hook{Host: h}.Removal(repo)
		if err != nil {
			return err
		}
		if !bytes.Equal(old, next) {
			real, _ := repo.Resolve(h.Events.File) // it has just been read
			j.put(real, old, next, backup)
		}
	}
	return nil
}

// standaloneFile returns a file outside our folder that has a source's text, planning one if there is none.
func (sv *survey) standaloneFile(job *Job, s *Source) string {
	for _, st := range sv.statuses {
		current := st.state == "" || st.state == Edited
		if !st.layout.plain() && slices.Contains(st.sources, s) && current && !sv.repo.Ignored(st.real, false) {
			return st.name
		}
	}
	for n, name := 2, ejectedDir+"/"+s.Name+".md"; ; n++ {
		text := sv.bodyAt(s, name) + "\n"
		if _, err := sv.repo.Lstat(name); err != nil {
			job.put(name, nil, []byte(text), false)
			return name
		}
		if old, _ := sv.repo.ReadText(name); old == text {
			return name
		}
		name = fmt.Sprintf("%s/%s-%d.md", ejectedDir, s.Name, n)
	}
}
