package servers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const (
	authorization = "Authorization"
	bearer        = "Bearer "
	projectFolder = "workspaceFolder"
	inputPrefix   = "input:"
)

var (
	// references matches ${NAME}, ${NAME:-default} and ${input:NAME}, and the editors' ${env:NAME}.
	references = lazy.Compile(`\$\{(?:env:)?(input:[\w.-]+|\w+)(?::-([^}]*))?\}`)
	// unshared matches what one host expands and no other can.
	unshared  = lazy.Compile(`\$\{(workspaceFolder\w[^}]*|pathSeparator|/|(config|command|workspaceFolder):[^-}][^}]*)\}|\{file:[^}]*\}`)
	notInName = lazy.Compile(`\W`)
	aliases   = map[string]string{"userHome": "HOME"}

	// patterns has each host's Variables.Pattern, ready to match.
	patterns = func() map[string]lazy.Regexp {
		compiled := map[string]lazy.Regexp{}
		for _, c := range All {
			compiled[c.Variables.Pattern] = lazy.Compile(c.Variables.Pattern)
		}
		return compiled
	}()
)

// A reference is one use of a variable in a source.
type reference struct{ written, name, fallback string }

func replaceReferences(text string, with func(reference) string) string {
	return references.ReplaceAllStringFunc(text, func(written string) string {
		m := references.FindStringSubmatch(written)
		return with(reference{written, m[1], m[2]})
	})
}

// isProjectFolder reports whether a variable is some host's name for the project's folder.
func (r reference) isProjectFolder() bool {
	return r.name == projectFolder || slices.ContainsFunc(All, func(c Config) bool { return c.RootEnv == r.name })
}

// Spelled is a server as one file holds it.
type Spelled struct {
	Entry  *data.Node // nil if the host cannot express it
	WhyNot string     // if so; it follows the host's title
	Notes  []string   // what the host gets otherwise than the source says; likewise
}

// A speller writes one server for one file.
type speller struct {
	Config
	entry         *data.Node
	key           string // of the entry, while its value is being spelled
	notes, faults []remark
}

type remark struct{ key, text string }

// Spell returns a server in the file's own syntax. The server's block for the file replaces our keys, and a null there leaves one out.
func (c Config) Spell(s Server) Spelled {
	sp, block := c.spell(s.Entry), s.Entry.Get(c.block)
	for _, n := range block.Members() {
		if sp.entry = sp.entry.With(n.Key, n); n.Kind == data.Null {
			sp.entry = sp.entry.With(n.Key, nil)
		}
	}
	for _, fault := range sp.faults {
		if block.Get(fault.key) == nil {
			return Spelled{WhyNot: fmt.Sprintf("%s; give its %q in a %q block", fault.text, fault.key, c.block)}
		}
	}
	spelled := Spelled{Entry: sp.entry}
	for _, note := range sp.notes {
		if block.Get(note.key) == nil && !slices.Contains(spelled.Notes, note.text) {
			spelled.Notes = append(spelled.Notes, note.text)
		}
	}
	return spelled
}

// spell translates the keys that hosts share. One that cannot be expressed is left out.
func (c Config) spell(source *data.Node) *speller {
	sp := &speller{Config: c}
	if source.Get("url") != nil {
		sp.address(source)
	} else {
		sp.command(source)
	}
	for _, fault := range sp.faults {
		sp.entry = sp.entry.With(fault.key, nil)
	}
	return sp
}

func (sp *speller) command(source *data.Node) {
	sp.set("type", sp.Entry.Stdio)
	sp.key = "command"
	command := sp.text(source.Get("command").Text)
	if !sp.Entry.CommandList {
		sp.key = "args"
	}
	var args []string
	for _, arg := range source.Get("args").Strings() {
		args = append(args, sp.text(arg))
	}
	sp.entry = sp.WithCommand(sp.entry, command, args)

	sp.key = "cwd"
	if cwd := sp.text(source.Get("cwd").String()); cwd != "" {
		if sp.set("cwd", cwd); !sp.TakesCwd && cwd != "." {
			sp.note(`ignores "cwd"`)
		}
	}
	for _, variable := range source.Get("env").Members() {
		sp.env(variable.Key, variable.Text)
	}
}

