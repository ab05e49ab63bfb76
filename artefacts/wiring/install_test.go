package wiring

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func open(t *testing.T, txtar string) *artefacts.Repo {
	repo, err := artefacts.Open(fixture.Dir(t, txtar))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return repo
}

func TestRepositoriesShareTheDesktopFile(t *testing.T) {
	const original = "{\n  \"theme\": \"dark\"\n}\n"
	home, h := t.TempDir(), host("claude-desktop")
	getenv := func(string) string { return home }
	file, _ := desktopFile(runtime.GOOS, getenv)
	fixture.Write(t, home, "-- dotfiles/claude.json --\n"+original)
	real := filepath.Join(home, "dotfiles", "claude.json")
	os.MkdirAll(filepath.Dir(file), 0o777)
	os.Chmod(real, 0o600)
	if err := os.Symlink(real, file); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(real)
	repos := []*artefacts.Repo{open(t, ""), open(t, ""), open(t, "")}
	for _, repo := range repos {
		if r, err := h.Install(repo, getenv, "/bin/cortexbuild"); err != nil || r.Action != "added" {
			t.Fatal(r, err)
		}
	}
	for _, repo := range repos {
		if got := Entries(repo, getenv); len(got) != 1 || got[0].Root() != repo.Dir() {
			t.Errorf("entries of %s: %+v", repo.Dir(), got)
		}
	}
	for _, i := range []int{1, 2, 0} {
		if r, err := h.Uninstall(repos[i], getenv); err != nil || r.Action != "removed" || r.Backup != "" {
			t.Fatal(r, err)
		}
	}
	got, _ := os.ReadFile(real)
	after, _ := os.Stat(real)
	if _, err := os.Readlink(file); err != nil || string(got) != original || after.Mode() != before.Mode() {
		t.Errorf("left %q with mode %v; link: %v", got, after.Mode(), err)
	}
}

func TestEntriesAndBackup(t *testing.T) {
	const mine = "\n[mcp_servers.cortexbuild]\ncommand = 'c'\ncwd = 'd'\nenv.A = 'b'\n"
	repo := open(t, "-- .mcp.json --\n{\n,\n-- .cursor/mcp.json --\n{}\n-- .codex/config.toml --\n"+mine)
	getenv := func(string) string { return "" }
	got := Entries(repo, getenv)
	if len(got) != 4 || got[0].Err == nil || !strings.HasPrefix(got[0].Err.Error(), ".mcp.json:2: ") || got[2].Name != "" {
		t.Fatalf("%+v", got)
	}
	if e := got[3]; e.Line != 2 || e.Command != "c" || e.Cwd != "d" || e.Env["A"] != "b" {
		t.Errorf("%+v", e)
	}
	r, err := host("codex").Uninstall(repo, getenv)
	if kept, _ := repo.ReadText(r.Backup); err != nil || kept != mine {
		t.Errorf("the backup holds %q, %v", kept, err)
	}
}

func TestDesktopFileOfTheMSIXBuild(t *testing.T) {
	env := map[string]string{"APPDATA": "/a", "LOCALAPPDATA": filepath.Join(t.TempDir(), "[odd]")}
	want := filepath.Join(env["LOCALAPPDATA"], "Packages/Claude_abc123/LocalCache/Roaming/Claude")
	if err := os.MkdirAll(want, 0o777); err != nil {
		t.Fatal(err)
	}
	if got, err := desktopFile("windows", func(name string) string { return env[name] }); filepath.Dir(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDesktopFile(t *testing.T) {
	env := map[string]string{"HOME": "/h", "APPDATA": "/a"}
	for goos, want := range map[string]string{"windows": "/a", "darwin": "/h/Library/Application Support", "linux": "/h/.config"} {
		got, err := desktopFile(goos, func(name string) string { return env[name] })
		if err != nil || !strings.HasSuffix(filepath.ToSlash(got), want+"/Claude/claude_desktop_config.json") {
			t.Errorf("%s: %s, %v", goos, got, err)
		}
	}
}
