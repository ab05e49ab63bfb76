package rules

import (
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// A document is one file, in parts that can be compared and replaced alone.
type document struct {
	entries []front.Entry
	tail    string // comments after the last entry
	fenced  bool   // it has the lines that enclose front matter, even with nothing between
	banner  string // the line that names its source, or ""
	body    string
	lead    string // blank lines before the body
	trail   string // white space after it
}

const (
	bannerStart = instructions.BannerStart
	bannerEnd   = `. Edit it there, or keep an edit made here with "cortexbuild import".`
)

// bannerLine is a comment, which Claude strips and Codex's strict TOML accepts.
func (l *layout) bannerLine(source string) string {
	if l.toml() {
		return "# " + bannerStart + source + bannerEnd + "\n"
	}
	return "<!-- " + bannerStart + strings.ReplaceAll(source, ">", "%3E") + bannerEnd + " -->\n"
}

// cutBanner removes our banner, wherever an edit has left it, with the blank line after it.
func cutBanner(text string) (rest, banner string) {
	at := 0
	for line := range strings.Lines(text) {
		if words := strings.Trim(line, "<!->#\n "); strings.HasPrefix(words, bannerStart) && strings.HasSuffix(words, bannerEnd) {
			before, after := text[:at], text[at+len(line):]
			if before == "" || strings.HasSuffix(before, "\n\n") {
				after = strings.TrimPrefix(after, "\n")
			}
			return before + after, strings.TrimSuffix(line, "\n") + "\n"
		}
		at += len(line)
	}
	return text, ""
}

func hasBanner(text string) bool {
	_, banner := cutBanner(text)
	return banner != ""
}

// trimBody splits the white space from both ends of a text, keeping the first line's indent.
func trimBody(text string) (lead, body, trail string) {
	body = strings.TrimRight(text, " \t\n")
	start := strings.LastIndex(body[:len(body)-len(strings.TrimLeft(body, " \t\n"))], "\n") + 1
	return body[:start], body[start:], text[len(body):]
}

// parse reads a file of this layout.
func (l *layout) parse(name, text string) (*document, error) {
	if l == skillLayout {
		return parseSkillFile(text), nil
	}
	if l.toml() {
		return parseTOML(name, text)
	}
	doc := &document{}
	if !l.plain() {
		parsed, err := front.Parse(name, text)
		if err != nil {
			return nil, err
		}
		doc.entries, doc.tail, doc.fenced, text = parsed.Entries, parsed.Tail, parsed.Present, parsed.Body
	}
	text, doc.banner = cutBanner(text)
	doc.lead, doc.body, doc.trail = trimBody(text)
	return doc, nil
}

// entries reads front matter in this layout's syntax.
func (l *layout) entries(text string) ([]front.Entry, error) {
	if l.toml() {
		entries, _, err := tomlEntries(text)
		return entries, err
	}
	entries, _ := front.Entries(text, 1)
	return entries, nil
}

// build returns the document for a source and its body as this host should see it.
// The source's own keys for the host replace ours; an empty one leaves ours out.
func (l *layout) build(s *Source, body string) (*document, error) {
	doc := &document{body: body, trail: "\n"}
	if l.plain() {
		return doc, nil
	}
	matter := l.matter(s)
	if l.toml() {
		matter += instructionsKey + " = " + data.QuoteTOML(body+"\n") + "\n"
	}
	ours, err := l.entries(matter)
	if err != nil {
		return nil, err
	}
	extra, err := l.entries(s.extra[l.host])
	if err != nil {
		return nil, err
	}
	doc.entries = slices.DeleteFunc(ours, func(e front.Entry) bool { return slices.ContainsFunc(extra, sameKey(e)) })
	for _, e := range extra {
		if e.Raw != l.leaveOut(e.Key) && e.Value.Kind != data.Null {
			doc.entries = append(doc.entries, e)
		}
	}
	if doc.fenced = len(doc.entries) > 0 || strings.HasPrefix(body, "---"); doc.fenced {
		doc.lead = "\n"
	}
	return doc, nil
}

// leaveOut returns the line of a source's block that leaves one of our keys out.
func (l *layout) leaveOut(key string) string {
	if l.toml() {
		return key + ` = ""` + "\n"
	}
	return key + ":\n"
}

func sameKey(e front.Entry) func(front.Entry) bool {
	return func(other front.Entry) bool { return other.Key == e.Key }
}

// get returns a document's first entry with that key, or nil.
func (d *document) get(key string) *front.Entry {
	return (&front.Doc{Entries: d.entries}).Get(key)
}

// with returns a copy of the document in which e, which may be nil, replaces the entry with its key.
func (d *document) with(e *front.Entry) *document {
	changed := *d
	changed.entries = slices.Clone(d.entries)
	if e != nil && d.get(e.Key) != nil {
		*changed.get(e.Key) = *e
	}
	return &changed
}

// value returns what a key holds, or nil.
func (d *document) value(key string) *data.Node {
	if e := d.get(key); e != nil {
		return e.Value
	}
	return nil
}

// encode writes a document as text.
func (l *layout) encode(d *document) string {
	var matter, tables string
	for _, e := range d.entries {
		if e.Key == tablesKey { // a plain key after a table would belong to it
			tables = e.Above + e.Raw
		} else {
			matter += e.Above + e.Raw
		}
	}
	if l.toml() {
		return d.banner + matter + tables + d.tail
	}
	text := d.lead
	if d.fenced {
		text = "---\n" + matter + d.tail + "---\n" + text
	}
	if d.banner != "" {
		text += d.banner + "\n"
	}
	return text + d.body + d.trail
}

// meaning is what a document tells its host. Layout, comments, quoting, the
// order of keys and our banner are no part of it, so a formatter causes no drift.
func (l *layout) meaning(d *document) string {
	var lines []string
	for _, e := range d.entries {
		if value := l.canonical(e); value != "" {
			lines = append(lines, e.Key+": "+value+"\n")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "") + "\n" + d.body
}

// canonical spells an entry's value one way; "" if the entry says nothing.
func (l *layout) canonical(e front.Entry) string {
	switch {
	case e.Key == l.scopeKey:
		return commaGlobs(instructions.Globs(&e))
	case e.Key == hosts.Get(l.host).Rules.AlwaysKey && !e.IsTrue():
		return ""
	case e.Value.Kind == data.Null, e.Key == "description" && spell(e.Value) == `""`:
		return ""
	}
	return spell(e.Value)
}

func spell(n *data.Node) string {
	if n.Kind != data.List && n.Kind != data.Map {
		return strconv.Quote(strings.TrimSpace(n.Text))
	}
	var items []string
	for _, item := range n.Items {
		items = append(items, item.Key+"="+spell(item))
	}
	if n.Kind == data.Map {
		slices.Sort(items)
	}
	return "[" + strings.Join(items, ",") + "]"
}

// layOutAs returns d laid out as old is: what did not change keeps its bytes, and comments stay.
func (l *layout) layOutAs(d, old *document) *document {
	merged := &document{fenced: d.fenced || old.fenced, body: d.body, lead: old.lead, trail: old.trail}
	if old.banner != "" {
		merged.banner = d.banner
	}
	rest := slices.Clone(d.entries)
	for _, e := range old.entries {
		e.Above, merged.tail = merged.tail+e.Above, ""
		if i := slices.IndexFunc(rest, sameKey(e)); i >= 0 {
			if l.canonical(rest[i]) != l.canonical(e) {
				e.Raw, e.Value, e.Strict = rest[i].Raw, rest[i].Value, rest[i].Strict
			}
			rest = slices.Delete(rest, i, i+1)
		} else if l.canonical(e) != "" {
			merged.tail = e.Above
			continue
		}
		merged.entries = append(merged.entries, e)
	}
	rest = slices.DeleteFunc(rest, func(e front.Entry) bool { return l.canonical(e) == "" })
	merged.entries, merged.tail = append(merged.entries, rest...), merged.tail+old.tail
	return merged
}

// asSource returns what a document says in a source's terms. It is the inverse of matter.
func (l *layout) asSource(d *document) *Source {
	s := &Source{Body: d.body, Description: strings.TrimSpace(d.value("description").String()), extra: map[string]string{}}
	if s.Kind = l.holds(); s.Kind == Persona {
		s.ReadOnly = limitOf(hosts.Get(l.host).Personas.Limits, d).takes == hosts.Write
		return s
	}
	if l.kind == instructions.Scoped {
		globs, always := instructions.Scope(hosts.Get(l.host).Rules, &front.Doc{Entries: d.entries})
		s.Globs, s.onDemand = globs, len(globs) == 0 && !always
	}
	return s
}
