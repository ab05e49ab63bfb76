package wiring

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

const rootFlag = "--repo-root"

// Entry is what one host's configuration says about this server. Values are as
// written, with no variable expanded.
type Entry struct {
	Host Host
	File string // from the repository's root, or absolute if Host.PerUser
	Err  error  // the file cannot be read or parsed; the fields below are unset

	Name    string // "" if the file has no entry for this server
	Line    int
	Command string
	Args    []string
	Env     map[string]string // may hold secrets
	EnvVars []string          // names that Codex passes on from its own environment
	Cwd     string
	URL     string // set instead of Command for a server reached over HTTP
}

// Entries returns, for each host configuration that exists, the entries that
// run this program, or else one Entry without a Name. Of a per-user file it
// leaves out those that serve another folder that exists. repo may be nil.
func Entries(repo *artefacts.Repo, getenv func(string) string) []Entry {
	var all []Entry
	for _, h := range Hosts {
		if repo == nil && !h.PerUser() {
			continue
		}
		at, err := h.locate(repo, getenv)
		if err != nil {
			continue // with no home folder there is no file
		}
		c, err := h.load(repo, at)
		if err != nil {
			all = append(all, Entry{Host: h, File: at.shown, Err: err})
			continue
		}
		before := len(all)
		for _, n := range c.Servers().Members() {
			e := h.entryOf(n)
			e.Host, e.File = h, at.shown
			if (e.Name == Program || isProgram(e.Command)) && !e.servesAnother(repo) {
				all = append(all, e)
			}
		}
		if c.exists && len(all) == before {
			all = append(all, Entry{Host: h, File: at.shown})
		}
	}
	return all
}

// servesAnother reports whether a per-user entry is for some other folder that exists.
func (e Entry) servesAnother(repo *artefacts.Repo) bool {
	if !e.Host.PerUser() || repo == nil || !filepath.IsAbs(e.Root()) {
		return false
	}
	_, err := os.Stat(e.Root())
	return err == nil && !SameFile(e.Root(), repo.Dir())
}

func (h Host) entryOf(n *data.Node) Entry {
	e := Entry{
		Name: n.Key, Line: n.Line, Command: n.Get("command").String(), Args: n.Get("args").Strings(),
		Env: map[string]string{}, EnvVars: n.Get("env_vars").Strings(), Cwd: n.Get("cwd").String(),
		URL: n.Get("url").String() + n.Get("httpUrl").String(),
	}
	if words := n.Get("command").Strings(); h.Entry.CommandList && len(words) > 0 {
		e.Command, e.Args = words[0], words[1:]
	}
	for _, v := range n.Get(h.Entry.Env).Members() {
		e.Env[v.Key] = v.Text
	}
	if vars := n.Get("env_vars"); vars != nil {
		for _, v := range vars.Items {
			// The long form is { name = "X", source = "local" }; a remote one is another machine's.
			if name := v.Get("name").String(); name != "" && v.Get("source").String() != "remote" {
				e.EnvVars = append(e.EnvVars, name)
			}
		}
	}
	return e
}

// Root returns the value of the entry's --repo-root, or "" if it has none.
func (e Entry) Root() string {
	_, root := rootArg(e.Args)
	return root
}

// rootArg returns the last value of rootFlag and the argument that holds it, or -1.
func rootArg(args []string) (index int, root string) {
	for i, arg := range slices.Backward(args) {
		if value, ok := strings.CutPrefix(arg, rootFlag+"="); ok {
			return i, value
		}
		if i > 0 && args[i-1] == rootFlag {
			return i, arg
		}
	}
	return -1, ""
}

// isProgram accepts either system's paths, since the file may be a colleague's.
func isProgram(command string) bool {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/"))), ".exe") == Program
}

// SameFile reports whether abs is an absolute path that leads to the same file or folder as other.
func SameFile(abs, other string) bool {
	a, errA := os.Stat(abs)
	b, errB := os.Stat(other)
	return filepath.IsAbs(abs) && errA == nil && errB == nil && os.SameFile(a, b)
}