func (sp *speller) env(name, value string) {
	forward := sp.Variables.Forward
	sp.key = sp.Entry.Env
	resolved := sp.resolve(value)
	if forward == "" || !references.MatchString(resolved) {
		sp.entry = withItem(sp.entry, sp.key, name, sp.format(resolved))
		return
	}
	sp.entry = sp.entry.With(forward, data.NewList(append(sp.entry.Get(forward).Strings(), name)...))
	if sp.key = forward; resolved != "${"+name+"}" {
		sp.note("can only pass a variable on as it is, so set %s to %s before you start it", name, resolved)
	}
}

func (sp *speller) address(source *data.Node) {
	e, isSSE := sp.Entry, source.Get("type").String() == "sse"
	kind, key := e.HTTP, cmp.Or(e.HTTPKey, "url")
	if isSSE {
		kind, key = e.SSE, "url"
	}
	sp.set("type", kind)
	sp.key = key
	sp.set(key, sp.text(source.Get("url").Text))
	if isSSE && e.NoSSE {
		sp.fault("has no SSE transport")
	}
	for _, header := range source.Get("headers").Members() {
		sp.header(header.Key, header.Text)
	}
}

func (sp *speller) header(name, value string) {
	v := sp.Variables
	sp.key = sp.Entry.Headers
	resolved := sp.resolve(value)
	variable := ""
	if m := references.FindStringSubmatch(resolved); m != nil && v.Format == "" {
		variable = m[1]
	}
	switch written := "${" + variable + "}"; {
	case resolved == bearer+written && strings.EqualFold(name, authorization):
		sp.set(v.Bearer, variable)
	case resolved == written:
		sp.entry = withItem(sp.entry, v.HeaderNames, name, variable)
	default:
		sp.entry = withItem(sp.entry, sp.key, name, sp.format(resolved))
	}
}

func (sp *speller) text(text string) string { return sp.format(sp.resolve(text)) }

// resolve replaces each reference that the host has no form for with the nearest that it has.
func (sp *speller) resolve(text string) string {
	if found := unshared.FindString(text); found != "" {
		sp.fault("cannot be given %s", found)
	}
	return replaceReferences(text, func(r reference) string {
		input, isInput := strings.CutPrefix(r.name, inputPrefix)
		switch {
		case r.name == sp.RootEnv, isInput && sp.Variables.Inputs:
			return r.written
		case r.isProjectFolder() && sp.RootVariable != "":
			return sp.RootVariable
		case r.isProjectFolder():
			if !sp.OnlyRoot {
				sp.note("has no variable for the project's folder, so start it at the root")
			}
			return "."
		case isInput:
			name := strings.ToUpper(notInName.ReplaceAllString(input, "_"))
			sp.note("cannot ask for %s, so it reads the variable %s", input, name)
			return "${" + name + "}"
		case sp.Variables.Defaults && strings.Contains(r.written, ":-"):
			return "${" + r.name + ":-" + r.fallback + "}"
		case r.fallback != "":
			sp.note("has no default values, so it gets %q whatever %s holds", r.fallback, r.name)
			return r.fallback
		}
		return "${" + cmp.Or(aliases[r.name], r.name) + "}"
	})
}

// format writes the references of a resolved text in the host's syntax.
func (sp *speller) format(text string) string {
	return replaceReferences(text, func(r reference) string {
		switch {
		case r.written == sp.RootVariable, strings.HasPrefix(r.name, inputPrefix), sp.Variables.Defaults:
		case sp.Variables.Format == "":
			sp.fault("cannot expand %s there", r.written)
		default:
			return fmt.Sprintf(sp.Variables.Format, r.name)
		}
		return r.written
	})
}

// set gives the entry a key, unless the value is empty.
func (sp *speller) set(key, value string) {
	if value != "" {
		sp.entry = sp.entry.With(key, data.NewText(value))
	}
}

// withItem adds a text to one of an entry's maps.
func withItem(entry *data.Node, key, name, value string) *data.Node {
	return entry.With(key, entry.Get(key).With(name, data.NewText(value)))
}

func (sp *speller) note(format string, args ...any) {
	sp.notes = append(sp.notes, remark{sp.key, fmt.Sprintf(format, args...)})
}

func (sp *speller) fault(format string, args ...any) {
	sp.faults = append(sp.faults, remark{sp.key, fmt.Sprintf(format, args...)})
}
