package instructions

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// NewReaderOfFew is NewReader for a caller that reads only a few of a folder's files.
func NewReaderOfFew(repo *artefacts.Repo) *Reader {
	r := NewReader(repo)
	r.paths.few = true
	return r
}

// Gets returns a test of whether a host loads a file unasked. It is quick among many rule
// files, since it reads only those among files, and so answers only for those.
func (r *Reader) Gets(h *hosts.Host, q Question, files []string) func(name string) bool {
	q.only = map[string]bool{}
	for _, name := range files {
		q.only[name] = true
	}
	s := r.start(h, q)
	for _, name := range q.Files {
		s.read(name)
	}
	for _, l := range s.loaded { // imports too
		real, _ := r.paths.RealPath(l.Path)
		s.has[real] = true
	}
	return func(name string) bool {
		real, err := r.paths.RealPath(name)
		return err == nil && s.has[real]
	}
}
