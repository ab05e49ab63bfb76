// Package servers translates the team's MCP servers to and from each host's spelling. It writes nothing.
//
//	source.go     reads servers.json; begin at Read
//	config.go     finds the hosts' files
//	entry.go      reads an entry of one in the source's terms
//	spell.go      goes the other way, and says what a host cannot express
//	secret.go     finds a literal secret
//	carry.go      brings a host's entry into the source
//	unreached.go  lists the servers that a host does not get
//
// Package rules decides what is out of step, and package wiring edits the files.
package servers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// Path lists the team's servers.
const Path = artefacts.Dir + "/mcp/servers.json"

// maxServers keeps rendering quick, as a host's file is parsed again after each edit.
const maxServers = 200

// A Server is one entry of a source.
type Server struct {
	Name  string
	Path  string // of the source
	Entry *data.Node
}

// Hosts returns the hosts that the server is for; none means every configured one.
func (s Server) Hosts() []string {
	names, _ := hosts.Parse(s.Entry.Get("hosts").Strings()) // Read has checked them
	return names
}

// Place returns the source's path and line, for people.
func (s Server) Place() string { return fmt.Sprintf("%s:%d", s.Path, s.Entry.Line) }

// A Source is one state of a servers.json.
type Source struct {
	wiring.Config
	Path string
}

// Open parses a source. One that does not exist is empty.
func Open(repo *artefacts.Repo, path string) (Source, error) {
	content, err := repo.ReadIfPresent(path)
	if err != nil {
		return Source{}, err
	}
	// Hosts call the list by either name, and people copy from theirs.
	key := "mcpServers"
	top, _ := data.ParseJSON(artefacts.Text(content))
	if top.Get(key) == nil && top.Get("servers") != nil {
		key = "servers"
	}
	for _, n := range top.Members() {
		if n.Key != key && n.Key != "$schema" {
			return Source{}, &artefacts.Error{Path: path, Line: n.Line, Cause: fmt.Sprintf("%q is not read", n.Key), Remedy: fmt.Sprintf("list each server under %q", key)}
		}
	}
	config, err := wiring.Host{MCP: hosts.MCP{File: path, Key: key}}.Decode(path, content)
	return Source{config, path}, err
}

// Read returns the servers of some sources, in their order.
func Read(repo *artefacts.Repo, paths ...string) (all []Server, err error) {
	for _, path := range paths {
		source, err := Open(repo, path)
		if err != nil {
			return nil, err
		}
		for _, n := range source.Servers().Members() {
			s := Server{n.Key, path, n}
			if err := s.validate(); err != nil {
				return nil, err
			}
			if other, taken := Find(all, s.Name); taken {
				return nil, s.fault(n, "has the name of the one at "+other.Place(), "rename or remove one of them")
			}
			if all = append(all, s); len(all) > maxServers {
				return nil, s.fault(n, fmt.Sprintf("is past the limit of %d", maxServers), "remove some")
			}
		}
	}
	return all, nil
}

// Find returns the server that some host knows by a name.
func Find(all []Server, name string) (Server, bool) {
	i := slices.IndexFunc(all, func(s Server) bool { return dashed(s.Name) == dashed(name) })
	if i < 0 {
		return Server{}, false
	}
	return all[i], true
}

func dashed(name string) string { return strings.ReplaceAll(name, " ", "-") }

// A shape is what a key of a server holds.
type shape struct {
	kind  data.Kind
	words string
	needs string // the key without which it means nothing
}

var shapes = map[string]shape{
	"type":    {data.Scalar, "a string", ""},
	"command": {data.Scalar, "a string", ""},
	"args":    {data.List, "a list of strings", "command"},
	"env":     {data.Map, "an object of strings", "command"},
	"cwd":     {data.Scalar, "a string", "command"},
	"url":     {data.Scalar, "a string", ""},
	"headers": {data.Map, "an object of strings", "url"},
	"hosts":   {data.List, "a list of hosts", ""},
}

// transports gives the key that each "type" goes with.
var transports = map[string]string{"stdio": "command", "http": "url", "sse": "url"}

// validate returns the first thing that is wrong with a server, as an *artefacts.Error.
func (s Server) validate() error {
	e := s.Entry
	if (e.Get("command").String() == "") == (e.Get("url").String() == "") {
		return s.fault(e, `needs a "command" or a "url"`, "give it exactly one of them")
	}
	for _, n := range e.Items {
		if err := s.checkKey(n); err != nil {
			return err
		}
	}
	if kind := e.Get("type"); kind != nil && e.Get(transports[kind.Text]) == nil {
		return s.fault(kind, fmt.Sprintf("cannot have the type %q", kind.Text), `write "stdio" beside a "command", and "http" or "sse" beside a "url"`)
	}
	if _, err := hosts.Parse(e.Get("hosts").Strings()); err != nil {
		return s.fault(e.Get("hosts"), "names an "+err.Error(), "correct or remove it")
	}
	if n := secretIn(e); n != nil {
		return s.fault(n, "holds a literal secret", "write ${NAME} in its place and set that variable; revoke it if it was ever committed")
	}
	return nil
}

func (s Server) checkKey(n *data.Node) error {
	want, common := shapes[n.Key]
	notText := func(n *data.Node) bool { return n.Kind != data.Scalar }
	switch {
	case slices.Contains(blockNames, n.Key) && n.Kind == data.Map:
	case !common:
		return s.fault(n, fmt.Sprintf("has the key %q, which hosts do not share", n.Key),
			fmt.Sprintf(`put it in an object named after the program that takes it: %s`, strings.Join(blockNames, ", ")))
	case n.Kind != want.kind || slices.ContainsFunc(n.Items, notText):
		return s.fault(n, fmt.Sprintf("has the wrong kind of value for %q", n.Key), "write "+want.words)
	case s.Entry.Get(cmp.Or(want.needs, n.Key)) == nil:
		return s.fault(n, fmt.Sprintf("has %q but no %q", n.Key, want.needs), "remove it")
	}
	return nil
}

func (s Server) fault(at *data.Node, cause, remedy string) error {
	return &artefacts.Error{Path: s.Path, Line: cmp.Or(at.Line, s.Entry.Line), Cause: fmt.Sprintf("the server %q %s", s.Name, cause), Remedy: remedy}
}
