package artefacts

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Reads is what a Memo keeps of one load, in a form that can be stored for a later process.
type Reads struct {
	Files  []string `json:"files"`  // a link among them is followed
	Links  []string `json:"links"`  // each is looked at itself
	Digest string   `json:"digest"` // of their stamps; "" if one was too fresh to trust
}

// Watch runs load, which must read through the *Repo it is handed, and returns what it read or looked for.
func (r *Repo) Watch(load func(*Repo)) Reads {
	w := &watch{index: map[probe]int{}}
	load(&Repo{shared: r.shared, dir: r.dir, watch: w})
	var reads Reads
	var files, links strings.Builder
	for _, s := range w.finish() {
		switch {
		case s.kindOnly && !s.stamp.isLink && s.stamp != (stamp{}):
			// A folder on the way to a file, or that file, whose own stamp is taken.
		case s.unsure:
			return Reads{}
		case s.link:
			reads.Links = append(reads.Links, s.name)
			s.stamp.write(&links)
		default:
			reads.Files = append(reads.Files, s.name)
			s.stamp.write(&files)
		}
	}
	reads.Digest = Digest(files.String() + links.String())
	return reads
}

// Unchanged reports whether the load would read the same again.
func (r *Repo) Unchanged(reads Reads) bool {
	var stamps strings.Builder
	look := func(names []string, link bool) {
		for _, name := range names {
			if !filepath.IsAbs(name) { // git's own files may lie outside the root
				name = filepath.Join(r.dir, name)
			}
			stampOf(name, link).write(&stamps)
		}
	}
	look(reads.Files, false)
	look(reads.Links, true)
	return Digest(stamps.String()) == reads.Digest
}

func (s stamp) write(to *strings.Builder) {
	fmt.Fprintln(to, s.size, s.modified, s.changed, s.inode)
}
