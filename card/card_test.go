package card

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

func defaultRegistry(t *testing.T) *tools.Registry {
	reg, err := tools.New(nil, tools.Options{}, tools.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	return reg
}

func TestFieldsOnTheWire(t *testing.T) {
	const shared = `"name": "CortexBuild", "protocolVersion": "0.3.0", "capabilities": {"streaming": false, "pushNotifications": false}`
	for endpoint, fields := range map[string]string{
		"": `"url": null`,
		"HTTP://[::1]:80/a/../b/": `"url": "HTTP://[::1]:80/a/../b/", "preferredTransport": "JSONRPC", "supportedInterfaces": [
			{"url": "HTTP://[::1]:80/a/../b/", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
			{"url": "HTTP://[::1]:80/a/../b/", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}]`,
	} {
		c, err := New(defaultRegistry(t), endpoint)
		if err != nil {
			t.Fatal(err)
		}
		var got, want map[string]any
		if err := errors.Join(json.Unmarshal(artefacts.EncodeJSON(c), &got), json.Unmarshal([]byte("{"+shared+","+fields+"}"), &want)); err != nil {
			t.Fatal(err)
		}
		for _, required := range []string{"description", "version", "defaultInputModes", "defaultOutputModes", "skills"} {
			if got[required] == nil || reflect.ValueOf(got[required]).Len() == 0 {
				t.Errorf("%s is empty", required)
			}
			delete(got, required)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %v\nwant %v", got, want)
		}
	}
}

func TestSkillsFollowTheRegistry(t *testing.T) {
	reg := defaultRegistry(t)
	c, err := New(reg, "")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range c.Skills {
		if s.Name == "" || s.Description == "" {
			t.Errorf("%s lacks a name or a description", s.ID)
		}
		got = append(got, s.ID+" "+strings.Join(s.Tags, " "))
	}
	if want := 6 + len(reg.Tools()); len(got) != want || !slices.IsSorted(got) {
		t.Errorf("want %d sorted skills, got %q", want, got)
	}
	for _, want := range []string{"agent-pr-reviewer engineering-agent", "read-context-gaps read-only mcp"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestAllowingWritesChangesNoSkillID(t *testing.T) {
	writing, err := tools.New(nil, tools.Options{Allow: []tools.Effect{tools.Write}}, tools.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	got, gotErr := New(writing, "")
	want, wantErr := New(defaultRegistry(t), "")
	if err := errors.Join(gotErr, wantErr); err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(got.Skills, want.Skills, func(a, b skill) bool { return a.ID == b.ID }) {
		t.Errorf("got  %v\nwant %v", got.Skills, want.Skills)
	}
}

func TestTextAfterOurCardIsNotOverwritten(t *testing.T) {
	c, err := New(defaultRegistry(t), "")
	if err != nil {
		t.Fatal(err)
	}
	const text = `{"name": "CortexBuild"}` + "\nA note.\n"
	w, err := artefacts.OpenWriter(fixture.Dir(t, "-- "+Path+" --\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	err = c.Write(w)
	if kept, _ := w.ReadText(Path); err == nil || kept != text {
		t.Errorf("got %v, and the file holds %.60q", err, kept)
	}
}

func TestUnusableEndpointsAreRefused(t *testing.T) {
	for _, endpoint := range []string{
		"example.com/a2a", "localhost:8080", "/a2a", "https://", "https://:80", "ftp://example.com",
		"https://me:secret@example.com", "https://example.com/a b", "https://example.com/\n", "https://example.com/\xff",
	} {
		if _, err := New(defaultRegistry(t), endpoint); !errors.Is(err, ErrURL) {
			t.Errorf("%q: got %v", endpoint, err)
		}
	}
}
