package hook

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// The hook's files, in lessons.HookDir. Any of them may be deleted at any time.
const (
	memoryFile  = "memory.json"
	failureFile = "failure.json"
	toldDir     = "told" // a file for each conversation
)

// What bounds them.
const (
	maxConversations = 100
	maxTold          = 128 << 10 // bytes, or 5,000 notes; a conversation is then told no more
	maxLog           = 2 << 20   // bytes in each of the two logs of surfaced lessons
	maxMemory        = 8 << 20
)

// state is what the hook keeps from one run to the next. It makes no folder until there is something to keep.
type state struct {
	repo   *artefacts.Repo
	told   string // the conversation's file
	memory *guidance.Memory
	root   *os.Root
}

func newState(repo *artefacts.Repo, conversation string) *state {
	s := &state{repo: repo, told: toldDir + "/" + short(conversation), memory: &guidance.Memory{}}
	s.memory.Load = func() []byte { return s.read(memoryFile) }
	return s
}

func short(text string) string { return artefacts.Digest(text)[:16] }

func (s *state) open() (err error) {
	if s.root == nil {
		s.root, err = s.repo.OpenLocal(lessons.HookDir)
	}
	return err
}

func (s *state) close() {
	if s.root != nil {
		s.root.Close()
	}
}

// read returns nothing for a file that is absent, or may not be trusted.
func (s *state) read(name string) []byte {
	content, _ := s.repo.ReadFile(lessons.HookDir + "/" + name)
	return content
}

// firstClaims returns, for each note's key, the run that was first to claim it; and whether there is room for more.
func (s *state) firstClaims() (first map[string]string, room bool) {
	content, first := s.read(s.told), map[string]string{}
	for line := range strings.Lines(string(content)) {
		key, run, _ := strings.Cut(strings.TrimSpace(line), " ")
		first[key] = cmp.Or(first[key], run)
	}
	return first, len(content) < maxTold
}

// untold returns, each once, the notes that the conversation has not had.
func (s *state) untold(notes []note) []note {
	if len(notes) == 0 {
		return nil
	}
	told, room := s.firstClaims()
	return slices.DeleteFunc(notes, func(n note) bool {
		had := told[short(n.key)] != ""
		told[short(n.key)] = "this run"
		return had || !room
	})
}

// claim records notes as told, and returns the keys of those that no other run had claimed. Hosts run
// hooks side by side; as appends are atomic, whoever wrote a key's first line tells it, and no lock is needed.
func (s *state) claim(notes []note) (won map[string]bool, err error) {
	if len(notes) == 0 {
		return nil, nil
	}
	if err := s.open(); err != nil {
		return nil, err
	}
	if _, err := s.root.Lstat(s.told); err != nil {
		s.makeRoom()
	}
	run, lines := rand.Text()[:8], ""
	for _, n := range notes {
		lines += short(n.key) + " " + run + "\n"
	}
	if err := s.append(s.told, lines); err != nil {
		return nil, err
	}
	first, _ := s.firstClaims()
	won = map[string]bool{}
	for _, n := range notes {
		won[n.key] = first[short(n.key)] == run
	}
	return won, nil
}

// makeRoom forgets the conversations that were last told something the longest ago.
func (s *state) makeRoom() {
	s.root.Mkdir(toldDir, 0o777) // the write reports any fault
	entries, _ := fs.ReadDir(s.root.FS(), toldDir)
	var files []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files[min(len(files), maxConversations-1):] {
		s.root.Remove(toldDir + "/" + f.Name())
	}
}

func (s *state) append(name, lines string) error {
	f, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(lines)
	return cmp.Or(err, f.Close())
}

// replace writes in place. A reader that meets half a file takes it for none.
func (s *state) replace(name string, content []byte) error {
	if err := s.open(); err != nil {
		return err
	}
	return s.root.WriteFile(name, content, 0o600)
}

// logSurfaced records the lessons among the notes, for the views of whether warnings work.
func (s *state) logSurfaced(notes []note) error {
	var shown []lessons.Record
	for _, n := range notes {
		if n.lesson != nil {
			shown = append(shown, *n.lesson)
		}
	}
	if len(shown) == 0 || s.root == nil {
		return nil
	}
	newer, older := lessons.HookLogs[0], lessons.HookLogs[1]
	if info, err := s.root.Stat(newer); err == nil && info.Size() > maxLog {
		s.root.Rename(newer, older) // another run may have been first
	}
	return s.append(newer, secret.Mask(lessons.SurfaceEvent(lessons.Filter{Limit: maxLessons}, shown, time.Now()))+"\n")
}

func (s *state) saveMemory() error {
	if content := s.memory.Encode(); content != nil && len(content) <= maxMemory {
		return s.replace(memoryFile, content)
	}
	return nil
}

// A Failure is a run of the hook that went wrong.
type Failure struct {
	At    time.Time `json:"at"`
	Host  string    `json:"host"`
	Event string    `json:"event"`
	Cause string    `json:"cause"`
}

// FailurePath holds the last Failure.
const FailurePath = lessons.HookDir + "/" + failureFile

// keepFailure has nobody to tell if it fails too.
func keepFailure(repo *artefacts.Repo, f Failure) {
	s := &state{repo: repo}
	defer s.close()
	s.replace(failureFile, artefacts.EncodeJSON(artefacts.MapStrings(f, field)))
}

// LastFailure returns the hook's last failure in a clone, if it has had one.
func LastFailure(repo *artefacts.Repo) (f Failure, found bool) {
	err := json.Unmarshal((&state{repo: repo}).read(failureFile), &f)
	return f, err == nil
}
