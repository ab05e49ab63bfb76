package check

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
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
	dir := path.Join(f.project(), path.Dir(settings))
	text, _ := f.repo.ReadText(path.Join(f.project(), settings))
	config, _ := data.ParseTOML(text) // its own check reports a fault
	return slices.ContainsFunc(config.Get("agents").Members(), func(role *data.Node) bool {
		return path.Join(dir, role.Get("config_file").String()) == f.Path
	})
}

// noteNames are those of texts for people, or for the personas to read, which are kept in their folder too.
var noteNames = lazy.Compile(`^(_.*|[A-Z_-]+\.md|copilot-instructions\.md)$`)

func lintPersona(f *file) {
	doc, form := f.fields(), f.host().Personas
	if doc == nil {
		return
	}
	note := isReadme(f.Path) || noteNames.MatchString(path.Base(f.Path)) || path.Base(path.Dir(f.Path)) != "agents"
	if note && doc.Get("name") == nil && doc.Get("description") == nil {
		return
	}
	if !doc.Present {
		if len(form.Required) > 0 {
			f.noMatter(form.Required...)
		}
		return
	}
	if doc.Get("kind") != nil && doc.Get("kind").Value.Text == "remote" {
		return // Gemini's remote agents have a form of their own
	}
	if !f.declaredInSettings() {
		for _, key := range form.Required {
			f.require(doc, Error, key)
		}
	}
	strict := form.Only != nil
	for _, e := range doc.Entries {
		switch choices := form.Choices[e.Key]; {
		case strict && !slices.Contains(form.Only, e.Key):
			suggestion := "remove it"
			if near := artefacts.Nearest(e.Key, form.Only); near != "" {
				suggestion = fmt.Sprintf("write %q", near)
			}
			f.add(Error, e.Line, e.Key, fmt.Sprintf("%s refuses a persona with the key %q", f.Host, e.Key), suggestion)
		case strict && e.Key == "tools" && e.Value.Kind != data.List:
			f.add(Error, e.Line, e.Key, f.Host+` needs "tools" to be a list`, "put the names between [ and ]")
		case choices != nil && !slices.Contains(choices, e.Value.Text):
			f.add(Warning, e.Line, e.Value.Text, fmt.Sprintf("%q has a value that %s does not document", e.Key, f.Host), "use one of "+strings.Join(choices, ", "))
		case slices.Contains(form.Booleans, e.Key):
			f.boolean(&e)
		}
	}
	if form.MaxBody > 0 {
		f.limit(Error, doc.BodyLine, "body", doc.Body, form.MaxBody)
	}
	e := doc.Get("name")
	if e == nil || e.Value.Text == "" {
		return
	}
	name := e.Value.Text
	if !regexp.MustCompile(form.Name).MatchString(name) {
		severity := Warning
		if strict || strings.Contains(name, ":") {
			severity = Error
		}
		f.add(severity, e.Line, name, "the name is not of the form that "+f.Host+" documents", "use lower-case letters, digits and hyphens")
	}
	id := personaName{f.project(), f.Host, name}
	if first := f.personas[id]; first == nil {
		f.personas[id] = f
	} else if first.real != f.real {
		f.add(Error, e.Line, name, first.Path+" has the same name", "rename or remove one of them")
	}
}

func lintPersonaSource(f *file) { f.addError(Error, f.personaFaults()) }

// The limits of the Agent Skills specification, in characters.
const (
	maxSkillName          = 64
	maxSkillDescription   = 1024
	maxSkillCompatibility = 500
)

var skillName = lazy.Compile(`^[\p{Ll}\p{Lo}\p{Nd}]+(-[\p{Ll}\p{Lo}\p{Nd}]+)*$`)

func lintSkill(f *file) {
	severity := errorIf(!f.host().Skills.Loose)
	doc := f.matter()
	if doc == nil {
		return
	}
	if !doc.Present {
		f.noMatter("name", "description")
		return
	}
	// It shows the description only to a model that may call the skill.
	manual := severity == Warning && doc.Get("disable-model-invocation") != nil && doc.Get("disable-model-invocation").Value.Text == "true"
	if e := f.require(doc, errorIf(!manual), "description"); e != nil {
		f.limit(severity, e.Line, e.Key, e.Value.Text, maxSkillDescription)
	}
	if e := doc.Get("compatibility"); e != nil {
		f.limit(severity, e.Line, e.Key, e.Value.Text, maxSkillCompatibility)
	}
	if e := f.require(doc, severity, "name"); e != nil {
		f.skillName(severity, e)
	}
}

func (f *file) skillName(severity string, e *front.Entry) {
	name, folder := e.Value.Text, path.Base(path.Dir(f.Path))
	suggestion := "give the skill and its folder one name, of lower-case letters, digits and single hyphens"
	if skillName.MatchString(folder) {
		suggestion = "write name: " + folder
	}
	switch {
	case !skillName.MatchString(name):
		f.add(severity, e.Line, name, "a skill's name may hold only lower-case letters, digits and single inner hyphens", suggestion)
	case name != folder:
		f.add(severity, e.Line, name, fmt.Sprintf("a skill's name must be that of its folder, %q", folder), suggestion)
	default:
		f.limit(severity, e.Line, e.Key, name, maxSkillName)
	}
}

func (f *file) noMatter(keys ...string) {
	f.add(Error, 1, f.Path, "it has no front matter", "start it with "+strings.Join(keys, " and ")+" between two lines of ---")
}

func (f *file) limit(severity string, line int, what, text string, most int) {
	if n := utf8.RuneCountInString(strings.TrimSpace(text)); n > most {
		f.add(severity, line, what, fmt.Sprintf("the %s has %d characters, over the limit of %d", what, n, most), "shorten it")
	}
}
