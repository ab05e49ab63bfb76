package cli

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// runInFolder runs a command line, whose words are parted by |, and returns all that it printed.
func runInFolder(t *testing.T, dir, line string) string {
	var out strings.Builder
	args := append(strings.Split(line, "|"), "--repo-root", dir)
	Run(t.Context(), args, func(string) string { return "" }, strings.NewReader(""), &out, &out)
	return out.String()
}

func TestNoSecretIsStoredOrShown(t *testing.T) {
	const random = "Xk29" + "fLq0zzPw"
	const token, url = "ghp_" + random + random + random, "postgres://admin:" + random + "@db/app"
	dir := fixture.Dir(t, "-- Makefile --\ntest:\n\tpytest\n"+
		"-- .cortexbuild/rules/a.md --\nConnect to "+url+", then read [this](gone.md).\n"+
		"-- .cortexbuild/personas/ops.md --\n---\ndescription: Uses "+token+"\n---\nLog in with "+token+".\n"+
		"-- settings.py --\nAPI_KEY = \""+token+"\"\ndef connect(password=\""+random+"\"):\n    \"Uses "+url+" by default.\"\n")
	wantMasked := func(lines ...string) {
		for _, line := range lines {
			if out := runInFolder(t, dir, line); strings.Contains(out, random) || !strings.Contains(out, "[secret]") {
				t.Errorf("%s printed\n%s", line, out)
			}
		}
	}
	wantMasked("render|--dry-run", `mcp|call|drift|--args|{"detail":true}`)
	for _, line := range []string{"render", "assess", "code|index", "report|--html|" + dir + "/page.html", "a2a|card|--write|--url|https://example.com"} {
		runInFolder(t, dir, line)
	}
	wantMasked("lessons|miss|Leaked "+token+"|--json", "mcp|call|lessons_surface", "mcp|prompts", "mcp|prompt|ops", "code|search|connect|--json",
		`mcp|call|code_symbols_search|--args|{"query":"key"}`, "remediate|preview|name-commands")
	files := fixture.Snapshot(t, dir)
	for _, made := range []string{".cortexbuild/code/", ".cortexbuild/reports/", ".cortexbuild/lessons/", ".well-known/", "page.html"} {
		found := false
		for name, text := range files {
			if !strings.HasPrefix(name, made) {
				continue
			}
			found = true
			if strings.Contains(text, random) {
				t.Errorf("%s holds the secret", name)
			}
		}
		if !found {
			t.Errorf("%s was not written", made)
		}
	}
	if !strings.Contains(files["AGENTS.md"], url) {
		t.Errorf("render changed a person's text: %s", files["AGENTS.md"])
	}
}

func TestNoLinkBringsOutAnIgnoredFile(t *testing.T) {
	// Where git cannot make a link, it writes a file that holds the target's name.
	dir := fixture.Dir(t, "-- .gitignore --\n.env\n-- .env --\nPRIVATE\n-- .git/config --\nPRIVATE\n"+
		"-- .cortexbuild/rules/a.md --\n../../.env\n-- .cortexbuild/personas/b.md --\n../../.git/config\n")
	for _, line := range []string{"render|--dry-run", "mcp|prompt|b", "drift"} {
		if out := runInFolder(t, dir, line); strings.Contains(out, "PRIVATE") || !strings.Contains(out, "leads through a link") {
			t.Errorf("%s printed\n%s", line, out)
		}
	}
}

func TestSourcesAreCheckedThoughGitIgnoresThem(t *testing.T) {
	dir := fixture.Dir(t, "-- .gitignore --\n.*\n-- .cortexbuild/rules/a.md --\nRead [this](gone.md).\n")
	if out := runInFolder(t, dir, "check"); !strings.Contains(out, "gone.md does not exist") {
		t.Errorf("check printed\n%s", out)
	}
}

func TestNoToolQuotesAnIgnoredFile(t *testing.T) {
	const private = "# PRIVATE\n\nRead [this](PRIVATE.md).\n"
	dir := fixture.Dir(t, "-- .gitignore --\n*.local.md\nsub/\nAGENTS.md\n-- CLAUDE.md --\nBe brief.\n\n@CLAUDE.local.md\n@sub/notes.md\n"+
		"-- CLAUDE.local.md --\n"+private+"-- sub/notes.md --\n"+private+"-- AGENTS.md --\n"+private+"-- a.py --\ndef a(): pass\n")
	runInFolder(t, dir, "init")
	for _, tool := range []string{"surface", "conformance", "context_gaps", "proposals", "remediations", "drift"} {
		if out := runInFolder(t, dir, "mcp|call|"+tool+`|--args|{"detail":true}`); strings.Contains(out, "PRIVATE") || !strings.Contains(out, `"present"`) {
			t.Errorf("%s answered\n%s", tool, out)
		}
	}
	for name, text := range fixture.Snapshot(t, dir) {
		if strings.Contains(text, "PRIVATE") && text != private {
			t.Errorf("%s holds a copy", name)
		}
	}
}
