package auth

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const (
	keysPath   = artefacts.LocalDir + "/keys.json"
	keysRemedy = "repair the file, or move it away and create the keys again"
)

// Keys is a file of API keys. It is safe for concurrent use, also across processes.
// A file that does not exist holds no keys.
type Keys struct {
	repo string // the repository's folder, or
	file string // a file anywhere

	mu       sync.Mutex
	opened   *artefacts.Repo
	openedAt string
	content  []byte      // what was last parsed
	parsed   []storedKey // shared between callers, so never changed
}

type keyFile struct {
	Format int         `json:"format"`
	Keys   []storedKey `json:"keys"`
}

type storedKey struct {
	Key
	SHA256 string `json:"sha256"`
}

// RepoKeys returns the keys of the repository at dir, which lie where git does not look.
func RepoKeys(dir string) *Keys { return &Keys{repo: dir} }

// KeysAt returns the keys in a file, whose folder must exist.
func KeysAt(file string) *Keys { return &Keys{file: file} }

// locate returns the folder to open and lock, and the file's name in it. Links are followed
// each time: all names for a file must share one lock, and mounted secrets change by relinking.
func (k *Keys) locate() (dir, name string, err error) {
	if k.repo != "" {
		return k.repo, keysPath, nil
	}
	file, err := filepath.EvalSymlinks(k.file)
	if err != nil {
		file = k.file
		_, notLink := os.Lstat(file)
		if folder, err := os.Stat(filepath.Dir(file)); err != nil || !folder.IsDir() || notLink == nil {
			return "", "", &artefacts.Error{Path: file, Cause: "cannot be reached", Remedy: "create its folder, or check the links and permissions on its path"}
		}
	}
	return filepath.Dir(file), filepath.Base(file), nil
}

// load reads the file on every call, since no file time is fine enough to show
// every revocation. Only the parsing is saved. It needs no lock: writers rename.
func (k *Keys) load() ([]storedKey, error) {
	dir, name, err := k.locate()
	if err != nil {
		return nil, err
	}
	repo, err := k.open(dir)
	if err != nil {
		return nil, err
	}
	return k.read(repo, name)
}

// open keeps the folder open between calls, so that git's index is read only when it changes.
func (k *Keys) open(dir string) (repo *artefacts.Repo, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.opened == nil || k.openedAt != dir {
		k.opened, err = artefacts.Open(dir) // the collector closes an earlier one, which may be in use
		k.openedAt = dir
	}
	return k.opened, err
}

func (k *Keys) read(repo *artefacts.Repo, name string) ([]storedKey, error) {
	content, err := repo.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, k.named(err)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.content == nil || !bytes.Equal(content, k.content) {
		if k.repo != "" && mayBeArriving(repo) {
			return nil, &artefacts.Error{Path: name, Cause: "has changed while git is writing files", Remedy: "try again when git has finished"}
		}
		parsed, err := parseKeys(name, content)
		if err != nil {
			return nil, k.named(err)
		}
		k.content, k.parsed = content, parsed
	}
	return k.parsed, nil
}

// mayBeArriving reports whether the key file may be one that a pull has written, and not yet
// put in the index. Ours is private, and git gives others the right to read.
func mayBeArriving(repo *artefacts.Repo) bool {
	clone, _, _ := repo.Git()
	if clone == nil {
		return false
	}
	defer clone.Close()
	info, err := repo.Stat(keysPath)
	private := err == nil && info.Mode().Perm()&0o077 == 0
	return !private && clone.Busy() || repo.Tracked(keysPath) // the pull may have ended since the read
}

// update holds the write lock from reading to writing, so that no change is lost.
// A file that cannot be read is never replaced.
func (k *Keys) update(change func([]storedKey) ([]storedKey, error)) error {
	dir, name, err := k.locate()
	if err != nil {
		return err
	}
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		return err
	}
	defer w.Close()
	stored, err := k.read(w.Repo, name)
	if err != nil {
		return err
	}
	if stored, err = change(slices.Clone(stored)); err != nil {
		return err
	}
	return k.named(w.ReplacePrivate(name, artefacts.EncodeJSON(keyFile{1, stored})))
}

// named makes an error call the file what the user called it.
func (k *Keys) named(err error) error {
	if fault := (*artefacts.Error)(nil); k.file != "" && errors.As(err, &fault) {
		fault.Path = k.file
	}
	return err
}

var hashPattern = lazy.Compile(`^[0-9a-f]{64}$`)

// parseKeys refuses the whole file for any fault, even an unknown field:
// a misspelt "revoked" or "expires" must not leave a key working.
func parseKeys(name string, content []byte) ([]storedKey, error) {
	text, err := artefacts.Decode(name, content)
	if err != nil {
		return nil, err
	}
	var file struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := artefacts.DecodeJSON(name, text, keysRemedy, &file); err != nil {
		return nil, err
	}
	if file.Keys == nil {
		return nil, &artefacts.Error{Path: name, Cause: `has no "keys" list, so it is not a key file`, Remedy: "name another file, or move this one away"}
	}
	stored, seen, offset := make([]storedKey, len(file.Keys)), map[string]bool{}, 0
	for i, raw := range file.Keys {
		offset += strings.Index(text[offset:], string(raw))
		if err := stored[i].decode(raw, seen); err != nil {
			line := 1 + strings.Count(text[:offset], "\n")
			return nil, &artefacts.Error{Path: name, Line: line, Cause: fmt.Sprintf("key %d: %v", i+1, err), Remedy: keysRemedy}
		}
		offset += len(raw)
	}
	return stored, nil
}

// decode reads one entry. seen holds the ids and hashes of those before it.
func (s *storedKey) decode(raw []byte, seen map[string]bool) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(s); {
	case errors.As(err, new(*time.ParseError)):
		return errors.New("times must have the form 2030-01-31T09:00:00Z")
	case err != nil:
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	case !hashPattern.MatchString(s.SHA256):
		return errors.New("sha256 must be 64 lower-case hexadecimal digits")
	case seen[s.ID] || seen[s.SHA256]:
		return errors.New("an earlier key has the same id or sha256")
	}
	seen[s.ID], seen[s.SHA256] = true, true
	return s.validate()
}
