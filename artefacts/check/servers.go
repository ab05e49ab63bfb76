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
)

// serverKeys are the top keys that hosts keep their servers under.
var serverKeys = []string{"mcpServers", "servers", "mcp_servers", "mcp-servers"}

// serverFields gives the shape that every host wants of a server's field.
var serverFields = map[string]data.Kind{
	"command": data.Scalar, "url": data.Scalar, "httpUrl": data.Scalar, "args": data.List, "env": data.Map, "headers": data.Map,
}

var shapes = map[data.Kind]string{data.Scalar: "a string", data.List: "a list", data.Map: "an object"}

// is reports whether the file has that path within its project.
func (f *file) is(name string) bool { return strings.HasSuffix("/"+f.Path, "/"+name) }

// mcp returns how the host reads this file's servers; for a file of settings, how it reads its own.
func (f *file) mcp() hosts.MCP {
	all := f.host().MCP
	return all[max(0, slices.IndexFunc(all, func(m hosts.MCP) bool { return f.is(m.File) || f.is(m.Else) }))]
}

func lintServers(f *file) {
	doc := f.settings()
	key := f.mcp().Key
	if slices.ContainsFunc(f.host().Hooks.Files, f.is) {
		f.under("hook").hooks(doc.Get("hooks"))
	}
	servers := doc.Get(key)
	if servers == nil {
		f.misplacedServers(doc, key)
	} else if servers.Kind != data.Map {
		f.add(Error, servers.Line, key, fmt.Sprintf("%q must be an object", key), "give each server as a member, under its name")
	}
	seen := map[string]bool{}
	for _, server := range servers.Members() {
		if seen[server.Key] {
			f.add(Error, server.Line, server.Key, "two servers have this name, so the first is lost", "rename or remove one of them")
		}
		seen[server.Key] = true
		f.server(server)
	}
}

// settings is parse, for a file that configures the host itself.
func (f *file) settings() *data.Node {
	doc := f.parse()
	var strict *json.SyntaxError
	if doc != nil && f.mcp().StrictJSON && errors.As(json.Unmarshal([]byte(f.text), new(any)), &strict) {
		line := 1 + strings.Count(f.text[:max(strict.Offset-1, 0)], "\n")
		f.add(Warning, line, f.Path, f.Host+" may refuse JSON with comments or trailing commas", "remove them")
	}
	return doc
}

func (f *file) misplacedServers(doc *data.Node, key string) {
	for _, n := range doc.Members() {
		if !slices.ContainsFunc(serverKeys, func(k string) bool { return strings.EqualFold(k, n.Key) }) {
			continue
		}
		severity := Error
		solution := func(name string) bool { return strings.HasPrefix(path.Ext(name), ".sln") }
		if n.Key == f.mcp().SolutionKey && slices.ContainsFunc(f.tree.Under(f.project()), solution) {
			severity = Warning
		}
		f.add(severity, n.Line, n.Key, fmt.Sprintf("%s reads this file's servers from %q, not %q", f.Host, key, n.Key), fmt.Sprintf("rename the key to %q", key))
	}
}

func (f *file) server(s *data.Node) {
	if s.Kind != data.Map {
		f.add(Error, s.Line, s.Key, "a server must be an object", `give it a "command" or a "url"`)
		return
	}
	if words := s.Get("command").Strings(); f.mcp().Entry.CommandList && len(words) > 0 {
		command := *s.Get("command")
		command.Kind, command.Text = data.Scalar, words[0]
		s = s.With("command", &command).With("args", data.NewList(words[1:]...))
	}
	for _, n := range s.Items {
		if want, known := serverFields[n.Key]; known && n.Kind != want && n.Kind != data.Null {
			f.add(Error, n.Line, s.Key, fmt.Sprintf("%q must be %s", n.Key, shapes[want]), "correct the value")
			return
		}
	}
	command, url := s.Get("command").String(), cmp.Or(s.Get("url").String(), s.Get("httpUrl").String())
	switch {
	case command == "" && url == "" && s.Get("enabled").String() == "false":
	case command == "" && url == "":
		severity := Error
		if f.mcp().Merged {
			severity = Warning
		}
		f.add(severity, s.Line, s.Key, `the server has neither a "command" nor a "url"`, "add one")
	case command == "" && f.mcp().TypedURL && s.Get("type") == nil:
		f.add(Error, s.Line, s.Key, f.Host+` needs a "type" beside a "url"`, fmt.Sprintf(`add "type": %q`, f.mcp().Entry.HTTP))
	case command != "" && s.Get("cwd") == nil:
		// The folder that a host starts a server in is not documented.
		f.script(Warning, s.Get("command").Line, append([]string{command}, s.Get("args").Strings()...))
	}
}
