package artefacts

import (
	"path/filepath"
	"strconv"
	"time"
)

// A Stamp is what can be told of a file, or of the link of that name, without reading it.
type Stamp struct {
	Text    string // changes whenever the file does; "" for an absent one
	Settled bool   // false for a file just written, whose next write could leave Text the same
	Link    bool
	Size    int64
}

// Stamp looks at a file. A Memo does not watch the file on that account.
func (r *Repo) Stamp(name string) Stamp {
	now := time.Now()
	st := stampOf(r.dir+string(filepath.Separator)+name, true)
	if st == (stamp{}) {
		return Stamp{}
	}
	text := make([]byte, 0, 64)
	for _, n := range []int64{st.size, st.modified, st.changed, int64(st.inode)} {
		text = strconv.AppendInt(append(text, ' '), n, 16)
	}
	return Stamp{string(text[1:]), !racy(st.modified, now) && !racy(st.changed, now), st.isLink, st.size}
}
