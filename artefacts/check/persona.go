package check

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// personaName is a name in the place where it must be unique.
type personaName struct{ project, host, name string }

// declaredInSettings reports whether the host's settings name a role's file, and so gives its name and description.
func (f *file) declaredInSettings() bool {
	settings := f.host().Personas.DeclaredIn
	if settings == "" {
		return false
	}
	dir := path.Join(f.Home(), path.Dir(settings))
	text, _ := f.repo.ReadText(path.Join(f.Home(), settings))
	config, _ := data.ParseTOML(text) // its own check reports a fault
	return slices.ContainsFunc(config.Get("agents").Members(), func(role *data.Node) bool {
		return path.Join(dir, role.Get("config_file").String()) == f.Path
	})
}

// noteNames are those of texts for people, or for the personas to read, which are kept in their folder too.
var noteNames = lazy.Compile(`^(_.*|[A-Z_-]+\.md|copilot-instructions\.md)$`)

func lintPersona(f *file) {
	doc, form := f.fields(), f.host().Personas
	switch {
	case doc == nil || f.isNote(doc):
		return
	case textOf(doc, "kind") == "remote":
		return // Gemini's remote agents have a form of their own
	case !doc.Present && len(form.Required) > 0:
		f.add(Error, 1, f.Path, "it has no front matter", "start it with "+strings.Join(form.Required, " and ")+" between two lines of ---")
		return
	}
	if !f.declaredInSettings() {
		for _, key := range form.Required {
			f.require(doc, key)
		}
	}
	for _, e := range doc.Entries {
		f.personaKey(&e)
	}
	if n := utf8.RuneCountInString(strings.TrimSpace(doc.Body)); form.MaxBody > 0 && n > form.MaxBody {
		f.add(Warning, doc.BodyLine, "body", fmt.Sprintf("the body has %d characters, and %s documents a limit of %d", n, f.host().Title, form.MaxBody), "shorten it")
	}
	if textOf(doc, "name") != "" {
		f.personaName(doc.Get("name"))
	}
}

func (f *file) isNote(doc *front.Doc) bool {
	if doc.Get("name") != nil || doc.Get("description") != nil {
		return false
	}
	return isReadme(f.Path) || noteNames.MatchString(path.Base(f.Path)) || path.Base(path.Dir(f.Path)) != "agents"
}

func (f *file) personaKey(e *front.Entry) {
	h := f.host()
	form, choices := h.Personas, h.Personas.Choices[e.Key]
	switch {
	case form.Only != nil && !slices.Contains(form.Only, e.Key):
		suggestion := "remove it"
		if near := artefacts.Nearest(e.Key, form.Only); near != "" {
			suggestion = fmt.Sprintf("write %q", near)
		}
		f.add(Error, e.Line, e.Key, fmt.Sprintf("%s drops a persona with the key %q", h.Title, e.Key), suggestion)
	case form.Tools != "" && e.Key == form.Limits.AllowKey:
		f.personaTools(e)
	case choices != nil && !slices.Contains(choices, e.Value.Text):
		f.add(Warning, e.Line, e.Value.Text, fmt.Sprintf("%q has a value that %s does not document", e.Key, h.Title), "use one of "+strings.Join(choices, ", "))
	case slices.Contains(form.Booleans, e.Key):
		f.boolean(e)
	}
}

func (f *file) personaTools(e *front.Entry) {
	h := f.host()
	if e.Value.Kind != data.List {
		f.add(Error, e.Line, e.Key, fmt.Sprintf("%s needs %q to be a list", h.Title, e.Key), "put the names between [ and ]")
		return
	}
	known := regexp.MustCompile(h.Personas.Tools)
	for _, tool := range e.Value.Strings() {
		if !known.MatchString(tool) {
			f.add(Error, e.Line, tool, fmt.Sprintf("%s has no tool %s, and so drops the persona", h.Title, tool), "use its own names, as in "+h.Personas.Limits.Spelling[hosts.Write])
		}
	}
}

func (f *file) personaName(e *front.Entry) {
	name, form := e.Value.Text, f.host().Personas
	if !regexp.MustCompile(form.Name).MatchString(name) {
		dropped := form.Only != nil || strings.Contains(name, ":")
		f.add(errorIf(dropped), e.Line, name, "the name is not of the form that "+f.host().Title+" documents", "use lower-case letters, digits and hyphens")
	}
	id := personaName{f.Home(), f.Host, name}
	if first := f.personas[id]; first == nil {
		f.personas[id] = f
	} else if first.real != f.real {
		f.add(Error, e.Line, name, first.Path+" has the same name", "rename or remove one of them")
	}
}

func lintPersonaSource(f *file) { f.addError(Error, f.personaFaults()) }
