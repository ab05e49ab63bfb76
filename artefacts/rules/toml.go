package rules

import (
	"errors"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

const (
	instructionsKey = "developer_instructions" // where a Codex persona keeps its body
	tablesKey       = "[tables]"               // stands for all from the first table header on
)

// parseTOML reads a Codex persona as a document whose keys are its front matter.
func parseTOML(name, text string) (*document, error) {
	rest, banner := cutBanner(text)
	doc := &document{banner: banner}
	var err error
	var syntax *data.SyntaxError
	if doc.entries, doc.tail, err = tomlEntries(rest); errors.As(err, &syntax) {
		line := syntax.Line + strings.Count(text, "\n") - strings.Count(rest, "\n")
		return nil, &artefacts.Error{Path: name, Line: line, Cause: syntax.Cause, Remedy: "correct the TOML"}
	}
	_, doc.body, _ = trimBody(doc.value(instructionsKey).String())
	return doc, err
}

// tomlEntries cuts a TOML text into its top-level keys, keeping every line.
func tomlEntries(text string) (entries []front.Entry, tail string, err error) {
	root, err := data.ParseTOML(text)
	if err != nil {
		return nil, "", err
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, "\n") + "\n"))
	members, next := root.Members(), 0
	for i, m := range members {
		start := max(m.Line-1, next)
		e := front.Entry{Key: m.Key, Line: m.Line, Above: strings.Join(lines[next:start], ""), Value: m, Strict: true}
		if strings.HasPrefix(strings.TrimSpace(lines[m.Line-1]), "[") {
			e.Key, e.Raw, e.Value = tablesKey, strings.Join(lines[start:], ""), &data.Node{Kind: data.Map, Items: members[i:]}
			return append(entries, e), "", nil
		}
		next = max(m.EndLine, start)
		e.Raw = strings.Join(lines[start:next], "")
		entries = append(entries, e)
	}
	return entries, strings.Join(lines[next:], ""), nil
}
