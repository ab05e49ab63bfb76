package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// sourceKeys are the keys of each kind of source, besides one for each host.
var sourceKeys = map[Kind][]string{
	Rule:    {"description", "globs", "always", "hosts", "from"},
	Persona: {"description", "read-only", "hosts", "from"},
}

// readKeys stores a source's front matter. Whatever is nearly a key is an error:
// passing over one would turn a scoped rule always on, or let a read-only persona write.
func (s *Source) readKeys(doc *front.Doc) error {
	fault := func(line int, cause, remedy string) error {
		return &artefacts.Error{Path: s.Path, Line: line, Cause: cause, Remedy: remedy}
	}
	stray, seen := doc.Tail, map[string]bool{}
	if len(doc.Entries) > 0 {
		stray = doc.Entries[0].Above
	}
	for line := range strings.Lines(stray) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return fault(2, fmt.Sprintf("front matter holds %q where a key should be", line),
				`write "key: value" from the start of the line, or move the text below the closing ---`)
		}
	}
	for _, e := range doc.Entries {
		if n, meant := s.swallowedKey(e); meant != "" {
			return fault(e.Line+n, fmt.Sprintf("this line is nearly the key %q, but is part of %q", meant, e.Key),
				fmt.Sprintf("write %q at the very start of the line, or put the text in quotes", meant+": "))
		}
		key := strings.ToLower(e.Key)
		cause, remedy := s.set(key, e)
		if seen[key] {
			cause, remedy = "appears twice", "keep one"
		}
		if seen[key] = true; cause != "" {
			return fault(e.Line, fmt.Sprintf("%q %s", e.Key, cause), remedy)
		}
	}
	return nil
}

// hostSpellings are keys that people bring from a host's own format, without their hyphens and spaces.
var hostSpellings = map[string]string{"paths": "globs", "applyto": "globs", "alwaysapply": "always", "targets": "hosts"}

// meantKey returns the key that a word is another spelling of, or "".
func (s *Source) meantKey(word string) string {
	bare := func(word string) string { return strings.ReplaceAll(slug(word), "-", "") }
	for _, key := range sourceKeys[s.Kind] {
		if bare(key) == cmp.Or(hostSpellings[bare(word)], bare(word)) {
			return key
		}
	}
	for _, h := range hosts.All {
		isLimit := func(key string) bool { return bare(key) == bare(word) }
		if s.Kind == Persona && slices.ContainsFunc(h.Personas.Limits.Keys(), isLimit) {
			return "read-only"
		}
	}
	return ""
}

// nearKeys are the shapes of a line that was meant as a key. Without a colon
// or =, the value must be one that prose would not hold.
var nearKeys = []lazy.Regexp{
	lazy.Compile(`^[\s\pZ*-]*["']?(\w+(?:[ -]\w+)?)["']?\s*[:=：]`),
	lazy.Compile(`(?i)^[\s\pZ-]*(\w+(?:[ -]only)?)[\s;]+(?:true|false|yes|no|[\["].*|\S*[*/]\S*)\s*$`),
	lazy.Compile(`(?i)^[\s\pZ-]*(read[_-]?only)\s*$`),
}

// swallowedKey returns the first later line of an entry that was meant as a key of its own, counted from 0, and that key.
func (s *Source) swallowedKey(e front.Entry) (line int, meant string) {
	_, value, _ := strings.Cut(e.Raw, ":")
	quoted := strings.IndexAny(strings.TrimSpace(value), `"'`) == 0
	if e.Strict && (quoted || hosts.Get(strings.ToLower(e.Key)).Name != "") {
		return 0, ""
	}
	for n, text := range strings.Split(e.Raw, "\n")[1:] {
		for _, shape := range nearKeys {
			m := shape.FindStringSubmatch(text)
			if m == nil {
				continue
			}
			word := m[1]
			if host := hosts.Get(word).Name; host != "" && strings.HasSuffix(text, "|") {
				return n + 1, host
			}
			if meant = s.meantKey(word); meant == "" && !strings.Contains(strings.TrimSpace(text[len(m[0]):]), " ") {
				meant = artefacts.Nearest(word, sourceKeys[s.Kind])
			}
			if meant != "" {
				return n + 1, meant
			}
		}
	}
	return 0, ""
}

// set stores one key of the front matter, or says what is wrong with it.
func (s *Source) set(key string, e front.Entry) (cause, remedy string) {
	known := sourceKeys[s.Kind]
	if hosts.Get(key).Name != "" {
		if e.Value.Kind != data.Scalar || !e.Strict {
			return "must be a block of that host's front matter", "write " + key + ": | and indent the lines under it"
		}
		s.extra[key] = strings.TrimRight(e.Value.Text, "\n") + "\n"
		return "", ""
	}
	if !slices.Contains(known, key) {
		if meant := cmp.Or(s.meantKey(key), artefacts.Nearest(key, known)); meant != "" {
			return "is not a key here", fmt.Sprintf("write %q, or indent it under a line such as \"claude: |\"", meant)
		}
		s.unknown = append(s.unknown, e)
		return "", ""
	}
	if e.Value.Kind == data.Map && key != "globs" {
		return "cannot hold a mapping", "put its value in quotes"
	}
	switch key {
	case "description":
		if e.Value.Kind == data.List {
			return "cannot hold a list", "put its value in quotes"
		}
		s.Description = strings.TrimSpace(e.Value.String())
	case "globs":
		s.Globs = instructions.Globs(&e)
		if slices.ContainsFunc(s.Globs, func(g string) bool { return strings.ContainsFunc(g, unicode.IsControl) }) {
			return "holds a line break or control character", "list one pattern per item"
		}
		if slices.ContainsFunc(s.Globs, func(g string) bool { return strings.HasPrefix(g, "[") && !strings.Contains(g, "]") }) {
			return "opens a list and does not close it", "add the ]"
		}
	case "always", "read-only":
		on, ok := front.Booleans[strings.ToLower(e.Value.String())]
		if !ok {
			return "must be true or false", "correct its value"
		}
		if key == "always" {
			s.onDemand = !on
		} else {
			s.ReadOnly = on
		}
	case "hosts":
		var err error
		if s.Hosts, err = hosts.Parse(splitWords(strings.Join(e.Value.Strings(), ","))); err != nil {
			return "names an " + err.Error(), "correct or remove it"
		}
	case "from":
		s.from = e.Value.Strings()
		for _, name := range s.from {
			if l := layoutOf(name); l == nil || l.holds() != s.Kind {
				return fmt.Sprintf("names %q, which no host reads as this kind of file", name), "correct or remove it"
			}
		}
	}
	return "", ""
}

// splitWords reads a list of names, however it is written.
func splitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", \"'[]\n", r) })
}
