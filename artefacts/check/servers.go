package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/servers"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// serverKeys are the top keys that hosts keep their servers under.
var serverKeys = []string{"mcpServers", "servers", "mcp_servers", "mcp-servers"}

// serverFields gives the shape that every host wants of a server's field.
var serverFields = map[string]data.Kind{
	"command": data.Scalar, "url": data.Scalar, "httpUrl": data.Scalar, "args": data.List, "env": data.Map, "headers": data.Map,
}

var shapes = map[data.Kind]string{data.Scalar: "a string", data.List: "a list", data.Map: "an object"}

// mcp returns how the host reads this file's servers; for a file of settings, how it reads its own.
func (f *file) mcp() hosts.MCP {
	all := f.host().MCP
	isThis := func(m hosts.MCP) bool { return slices.Contains([]string{m.File, m.Else}, f.inProject()) }
	return all[max(0, slices.IndexFunc(all, isThis))]
}

func lintServers(f *file) {
	doc := f.settings()
	key := f.mcp().Key
	if f.host().Hooks.In(f.inProject()) {
		f.under("hook").hooks(doc.Get("hooks"))
	}
	listed := doc.Get(key)
	if listed == nil {
		f.misplacedServers(doc, key)
	} else if listed.Kind != data.Map {
		f.add(Error, listed.Line, key, fmt.Sprintf("%q must be an object", key), "give each server as a member, under its name")
	}
	seen := map[string]bool{}
	for _, server := range listed.Members() {
		if seen[server.Key] {
			f.add(Error, server.Line, server.Key, "two servers have this name, so the first is lost", "rename or remove one of them")
		}
		seen[server.Key] = true
		f.server(server)
	}
	if f.Path == f.mcp().Else {
		for _, fault := range wiring.Hidden(f.repo) {
			f.addError(Warning, fault)
		}
	}
}

// settings is parse, for a file that configures the host itself.
func (f *file) settings() *data.Node {
	doc := f.parse()
	var strict *json.SyntaxError
	if doc != nil && f.mcp().StrictJSON && errors.As(json.Unmarshal([]byte(f.text), new(any)), &strict) {
		line := 1 + strings.Count(f.text[:max(strict.Offset-1, 0)], "\n")
		f.add(Warning, line, f.Path, f.mcp().Title+" may refuse JSON with comments or trailing commas", "remove them")
	}
	return doc
}

func (f *file) misplacedServers(doc *data.Node, key string) {
	for _, n := range doc.Members() {
		if !slices.ContainsFunc(serverKeys, func(k string) bool { return strings.EqualFold(k, n.Key) }) {
			continue
		}
		isSolution := func(name string) bool { return strings.HasPrefix(path.Ext(name), ".sln") }
		forVisualStudio := n.Key == f.mcp().SolutionKey && slices.ContainsFunc(f.tree.Under(f.Home()), isSolution)
		f.add(errorIf(!forVisualStudio), n.Line, n.Key, fmt.Sprintf("%s reads this file's servers from %q, not %q", f.mcp().Title, key, n.Key), fmt.Sprintf("rename the key to %q", key))
	}
}

func (f *file) server(s *data.Node) {
	form := f.mcp()
	if s.Kind != data.Map {
		f.add(Error, s.Line, s.Key, "a server must be an object", `give it a "command" or a "url"`)
		return
	}
	for _, n := range s.Items {
		want, known := serverFields[n.Key]
		if n.Key == "command" && form.Entry.CommandList {
			want = data.List
		}
		if known && n.Kind != want && n.Kind != data.Null {
			f.add(Error, n.Line, s.Key, fmt.Sprintf("%q must be %s", n.Key, shapes[want]), "correct the value")
			return
		}
	}
	command := s.Get("command")
	runs := strings.Join(command.Strings(), "") != ""
	connects := cmp.Or(s.Get("url").String(), s.Get("httpUrl").String()) != ""
	switch {
	case runs && s.Get("cwd") == nil:
		// A host may be started in another folder, where the path does hold.
		f.script(Warning, command.Line, ".", append(command.Strings(), s.Get("args").Strings()...))
	case runs, servers.IsOff(s):
	case !connects:
		f.add(errorIf(!form.Merged), s.Line, s.Key, `the server has neither a "command" nor a "url"`, "add one")
	case form.TypedURL && s.Get("type") == nil:
		f.add(Error, s.Line, s.Key, form.Title+` needs a "type" beside a "url"`, fmt.Sprintf(`add "type": %q`, form.Entry.HTTP))
	}
}
