package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// scopeKeys are the keys under which people give a rule's globs, in lower case.
var scopeKeys = []string{"path", "paths", "glob", "globs", "applyto", "apply_to", "apply-to"}

func lintScoped(f *file) {
	form := f.host().Rules
	if isReadme(f.Path) {
		return
	}
	if path.Ext(f.Path) == form.Skipped {
		f.skippedRule()
		return
	}
	doc := f.matter()
	if doc == nil {
		return
	}
	if always := doc.Get(form.AlwaysKey); always != nil {
		f.boolean(always)
	}
	switch scope := doc.Get(form.ScopeKey); {
	case textOf(doc, form.AlwaysKey) == "true": // its globs are not read
	case scope != nil:
		f.globs(scope)
	default:
		f.unscoped(doc)
	}
}

// skippedRule reports a rule with a suffix that its host may not load. Plain text that the shared file points to is read anyway.
func (f *file) skippedRule() {
	shared, _ := f.repo.ReadText(hosts.SharedFile)
	if strings.HasPrefix(f.text, "---") || !strings.Contains(shared, f.Path) {
		h := f.host()
		f.add(Warning, 1, f.Path, fmt.Sprintf("some versions of %s load only %s rules", h.Title, h.Rules.Suffixes[0]), "rename it to end in "+h.Rules.Suffixes[0])
	}
}

// unscoped reports a rule that lacks its host's key for globs, where that is likely a mistake.
func (f *file) unscoped(doc *front.Doc) {
	h := f.host()
	form := h.Rules
	for _, e := range doc.Entries {
		hasGlobs := slices.Contains(scopeKeys, strings.ToLower(e.Key)) && len(e.Value.Strings()) > 0
		harmless := !form.OnRequest() && slices.Contains([]string{"**", "**/*"}, e.Value.Text) // it is always on either way
		if !hasGlobs || harmless {
			continue
		}
		reader := h.Title
		if e.Key == form.OtherScope {
			reader = "VS Code"
		}
		f.add(Warning, e.Line, e.Key, fmt.Sprintf("%s takes a rule's scope from %q, not %q", reader, form.ScopeKey, e.Key), fmt.Sprintf("rename the key to %q", form.ScopeKey))
		return
	}
	if form.UnscopedAtStart && doc.Get("description") == nil {
		f.add(Warning, 1, form.ScopeKey, fmt.Sprintf("with no %q, %s's CLI always loads the rule, and VS Code only when it is attached by hand", form.ScopeKey, h.Title),
			fmt.Sprintf("add front matter with %s: %q, or narrower globs", form.ScopeKey, form.AlwaysGlob))
	}
}

// globs checks how a scope is written. Package scopes tests what it matches.
func (f *file) globs(e *front.Entry) {
	h := f.host()
	bare := h.Rules.Spelling == hosts.BareCommas
	notText := func(n *data.Node) bool { return n.Kind == data.Map || n.Kind == data.List }
	switch {
	case !bare && (e.Value.Kind == data.Map || slices.ContainsFunc(e.Value.Items, notText)):
		f.add(Error, e.Line, e.Key, fmt.Sprintf("%q must hold glob patterns", e.Key), "write each pattern in double quotes")
	case len(e.Value.Items) == 0:
	case bare:
		f.add(Warning, e.Line, e.Key, fmt.Sprintf("some versions of %s read %q only as text, not as a list", h.Title, e.Key), "write the patterns on one line, with commas between and no quotes")
	case h.Rules.Globs.InVSCode:
		f.add(Warning, e.Line, e.Key, fmt.Sprintf("VS Code reads %q only as text, not as a list", e.Key), "write the patterns in one pair of quotes, with commas between")
	}
	for _, pattern := range e.Value.Strings() {
		switch {
		case h.Rules.Globs.StrictSets && hasUnclosedSet(pattern):
			f.add(Error, e.Line, pattern, "a pattern with an unclosed [ matches nothing", "close the bracket")
		case bare && e.Value.Quoted && pattern != "":
			f.add(Warning, e.Line, pattern, "some versions of "+h.Title+" take the quotes for part of the pattern", "remove the quotes")
		case bare && strings.Contains(pattern, "{"):
			f.add(Warning, e.Line, pattern, "some versions of "+h.Title+" do not expand braces", "write each pattern out, with commas between")
		}
	}
}

func hasUnclosedSet(pattern string) bool {
	open := strings.LastIndex(pattern, "[")
	return open > strings.LastIndex(pattern, "]") && !strings.HasSuffix(pattern[:open], `\`)
}
