package hosts

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/reference/hosts.md")

const (
	hostsPage     = "../../docs/reference/hosts.md"
	generatedMark = "<!-- The rest of this page is generated: go test ./artefacts/hosts -run Reference -update -->\n"
)

// A fact is the sentence for one field of a record, with its value for any %s. A blank field gives none.
type fact struct{ field, sentence string }

var topics = []struct {
	title string
	facts []fact
}{
	{"Always-on instructions", []fact{
		{"Always.Own", "Loads %s"},
		{"Always.Others", "Also loads %s"},
		{"Always.Personal", "Loads one user's %s beside them"},
		{"Always.Fallback", "Loads %s only if it has no file of its own"},
		{"Always.Override", "Loads %s in their place, even if empty"},
		{"Always.Nested", "In a subfolder, loads %s"},
		{"Always.OnlyAtStart", "Loads those only from the root down to where it starts, and never on reading a file"},
		{"Always.Renamed", "Takes other names from %s, if it starts at the root"},
		{"Always.MoreNames", "Tries the names in %s where a folder has no such file"},
		{"Always.MergesCopies", "At the start, loads only one of several files that are the same byte for byte"},
		{"Always.LinksTwice", "Loads a file once for each link that leads to it"},
		{"Always.Standalone", "In code review, on its website and in some editors, reads only its own files"},
	}},
	{"Imports", []fact{
		{"Imports.Hops", "Expands `@path`, up to %s in a row"},
		{"Imports.NotIn", "Expands none in %s"},
		{"Imports.InRules", "Expands those of a scoped rule at the start, whatever its scope"},
		{"Imports.Once", "Does not import a file that it already has"},
		{"Imports.BelowStart", "Imports nothing from outside the folder that it starts in"},
		{"Imports.BreaksWords", "Puts an error in the place of any bare `@word` that is no file"},
		{"Imports.FromRoot", "Starts the paths in a rule from the root"},
		{"Imports.LinkScheme", "Follows %s links"},
	}},
	{"Scoped rules", []fact{
		{"Rules.Folder", "Reads %s"},
		{"Rules.Skipped", "May skip a %s file there"},
		{"Rules.Others", "Also reads the rules of %s"},
		{"Rules.Nested", "Reads a subfolder's rules on reading a file there"},
		{"Rules.ScopeKey", "Takes the globs from %s"},
		{"Rules.OtherScope", "Takes them from %s too"},
		{"Rules.AlwaysKey", "Always loads a rule whose %s is true"},
		{"Rules.UnscopedAtStart", "Always loads a rule with no globs"},
		{"Rules.Globs.AtStart", "Always loads a rule whose glob is among %s"},
		{"Rules.Globs.Gitignore", "Drops a final `/**`, and reads the rest as a line of `.gitignore`, in any case; so `./a` never matches"},
		{"Rules.Globs.StrictSets", "Matches nothing with an unclosed `[`"},
		{"Rules.Globs.DepthUnknown", "May or may not look below the root for a pattern with no slash"},
		{"Rules.Globs.InVSCode", "In VS Code, looks for each pattern at any depth, and reads neither `./a` nor a list"},
	}},
	{"Size limits", []fact{
		{"Always.Cap.Bytes", "Reads %s bytes of all its always-on files together, and drops the rest"},
		{"Always.Cap.Setting", "Raises that limit by %s"},
		{"Always.MaxFileBytes", "Skips an always-on file over %s bytes"},
		{"Personas.MaxBody", "Limits a persona's text to %s characters"},
	}},
	{"Personas", []fact{
		{"Personas.Folder", "Reads %s"},
		{"Personas.Others", "Also offers the personas of %s"},
		{"Personas.Required", "Drops one that lacks any of %s"},
		{"Personas.Only", "Drops one with a key that is not among %s"},
		{"Personas.StrictYAML", "Drops one whose front matter is not YAML"},
		{"Personas.Tools", "Drops one that lists a tool it does not know"},
		{"Personas.Fixed", "Needs %s, which `render` writes"},
		{"Personas.Limits.Spelling", "Takes %s for read-only"},
		{"Personas.Limits.Ignored", "**Does not enforce that: the persona can still write**"},
		{"Personas.Limits.Tool", "Gives a persona one of our MCP tools by %s"},
		{"Personas.Limits.DenyKey", "Takes tools away by %s"},
	}},
	{"Skills", []fact{
		{"Skills.Dir", "Lists each `NAME/SKILL.md` in %s"},
		{"Skills.Others", "Also looks in %s"},
		{"Skills.Groups", "Looks in their subfolders too"},
		{"Skills.Nested", "Adds a subfolder's skills on reading a file there"},
		{"Skills.OnlyHere", "Looks only in the folder that it starts in"},
		{"Skills.Namesakes", "Lists both of two skills that have one name"},
		{"Skills.Drops", "Drops a skill for %s"},
		{"Skills.Commands", "Lists the slash commands of %s as skills"},
	}},
	{"Slash commands and hooks", []fact{
		{"Commands.Folder", "Reads commands from %s"},
		{"Hooks.Files", "Reads hooks from %s"},
		{"Events.Runs", "Also runs the hooks of %s"},
		{"Events.OnlyAtRoot", "Runs hooks only if it starts at the root"},
	}},
}

