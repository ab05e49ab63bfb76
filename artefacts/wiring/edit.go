package wiring

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	restOfLine  = lazy.Compile(`^[ \t]*(//[^\r\n]*)?\r?\n`)
	firstIndent = lazy.Compile(`\n([ \t]+)"`)
	gap         = lazy.Compile(`^(\s|(//|#)[^\r\n]*|/\*(?s:.*?)\*/)*`) // what may lie between two tokens
	headerLine  = lazy.Compile(`(?m)^[ \t]*(\[[^\r\n#]*\])`)
)

// A server is an entry to write.
type server struct {
	name, command string
	args          []string
}

func (h Host) quote(s string) string {
	if h.toml() {
		return data.QuoteTOML(s)
	}
	return strings.TrimSpace(string(artefacts.EncodeJSON(s)))
}

func (h Host) pair(key, value string) string {
	if h.toml() {
		return key + " = " + value
	}
	return h.quote(key) + ": " + value
}

func (h Host) fields(s server) (fields []string) {
	if h.Typed {
		fields = append(fields, h.pair("type", h.quote("stdio")))
	}
	var args []string
	for _, arg := range s.args {
		args = append(args, h.quote(arg))
	}
	return append(fields, h.pair("command", h.quote(s.command)), h.pair("args", "["+strings.Join(args, ", ")+"]"))
}

// object writes members on lines of their own, or on one line if indent is "".
func object(indent string, members ...string) string {
	if indent == "" {
		return "{ " + strings.Join(members, ", ") + " }"
	}
	return "{" + strings.ReplaceAll("\n"+strings.Join(members, ",\n"), "\n", "\n"+indent) + "\n}"
}

// add returns the text with a server that it lacks. No two files give the same
// result: an object that was there but empty is filled in another layout than
// one made here. That is how remove knows, with no record, how much to take away.
func (c config) add(s server) string {
	h, nl := c.host, c.newline()
	into := cmp.Or(c.servers(), c.tree)
	if h.toml() && (into == nil || !c.braced(into)) {
		table := "[" + h.Key + "." + s.name + "]" + nl + strings.Join(h.fields(s), nl)
		switch {
		case !c.exists:
			return table + nl
		case c.text == "" || strings.HasSuffix(c.text, "\n"):
			return c.text + nl + table + nl
		}
		return c.text + nl + nl + table
	}
	member := func(indent string) string {
		entry := h.pair(s.name, object(indent, h.fields(s)...))
		if c.servers() == nil {
			return h.pair(h.Key, object(indent, entry))
		}
		return entry
	}
	switch {
	case !c.exists:
		return object("  ", member("  ")) + nl
	case into == nil:
		return c.text + nl + object("", member(""))
	}
	// The new member goes first, so that no line of the user's gains a comma.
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
		return c.text[:at] + member("") + comma + c.text[at:]
	}
	at += len(end)
	return c.text[:at] + margin + strings.ReplaceAll(member(inner), "\n", nl+margin) + comma + nl + c.text[at:]
}

