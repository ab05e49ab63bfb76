package git

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

var configSamples = []string{
	"[Core]\n\tExcludesFile = ~/a b  # comment\n; comment\nbare\n",
	"\ufeff[core]\r\n\tname = \" a;b \" c\\\r\n d\r\n\r\n",
	"[a \"Sub \\\"x\\\\\"] k=v\\t\\n\\\"\n[A.Old]\nk =\n[b]k = \"\" x",
	"[a]\nk = \"open\n", "[a]\nk = \\q", "[a\nk = v", "[a]\nk v", "[a \"b\" ]\n", "[]\n",
}

func TestConfigIsParsedAsGitDoes(t *testing.T) {
	c := newClone(t)
	for _, text := range configSamples {
		c.write("sample", text)
		want, err := c.try("", "config", "--file=sample", "--list", "-z")
		settings, badLine := parseConfig(text)
		if err != nil {
			equal(t, text+" is refused", badLine > 0, true)
			continue
		}
		var got string
		for _, s := range settings {
			got += s.key + "\n" + s.value + "\x00"
		}
		equal(t, text, got, strings.Replace(want, "bare\x00", "bare\ntrue\x00", 1))
	}
}

func TestExcludesFileIsFoundAsGitDoes(t *testing.T) {
	home := clone{t, t.TempDir()}
	t.Setenv("HOME", home.dir)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	os.Unsetenv("GIT_CONFIG_GLOBAL")
	newClone(t) // skips if there is no git
	home.git("init", "-q", "-b", "topic/x", "work/project")
	c := home.in("work/project")
	c.git("remote", "add", "origin", "https://example.com/org/project")
	c.write("default", "", "chosen", "", "list", "chosen")
	home.write(".config/git/ignore", "default", "list", "chosen", "extra", "[core]\nexcludesFile = ~/list")
	includeIf := func(condition string) string { return fmt.Sprintf("[includeIf %q]\npath = extra", condition) }
	for text, want := range map[string]string{
		"":                                    "default",
		"[core]\nexcludesFile = ~/list":       "chosen",
		"[core]\nexcludesFile = list":         "chosen",
		"[core]\nexcludesFile =":              "",
		"[core]\nexcludesFile = " + "/absent": "",
		"[include]\npath = extra":             "chosen",
		includeIf("gitdir:~/work/"):           "chosen",
		includeIf("gitdir:./work/"):           "chosen",
		includeIf("gitdir:project/.git"):      "chosen",
		includeIf("gitdir:WORK/"):             "default",
		includeIf("gitdir/i:WORK/"):           "chosen",
		includeIf("onbranch:topic/"):          "chosen",
		includeIf("onbranch:main"):            "default",

		includeIf("hasconfig:remote.*.url:https://example.com/org/**"): "chosen",
	} {
		home.write(".gitconfig", text)
		s, err := c.open().Settings()
		check(t, err)
		var got string
		for _, list := range s.Ignores {
			if !strings.HasPrefix(list.Text, "#") {
				got += list.Text
			}
		}
		equal(t, text, got, want)
		equal(t, "git with "+text, c.git("ls-files", "-oi", "--exclude-standard"), want)
	}
	home.write(".gitconfig", "[include]\npath = .gitconfig")
	if _, err := c.open().Settings(); err == nil {
		t.Error("no error for a file that includes itself")
	}
}

func TestSettingsOfASubfolder(t *testing.T) {
	c := newClone(t)
	c.write(".git/info/exclude", "1", ".gitignore", "2", "a/.gitignore", "3", "a/b/.gitignore", "its own")
	c.git("config", "extensions.worktreeConfig", "true")
	c.git("config", "--worktree", "core.ignoreCase", "yes")
	s, err := c.in("a/b").open().Settings()
	check(t, err)
	equal(t, "settings", fmt.Sprint(s.IgnoreCase, s.Ignores), "true [{ 1} { 2} {a/ 3}]")

	c.write(".git/config.worktree", "[core]\n\nnot a setting")
	if _, err := Open(c.dir, nil); err == nil || !strings.Contains(err.Error(), "config.worktree:3:") {
		t.Errorf("got %v, want the line", err)
	}
}