// serverFacts are of an MCP record.
var serverFacts = []fact{
	{"File", "Reads %s"},
	{"Else", "Also reads %s"},
	{"HidesElse", "Skips the second where the first exists"},
	{"OnlyRoot", "Reads it only if it starts at the root"},
	{"Key", "Takes the servers from the key %s"},
	{"Variables.Format", "Expands %s"},
	{"Variables.Defaults", "Takes a default after `:-`"},
	{"Variables.Forward", "Expands no variable, and passes on those in %s"},
	{"RootVariable", "Replaces %s with the project's folder"},
	{"RootEnv", "Gives a server the project's folder in %s"},
	{"InProject", "Starts a server in the folder that it was started in"},
	{"TakesCwd", "Takes another from `cwd`"},
	{"Entry.NoSSE", "Has no SSE transport"},
	{"Entry.NoSpaces", "Skips a server that has a space in its name"},
}

// faultWords is in the order of the SkillFaults.
var faultWords = []string{
	"front matter that is absent, unclosed or not first", "no name", "no description", "a name over 64 characters", "a description over 1,024",
	"a bare `: ` in a value", "other faulty YAML", "a list as its `argument-hint`", "a key given twice", "a byte order mark",
}

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(hostsPage)
	prose, _, found := strings.Cut(string(page), generatedMark)
	if err != nil || !found {
		t.Fatalf("%s lacks the line %s (%v)", hostsPage, generatedMark, err)
	}
	want := prose + generatedMark + reference()
	if *update {
		if err := os.WriteFile(hostsPage, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Errorf("%s is out of date; run this test with -update", hostsPage)
	}
}

func reference() string {
	const header = "\n## %s\n\n| Host | Fact | Evidence |\n|---|---|---|\n"
	text := "\n| Host | Name | Release that was run |\n|---|---|---|\n"
	for _, h := range All {
		release := h.Seen
		if release == "" {
			release = "none"
		}
		text += fmt.Sprintf("| %s | `%s` | %s |\n", h.Title, h.Name, release)
	}
	for _, topic := range topics {
		text += fmt.Sprintf(header, topic.title)
		for _, h := range All {
			text += rows(h.Title, *h, topic.facts, func(field string) bool { return h.Seen == "" || h.onlyRead(field) })
		}
	}
	text += fmt.Sprintf(header, "MCP servers")
	for _, h := range All {
		for _, m := range h.MCP {
			text += rows(m.Title, m, serverFacts, func(field string) bool { return m.NotRun || h.onlyRead("MCP."+field) })
		}
	}
	return text
}

func (h *Host) onlyRead(field string) bool {
	return slices.ContainsFunc(h.OnlyRead, func(marked string) bool { return strings.HasPrefix(field+".", marked+".") })
}

// rows returns a row for those of a record's facts that were seen, and one for the rest.
func rows(title string, record any, facts []fact, onlyRead func(field string) bool) (text string) {
	sentences := map[bool][]string{}
	for _, f := range facts {
		if value := fieldOf(record, f.field); !value.IsZero() {
			read := onlyRead(f.field)
			sentences[read] = append(sentences[read], strings.Replace(f.sentence, "%s", words(value.Interface()), 1))
		}
	}
	for _, evidence := range []string{"seen", "read"} {
		if all := sentences[evidence == "read"]; len(all) > 0 {
			text += fmt.Sprintf("| %s | %s | %s |\n", title, strings.Join(all, ".<br>")+".", evidence)
		}
	}
	return text
}

// fieldOf follows a dotted name, through the first item of any list. The result is invalid if there is no such field.
func fieldOf(record any, field string) reflect.Value {
	value := reflect.ValueOf(record)
	for name := range strings.SplitSeq(field, ".") {
		if value.Kind() == reflect.Slice {
			value = value.Index(0)
		}
		if value.IsValid() {
			value = value.FieldByName(name)
		}
	}
	return value
}

func words(value any) string {
	switch v := value.(type) {
	case string:
		return "`" + strings.ReplaceAll(v, "%s", "NAME") + "`"
	case []string:
		return "`" + strings.Join(v, "`, `") + "`"
	case Folder:
		return words(v.Path("**/*"))
	case Setting:
		return words(v.Key) + " in " + words(v.File)
	case map[Abilities]string:
		return words(v[Write])
	case SkillFaults:
		var faults []string
		for bit, fault := range faultWords {
			if v&(1<<bit) != 0 {
				faults = append(faults, fault)
			}
		}
		return strings.Join(faults, "; ")
	}
	return fmt.Sprint(value)
}
