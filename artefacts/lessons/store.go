// Package lessons keeps misses, decisions, rejections, preventions and distilled
// learnings, in the files of the cma tool. Begin with Store, and with record.go for one line of it.
//
// Load gives a Log (log.go) to search (surface.go, rank.go) and to count (stats.go, pairs.go, evidence.go).
// Skim (skim.go) reads just enough to find the lessons for a file (files.go).
// Writer (writer.go, append.go) is the only way to add to a store.
package lessons

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Dir is the folder that holds a repository's lessons.
const Dir = artefacts.Dir + "/lessons"

const eventsFile = "surface_events.jsonl"

// HookDir is the hook's folder. It belongs to one clone, so reading a file changes nothing that git sees.
const HookDir = artefacts.LocalDir + "/hook"

// HookLogs are the files there that hold the hook's surface events, the newer first.
var HookLogs = []string{eventsFile, "older_" + eventsFile}

// fileOf names the file that each type of record is written to.
var fileOf = map[string]string{
	Miss: "misses.jsonl", Decision: "decisions.jsonl", Rejection: "rejections.jsonl",
	Prevention: "preventions.jsonl", Core: "core.jsonl",
}

// Store is a folder of lessons, which need not exist. It is safe for concurrent
// use, and keeps what it has parsed, so hold on to it.
type Store struct {
	repo    *artefacts.Repo // nil for a folder outside any repository
	outside string          // that folder
	dir     string          // the folder, from the root that open gives

	hooked *artefacts.Repo // whose hook surfaces these lessons, or nil

	log    artefacts.Memo[*Log]
	events artefacts.Memo[*file]

	mu    sync.Mutex
	files map[string]*file // by name, as last read
}

// For returns the store in any folder, such as the one that CMA_DIR names, or the repository's own if dir is "".
// With a dir, repo may be nil.
func For(repo *artefacts.Repo, dir string) *Store {
	if dir == "" {
		return &Store{repo: repo, hooked: repo, dir: Dir, files: map[string]*file{}}
	}
	return &Store{outside: dir, hooked: repo, dir: ".", files: map[string]*file{}}
}

// open calls use with the root that the store lies under.
func (s *Store) open(use func(*artefacts.Repo) error) error {
	if s.repo != nil {
		return use(s.repo)
	}
	root, err := artefacts.Open(s.outside)
	var fault *artefacts.Error
	if errors.As(err, &fault) {
		fault.Remedy = "set CMA_DIR to a folder that you can read"
		return fault
	}
	defer root.Close()
	return use(root)
}

// pathOf is how a file of the store is named to people.
func (s *Store) pathOf(name string) string {
	return path.Join(filepath.ToSlash(s.outside), s.dir, name)
}

// Load returns the lessons as they are now. It leaves the surface events to the
// two views that need them, so logging one changes nothing made from the rest.
func (s *Store) Load() (*Log, error) {
	var log *Log
	err := s.open(func(root *artefacts.Repo) (err error) {
		log, err = s.log.Get(root, 0, s.load)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return newLog(s, nil), nil
	}
	return log, err
}

// list returns the names of the files that hold lessons.
func (s *Store) list(root *artefacts.Repo) (names []string, err error) {
	entries, err := root.ReadDir(s.dir)
	for _, e := range entries {
		hidden := e.Name()[0] == '.' || e.Name() == eventsFile
		if path.Ext(e.Name()) == ".jsonl" && !hidden && !e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names, err
}

func (s *Store) load(root *artefacts.Repo) (*Log, error) {
	names, err := s.list(root)
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, name := range names {
		f, err := s.read(root, name)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return newLog(s, files), nil
}

// loadEvents returns the surface events, oldest first, and the count of damaged lines.
func (s *Store) loadEvents() ([]*Record, int, error) {
	f := &file{}
	err := s.open(func(root *artefacts.Repo) (err error) {
		f, err = s.events.Get(root, 0, func(root *artefacts.Repo) (*file, error) { return s.read(root, eventsFile) })
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	return slices.SortedStableFunc(slices.Values(slices.Concat(f.records, s.hookEvents())), byTime), f.damaged, nil
}

// hookEvents passes over damage, which a hook that was stopped may leave.
func (s *Store) hookEvents() (events []*Record) {
	if s.hooked == nil {
		return nil
	}
	for _, name := range HookLogs {
		content, _ := s.hooked.ReadFile(HookDir + "/" + name)
		if f, err := parseFile(name, content, nil); err == nil {
			events = append(events, f.records...)
		}
	}
	return events
}

// read parses a file of the store. One that is absent is empty.
func (s *Store) read(root *artefacts.Repo, name string) (*file, error) {
	text, err := root.ReadText(path.Join(s.dir, name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f, err := parseFile(s.pathOf(name), []byte(text), s.files[name])
	s.files[name] = f
	return f, err
}

// file is what one file held. It never changes once made.
type file struct {
	records []*Record          // in the order of their lines
	byLine  map[string]*Record // by the line's text
	damaged int
}

// parseFile takes from old, which may be nil, each record that has not moved, so
// that after an append only the new line is decoded.
func parseFile(name string, content []byte, old *file) (*file, error) {
	if old == nil {
		old = &file{}
	}
	f := &file{byLine: make(map[string]*Record, len(old.byLine))}
	for n, line := range artefacts.LogLines(string(content)) {
		r := old.byLine[line]
		if r == nil || r.Line != n {
			if r = parseRecord([]byte(line)); r == nil {
				f.damaged++
				continue
			}
			r.Path, r.Line = name, n
		}
		if r.isNewer() {
			return nil, &artefacts.Error{Path: name, Line: n, Cause: "has schema_version " + r.SchemaVersion + ", which is newer than " + schemaVersion, Remedy: "upgrade cortexbuild"}
		}
		f.byLine[line] = r
		f.records = append(f.records, r)
	}
	return f, nil
}

func byTime(a, b *Record) int { return a.at.Compare(b.at) }
