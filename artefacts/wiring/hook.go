package wiring

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// hookRun is how a command is known to be ours.
const hookRun = Program + " hook run"

// versionOnly is what a file of the Listed form holds before any hook.
const versionOnly = "{\n  \"version\": 1\n}\n"

//go:embed plugin.js
var pluginTemplate string

// A Hook is our hook in one host. Its file is edited as a file of servers is, with an event in the place of each server.
type Hook struct{ *hosts.Host }

func (h Hook) file() Host { return Host{hosts.MCP{Name: h.Name, File: h.Events.File, Key: "hooks"}} }

// Install adds the hook for each event that lacks it.
func (h Hook) Install(repo *artefacts.Repo) (Result, error) {
	return h.change(repo, h.with, "added", "unchanged")
}

// Uninstall takes the hook out.
func (h Hook) Uninstall(repo *artefacts.Repo) (Result, error) {
	return h.change(repo, h.without, "removed", "absent")
}

func (h Hook) change(repo *artefacts.Repo, edit func(Config) (Config, error), done, idle string) (Result, error) {
	return h.file().change(repo, nil, func(c Config) (Config, Result, bool, error) {
		next, err := edit(c)
		if next.text == c.text {
			return c, Result{Action: idle}, false, err
		}
		return next, Result{Action: done}, h.isEdited(c), err
	})
}

// Removal returns the hook's file as it is and as Uninstall would leave it, where nil is no file, and whether
// to keep a copy. If the hook is not installed, both are nil.
func (h Hook) Removal(repo *artefacts.Repo) (old, next []byte, backup bool, err error) {
	if !h.Installed(repo) {
		return nil, nil, false, nil
	}
	c, err := h.load(repo)
	if err != nil {
		return nil, nil, false, err
	}
	rest, err := h.without(c)
	if err != nil {
		return nil, nil, false, fmt.Errorf("%s: %w", h.Events.File, err)
	}
	if !rest.exists && isLink(repo, place{shown: h.Events.File}) {
		return c.Bytes(), []byte("{}\n"), h.isEdited(c), nil // as save does
	}
	return c.Bytes(), rest.Bytes(), h.isEdited(c), nil
}

// Installed reports whether the host's file names the hook, even if it cannot be parsed.
func (h Hook) Installed(repo *artefacts.Repo) bool {
	text, _ := repo.ReadText(h.Events.File)
	return strings.Contains(text, hookRun) || h.isPlugin(text)
}

func (h Hook) load(repo *artefacts.Repo) (Config, error) {
	return h.file().load(repo, place{repo.Dir(), h.Events.File, h.Events.File})
}

func (h Hook) plugin() string {
	return strings.Replace(artefacts.Text([]byte(pluginTemplate)), "HOST", h.Name, 1)
}

func (h Hook) isPlugin(text string) bool {
	first, _, _ := strings.Cut(h.plugin(), "\n")
	return h.Events.Form == hosts.Plugin && strings.Contains(text, first)
}

// isEdited reports whether the file is a plugin that differs from ours.
func (h Hook) isEdited(c Config) bool {
	return h.isPlugin(c.text) && artefacts.Text([]byte(c.text)) != h.plugin()
}

func (h Hook) events() []string { return append(slices.Clip(h.Events.AfterTool), h.Events.Finish) }

// entry is what goes in an event's list. Its text must stay the same from release to release, as Codex trusts it by a digest.
func (h Hook) entry(event string) (entry *data.Node) {
	run := fmt.Sprintf("%s --host %s --event %s", hookRun, h.Name, event)
	// To someone with no such program, or an older one, the hook must look like one with nothing to say.
	quietly := data.NewText(run + " 2>/dev/null || true")
	command := entry.With("type", data.NewText("command"))
	if event != h.Events.Finish {
		entry = entry.With("matcher", data.NewText(strings.Join(h.Events.Tools, "|")))
	}
	if h.Events.Form == hosts.Listed {
		return command.With("matcher", entry.Get("matcher")).With("bash", quietly).With("powershell", data.NewText("try { "+run+" } catch {}; exit 0"))
	}
	return entry.With("hooks", listOf(command.With("command", quietly)))
}

func listOf(items ...*data.Node) *data.Node { return &data.Node{Kind: data.List, Items: items} }

// runsHook reports whether any text in a value is our command.
func runsHook(n *data.Node) bool {
	return n != nil && (strings.Contains(n.Text, hookRun) || slices.ContainsFunc(n.Items, runsHook))
}

func (h Hook) with(c Config) (_ Config, err error) {
	if h.Events.Form == hosts.Plugin {
		return h.withPlugin(c)
	}
	if h.Events.Form == hosts.Listed && !c.exists {
		c, _ = c.with(versionOnly)
	}
	for _, event := range slices.Backward(h.events()) { // each new one goes first
		switch list := c.Servers().Get(event); {
		case list == nil:
			c, err = c.Put(event, listOf(h.entry(event)))
		case list.Kind != data.List:
			err = fmt.Errorf("line %d: %s must hold a list in [ ]; correct it, then run the command again", list.Line, event)
		case !runsHook(list):
			c, err = c.with(c.appendItem(list, h.entry(event)))
		}
		if err != nil {
			break
		}
	}
	return c, err
}

func (h Hook) withPlugin(c Config) (Config, error) {
	switch {
	case !c.exists, h.isEdited(c):
		return c.with(h.plugin())
	case !h.isPlugin(c.text):
		return c, errors.New("is not our plugin, so nothing was written; give it another name")
	}
	return c, nil
}

func (h Hook) without(c Config) (_ Config, err error) {
	if h.isPlugin(c.text) {
		return Config{host: c.host}, nil
	}
	for err == nil {
		events := c.Servers().Members()
		i := slices.IndexFunc(events, runsHook)
		if i < 0 {
			break
		}
		c, err = c.cutHook(events[i])
	}
	if h.Events.Form == hosts.Listed && artefacts.Text([]byte(c.text)) == versionOnly {
		return Config{host: c.host}, err
	}
	return c, err
}

// cutHook takes the first of our commands out of an event's list, and the event too unless its list was there before.
func (c Config) cutHook(list *data.Node) (Config, error) {
	i := slices.IndexFunc(list.Items, runsHook)
	if list.Kind != data.List || c.Servers().Get(list.Key) != list {
		return c, errUnsafe
	}
	if commands := list.Items[i].Get("hooks"); len(commands.Each()) > 1 && runsHook(commands) { // someone added theirs beside ours
		return c.with(c.cutItem(commands, slices.IndexFunc(commands.Items, runsHook)))
	}
	if len(list.Items) == 1 && !strings.HasPrefix(c.text[list.Start:], "[ {") {
		return c.Put(list.Key, nil)
	}
	return c.with(c.cutItem(list, i))
}
