package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	notInName = lazy.Compile(`[^a-z0-9]+`)
	// absolute matches the paths of either system, since the file may be a colleague's.
	absolute = lazy.Compile(`^([A-Za-z]:)?[/\\]`)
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

// OwnSnippet returns a configuration that holds only the entry for the repository in dir.
func (h Host) OwnSnippet(dir, command string) string {
	return h.Snippet(Program, h.ownEntry(command, dir))
}

func (h Host) ownEntry(command, dir string) (entry *data.Node) {
	if h.Entry.Stdio != "" {
		entry = entry.With("type", data.NewText(h.Entry.Stdio))
	}
	args := []string{"mcp", "serve"}
	if root := h.root(dir); root != "" {
		args = append(args, rootFlag, root)
	}
	return h.WithCommand(entry, command, args)
}

// WithCommand returns an entry that runs a command.
func (h Host) WithCommand(entry *data.Node, command string, args []string) *data.Node {
	if h.Entry.CommandList {
		return entry.With("command", data.NewList(append([]string{command}, args...)...))
	}
	entry = entry.With("command", data.NewText(command))
	if len(args) > 0 {
		entry = entry.With("args", data.NewList(args...))
	}
	return entry
}

// Install adds an entry that runs command. Of an entry that is already there, it changes at most the root.
func (h Host) Install(repo *artefacts.Repo, getenv func(string) string, command string) (Result, error) {
	return h.change(repo, getenv, func(c Config) (Config, Result, bool, error) { return c.install(repo.Dir(), command) })
}

// Uninstall takes the repository's entry out.
func (h Host) Uninstall(repo *artefacts.Repo, getenv func(string) string) (Result, error) {
	return h.change(repo, getenv, func(c Config) (Config, Result, bool, error) { return c.uninstall(repo.Dir()) })
}

// name returns the name of the entry for the repository in dir, or a free one for it.
func (c Config) name(dir string) string {
	if !c.host.PerUser() && c.Servers().Get(Program) != nil {
		return Program
	}
	for _, n := range c.Servers().Members() {
		e := c.host.entryOf(n)
		ours := isProgram(e.Command) || strings.HasPrefix(e.Name, Program)
		asInstalled := isProgram(e.Command) && e.Root() == c.host.root(dir)
		if asInstalled || ours && SameFile(e.Root(), dir) {
			return e.Name
		}
	}
	suffix := notInName.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-")
	name, long := Program, strings.TrimRight(Program+"-"+suffix[:min(len(suffix), maxSuffix)], "-")
	for i := 1; c.Servers().Get(name) != nil; i++ {
		if name = long; i > 1 {
			name = fmt.Sprintf("%s-%d", long, i)
		}
	}
	return name
}

func (c Config) install(dir, command string) (next Config, r Result, backup bool, err error) {
	h := c.host
	r.Name, r.Action = c.name(dir), "added"
	old, entry := c.Servers().Get(r.Name), h.ownEntry(command, dir)
	if old != nil {
		entry, r.Action = h.repoint(old, dir), "updated"
	}
	if entry.Equal(old) {
		r.Action = "unchanged"
	}
	next, err = c.Put(r.Name, entry)
	e := h.entryOf(entry)
	r.Command, r.Root = e.Command, e.Root()
	return next, r, r.Action == "updated" && h.entryOf(old).Root() != "", err
}

// repoint returns an entry that finds the repository in dir as ownEntry does. It
// changes a --repo-root that is missing or absolute; all else is the user's choice.
func (h Host) repoint(entry *data.Node, dir string) *data.Node {
	e := h.entryOf(entry)
	if !isProgram(e.Command) || !slices.Contains(e.Args, "serve") {
		return entry
	}
	want := h.root(dir)
	if e.Cwd != "" {
		want = cmp.Or(want, dir) // the server does not start where the host does
	}
	i, root := rootArg(e.Args)
	switch {
	case i < 0 && want != "" && e.Cwd == "":
		e.Args = append(e.Args, rootFlag, want)
	case !absolute.MatchString(root) || SameFile(root, want):
		return entry
	case want != "":
		e.Args[i] = strings.TrimSuffix(e.Args[i], root) + want
	case e.Args[i] == root:
		e.Args = slices.Delete(e.Args, i-1, i+1)
	default:
		e.Args = slices.Delete(e.Args, i, i+1)
	}
	return h.WithCommand(entry, e.Command, e.Args)
}

func (c Config) uninstall(dir string) (next Config, r Result, backup bool, err error) {
	name := c.name(dir)
	old := c.Servers().Get(name)
	if old == nil {
		return c, Result{Action: "absent"}, false, nil
	}
	command := Program
	if c.host.PerUser() {
		command = c.host.entryOf(old).Command
	}
	if next, err = c.Put(name, nil); err != nil {
		return c, r, false, err
	}
	// If installing again would not bring every character back, a person wrote some.
	again, _ := next.Put(name, c.host.ownEntry(command, dir))
	return next, Result{Action: "removed", Name: name}, !slices.Equal(characters(again.text), characters(c.text)), nil
}

// characters returns a text's characters, in an order and without the commas and spaces that layout decides.
func characters(text string) []byte {
	all := []byte(strings.Join(strings.Fields(strings.ReplaceAll(text, ",", "")), ""))
	slices.Sort(all)
	return all
}
