package wiring

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

func host(name string) Host {
	return Hosts[slices.IndexFunc(Hosts, func(h Host) bool { return h.Name == name })]
}

// roundTrip checks what install and uninstall promise, and reports whether content could be read.
func roundTrip(t *testing.T, h Host, content []byte) bool {
	const dir = `/my "repo"\é`
	c, err := h.Decode("f", content)
	if err != nil {
		return false
	}
	added, r, _, err := c.install(dir, Program)
	if c.Servers().Get(c.name(dir)) != nil {
		c.uninstall(dir) // may refuse, but not panic
		return true
	}
	if err == nil {
		added, err = h.Decode("f", added.Bytes())
	}
	if err != nil || r.Action != "added" {
		t.Fatalf("%q: install: %q, %v", content, r.Action, err)
	}
	if again, _, _, err := added.install(dir, Program); err != nil || again.text != added.text {
		t.Fatalf("%q: a second install gave %q, %v", content, again.text, err)
	}
	back, _, backup, err := added.uninstall(dir)
	if err != nil || backup || !back.exists || !bytes.Equal(back.Bytes(), content) {
		t.Fatalf("%q became %q, then %q (backup %v, %v)", content, added.text, back.text, backup, err)
	}
	return true
}

// In a layout, each ~ stands for any spacing or comment.
var layouts = map[string][]string{
	"cursor": {`~`, `~{~}~`, `~{~"mcpServers"~:~{~}~}~`, `{~"a":~[1,~]~,~}`, `{~"a":1,~"mcpServers":{~"db"~:~{~}~,~"é":{}~}~}~`,
		`{"mcpServers":{},~"mcpServers":{~"db":{},~}}`},
	"codex": {`~`, `~model = "x"~`, "~[mcp_servers]~", "[mcp_servers.db]~\ncommand = 'db'~\n[other]~", "mcp_servers.db.command = 'db'~",
		"mcp_servers = {~}~", "mcp_servers = {~db.command = 'db'~,~b = {}~}~\n[x]", "a = '''\n[mcp_servers.cortexbuild]\n'''~"},
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		h, gaps := host("cursor"), []string{"", "", " ", "\n", "\n  ", "\n\t", " // a, }\n", "/* , */"}
		if random.IntN(2) == 0 {
			h, gaps = host("codex"), []string{"", "", " ", "\n", "\n\n  ", " # a, }\n"}
		}
		text := layouts[h.Name][random.IntN(len(layouts[h.Name]))]
		for strings.Contains(text, "~") {
			text = strings.Replace(text, "~", gaps[random.IntN(len(gaps))]+gaps[random.IntN(len(gaps))], 1)
		}
		saved := []Config{{}, {saved: []byte("\uFEFF")}, {saved: []byte{0xFF, 0xFE}}, {saved: []byte{0xFE, 0xFF}}}[random.IntN(4)]
		saved.exists = true
		saved.text = strings.ReplaceAll(text, "\n", []string{"\n", "\r\n"}[random.IntN(2)])
		if !roundTrip(t, h, saved.Bytes()) {
			t.Fatalf("%q was refused", saved.text)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	for name, texts := range layouts {
		for _, text := range texts {
			f.Add(name == "codex", []byte(strings.ReplaceAll(text, "~", "\n")))
		}
	}
	f.Add(true, []byte("#\r"))
	f.Add(false, []byte("//\r"))
	f.Fuzz(func(t *testing.T, toml bool, content []byte) {
		roundTrip(t, host(map[bool]string{true: "codex", false: "cursor"}[toml]), content)
	})
}

func TestUninstallReadsEverySpelling(t *testing.T) {
	for _, c := range [][3]string{
		{"codex", "[mcp_servers.cortexbuild.env]\nA = 'b'\n[x]\n[ mcp_servers . \"cortexbuild\" ]\nargs = [\n 'a', # why\n]\n# next\n[y]\n", "[x]\n# next\n[y]\n"},
		{"codex", "mcp_servers.cortexbuild.command = 'c'\na = 1\nmcp_servers.cortexbuild.env.A = 'b'\n", "a = 1\n"},
		{"codex", "[mcp_servers]\r\ncortexbuild = { command = 'c' }\r\ndb.command = 'd'\r\n", "[mcp_servers]\r\ndb.command = 'd'\r\n"},
		{"codex", "mcp_servers = {a.b = 1,cortexbuild.command = 'c',a.c = 2,cortexbuild.cwd = 'd'}", "mcp_servers = {a.b = 1,a.c = 2}"},
		{"cursor", "{\"mcpServers\": {\n \"a\": {}, // a, b\n \"cortexbuild\": {\"url\": \"u\"}\n}}", "{\"mcpServers\": {\n \"a\": {} // a, b\n}}"},
		{"claude", `{"mcpServers": {"cortexbuild": {"command": "cortexbuild", /* why */ "args": ["mcp", "serve"]}}}`, `{"mcpServers": {}}`},
	} {
		old, _ := host(c[0]).Decode("f", []byte(c[1]))
		if got, _, backup, err := old.uninstall("/repo"); err != nil || !backup || got.text != c[2] {
			t.Errorf("%q became %q (backup %v, %v); want %q", c[1], got.text, backup, err, c[2])
		}
	}
}

func TestInstallChangesOnlyTheRoot(t *testing.T) {
	for _, c := range [][3]string{
		{"gemini", `["serve", "--allow", "write"]`, `["serve", "--allow", "write"]`},
		{"gemini", `["serve", "--repo-root", "C:\\old", "--x",]`, `["serve", "--x"]`},
		{"gemini", `["serve", "--repo-root=/repo"] /* mine */`, `["serve"] /* mine */`},
		{"gemini", `["serve", "--repo-root", "."]`, `["serve", "--repo-root", "."]`},
		{"gemini", `["serve", "--repo-root=/old"], "cwd": "/"`, `["serve", "--repo-root=/repo"], "cwd": "/"`},
		{"cursor", `["serve"]`, `["serve", "--repo-root", "${workspaceFolder}"]`},
		{"cursor", `["serve", "--repo-root=/old"]`, `["serve", "--repo-root=${workspaceFolder}"]`},
	} {
		const head = `{"mcpServers": {"cortexbuild": {"env": {"A":"b"}, "command": "/bin/cortexbuild", "args": `
		old, _ := host(c[0]).Decode("f", []byte(head+c[1]+"}}}"))
		if got, _, _, err := old.install("/repo", Program); err != nil || got.text != head+c[2]+"}}}" {
			t.Errorf("%s became %q, %v", c[1], got.text, err)
		}
	}
}

func TestPutRewritesOnlyWhatDiffers(t *testing.T) {
	want, _ := data.ParseJSON(`{"command": "db", "env": {"A": "1", "C": "3"}, "cwd": "x"}`)
	for _, c := range [][3]string{
		{"codex", "[mcp_servers.db] # ours\ncommand = 'db' # why\nargs = []\n\n[mcp_servers.db.env]\nA = '0'\nB = '2'\n[z]\n",
			"[mcp_servers.db] # ours\ncommand = 'db' # why\ncwd = \"x\"\n\n[mcp_servers.db.env]\nA = \"1\"\nC = \"3\"\n[z]\n"},
		{"codex", "[mcp_servers]\r\ndb.'command' = 'db'\r\n",
			"[mcp_servers]\r\ndb.'command' = 'db'\r\ndb.env = { A = \"1\", C = \"3\" }\r\ndb.cwd = \"x\"\r\n"},
		{"codex", "mcp_servers.db = {command = 'db', env.A = '1', env.C = '3', env.B = '2', cwd = 'x'}",
			"mcp_servers.db = {command = 'db', env.A = '1', env.C = '3',  cwd = 'x'}"},
		{"cursor", "{\"mcpServers\": {\"db\": {\n\t// why\n\t\"command\": \"old\",\n\t\"env\": {}\n}}}",
			"{\"mcpServers\": {\"db\": {\n\t// why\n\t\"command\": \"db\",\n\t\"env\": { \"A\": \"1\", \"C\": \"3\" },\n\t\"cwd\": \"x\"\n}}}"},
	} {
		old, _ := host(c[0]).Decode("f", []byte(c[1]))
		if got, err := old.Put("db", want); err != nil || got.text != c[2] {
			t.Errorf("%q became %q, %v", c[1], got.text, err)
		}
	}
}
