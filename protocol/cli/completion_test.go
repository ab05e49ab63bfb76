package cli

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const completionRepo = `
-- .cortexbuild/personas/plumber.md --
Mend the pipes.
-- results/a.xml --
-- report one.xml --
`

func complete(t testing.TB, line string) string {
	var out strings.Builder
	if code := Run(t.Context(), append([]string{"completion", "list", "--"}, strings.Split(line, " ")...), noEnv, nil, &out, &out); code != exitOK {
		t.Errorf("%q: exit %d, %s", line, code, &out)
	}
	var words []string
	for line := range strings.Lines(out.String()) {
		word, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestCompletion(t *testing.T) {
	t.Chdir(fixture.Dir(t, completionRepo))
	for line, want := range map[string]string{
		"re":                                  "words render remediate report",
		"help mcp pro":                        "words prompts prompt",
		"--repo-root . code review a":         "words approve",
		"render --":                           "words --check --dry-run --force --json --repo-root --help",
		"render ":                             "words",
		"nonsense ":                           "words",
		"render --nonsense --":                "words",
		"--repo-root ":                        "folders",
		"mcp serve ":                          "folders",
		"check a --strict ":                   "files",
		"check -- --":                         "files",
		"check --baseline=":                   "files",
		"eval record ":                        "files",
		"eval record a ":                      "words",
		"check --format ":                     "words github json sarif text",
		"check -format=s":                     "words -format=sarif",
		"mcp install --host cl":               "words claude claude-desktop",
		"init --hosts codex,c":                "words codex,claude codex,copilot codex,cursor",
		"mcp tools --toolsets=repo,l":         "words --toolsets=repo,lessons",
		"mcp tools --toolsets co":             "words code",
		"mcp serve --allow ":                  "words write network",
		"mcp serve --allow-host ":             "words",
		"auth keys create --role ":            "words viewer editor admin",
		"mcp call --pretty lessons_s":         "words lessons_surface lessons_stats",
		"mcp prompt pl":                       "words planner plumber",
		"mcp prompt --repo-root gone pl":      "words planner",
		"mcp prompt --task pl":                "words",
		"init --personas pl":                  "words planner",
		"code relations --resolution-status ": "words exact inferred unresolved",
		"code search --language java":         "words javascript java",
		"code review list --tier ":            "words 3 4",
		"lessons distill --scope ":            "words project language general",
	} {
		if got := complete(t, line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestCompletionOffersEveryCommandAndFlag(t *testing.T) {
	for path, cmd := range leaves(nil, program()) {
		lines := []string{strings.Join(path[1:], " ")}
		for _, o := range cmd.options {
			lines = append(lines, lines[0]+" --"+o.name)
		}
		for _, line := range lines {
			if got := complete(t, line); !slices.Contains(strings.Fields(got), line[strings.LastIndex(line, " ")+1:]) {
				t.Errorf("%q: got %q", line, got)
			}
		}
	}
}

func FuzzComplete(f *testing.F) {
	f.Add("mcp tools --toolsets=repo,")
	f.Add("init --hosts ,,")
	f.Add("-,= --a,b=")
	f.Fuzz(func(t *testing.T, line string) {
		if kind, _, _ := strings.Cut(complete(t, line), " "); kind != "words" && kind != "files" && kind != "folders" {
			t.Errorf("the kind is %q", kind)
		}
	})
}

func TestBashCompletion(t *testing.T) {
	bash, dir := newShell(t, "bash"), fixture.Dir(t, completionRepo)
	// The builtins that bash 3.2 lacks are turned off.
	const script = `enable -n compopt mapfile readarray 2>/dev/null
eval "$(cortexbuild completion bash)"
complete -p cortexbuild >/dev/null || exit
COMP_LINE="cortexbuild $1" word=$2
shift 2
COMP_POINT=${#COMP_LINE} COMP_WORDS=(cortexbuild "$@") COMP_CWORD=$#
_cortexbuild cortexbuild "$word"
for match in "${COMPREPLY[@]}"; do echo "$match"; done | sort | paste -s -d '|' -`
	// Pieces are the line as bash splits it, and word is the end of it that a match replaces.
	for _, c := range []struct{ line, pieces, word, want string }{
		{"mcp  pro", "mcp|pro", "pro", "prompt|prompts"},
		{"eval ", "eval|", "", "record|trend"},
		{"check --format=s", "check|--format|=|s", "s", "sarif"},
		{"check --format=s", "check|--format=s", "s", "sarif"}, // bash 3.2
		{"mcp serve --allow=", "mcp|serve|--allow|=", "", "network|write"},
		{"mcp serve --http a:1 re", "mcp|serve|--http|a|:|1|re", "re", "results"},
		{`mcp prompt --task "a b" plu`, `mcp|prompt|--task|"a b"|plu`, "plu", "plumber"},
		{"mcp prompt 'plu", "mcp|prompt|'plu", "plu", "plumber"},
		{"init --hosts codex,g", "init|--hosts|codex,g", "codex,g", "codex,gemini"},
		{"eval record re", "eval|record|re", "re", "report one.xml|results"},
		{"render re", "render|re", "re", ""},
	} {
		got, code := bash.run(dir, script, append([]string{c.line, c.word}, strings.Split(c.pieces, "|")...)...)
		if got = strings.TrimSpace(got); code != 0 || got != c.want {
			t.Errorf("%q: got %q and exit %d, want %q", c.line, got, code, c.want)
		}
	}
}

func TestZshCompletion(t *testing.T) {
	zsh := newShell(t, "zsh")
	// Zsh completes only on a terminal. Each line is typed with a tab, then Ctrl-T prints what it became.
	const script = `zmodload zsh/zpty || exit
zpty inner zsh -f -i
zpty -w inner "bindkey -e; autoload -U compinit; $1"
zpty -w inner 'show() { print -r -- "$BUFFER" >> $HOME/lines; BUFFER= }; zle -N show; bindkey "^T" show; print RE""ADY'
zpty -r inner seen '*READY*'
for line in "${@:2}"; do zpty -w -n inner "cortexbuild $line"$'\t\C-t'; done
zpty -w inner 'print DO""NE'
zpty -r inner seen '*DONE*'
zpty -d inner
cat $HOME/lines && rm $HOME/lines`
	var typed []string
	want := ""
	for _, c := range [][2]string{
		{"mcp doc", "mcp doctor"},
		{"render --dr", "render --dry-run"},
		{"check --format=s", "check --format=sarif"},
		{"init --hosts codex,g", "init --hosts codex,gemini"},
		{`mcp prompt --task "a b" plu`, `mcp prompt --task "a b" plumber`},
		{"eval record rep", `eval record report\ one.xml`},
		{"info --repo-root=re", "info --repo-root=results"},
		{"render re", "render re"},
	} {
		typed, want = append(typed, c[0]), want+"cortexbuild "+c[1]+"\n"
	}
	for _, setUp := range []string{
		`compinit -u -D; eval "$(cortexbuild completion zsh)"`,
		`cortexbuild completion zsh > ~/_cortexbuild; fpath=(~ $fpath); compinit -u -D`,
	} {
		got, _ := zsh.run(fixture.Dir(t, completionRepo), script, append([]string{setUp}, typed...)...)
		if got = strings.NewReplacer(" \n", "\n", "/\n", "\n").Replace(got); got != want {
			t.Errorf("after %s, got:\n%swant:\n%s", setUp, got, want)
		}
	}
}
