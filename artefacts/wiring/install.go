package wiring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	errUnsafe = errors.New(`cannot be edited without changing something else, so nothing was written; edit it by hand ("cortexbuild mcp install --print" shows the entry)`)
	notInName = lazy.Compile(`[^a-z0-9]+`)
)

// maxSuffix leaves room for a tool's name in the 64 characters that model APIs allow for both.
const maxSuffix = 12

// Result says what Install or Uninstall did.
type Result struct {
	Host    string `json:"host"`
	File    string `json:"file"`
	Action  string `json:"action"` // added, updated, unchanged, removed or absent
	Name    string `json:"name,omitempty"`
	Command string `json:"command,omitempty"` // of the entry now in the file
	Root    string `json:"root,omitempty"`    // likewise
	Backup  string `json:"backup,omitempty"`  // a copy of the file, if something a person wrote left it
}

// Snippet returns a configuration that holds only the entry for the repository in dir.
func (h Host) Snippet(dir, command string) string {
	return config{host: h}.add(h.server(Program, command, dir))
}

func (h Host) server(name, command, dir string) server {
	s := server{name, command, []string{"mcp", "serve"}}
	if root := h.root(dir); root != "" {
		s.args = append(s.args, rootFlag, root)
	}
	return s
}

// Install adds an entry that runs command. Of an entry that is already there, it changes at most the root.
func (h Host) Install(repo *artefacts.Repo, getenv func(string) string, command string) (Result, error) {
	return h.change(repo, getenv, func(c config) (config, Result, bool, error) { return c.install(repo.Dir(), command) })
}

// Uninstall takes the repository's entry out.
func (h Host) Uninstall(repo *artefacts.Repo, getenv func(string) string) (Result, error) {
	return h.change(repo, getenv, func(c config) (config, Result, bool, error) { return c.uninstall(repo.Dir()) })
}

// name returns the name of the entry for the repository in dir, or a free one for it.
func (c config) name(dir string) string {
	if !c.host.PerUser() && c.servers().Get(Program) != nil {
		return Program
	}
	for _, n := range c.servers().Members() {
		e := entryOf(n)
		ours := isProgram(e.Command) || strings.HasPrefix(e.Name, Program)
		here := sameFolder(e.Root(), dir) || !c.host.PerUser() && isProgram(e.Command) && e.Root() == c.host.root(dir)
		if ours && here {
			return e.Name
		}
	}
	suffix := notInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-")
	name, long := Program, strings.TrimRight(Program+"-"+suffix[:min(len(suffix), maxSuffix)], "-")
	for i := 1; c.servers().Get(name) != nil; i++ {
		if name = long; i > 1 {
			name = fmt.Sprintf("%s-%d", long, i)
		}
	}
	return name
}

func (c config) install(dir, command string) (next config, r Result, backup bool, err error) {
	r.Name = c.name(dir)
	want := c.host.server(r.Name, command, dir)
	var text string
	old := c.servers().Get(r.Name)
	if old == nil {
		text, r.Action = c.add(want), "added"
	} else if text, r.Action = c.repoint(old, dir), "updated"; text == c.text {
		r.Action = "unchanged"
	}
	next, err = c.with(text)
	n := next.servers().Get(r.Name)
	if err != nil || n == nil || !next.others(r.Name).Equal(c.others(r.Name)) {
		return c, r, false, errUnsafe
	}
	e := entryOf(n)
	if old == nil && (e.Command != command || !slices.Equal(e.Args, want.args)) {
		return c, r, false, errUnsafe
	}
	r.Command, r.Root = e.Command, e.Root()
	return next, r, r.Action == "updated" && entryOf(old).Root() != "", nil
}

func (c config) uninstall(dir string) (next config, r Result, backup bool, err error) {
	name := c.name(dir)
	old := c.servers().Get(name)
	if old == nil {
		return c, Result{Action: "absent"}, false, nil
	}
	command := Program
	if c.host.PerUser() {
		command = entryOf(old).Command
	}
	ours := c.host.server(name, command, dir)
	next, err = c.remove(ours)
	if err != nil || next.servers().Get(name) != nil || !next.others(name).Equal(c.others(name)) {
		return c, r, false, errUnsafe
	}
	// If installing again would not bring every character back, a person wrote some.
	return next, Result{Action: "removed", Name: name}, !slices.Equal(characters(next.add(ours)), characters(c.text)), nil
}

// characters returns a text's characters, in an order and without the commas and spaces that layout decides.
func characters(text string) []byte {
	all := []byte(strings.Join(strings.Fields(strings.ReplaceAll(text, ",", "")), ""))
	slices.Sort(all)
	return all
}

// change makes one edit under the write lock of the folder that holds the file.
func (h Host) change(repo *artefacts.Repo, getenv func(string) string, edit func(config) (config, Result, bool, error)) (Result, error) {
	at, err := h.locate(repo, getenv)
	if err != nil {
		return Result{}, err
	}
	if _, err := os.Stat(at.dir); errors.Is(err, fs.ErrNotExist) {
		// The lock needs the folder. It goes again if nothing is put in it.
		if err := os.MkdirAll(at.dir, 0o700); err != nil {
			return Result{}, err
		}
		defer os.Remove(at.dir)
	}
	w, err := artefacts.OpenWriter(at.dir)
	if err != nil {
		return Result{}, err
	}
	defer w.Close()
	old, err := h.load(repo, at)
	if err != nil {
		return Result{}, err
	}
	next, r, backup, err := edit(old)
	if err != nil {
		return r, fmt.Errorf("%s: %w", at.shown, err)
	}
	r.Host, r.File = h.Name, at.shown
	err = w.AllOrNothing(func() (err error) {
		if backup {
			if r.Backup, err = keep(w, at, old); err != nil {
				return err
			}
		}
		return h.save(w, at, old, next)
	})
	return r, err
}

func (h Host) save(w *artefacts.Writer, at place, old, next config) error {
	switch {
	case next.text == old.text:
		return nil
	case next.exists:
		return w.Replace(at.name, next.encode())
	case isLink(w.Repo, at):
		// Deleting either end would break the user's link, so the file is emptied.
		empty := "{}\n"
		if h.toml() {
			empty = ""
		}
		return w.Replace(at.name, []byte(empty))
	}
	return w.Commit([]artefacts.Change{{Path: at.name, Remove: true}})
}

func isLink(repo *artefacts.Repo, at place) bool {
	name := at.shown
	if !filepath.IsAbs(name) {
		name = filepath.Join(repo.Dir(), name)
	}
	_, err := os.Readlink(name)
	return err == nil
}

// keep copies a file, which may hold secrets, to where git does not see it.
func keep(w *artefacts.Writer, at place, c config) (shown string, err error) {
	content := c.encode()
	name := at.name + "." + artefacts.Digest(string(content))[:8] + ".bak"
	if c.host.PerUser() {
		return filepath.Join(at.dir, name), w.ReplacePrivate(name, content)
	}
	name = path.Join(artefacts.LocalDir, "backups", name)
	return name, w.ReplacePrivate(name, content)
}
