package rules

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/secret"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// renderEntries plans to bring the entries in step, and notes them in the next lock.
func (sv *survey) renderEntries(job *Job, next lock, force bool) error {
	statuses, err := sv.compareEntries()
	if err != nil {
		return err
	}
	var refusals []error
	changed := map[string][]*status{} // by real path
	for _, st := range statuses {
		if st.doc != nil {
			next[st.name] = st.entries()
		}
		switch {
		case st.state == Unmanaged && st.doc == nil:
		case st.state == Unmanaged:
			sv.warn("%s differs from its source and is left alone, as git ignores that file", st.entry)
			continue
		case st.state == Orphaned && !st.ours:
			sv.warn("%s is kept, because it was edited by hand; its source is gone, so it is now yours", st.entry)
		case st.state != "" && !st.ours && !force:
			refusals = append(refusals, st.entryRefusal())
		case st.state != "":
			changed[st.real] = append(changed[st.real], st)
		}
		if st.doc != nil {
			job.recordRender(sv, st)
		}
	}
	if len(refusals) > 0 {
		return errors.Join(refusals...)
	}
	for _, real := range slices.Sorted(maps.Keys(changed)) {
		if err := sv.putEntries(job, real, changed[real]); err != nil {
			return err
		}
	}
	if len(changed) > 0 {
		for _, fault := range wiring.Hidden(sv.repo.With(job.changes)) {
			sv.warn("%s", fault)
		}
	}
	return nil
}

// putEntries plans to change some entries of one file.
func (sv *survey) putEntries(job *Job, real string, statuses []*status) error {
	file, err := statuses[0].entry.config.Load(sv.repo)
	if err != nil {
		return err
	}
	old, backup := file.Bytes(), false
	if path.Ext(real) != ".toml" {
		slices.Reverse(statuses) // each new entry goes first
	}
	content := old
	for _, st := range statuses {
		e := st.entry
		// Through a link, two hosts may keep their servers in one file under different keys.
		if file, err = e.config.Decode(e.config.Path, content); err == nil {
			file, err = file.Put(e.name, e.want)
		}
		if err != nil {
			return fmt.Errorf("%s %w", e, err)
		}
		content, backup = file.Bytes(), backup || st.state == Orphaned || sv.needsBackup(st)
	}
	if content == nil && real != statuses[0].entry.config.Path {
		content = []byte(statuses[0].entry.config.Empty()) // so that the link still leads somewhere
	}
	// The file's other entries may hold secrets, which neither a diff nor a backup repeats.
	job.put(real, masked(old), masked(content), backup)
	job.lastChange().Data = content
	return nil
}

func masked(content []byte) []byte {
	if content == nil {
		return nil
	}
	return []byte(secret.Mask(artefacts.Text(content)))
}

// warnOfEntries says which entries would not stand alone without our folder.
func (sv *survey) warnOfEntries(job *Job) error {
	statuses, err := sv.compareEntries()
	for _, st := range statuses {
		e := st.entry
		if sv.lacksSourceText(st) {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s lacks the server %q as %s has it; render it before you delete %s", e.config.Path, e.name, e.server.Path, artefacts.Dir))
		}
		if e.want != nil && e.has != nil && strings.Contains(e.config.Snippet(e.name, e.has), artefacts.Dir+"/") {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s needs a file in %s; move that before you delete the folder", e, artefacts.Dir))
		}
	}
	return err
}
