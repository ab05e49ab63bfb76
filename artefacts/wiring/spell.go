package wiring

import (
	"encoding/json"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var bareKey = lazy.Compile(`^[A-Za-z0-9_-]+$`)

func (h Host) quote(s string) string {
	if h.toml() && !strings.Contains(s, "\n") {
		return data.QuoteTOML(s)
	}
	return strings.TrimSpace(string(artefacts.EncodeJSON(s))) // on one line, which TOML reads too
}

func (h Host) key(name string) string {
	if h.toml() && bareKey.MatchString(name) {
		return name
	}
	return h.quote(name)
}

// member writes a key and its value. With no indent, and always in TOML, that takes one line.
func (h Host) member(key string, value *data.Node, indent string) string {
	if h.toml() {
		return h.key(key) + " = " + h.value(value, "")
	}
	return h.key(key) + ": " + h.value(value, indent)
}

func (h Host) value(n *data.Node, indent string) string {
	var parts []string
	switch n.Kind {
	case data.Null:
		return "null"
	case data.Scalar:
		if n.Quoted || !h.toml() && !json.Valid([]byte(n.Text)) {
			return h.quote(n.Text)
		}
		return n.Text
	case data.List:
		for _, item := range n.Items {
			parts = append(parts, h.value(item, ""))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for _, item := range n.Items {
		parts = append(parts, h.member(item.Key, item, indent))
	}
	switch {
	case len(parts) == 0:
		return "{}"
	case indent == "" || h.toml():
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return "{" + strings.ReplaceAll("\n"+strings.Join(parts, ",\n"), "\n", "\n"+indent) + "\n}"
}

// Line returns a value as JSON on one line.
func Line(n *data.Node) string { return Host{}.value(n, "") }

// Empty returns a configuration with nothing in it.
func (h Host) Empty() string {
	if h.toml() {
		return ""
	}
	return "{}\n"
}

// table writes a server under a TOML header, with no line end after it.
func (h Host) table(name string, entry *data.Node) string {
	text := "[" + h.Key + "." + h.key(name) + "]"
	for _, item := range entry.Items {
		text += "\n" + h.member(item.Key, item, "")
	}
	return text
}

// Snippet returns a configuration that holds only one server.
func (h Host) Snippet(name string, entry *data.Node) string {
	if h.toml() {
		return h.table(name, entry) + "\n"
	}
	var top, servers *data.Node
	if h.Schema != "" {
		top = top.With("$schema", data.NewText(h.Schema))
	}
	return h.value(top.With(h.Key, servers.With(name, entry)), "  ") + "\n"
}