// margin returns the indentation of the line that holds an offset.
func (c config) margin(at int) string {
	line := c.text[strings.LastIndexByte(c.text[:at], '\n')+1 : at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// braced tells an object or inline table from a table of headers and dotted keys.
func (c config) braced(n *data.Node) bool { return strings.HasPrefix(c.text[n.Start:], "{") }

// remove returns the file without the server named in s. Where add made the
// servers' object, the top one or the file, and they are unchanged, they go too.
func (c config) remove(s server) (config, error) {
	rest, err := c, error(nil)
	for err == nil && rest.servers().Get(s.name) != nil {
		text := rest.cutPart(s.name)
		if text == rest.text {
			return c, errUnsafe
		}
		rest, err = rest.with(text)
	}
	if err != nil {
		return c, errUnsafe
	}
	if (config{host: c.host}).add(s) == string(c.encode()) {
		return config{host: c.host}, nil
	}
	if !c.host.toml() {
		bare := strings.TrimSuffix(c.text[:c.tree.Start], "\n")
		for _, text := range []string{strings.TrimSuffix(bare, "\r"), bare, c.cutMember(c.tree, c.servers())} {
			if earlier, err := c.with(text); err == nil && earlier.servers() == nil && earlier.add(s) == c.text {
				return earlier, nil
			}
		}
	}
	return rest, nil
}

// cutPart takes out one assignment or header of a server. TOML may scatter these over the file.
func (c config) cutPart(name string) string {
	servers := c.servers()
	if parts := assignments(servers.Get(name)); len(parts) > 0 && c.braced(servers) {
		return c.cutMember(servers, parts[0])
	} else if len(parts) > 0 {
		return cut(c.text, parts[0].KeyStart, parts[0].End)
	}
	for _, m := range headerLine.FindAllStringSubmatchIndex(c.text, -1) {
		start, end := m[2], m[3]
		// A line that only looks like a header, in a long string, has no whole document before it.
		if header, _ := data.ParseTOML(c.text[start:end]); header.Get(c.host.Key, name) == nil {
			continue
		} else if _, err := data.ParseTOML(c.text[:start]); err != nil {
			continue
		}
		if nl := c.newline(); strings.HasSuffix("\n"+c.text[:start], "\n"+nl) {
			start -= len(nl) // the blank line above belongs to the table
		}
		return cut(c.text, start, end)
	}
	return c.text
}

// assignments returns the members, from n down, that are written as a key and a value.
func assignments(n *data.Node) (found []*data.Node) {
	if n.Key != "" && n.KeyStart != n.Start {
		return []*data.Node{n}
	}
	for _, item := range n.Items {
		found = append(found, assignments(item)...)
	}
	return found
}

// cutMember takes a member out of braces, with the comma after it or else the one before.
func (c config) cutMember(parent, n *data.Node) string {
	next := func(at int) int { return at + len(gap.FindString(c.text[at:])) }
	if at := next(n.End); c.text[at] == ',' {
		return cut(c.text[:at]+c.text[at+1:], n.KeyStart, n.End)
	}
	text := cut(c.text, n.KeyStart, n.End)
	for _, item := range parent.Items {
		for _, other := range assignments(item) {
			if at := next(other.End); c.text[at] == ',' && next(at+1) == n.KeyStart {
				return text[:at] + text[at+1:]
			}
		}
	}
	return text
}

// cut deletes a span, and its line if nothing else is on it.
func cut(text string, start, end int) string {
	before, after := strings.TrimRight(text[:start], " \t"), strings.TrimLeft(text[end:], " \t")
	if before == "" || strings.HasSuffix(before, "\n") {
		if after == "" {
			return strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
		}
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(after, "\r"), "\n"); ok {
			return before + rest
		}
	}
	return text[:start] + text[end:]
}

// repoint returns the text with an entry's --repo-root leading to dir. It adds a
// missing one and corrects another folder's path; all else is the user's choice.
func (c config) repoint(n *data.Node, dir string) string {
	h, e, args := c.host, entryOf(n), n.Get("args")
	if !isProgram(e.Command) || !slices.Contains(e.Args, "serve") || len(e.Args) != len(args.Items) {
		return c.text
	}
	switch i, root := rootArg(e.Args); {
	case i < 0 && h.RootEnv == "" && e.Cwd == "":
		at := args.Items[len(args.Items)-1].End
		return c.text[:at] + ", " + h.quote(rootFlag) + ", " + h.quote(h.root(dir)) + c.text[at:]
	case absolute.MatchString(root) && !sameFolder(root, dir):
		value := strings.TrimSuffix(e.Args[i], root) + cmp.Or(h.root(dir), "${"+h.RootEnv+":-.}")
		return c.text[:args.Items[i].Start] + h.quote(value) + c.text[args.Items[i].End:]
	}
	return c.text
}

// absolute matches the paths of either system, since the file may be a colleague's.
var absolute = lazy.Compile(`^([A-Za-z]:)?[/\\]`)
