package servers

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func parse(t *testing.T, text string) *data.Node {
	t.Helper()
	n, err := data.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func config(path string) Config {
	c, _ := At(path)
	return c
}

func TestSpell(t *testing.T) {
	for _, c := range []struct{ file, source, want, says string }{
		{".mcp.json", `{"url": "${U:-https://a}"}`, `{"type": "http", "url": "${U:-https://a}"}`, ""},
		{".mcp.json", `{"command": "a", "cwd": "b"}`, `{"command": "a", "cwd": "b"}`, `ignores "cwd"`},
		{".mcp.json", `{"command": "${workspaceFolder}/a"}`, `{"command": "./a"}`, "start it at the root"},
		{".mcp.json", `{"command": "a", "env": {"K": "${input:api-key}", "N": 1}}`, `{"command": "a", "env": {"K": "${API_KEY}", "N": "1"}}`, "reads the variable API_KEY"},
		{".mcp.json", `{"command": "${config:python}"}`, "", "cannot be given ${config:python}"},
		{".vscode/mcp.json", `{"command": "${CLAUDE_PROJECT_DIR:-.}/a", "args": ["${input:k}"]}`, `{"type": "stdio", "command": "${workspaceFolder}/a", "args": ["${input:k}"]}`, ""},
		{".cursor/mcp.json", `{"url": "${U:-https://a}/${P:-}"}`, `{"url": "https://a/${env:P}"}`, "no default values"},
		{".gemini/settings.json", `{"type": "sse", "url": "u", "gemini": {"type": null, "trust": true}}`, `{"url": "u", "trust": true}`, ""},
		{"opencode.json", `{"command": "a", "args": ["${env:B}"], "env": {"C": "x${D}"}}`, `{"type": "local", "command": ["a", "{env:B}"], "environment": {"C": "x{env:D}"}}`, ""},
		{".codex/config.toml", `{"command": "a", "env": {"A": "${B}", "C": "d"}}`, `{"command": "a", "env_vars": ["A"], "env": {"C": "d"}}`, "set A to ${B}"},
		{".codex/config.toml", `{"url": "u", "headers": {"A": "${B}", "C": "d", "authorization": "Bearer ${T}"}}`,
			`{"url": "u", "env_http_headers": {"A": "B"}, "http_headers": {"C": "d"}, "bearer_token_env_var": "T"}`, ""},
		{".codex/config.toml", `{"url": "u", "headers": {"Authorization": "Basic ${T}"}}`, "", "cannot expand ${T}"},
		{".codex/config.toml", `{"type": "sse", "url": "u"}`, "", "no SSE"},
		{".codex/config.toml", `{"type": "sse", "url": "u", "codex": {"url": "v"}}`, `{"url": "v"}`, ""},
	} {
		got := config(c.file).Spell(Server{Entry: parse(t, c.source)})
		var want *data.Node
		if c.want != "" {
			want = parse(t, c.want)
		}
		said := got.WhyNot + strings.Join(got.Notes, "; ")
		if !got.Entry.Equal(want) || !strings.Contains(said, c.says) || (said == "") != (c.says == "") {
			t.Errorf("%s in %s: got %s, and %q", c.source, c.file, wiring.Line(orNull(got.Entry)), said)
		}
	}
}

func TestFaultsOfTheSource(t *testing.T) {
	const random = "q7Zk2Lm9Rt4Vw8Yb3Nc6Hd1J"
	for text, want := range map[string]string{
		`{"a": {"command": "a", "env": {"API_KEY": "${API_KEY}", "TOKEN": "YOUR_TOKEN_HERE"}}}`: "",

		`{"a": {"command": "a", "url": "u"}}`:                                     `needs a "command" or a "url"`,
		`{"a": {"command": "a", "args": "b"}}`:                                    "a list of strings",
		`{"a": {"command": "a", "headers": {}}}`:                                  `has "headers" but no "url"`,
		`{"a": {"command": "a", "type": "http"}}`:                                 `cannot have the type "http"`,
		`{"a": {"command": "a", "hosts": ["vim"]}}`:                               `unknown host "vim"`,
		`{"a b": {"command": "a"}, "a-b": {"command": "a"}}`:                      "has the name of the one at " + Path + ":1",
		`{}, "inputs": []`:                                                        `"inputs" is not read`,
		`{"a": {"command": "a", "env": {"API_KEY": "SECRET"}}}`:                   "literal secret",
		`{"a": {"command": "a", "env": {"API_KEY": "${K:-SECRET}"}}}`:             "literal secret",
		`{"a": {"command": "a", "args": ["--token", "SECRET"]}}`:                  "literal secret",
		`{"a": {"command": "a", "args": ["-e", "API_TOKEN=SECRET"]}}`:             "literal secret",
		`{"a": {"command": "a", "args": ["postgres://me:SECRET@db/x"]}}`:          "literal secret",
		`{"a": {"url": "https://a/mcp?api_key=SECRET"}}`:                          "literal secret",
		`{"a": {"url": "u", "headers": {"Authorization": "Bearer SECRET"}}}`:      "literal secret",
		`{"a": {"url": "u", "codex": {"http_headers": {"X-API-Key": "SECRET"}}}}`: "literal secret",
	} {
		repo, err := artefacts.Open(fixture.Dir(t, "-- "+Path+" --\n\uFEFF{\"mcpServers\": "+strings.ReplaceAll(text, "SECRET", random)+"}\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		_, err = Read(repo, Path)
		repo.Close()
		if got := fmt.Sprint(err); (err == nil) != (want == "") || !strings.Contains(got, want) || strings.Contains(got, random) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// keeps checks that no value of an entry is lost, whether it is gathered or is an edit of another.
func keeps(t *testing.T, c Config, entry, edited *data.Node) {
	if c.Vet(entry) != nil || c.Vet(edited) != nil {
		return
	}
	s := c.Keep(c.Gather(entry), entry)
	if got := c.Spell(s).Entry; s.validate() != nil || c.Meaning(got) != c.Meaning(entry) {
		t.Fatalf("%s: %s was gathered as %s", c.Path, wiring.Line(entry), wiring.Line(s.Entry))
	}
	carried := c.Carry(s, edited)
	if got := c.Spell(carried).Entry; carried.validate() != nil || c.Meaning(got) != c.Meaning(edited) {
		t.Fatalf("%s: the edit of %s to %s gave %s", c.Path, wiring.Line(entry), wiring.Line(edited), wiring.Line(carried.Entry))
	}
	for _, other := range All {
		other.Spell(carried) // may refuse, but not panic
	}
}

func TestGatheringAndCarryingLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	entry := func(c Config) *data.Node {
		command := `"command": ~, "args": [~, ~]`
		if c.Entry.CommandList {
			command = `"command": [~, ~]`
		}
		text := pick(
			command+pick("", `, "cwd": ~`, `, "type": "stdio"`, `, "env_vars": ["A"]`)+pick("", `, "`+c.Entry.Env+`": {"A": ~, "B": ~}`),
			`"url": ~`+pick("", `, "type": "sse"`, `, "bearer_token_env_var": "T"`)+pick("", `, "`+c.Entry.Headers+`": {"Authorization": ~}`),
		) + pick("", `, "timeout": 5`, `, "enabled": true`, `, "oauth": {"id": ~}`)
		for strings.Contains(text, "~") {
			value := pick("a", "b/sse", "$A", "${A}", "${B:-c}", "${env:A}", "{env:A}", "Bearer ${A}", "${input:a}", "${workspaceFolder}/a", "${userHome}", "{file:a}")
			text = strings.Replace(text, "~", `"`+value+`"`, 1)
		}
		return parse(t, "{"+text+"}")
	}
	for range 1000 {
		c := All[random.IntN(len(All))]
		keeps(t, c, entry(c), entry(c))
	}
}

func FuzzEntry(f *testing.F) {
	f.Add(uint(0), `{"command": "a", "args": ["${B:-c}"]}`, `{"url": "u", "headers": {"A": "${B}"}}`)
	f.Add(uint(0), `{"command": "a", "args": ["b"], "args": []}`, `{"url": "u"}`)
	f.Add(uint(4), `{"command": "a", "env_vars": ["B"]}`, `{"url": "u", "bearer_token_env_var": "T"}`)
	f.Fuzz(func(t *testing.T, which uint, before, after string) {
		entry, errA := data.ParseJSON(before)
		edited, errB := data.ParseJSON(after)
		if errA == nil && errB == nil {
			keeps(t, All[which%uint(len(All))], entry, edited)
		}
	})
}
