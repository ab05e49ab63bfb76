package tools

import (
	"errors"
	"time"
	"weak"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A source is something that handlers read from the repository. It is loaded on first
// use, and again only when a file that load read or looked for has changed.
// Calls share the value, so a handler must not change it.
type source[T any] struct {
	load  func(*artefacts.Repo) (T, error)
	cites []string // files to name in the provenance, where they exist
}

// loaded is the outcome of one load. Its address tells one load from the next.
type loaded[T any] struct {
	value T
	err   error
	files []fileDigest
}

// A use records that an answer rests on one load of a source.
type use struct {
	source  any
	current func() bool
}

// get returns the source's value as it is now, and ties the request's answer to it.
func (s *source[T]) get(req *Request) (T, error) { return s.getLagging(req, 0) }

// getLagging is get for a source that is costly to check: a kept answer may miss a change for up to lag.
// A new answer never does, or a report that was just written would be judged against an old tree.
func (s *source[T]) getLagging(req *Request, lag time.Duration) (T, error) {
	reg := req.reg
	memo := s.memo(reg)
	for _, u := range req.uses {
		if u.source == s {
			l := s.fetch(reg, memo, time.Hour) // this request has just checked it
			return l.value, l.err
		}
	}
	l := s.fetch(reg, memo, 0)
	was := weak.Make(l) // so that kept answers do not hold old loads in memory
	req.uses = append(req.uses, use{s, func() bool { return s.fetch(reg, memo, lag) == was.Value() }})
	req.sources = append(req.sources, l.files...)
	return l.value, l.err
}

func (s *source[T]) memo(reg *Registry) *artefacts.Memo[*loaded[T]] {
	memo, _ := reg.memos.LoadOrStore(s, new(artefacts.Memo[*loaded[T]]))
	return memo.(*artefacts.Memo[*loaded[T]])
}

func (s *source[T]) fetch(reg *Registry, memo *artefacts.Memo[*loaded[T]], lag time.Duration) *loaded[T] {
	l, _ := memo.Get(reg.repo, lag, s.read) // read keeps its error in l
	return l
}

func (s *source[T]) read(repo *artefacts.Repo) (*loaded[T], error) {
	l := &loaded[T]{}
	l.value, l.err = s.load(repo)
	for _, name := range s.cites {
		if text, err := repo.ReadText(name); err == nil {
			l.files = append(l.files, fileDigest{name, artefacts.Digest(text)})
		}
	}
	return l, nil
}

// errAbsent is a load's word that its artefact does not exist. It is not fs.ErrNotExist,
// which may be about some other file that the artefact names.
var errAbsent = errors.New("absent")

// require is get for an artefact that may be absent, which it reports as the error absent.
func (s *source[T]) require(req *Request, absent Missing) (value T, err error) {
	if req.reg.repo == nil {
		absent.Reason = noRepository
		return value, absent
	}
	if value, err = s.get(req); errors.Is(err, errAbsent) {
		err = absent
	}
	return value, err
}
