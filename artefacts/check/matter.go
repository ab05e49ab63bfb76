package check

import (
	"fmt"
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// matter checks the syntax of the front matter, and returns nil if it has no end.
func (f *file) matter() *front.Doc {
	f = f.under("front-matter")
	doc, err := front.Parse(f.Path, f.text)
	if err != nil {
		f.addError(Error, err)
		return nil
	}
	seen := map[string]bool{}
	for _, e := range doc.Entries {
		if severity := f.yamlSeverity(e); severity != "" {
			f.add(severity, e.Line, e.Key, fmt.Sprintf("the value of %q is not valid YAML", e.Key), "put the value in double quotes")
		}
		// The lines of an unindented description look like keys, and may well repeat.
		if !e.Strict && e.Key == "description" {
			break
		}
		if seen[e.Key] {
			f.add(Error, e.Line, e.Key, fmt.Sprintf("%q is given twice", e.Key), "keep one")
		}
		seen[e.Key] = true
	}
	return doc
}

// yamlSeverity says how much it matters to the host if an entry is not YAML.
func (f *file) yamlSeverity(e front.Entry) string {
	h := f.host()
	plainText := strings.IndexAny(e.Value.Text, `"'[{`) != 0
	switch {
	case e.Strict, e.Key == "argument-hint":
		return ""
	case f.Kind == instructions.Scoped && h.Rules.Spelling == hosts.BareCommas:
		return ""
	case f.Kind == instructions.PersonaFile && h.Personas.StrictYAML:
		return Error
	case f.Kind != instructions.Scoped && h.Personas.LooseYAML && plainText:
		return ""
	}
	return Warning
}

func (f *file) boolean(e *front.Entry) {
	text := strings.ToLower(e.Value.Text)
	if e.Value.Kind == data.Null || !e.Value.Quoted && (text == "true" || text == "false") {
		return
	}
	_, someAccept := front.Booleans[text]
	f.add(errorIf(!someAccept), e.Line, e.Key, fmt.Sprintf("%q is neither true nor false", e.Key), "write true or false, without quotes")
}

func lintCommand(f *file) {
	if path.Ext(f.Path) != ".toml" {
		f.matter()
	} else if doc := f.fields(); doc != nil {
		f.require(doc, "prompt")
	}
}

func lintRuleSource(f *file) {
	_, err := rules.Scope(f.repo, f.File)
	f.addError(Error, err)
}

// fields reads front matter or a TOML file as one kind of document.
func (f *file) fields() *front.Doc {
	if path.Ext(f.Path) != ".toml" {
		return f.matter()
	}
	table := f.parse()
	if table == nil && strings.TrimSpace(f.text) != "" {
		return nil
	}
	doc := &front.Doc{Present: true}
	for _, n := range table.Members() {
		doc.Entries = append(doc.Entries, front.Entry{Key: n.Key, Line: n.Line, Value: n, Strict: true})
	}
	return doc
}

// require reports a key that is absent, blank or not text.
func (f *file) require(doc *front.Doc, key string) {
	switch e := doc.Get(key); {
	case e == nil:
		f.add(Error, 1, key, fmt.Sprintf("the required key %q is missing", key), "add it")
	case strings.TrimSpace(e.Value.Text) == "":
		f.add(Error, e.Line, key, fmt.Sprintf("the required key %q holds no text", key), "give it a line of text")
	}
}

// textOf returns a key's text; "" if it is absent.
func textOf(doc *front.Doc, key string) string {
	if e := doc.Get(key); e != nil {
		return e.Value.Text
	}
	return ""
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(name)), "readme.")
}
