package rules

import (
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/git"
)

// recordsDir has a record for each host file that this clone wrote or imported.
// The lock cannot say that: it comes through git, and an ignored or uncommitted host file does not.
const recordsDir = artefacts.LocalDir + "/rendered"

// How many renders of one file a record keeps, and how much of them besides the newest.
const (
	maxRecordedRenders = 10
	maxRecordedBytes   = 1 << 20
)

// A record is what this clone did to one host file.
type record struct {
	Format   int      `json:"format"`
	Renders  []string `json:"renders"`            // newest first
	Imported string   `json:"imported,omitempty"` // the text that was imported since the newest render
	Staged   string   `json:"staged,omitempty"`   // git's index entry at the time; it changes when git writes or stages the file
}

func recordPath(real string) string { return recordsDir + "/" + real + ".json" }

// record returns the record of a host file. One that cannot be read proves nothing, and is as good as none.
func (sv *survey) record(st *status) record {
	var r record
	if sv.repo.ReadJSON(recordPath(st.key()), "", &r) != nil {
		return record{}
	}
	return r
}

// last returns the text that this clone last left in the file, or "".
func (sv *survey) last(st *status, r record) string {
	// An import that the lock does not know was taken back, or belongs to another branch.
	if r.Imported != "" && sv.lock.knows(st.name, st.meaningOf(r.Imported)) {
		return r.Imported
	}
	if len(r.Renders) == 0 {
		return ""
	}
	return r.Renders[0]
}

// indexEntry returns what git's index has for a file, if it tracks it.
func (sv *survey) indexEntry(st *status) (git.Entry, bool) {
	_, index := sv.git()
	return index.Find(st.real)
}

// staged names the state of a file's entry in git's index; "" if it has none.
func (sv *survey) staged(st *status) string {
	if e, tracked := sv.indexEntry(st); tracked {
		return fmt.Sprint(e.ID, " ", e.Modified())
	}
	return ""
}

// asGitLeftIt reports whether a file is untouched since git wrote or staged it.
func (sv *survey) asGitLeftIt(st *status) bool {
	e, tracked := sv.indexEntry(st)
	if !tracked {
		return false
	}
	info, err := sv.repo.Stat(st.real)
	return err == nil && e.Unchanged(info)
}

// stagedText returns the text that git's index has for a file, or "".
func (sv *survey) stagedText(st *status) string {
	if e, tracked := sv.indexEntry(st); tracked {
		return st.partOf(sv.blobText(e.ID))
	}
	return ""
}

// blobText returns the text of one of git's objects. What cannot be read explains nothing.
func (sv *survey) blobText(id git.ID) string {
	content, _ := sv.clone.Blob(id)
	return textOf(content)
}

// recordRender plans to note that a host file now holds its render.
func (j *Job) recordRender(sv *survey, st *status) {
	if st.state == "" && sv.lock.knows(st.name, st.fresh) && sv.asGitLeftIt(st) {
		return // git is the record of most files
	}
	r := sv.record(st)
	if st.state == "" {
		last := sv.last(st, r)
		known := st.meaningOf(last) == st.fresh || last == "" && sv.lock.knows(st.name, st.fresh)
		// A stash, or a merge that is given up, leaves git looking like the last to have written the file.
		if written := sv.lastWritten(st, r); known && (written == "" || st.sameAs(written)) {
			return
		}
	}
	renders := []string{st.text}
	if st.state == Outdated {
		renders = append(renders, st.was)
	}
	next, size := record{Renders: renders[:1]}, 0
	for _, text := range slices.Concat(renders[1:], r.Renders) {
		size += len(text)
		fits := len(next.Renders) < maxRecordedRenders && size <= maxRecordedBytes
		if fits && !slices.Contains(next.Renders, text) {
			next.Renders = append(next.Renders, text)
		}
	}
	j.saveRecord(sv, st, next, []string{st.real})
}

// recordImport plans to note that a host file's text is now in the sources.
func (j *Job) recordImport(sv *survey, st *status, sources []string) {
	r := sv.record(st)
	r.Imported = st.was
	j.saveRecord(sv, st, r, sources)
}

func (j *Job) saveRecord(sv *survey, st *status, r record, needs []string) {
	r.Format, r.Staged = 1, sv.staged(st)
	j.changes = append(j.changes, artefacts.Change{Path: recordPath(st.key()), Data: artefacts.EncodeJSON(r), Needs: needs})
}

// forget plans to drop the record of a file that is rightly gone, so that its absence is never taken for a person's deletion.
func (j *Job) forget(st *status) {
	j.changes = append(j.changes, artefacts.Change{Path: recordPath(st.key()), Remove: true})
}
