package check

import (
	"fmt"
	"path"
	"slices"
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
	switch {
	case e.Strict, e.Key == "argument-hint", f.host().Rules.Spelling == hosts.BareCommas && f.Kind == instructions.Scoped:
		return ""
	case f.host().Personas.Only != nil && f.Kind == instructions.PersonaFile:
		return Error
	case f.host().Personas.LooseYAML && (f.Kind == instructions.PersonaFile || f.Kind == instructions.Command) && strings.IndexAny(e.Value.Text, `"'[{`) != 0:
		return ""
	}
	return Warning
}

func lintScoped(f *file) {
	if isReadme(f.Path) {
		return
	}
	form := f.host().Rules
	if path.Ext(f.Path) == form.Skipped {
		// Plain text that AGENTS.md points to is read anyway.
		if index, _ := f.repo.ReadText("AGENTS.md"); strings.HasPrefix(f.text, "---") || !strings.Contains(index, f.Path) {
			f.add(Warning, 1, f.Path, "some versions of Cursor load only .mdc rules", "rename it to end in .mdc")
		}
		return
	}
	doc := f.matter()
	if doc == nil {
		return
	}
	if e := doc.Get(form.AlwaysKey); e != nil {
		if f.boolean(e); e.Value.Text == "true" {
			return // its globs are not read
		}
	}
	key := form.ScopeKey
	if scope := doc.Get(key); scope != nil {
		f.globs(scope)
		return
	}
	for _, e := range doc.Entries {
		scoping := slices.Contains([]string{"path", "paths", "glob", "globs", "applyto", "apply_to", "apply-to"}, strings.ToLower(e.Key))
		everywhere := !form.OnRequest() && (e.Value.Text == "**" || e.Value.Text == "**/*") // as is a rule with no scope
		if scoping && !everywhere && len(e.Value.Strings()) > 0 {
			f.add(Warning, e.Line, e.Key, fmt.Sprintf("%s takes a rule's scope from %q, not %q", f.Host, key, e.Key), fmt.Sprintf("rename the key to %q", key))
			return
		}
	}
	if form.AlwaysGlob != "" && doc.Get("description") == nil {
		f.add(Warning, 1, key, `with no "applyTo", the rule applies only when attached by hand`, `add front matter with applyTo: "**", or narrower globs`)
	}
}

func (f *file) globs(e *front.Entry) {
	notText := func(n *data.Node) bool { return n.Kind == data.Map || n.Kind == data.List }
	form := f.host().Rules
	bare := form.Spelling == hosts.BareCommas
	if !bare && (e.Value.Kind == data.Map || slices.ContainsFunc(e.Value.Items, notText)) {
		f.add(Error, e.Line, e.Key, fmt.Sprintf("%q must hold glob patterns", e.Key), "write each pattern in double quotes")
	}
	if form.Globs.InVSCode && e.Value.Kind == data.List {
		f.add(Warning, e.Line, e.Key, fmt.Sprintf("VS Code reads %q only as text, not as a list", e.Key), "write the patterns in one pair of quotes, with commas between")
	}
	for _, pattern := range e.Value.Strings() {
		switch open := strings.LastIndex(pattern, "["); {
		case form.Globs.StrictSets && open > strings.LastIndex(pattern, "]") && !strings.HasSuffix(pattern[:open], `\`):
			f.add(Error, e.Line, pattern, "a pattern with an unclosed [ matches nothing", "close the bracket")
		case bare && e.Value.Quoted && pattern != "":
			f.add(Warning, e.Line, pattern, "some versions of Cursor take the quotes for part of the pattern", "remove the quotes")
		case bare && strings.Contains(pattern, "{"):
			f.add(Warning, e.Line, pattern, "some versions of Cursor do not expand braces", "write each pattern out, with commas between")
		}
	}
}

func (f *file) boolean(e *front.Entry) {
	severity := Error
	switch text := strings.ToLower(e.Value.Text); {
	case e.Value.Kind == data.Null, !e.Value.Quoted && (text == "true" || text == "false"):
		return
	case slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, text):
		severity = Warning // some readers take these for booleans
	}
	f.add(severity, e.Line, e.Key, fmt.Sprintf("%q is neither true nor false", e.Key), "write true or false, without quotes")
}

func lintCommand(f *file) {
	if path.Ext(f.Path) != ".toml" {
		f.matter()
	} else if doc := f.fields(); doc != nil {
		f.require(doc, Error, "prompt")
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

// require reports a key that is absent, blank or not text, and else returns it.
func (f *file) require(doc *front.Doc, severity, key string) *front.Entry {
	switch e := doc.Get(key); {
	case e == nil:
		f.add(severity, 1, key, fmt.Sprintf("the required key %q is missing", key), "add it")
	case strings.TrimSpace(e.Value.Text) == "":
		f.add(severity, e.Line, key, fmt.Sprintf("the required key %q holds no text", key), "give it a line of text")
	default:
		return e
	}
	return nil
}

func isReadme(name string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(name)), "readme.")
}
