package instructions

import "cortexbuild.local/cortexbuild/artefacts"

// A Reader reads instruction files through their links, each once.
type Reader struct {
	repo    *artefacts.Repo
	paths   *Resolver
	texts   map[string]string
	imports map[string][]string

	passagesOf map[string][]passage
}

// NewReader returns a Reader of repo, which may hold pending changes.
func NewReader(repo *artefacts.Repo) *Reader { return NewResolver(repo).Reader() }

// NewReaderOfFew is NewReader for a caller that reads only a few of a folder's files.
func NewReaderOfFew(repo *artefacts.Repo) *Reader {
	r := NewReader(repo)
	r.paths.few = true
	return r
}

// Reader returns a Reader that shares what the Resolver has listed.
func (r *Resolver) Reader() *Reader {
	return &Reader{r.repo, r, map[string]string{}, map[string][]string{}, map[string][]passage{}}
}

// Text returns a file's text. A host gets nothing from a file that cannot be read.
func (r *Reader) Text(name string) string {
	text, known := r.texts[name]
	if !known {
		if real, err := r.paths.RealPath(name); err == nil {
			text, _ = r.repo.ReadText(real)
		}
		r.texts[name] = text
	}
	return text
}
