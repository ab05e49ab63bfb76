// Package names finds the identifiers, flags and variables in a text, and members such as
// store.Open (members.go). Most names are other people's, so one counts only if this repository declared it.
package names

import (
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	identifier = lazy.Compile(`^[A-Za-z_]\w{3,80}$`)
	// compound is an identifier of several words, which no sentence would hold by chance.
	compound = lazy.Compile(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]`)
	flag     = lazy.Compile(`^--[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	variable = lazy.Compile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
)

// Extract returns the names that a document holds.
func Extract(d *ref.Document) (found []ref.Reference) {
	for span := range d.Spans() {
		found = append(found, members(span)...)
		found = append(found, namesIn(span, inSpan)...)
	}
	for _, b := range d.Blocks {
		if isDraft := slices.Contains([]string{"markdown", "md", "diff"}, b.Language); isDraft {
			continue // it shows what to write, or what used to be
		}
		if b.IsCode() {
			sample := ref.Word{Text: d.Text[b.Start:b.End], Offset: b.Start}
			found = slices.Concat(found, inFiles(sample), calls(sample), namesIn(sample, inSample))
			continue
		}
		for _, stretch := range d.Prose(b) {
			found = append(found, namesIn(stretch, inProse)...)
		}
	}
	return found
}

// A place is how the text sets a name.
type place int

const (
	inProse place = iota
	inSample
	inSpan
)

// namesIn returns the flags and compound names in a text, and any name that fills a span.
func namesIn(text ref.Word, at place) (found []ref.Reference) {
	whole := strings.Trim(text.Text, "()@:#.$")
	for run := range text.Fields(`_-./\`) {
		isPlainWord := run.Text != whole && run.Text[1:] == strings.ToLower(run.Text[1:]) && !strings.ContainsAny(run.Text, "_-")
		if isPlainWord {
			continue // most are, and this spares them the patterns
		}
		if isPath := strings.ContainsAny(run.Text, `/\`) || filekind.IsSource(run.Text) || filekind.IsSettings(run.Text); isPath {
			continue
		}
		for w := range run.Fields("_-") {
			isName := (at == inSpan && w.Text == whole || compound.MatchString(w.Text)) && identifier.MatchString(w.Text)
			if isName || flag.MatchString(w.Text) {
				n := &name{text: w.Text, spellings: spellingsOf(w.Text), inSample: at == inSample}
				found = append(found, ref.Reference{Rule: "symbol", Subject: w.Text, Offset: w.Offset, Clues: inCode(n.spellings...), Claim: n})
			}
		}
	}
	return found
}

func inCode(words ...string) (clues []ref.Clue) {
	for _, word := range words {
		clues = append(clues, ref.Clue{Kind: ref.InCode, Text: word})
	}
	return clues
}

// spellingsOf returns the words that code may hold for a name: parsers make --dry-run from dry_run or dryRun,
// and APP_LOG_LEVEL from log_level.
func spellingsOf(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(strings.TrimPrefix(name, "--no-")), func(r rune) bool { return r == '-' || r == '_' })
	switch {
	case flag.MatchString(name):
		camel := words[0]
		for _, word := range words[1:] {
			camel += strings.ToUpper(word[:1]) + word[1:]
		}
		return slices.Compact([]string{name[len("--"):], strings.Join(words, "-"), strings.Join(words, "_"), camel, strings.ToUpper(camel[:1]) + camel[1:]})
	case variable.MatchString(name) && len(words) > 2:
		rest := strings.Join(words[1:], "_")
		return []string{name, rest, strings.ToUpper(rest)}
	}
	return []string{name}
}

// A name is an identifier, a flag or a variable.
type name struct {
	text      string
	spellings []string
	inSample  bool
}

// Resolve gives today's code the benefit of any mention. An earlier commit must have declared the name.
func (n *name) Resolve(s *snapshot.Snapshot) ref.Match {
	var holders []string
	for _, word := range n.spellings {
		holders = append(holders, s.Holding(word)...)
	}
	switch {
	case len(holders) == 0 && len(s.Named(n.text)) == 0:
		return ref.Match{State: ref.Absent}
	case !s.Past, slices.ContainsFunc(holders, func(file string) bool { return n.declaredIn(s, file) }):
		return ref.Match{State: ref.Found}
	}
	return ref.Match{}
}

// keywords start a definition in the languages that have no outline.
const keywords = `def|defp|defmodule|defmacro|defn|function|fn|func|fun|sub|class|struct|enum|interface|trait|object|mixin|type|const|module`

func (n *name) declaredIn(s *snapshot.Snapshot, file string) bool {
	// What a sample makes up, a test or another sample may have made up too.
	borrowed := !snapshot.IsOwn(file) || n.inSample && filekind.IsTest(file)
	isCode := filekind.Language(file) != "" || strings.HasPrefix(s.Text(file), "#!")
	if borrowed || !isCode {
		return false
	}
	word := regexp.QuoteMeta(n.text)
	holds := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(s.Text(file)) }
	switch o := outlineOf(s, file); {
	case flag.MatchString(n.text):
		return !filekind.IsTest(file) && holds(`(?i:option|flag|arg|long|case|==).*["'](--)?`+word[len("--"):]+`["' =]|(?m:^[\s|\w-]*)`+word+`[|)]`)
	case variable.MatchString(n.text) && holds(`["'`+"`"+`]`+word+`["'`+"`"+`]|env\.`+word+`\b|\$\{`+word+`:`):
		return true
	case o != nil:
		return slices.ContainsFunc(o.Definitions, func(d code.Definition) bool { return d.Name == n.text && d.Kind != graph.TestCase })
	}
	return holds(`\b(` + keywords + `)\s+([\w.]+[.:])?` + word + `\b|(?m:^\s*)` + word + `\(\) \{`)
}

type outlineKey string

func outlineOf(s *snapshot.Snapshot, file string) *code.Outline {
	return snapshot.Memo(s, outlineKey(file), func() *code.Outline { return code.OutlineOf(file, s.Text(file)) })
}

func (n *name) Explain(*snapshot.Snapshot) ref.Fault {
	return ref.Fault{Message: n.text + " is in no source file"}
}
