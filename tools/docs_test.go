package tools

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/reference/tools.md")

const (
	referencePage = "../docs/reference/tools.md"
	generatedMark = "<!-- The rest of this page is generated: go test ./tools -run Reference -update -->\n"
)

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePage)
	must(t, err)
	prose, _, found := strings.Cut(string(page), generatedMark)
	if !found {
		t.Fatalf("%s lacks the line %s", referencePage, generatedMark)
	}
	want := prose + generatedMark + reference(Builtin())
	if *update {
		must(t, os.WriteFile(referencePage, []byte(want), 0o666))
	} else if string(page) != want {
		t.Error("docs/reference/tools.md is out of date; run: go test ./tools -run Reference -update")
	}
}

func reference(all []*Tool) string {
	var b strings.Builder
	b.WriteString("\n## The tools\n\n| Tool | Toolset | Effect | Resources |\n|---|---|---|---|\n")
	for _, t := range all {
		var uris []string
		for _, r := range t.resources() {
			uris = append(uris, "`"+r.URI+"`")
		}
		fmt.Fprintf(&b, "| [`%s`](#%[1]s) | `%s` | %s | %s |\n", t.Name, t.Toolset, t.Effect, strings.Join(uris, ", "))
	}
	for _, t := range all {
		fmt.Fprintf(&b, "\n### %s\n\n%s\n", t.Name, t.Description)
		if len(t.Aliases) > 0 {
			fmt.Fprintf(&b, "Calls also accept `%s`.\n", strings.Join(t.Aliases, "`, `"))
		}
		if len(t.params) > 0 {
			b.WriteString("\n| Argument | Value | Meaning |\n|---|---|---|\n")
		}
		for _, p := range t.params {
			value := p.allowed()
			if p.required {
				value += "; required"
			}
			fmt.Fprintf(&b, "| `%s` | %s | %s |\n", p.name, value, p.doc)
		}
		fmt.Fprintf(&b, "\n```text%s```\n", shape(t.result))
	}
	return b.String()
}

// shape lists a result's fields, one a line, after a leading newline.
func shape(t reflect.Type) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	var walk func(t reflect.Type, indent string)
	walk = func(t reflect.Type, indent string) {
		for _, f := range jsonFields(t) {
			name := jsonName(f)
			if strings.Contains(f.Tag.Get("json"), ",omit") {
				name += "?"
			}
			kind, inner := typeName(f.Type)
			fmt.Fprintf(w, "%s%s\t%s\t%s\n", indent, name, kind, f.Tag.Get("doc"))
			if inner != nil {
				walk(inner, indent+"  ")
			}
		}
	}
	walk(t, "")
	w.Flush()
	return "\n" + regexp.MustCompile(` +\n`).ReplaceAllString(b.String(), "\n")
}

// typeName names t as JSON has it, and returns the struct whose fields it holds, if any.
func typeName(t reflect.Type) (string, reflect.Type) {
	switch {
	case t.Kind() == reflect.Interface:
		return "object", nil
	case t.Kind() == reflect.Pointer:
		return typeName(t.Elem())
	case t.Kind() == reflect.Slice:
		name, inner := typeName(t.Elem())
		return name + "[]", inner
	case t.Kind() == reflect.Map:
		return "object", nil
	case t.Kind() == reflect.String:
		return "string", nil
	case t.Kind() == reflect.Struct:
		return "object", t
	}
	return kinds[t].schema, nil
}
