package rules

import (
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// sourceLayout lets a source be rewritten as a host file is, around what did not change.
var sourceLayout = &layout{kind: instructions.RuleSource, scopeKey: "globs"}

// document is the inverse of parseSource.
func (s *Source) document() *document {
	matter := yamlKey("description", s.Description) + yamlList("globs", s.Globs, strconv.Quote)
	if s.onDemand {
		matter += "always: false\n"
	}
	if s.ReadOnly {
		matter += "read-only: true\n"
	}
	matter += yamlList("hosts", s.Hosts, data.QuoteYAML) + yamlList("from", s.from, strconv.Quote)
	for _, id := range hosts.Names() {
		if s.extra[id] != "" {
			matter += id + ": |\n"
		}
		for line := range strings.Lines(s.extra[id]) {
			matter += "  " + line
		}
	}
	entries, _ := front.Entries(matter, 1)
	doc := &document{entries: append(entries, s.unknown...), body: s.Body, trail: "\n"}
	if doc.fenced = len(doc.entries) > 0 || strings.HasPrefix(s.Body, "---"); doc.fenced {
		doc.lead = "\n"
	}
	return doc
}

// save plans to write a source, or to remove it if it has no text left.
func (j *Job) save(repo *artefacts.Repo, s *Source) error {
	real, err := instructions.RealPath(repo, s.Path)
	if err != nil {
		return err
	}
	if !repo.Exists(real) {
		j.put(real, nil, []byte(sourceLayout.encode(s.document())), false)
		return nil
	}
	raw, err := repo.ReadFile(real)
	if err != nil {
		return err
	}
	if s.Body == "" {
		j.put(s.Path, raw, nil, true)
		return nil
	}
	text, err := artefacts.Decode(real, raw)
	if err != nil {
		return err
	}
	lead, _, trail := trimBody(text)
	next := lead + s.Body + trail
	if s.Kind != Nested {
		old, err := sourceLayout.parse(real, text)
		if err != nil {
			return err
		}
		next = sourceLayout.encode(sourceLayout.layOutAs(s.document(), old))
	}
	j.put(real, raw, artefacts.EncodeLike(next, raw), len(linesLacking(next, text)) > 0)
	return nil
}

// keepExtra records where a host file's front matter differs from what the source alone would give.
func (s *Source) keepExtra(l *layout, d *document) {
	delete(s.extra, l.host)
	ours, err := l.build(s, d.body)
	if err != nil || l.plain() {
		return
	}
	says := func(doc *document, key string) string {
		var values []string
		for _, e := range doc.entries {
			if value := l.canonical(e); e.Key == key && value != "" {
				values = append(values, value)
			}
		}
		return strings.Join(values, "\n")
	}
	for _, e := range ours.entries {
		if says(ours, e.Key) != "" && says(d, e.Key) == "" {
			s.extra[l.host] += l.leaveOut(e.Key)
		}
	}
	for _, e := range d.entries {
		if l.canonical(e) != "" && says(d, e.Key) != says(ours, e.Key) && !(l.toml() && e.Key == instructionsKey) {
			s.extra[l.host] += e.Raw
		}
	}
}

// rendersAs reports whether the source, once saved and read again, makes a document that means the same as d.
func (s *Source) rendersAs(l *layout, d *document) bool {
	saved, err := parseSource(s.Path, sourceLayout.encode(s.document()))
	if err != nil {
		return false
	}
	doc, err := l.build(saved, d.body)
	if err != nil {
		return false
	}
	doc, err = l.parse(s.Path, l.encode(doc))
	return err == nil && saved.Body == s.Body && l.meaning(doc) == l.meaning(d)
}
