package wiring

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// Fault returns why the host will not run an installed hook for this user, or nil.
func (h Hook) Fault(repo *artefacts.Repo, getenv func(string) string) error {
	c, err := h.load(repo)
	if err != nil {
		return err
	}
	for _, event := range h.events() {
		if h.Events.Form != hosts.Plugin && !runsHook(c.Servers().Get(event)) {
			return &artefacts.Error{Path: h.Events.File, Cause: "has no hook for " + event, Remedy: fmt.Sprintf(`run "%s hook install --host %s"`, Program, h.Name)}
		}
	}
	off := h.Events.Off
	for _, name := range off.Files {
		n := h.settings(repo, getenv, name).Get(strings.Split(off.Key, ".")...)
		if n.String() == off.Value {
			return &artefacts.Error{Path: name, Line: n.Line, Cause: off.Key + " is " + off.Value + ", so no hook runs", Remedy: "remove that setting"}
		}
		if n != nil {
			break
		}
	}
	trust := h.Events.Trust
	if trust.File == "" {
		return nil
	}
	user := h.settings(repo, getenv, trust.File)
	if !trustsFolder(user.Get(trust.Folders...), repo.Dir()) {
		return &artefacts.Error{Cause: h.Title + " does not trust this folder yet, and skips its hooks", Remedy: h.Events.Next}
	}
	for _, event := range h.events() {
		if trust.Hooks != nil && !approves(user.Get(trust.Hooks...), filepath.Join(repo.Dir(), h.Events.File), c.Servers().Get(event)) {
			return &artefacts.Error{Cause: fmt.Sprintf("%s does not trust the hook for %s as it now is, and skips it", h.Title, event), Remedy: h.Events.Next}
		}
	}
	return nil
}

// settings reads a file of the repository or, after ~/, of the user. One that cannot be read sets nothing.
func (h Hook) settings(repo *artefacts.Repo, getenv func(string) string, name string) *data.Node {
	content, _ := repo.ReadFile(name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		first, below, _ := strings.Cut(rest, "/")
		dir := cmp.Or(getenv(h.Events.HomeEnv), filepath.Join(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), first))
		content, _ = artefacts.ReadUpTo(filepath.Join(dir, below), artefacts.MaxFileSize)
	}
	c, _ := Host{hosts.MCP{File: name}}.Decode(name, content)
	return c.tree
}

// trustsFolder reads a list of folders, or a map from folders to verdicts. The nearest folder decides.
func trustsFolder(folders *data.Node, dir string) bool {
	if folders == nil {
		return false
	}
	for ; ; dir = filepath.Dir(dir) {
		for _, n := range folders.Items {
			folder, verdict := cmp.Or(n.Key, n.Text), cmp.Or(n.Get("trust_level"), n).Text
			if verdict == "TRUST_PARENT" {
				folder = filepath.Dir(folder)
			}
			if SameFile(folder, dir) {
				return verdict != "untrusted" && verdict != "DO_NOT_TRUST"
			}
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

var innerCapital = lazy.Compile(`\B[A-Z]`)

// approves reports whether the approvals hold the digest of our hook in an event's list, and leave it on.
func approves(approvals *data.Node, file string, list *data.Node) bool {
	at := slices.IndexFunc(list.Each(), runsHook)
	group := list.Each()[at]
	commands := group.Get("hooks").Each()
	i := slices.IndexFunc(commands, runsHook)
	if i < 0 {
		return false
	}
	event := strings.ToLower(innerCapital.ReplaceAllString(list.Key, "_$0"))
	return slices.ContainsFunc(approvals.Members(), func(n *data.Node) bool {
		name, samePlace := strings.CutSuffix(n.Key, fmt.Sprintf(":%s:%d:%d", event, at, i))
		isOurs := samePlace && SameFile(filepath.Dir(name), filepath.Dir(file))
		return isOurs && n.Get("enabled").String() != "false" && n.Get("trusted_hash").String() == digestOf(event, group, commands[i])
	})
}

// digestOf is Codex's digest of one command: of its JSON, with the defaults filled in and the keys in order.
func digestOf(event string, group, command *data.Node) string {
	quote := Host{}.quote
	text := fmt.Sprintf(`{"event_name":%s,"hooks":[{"async":false,"command":%s,"timeout":%s,"type":"command"}]`,
		quote(event), quote(command.Get("command").String()), cmp.Or(command.Get("timeout").String(), "600"))
	if matcher := group.Get("matcher"); matcher != nil {
		text += `,"matcher":` + quote(matcher.Text)
	}
	return "sha256:" + artefacts.Digest(text+"}")
}
