package artefacts

import (
	"fmt"
	"path/filepath"
	"time"
)

// Stamp returns a text that changes whenever a file, or the link of that name, does; it is "" for an absent one.
// It is not settled for a file just written, whose next write could leave it the same.
// A Memo does not watch the file on that account.
func (r *Repo) Stamp(name string) (text string, settled bool) {
	now := time.Now()
	st := stampOf(filepath.Join(r.dir, name), true)
	if st == (stamp{}) {
		return "", false
	}
	return fmt.Sprintf("%x %x %x %x", st.size, st.modified, st.changed, st.inode), !racy(st.modified, now) && !racy(st.changed, now)
}
