package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const testRevision = "2025-11-25"

// serve returns a registry of the built-in tools and any others, over a folder made from txtar.
func serve(t testing.TB, txtar string, others ...*Tool) (*Registry, string) {
	t.Helper()
	dir := fixture.Dir(t, txtar)
	repo, err := artefacts.Open(dir)
	must(t, err)
	t.Cleanup(func() { repo.Close() })
	reg, err := New(repo, Options{Allow: []Effect{Write}}, append(Builtin(), others...))
	must(t, err)
	return reg, dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func try(reg *Registry, name, args string) (*Payload, error) {
	tool, err := reg.Lookup(name)
	if err != nil {
		return nil, err
	}
	return reg.Call(context.Background(), tool, testRevision, []byte(args))
}

func call(t testing.TB, reg *Registry, name, args string) *Payload {
	t.Helper()
	p, err := try(reg, name, args)
	must(t, err)
	return p
}

func analysis[R any](t testing.TB, p *Payload) R {
	t.Helper()
	var e struct{ Analysis R }
	must(t, json.Unmarshal(p.JSON, &e))
	return e.Analysis
}

func holds(t testing.TB, text any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if got := fmt.Sprintf("%s", text); !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}

type everyKind struct {
	Query string   `json:"query" doc:"Words" required:"true"`
	Kinds []string `json:"kinds,omitempty" doc:"Kinds"`
	Order string   `json:"order,omitempty" doc:"Order" enum:"up,down"`
	Wait  float64  `json:"wait,omitempty" doc:"Seconds" max:"2.5"`
	paging
}

func echo(t Tool) *Tool {
	return Define(t, func(_ *Request, args everyKind) (everyKind, Guidance, error) { return args, Guidance{}, nil })
}

var (
	search = echo(Tool{Name: "code_search", Toolset: "code", Effect: Read, Aliases: []string{"grep"}})
	record = echo(Tool{Name: "record", Toolset: "notes", Effect: Write})
)

func TestOptionsChooseTools(t *testing.T) {
	for _, c := range []struct {
		opts         Options
		lookup, want string
	}{
		{Options{}, "code.search", "code_search"},
		{Options{}, "grep", "code_search"},
		{Options{}, "drifts", `unknown tool "drifts" (did you mean "drift"?)`},
		{Options{}, "record", "only with --allow write"},
		{Options{Allow: []Effect{Write}}, "record", "record"},
		{Options{Toolsets: []string{"code"}}, "drift", "only with --toolsets code,repo"},
		{Options{Toolsets: []string{"code"}}, "record", "only with --toolsets code,notes --allow write"},
		{Options{Toolsets: []string{"cod"}}, "", `unknown toolset "cod" (did you mean "code"?); choose from repo, code, lessons, notes`},
		{Options{Toolsets: []string{"notes"}}, "", "notes serves nothing without --allow write"},
		{Options{Allow: []Effect{"all"}}, "", `unknown effect "all"; choose from write, network`},
	} {
		var tool *Tool
		reg, err := New(nil, c.opts, append(Builtin(), search, record))
		if err == nil {
			tool, err = reg.Lookup(c.lookup)
		}
		if wantTool := !strings.Contains(c.want, " "); !wantTool {
			holds(t, err, c.want)
		} else if err != nil || tool.Name != c.want || !slices.Contains(reg.Tools(), tool) {
			t.Errorf("%+v: %s gave %v, %v", c.opts, c.lookup, tool, err)
		}
	}
	_, err := New(nil, Options{}, []*Tool{search, echo(Tool{Name: "grep"})})
	holds(t, err, `two tools are named "grep"`)
}

func TestResourcesAreReadToolsThatNeedNoArgument(t *testing.T) {
	reg, _ := serve(t, "", search, record)
	var uris []string
	for _, r := range reg.Resources() {
		uris = append(uris, strings.TrimPrefix(r.URI, "cortexbuild://"))
	}
	if got := strings.Join(uris, " "); got != "surface conformance context_gaps drift proposals remediations eval code_repo_describe code_relations_search code_change_impact "+
		"lessons_surface lessons_stats lessons/decisions lessons/rejections lessons/core lessons/stats" {
		t.Errorf("resources: %s", got)
	}
	p, err := reg.Read(t.Context(), "cortexbuild://lessons/stats", "2024-11-05")
	must(t, err)
	holds(t, p.JSON, `"view":"default"`, `"protocol_version":"2024-11-05"`)
	if _, err := reg.Read(t.Context(), "cortexbuild://record", testRevision); !errors.Is(err, ErrNoResource) {
		t.Errorf("reading a write tool: %v", err)
	}
}

// Hosts refuse a whole server over one name or schema keyword that their model API dislikes.
func TestToolsArePortableAndLean(t *testing.T) {
	var check func(name string, raw json.RawMessage)
	check = func(name string, raw json.RawMessage) {
		var s struct {
			Type, Description string
			Enum, Required    []string
			Items             json.RawMessage
			Properties        map[string]json.RawMessage
		}
		dec := json.NewDecoder(strings.NewReader(string(raw)))
		dec.DisallowUnknownFields()
		if err := dec.Decode(&s); err != nil || s.Type == "" || (s.Type == "array") != (s.Items != nil) {
			t.Errorf("%s: schema %s: %v", name, raw, err)
		}
		for key, property := range s.Properties {
			check(name+"."+key, property)
		}
	}
	check("output", []byte(OutputSchema))
	for _, tool := range Builtin() {
		check(tool.Name, tool.InputSchema())
		if !regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`).MatchString(tool.Name) || tool.Title == "" {
			t.Errorf("name %q, title %q", tool.Name, tool.Title)
		}
		if n := len(tool.Description) + len(tool.InputSchema()); n > 750 {
			t.Errorf("%s spends %d bytes of every host's context", tool.Name, n)
		}
		holds(t, shape(tool.result), "\npresent ")
	}
}

func TestPrompts(t *testing.T) {
	none, err := New(nil, Options{}, Builtin())
	must(t, err)
	builtin, err := none.Prompts()
	must(t, err)
	holds(t, builtin, "planner Planner", "critic", "builder", "tester", "security-reviewer Security reviewer", "pr-reviewer PR reviewer")
	for _, p := range builtin {
		_, text, err := none.Prompt(p.Name, " ")
		must(t, err)
		holds(t, text, "## Method", "## Done when")
		named := regexp.MustCompile("CortexBuild tool `(.*?)`").FindStringSubmatch(text)
		if _, err := none.Lookup(named[1]); err != nil || strings.Contains(text, "## Task") {
			t.Errorf("%s: %v\n%s", p.Name, err, text)
		}
	}

	reg, dir := serve(t, "")
	if _, _, err := reg.Prompt("dba", ""); !errors.Is(err, ErrNoPrompt) {
		t.Errorf("before the file exists: %v", err)
	}
	fixture.Write(t, dir, `
-- .cortexbuild/personas/dba.md --
---
description: Minds the schema.
---
Check indexes.
-- .cortexbuild/personas/broken.md --
---
description: never closed
`)
	description, text, err := reg.Prompt("dba", "Add a column")
	if description != "Minds the schema." || text != "Check indexes.\n\n## Task\nAdd a column\n" || err != nil {
		t.Errorf("got %q, %q, %v", description, text, err)
	}
	_, _, err = reg.Prompt("broken", "")
	holds(t, err, "unknown prompt", ".cortexbuild/personas/broken.md:")
	if prompts, err := reg.Prompts(); len(prompts) != len(builtin)+1 || err == nil {
		t.Errorf("with a damaged persona: %d prompts, %v", len(prompts), err)
	}
}
