package wiring

import (
	"errors"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	errUnsafe = errors.New("cannot be edited without changing something else, so nothing was written; edit the entry by hand")

	restOfLine  = lazy.Compile(`^[ \t]*(//[^\r\n]*)?\r?\n`)
	firstIndent = lazy.Compile(`\n([ \t]+)"`)
)

// Put returns the file with a server's entry added or changed, or removed if entry is nil.
// Only the values that differ are rewritten, so comments and layout stay.
func (c Config) Put(name string, entry *data.Node) (Config, error) {
	next, err := c.set([]string{c.host.Key, name}, entry)
	changedOthers := c.exists && !next.others(name).Equal(c.others(name))
	if err != nil || changedOthers || !next.Servers().Get(name).Equal(entry) {
		return c, errUnsafe
	}
	if old := c.Servers().Get(name); entry == nil && old != nil {
		return c.beforeAdding(name, old, next), nil
	}
	return next, nil
}

// others returns all that the file says, apart from the server called name.
func (c Config) others(name string) *data.Node {
	return c.tree.With(c.host.Key, c.Servers().With(name, nil))
}

// set gives the member at a path of keys a value, or removes it.
func (c Config) set(path []string, want *data.Node) (_ Config, err error) {
	old := c.tree.Get(path...)
	switch {
	case old.Equal(want):
		return c, nil
	case old == nil:
		return c.with(c.insert(path, want))
	case want == nil:
		return c.cutAll(path)
	case want.Kind == data.Map && slices.ContainsFunc(old.Members(), isAssigned):
		// Adding comes first, since a new line of TOML is placed beside an old one.
		for _, m := range slices.Concat(want.Items, old.Items) {
			if c, err = c.set(append(slices.Clip(path), m.Key), want.Get(m.Key)); err != nil {
				break
			}
		}
		return c, err
	case isAssigned(old):
		return c.with(c.text[:old.Start] + c.host.value(want, "") + c.text[old.End:])
	}
	if c, err = c.cutAll(path); err != nil {
		return c, err
	}
	return c.with(c.insert(path, want))
}

// isAssigned tells a member that is written as a key and a value from a TOML table that headers or dotted keys make.
func isAssigned(n *data.Node) bool { return n.Key != "" && n.KeyStart != n.Start }

// braced tells an object or inline table from a table of headers and dotted keys.
func (c Config) braced(n *data.Node) bool {
	return n != nil && strings.HasPrefix(c.text[n.Start:], "{")
}

// insert returns the text with a member that it lacks. No two files give the same
// result: an object that was there but empty is filled in another layout than
// one made here. That is how beforeAdding knows, with no record, how much to take away.
func (c Config) insert(path []string, value *data.Node) string {
	h, nl := c.host, c.newline()
	last := len(path) - 1
	key, parent, isServer := path[last], c.tree.Get(path[:last]...), last == 1
	switch {
	case !c.exists:
		return h.Snippet(key, value)
	case c.braced(parent):
		return c.insertInBraces(parent, key, value, isServer)
	case h.toml() && !isServer:
		return c.insertLine(parent, key, value)
	case h.toml():
		table := strings.ReplaceAll(h.table(key, value), "\n", nl)
		if c.text == "" || strings.HasSuffix(c.text, "\n") {
			return c.text + nl + table + nl
		}
		return c.text + nl + nl + table
	}
	servers := parent.With(key, value)
	if c.tree == nil {
		return c.text + nl + h.value(c.tree.With(h.Key, servers), "")
	}
	return c.insertInBraces(c.tree, h.Key, servers, true)
}

// insertInBraces adds a member on a line of its own, unless the object has none such. One that goes
// first gives no line of the user's a comma; any other goes last, where a reader expects it.
func (c Config) insertInBraces(into *data.Node, key string, value *data.Node, first bool) string {
	h, nl := c.host, c.newline()
	at, comma, unit := into.Start+1, ",", "  "
	if m := firstIndent.FindStringSubmatch(c.text); m != nil {
		unit = m[1]
	}
	margin, inner := c.margin(into.Start)+unit, ""
	if len(into.Items) == 0 {
		comma = ""
	} else {
		margin, inner = c.margin(into.Items[0].KeyStart), unit
	}
	end := restOfLine.FindString(c.text[at:])
	if end == "" || h.toml() {
		return c.text[:at] + h.member(key, value, "") + comma + c.text[at:]
	}
	line := margin + strings.ReplaceAll(h.member(key, value, inner), "\n", nl+margin)
	if !first && len(into.Items) > 0 {
		at = into.Items[len(into.Items)-1].End
		return c.text[:at] + "," + nl + line + c.text[at:]
	}
	at += len(end)
	return c.text[:at] + line + comma + nl + c.text[at:]
}

// insertLine adds an assignment to a TOML table, below its last one and with the same dotted keys before it.
func (c Config) insertLine(table *data.Node, key string, value *data.Node) string {
	for _, above := range slices.Backward(table.Members()) {
		if !isAssigned(above) {
			continue
		}
		written := c.text[above.KeyStart:above.Start]
		prefix := strings.TrimRight(written[:max(strings.LastIndex(written, above.Key), 0)], `"'`)
		at := above.End + strings.IndexAny(c.text[above.End:]+"\n", "\r\n")
		return c.text[:at] + c.newline() + c.margin(above.KeyStart) + prefix + c.host.member(key, value, "") + c.text[at:]
	}
	return c.text
}

// margin returns the indentation of the line that holds an offset.
func (c Config) margin(at int) string {
	line := c.text[strings.LastIndexByte(c.text[:at], '\n')+1 : at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// beforeAdding returns the file as it was before insert gave it a server: where that made the
// servers' object, the top one or the file, and they are unchanged, they go too. Otherwise it returns rest.
func (c Config) beforeAdding(name string, entry *data.Node, rest Config) Config {
	if c.host.Snippet(name, entry) == string(c.Bytes()) {
		return Config{host: c.host}
	}
	if c.host.toml() {
		return rest
	}
	bare := strings.TrimSuffix(c.text[:c.tree.Start], "\n")
	for _, text := range []string{strings.TrimSuffix(bare, "\r"), bare, c.cutMember(c.tree, c.Servers())} {
		earlier, err := c.with(text)
		if err == nil && earlier.Servers() == nil && earlier.insert([]string{c.host.Key, name}, entry) == c.text {
			return earlier
		}
	}
	return rest
}

// appendItem puts an item last, since Codex knows the hooks that it trusts by their places.
// The space in a list that was empty tells cutHook to leave the list.
func (c Config) appendItem(list, item *data.Node) string {
	at, lead := list.Start+1, " "
	if len(list.Items) > 0 {
		last := list.Items[len(list.Items)-1]
		if at, lead = last.End, ", "; last.Line > list.Line {
			lead = "," + c.newline() + c.margin(last.Start)
		}
	}
	return c.text[:at] + lead + c.host.value(item, "") + c.text[at:]
}
