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
	return Stamp{string(text[1:]), !st.tooFresh(now), st.isLink, st.size}
}

// stamp is what changes when a file does. It is zero for an absent file.
type stamp struct {
	kind              uint32
	isLink            bool
	size              int64
	modified, changed int64 // nanoseconds since 1970
	inode             uint64
}

// File times advance in ticks, so two writes in one tick can share a stamp.
const (
	racyWindow       = 50 * time.Millisecond
	coarseRacyWindow = 2 * time.Second // where times are whole seconds
)

// tooFresh reports whether another write could leave the stamp as it is.
func (s stamp) tooFresh(now time.Time) bool { return racy(s.modified, now) || racy(s.changed, now) }

func racy(fileTime int64, now time.Time) bool {
	window := racyWindow
	if fileTime%int64(time.Second) == 0 {
		window = coarseRacyWindow
	}
	return now.Sub(time.Unix(0, fileTime)).Abs() < window
}
