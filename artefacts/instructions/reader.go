package instructions

import "cortexbuild.local/cortexbuild/artefacts"

// A Reader reads instruction files through their links, each once.
type Reader struct {
	repo       *artefacts.Repo
	texts      map[string]string
	imports    map[string][]string
	passagesOf map[string][]passage

	folders map[string]bool // those listed so far
	plain   map[string]bool // their ordinary files and folders
	small   map[string]bool // their files that may be stubs, and have not been read
	few     bool            // so few files are asked about that listing would cost more
}

// NewReader returns a Reader of repo, which may hold pending changes.
func NewReader(repo *artefacts.Repo) *Reader {
	return &Reader{
		repo: repo, texts: map[string]string{}, imports: map[string][]string{}, passagesOf: map[string][]passage{},
		folders: map[string]bool{}, plain: map[string]bool{}, small: map[string]bool{},
	}
}

// NewReaderOfFew is NewReader for a caller that reads only a few of a folder's files.
func NewReaderOfFew(repo *artefacts.Repo) *Reader {
	r := NewReader(repo)
	r.few = true
	return r
}

// Text returns a file's text. A host gets nothing from a file that cannot be read.
func (r *Reader) Text(name string) string {
	text, known := r.texts[name]
	if !known {
		if real, err := r.RealPath(name); err == nil {
			text, _ = r.repo.ReadText(real)
		}
		r.texts[name] = text
	}
	return text
}
