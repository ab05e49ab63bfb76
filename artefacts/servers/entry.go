package servers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// IsOff reports whether an entry is one that its host does not start.
func IsOff(entry *data.Node) bool {
	return entry.Get("enabled").String() == "false" || entry.Get("disabled").String() == "true"
}

// usual holds the settings that say what is so anyway.
var usual = map[string]string{"enabled": "true", "disabled": "false"}

// read returns what an entry says in a source's terms, and the keys that only its host has. It is the inverse of spell.
func (c Config) read(entry *data.Node) (common, own *data.Node) {
	e, v := c.Entry, c.Variables
	keys := map[string]string{"command": "command", "args": "args", e.Env: "env", "cwd": "cwd", "url": "url", e.HTTPKey: "url", e.Headers: "headers"}
	if kind := c.transport(entry); kind != "" {
		common = common.With("type", data.NewText(kind))
	}
	for _, n := range entry.Members() {
		switch {
		case n.Kind == data.Null || n.Key == "" || n.Key == "type":
		case entry.Get(n.Key) != n: // the last of a repeated key counts
		case n.Key == "command" && e.CommandList && len(n.Items) > 0:
			words := mapTexts(n, c.sourceText).Strings()
			common = wiring.Host{}.WithCommand(common, words[0], words[1:])
		case keys[n.Key] != "" && (n.Kind == data.Scalar || len(n.Items) > 0):
			common = common.With(keys[n.Key], mapTexts(n, c.sourceText))
		case keys[n.Key] != "" || usual[n.Key] != "" && usual[n.Key] == n.Text:
		default:
			own = own.With(n.Key, n)
		}
	}
	if names := own.Get(v.Forward); names != nil && len(names.Strings()) == len(names.Items) {
		for _, name := range names.Strings() {
			common = withItem(common, "env", name, "${"+name+"}")
		}
		own = own.With(v.Forward, nil)
	}
	for _, header := range own.Get(v.HeaderNames).Members() {
		common = withItem(common, "headers", header.Key, "${"+header.Text+"}")
	}
	if token := own.Get(v.Bearer); token != nil {
		common = withItem(common, "headers", authorization, bearer+"${"+token.Text+"}")
	}
	return common, own.With(v.HeaderNames, nil).With(v.Bearer, nil)
}

// typeNames gives our word for the hosts' words. Any other stands for itself.
var typeNames = map[string]string{"stdio": "", "local": "", "remote": "", "streamable-http": "http", "streamableHttp": "http"}

// transport returns a source's "type" for an entry; "" for a command.
func (c Config) transport(entry *data.Node) string {
	kind, url := entry.Get("type").String(), entry.Get("url").String()
	if ours, known := typeNames[kind]; known {
		kind = ours
	}
	switch {
	case kind != "" || entry.Get("command") != nil:
		return kind
	case strings.HasSuffix(strings.TrimSuffix(url, "/"), "/sse") && !c.Entry.NoSSE:
		return "sse"
	}
	return "http"
}

// sourceText respells the variables in a host's text.
func (c Config) sourceText(text string) string {
	if c.Variables.Pattern == "" {
		return text
	}
	pattern := patterns[c.Variables.Pattern]
	return pattern.ReplaceAllStringFunc(text, func(written string) string {
		m := pattern.FindStringSubmatch(written)
		return "${" + cmp.Or(aliases[m[2]], m[1]+m[2]) + m[3] + "}"
	})
}

// mapTexts returns a copy of a value in which every scalar is a string, passed through f.
func mapTexts(n *data.Node, f func(string) string) *data.Node {
	mapped := *n
	if n.Kind == data.Scalar {
		mapped.Text, mapped.Quoted = f(n.Text), true
	}
	mapped.Items = nil
	for _, item := range n.Items {
		mapped.Items = append(mapped.Items, mapTexts(item, f))
	}
	return &mapped
}

// Meaning returns a line for each value of an entry, the same however the entry is spelled; "" for nil.
// The lines are digests, so they can be stored even if the entry holds a secret.
func (c Config) Meaning(entry *data.Node) string {
	if entry == nil {
		return ""
	}
	common, own := c.read(entry)
	return strings.Join(digests("", common.With("", own)), "\n")
}

func digests(at string, n *data.Node) (lines []string) {
	items := n.Items
	if n.Kind == data.Map {
		items = slices.SortedFunc(slices.Values(items), func(a, b *data.Node) int { return cmp.Compare(a.Key, b.Key) })
	}
	for _, item := range items {
		lines = append(lines, digests(fmt.Sprintf("%s%q", at, item.Key), item)...)
	}
	if len(items) == 0 {
		lines = append(lines, artefacts.Digest(at + n.Text)[:16])
	}
	return lines
}
