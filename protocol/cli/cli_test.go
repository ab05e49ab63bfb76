package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/reference/cli.md")

func noEnv(string) string { return "" }

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	for path, cmd := range leaves(nil, program()) {
		if cmd.summary == "" || strings.HasSuffix(cmd.summary, ".") || len(cmd.examples) == 0 {
			t.Errorf("%s needs an example, and a summary with no full stop", path)
		}
		own := false
		for _, example := range cmd.examples {
			named, err := parseShown(example)
			if err != nil {
				t.Errorf("%s: %v", example, err)
			}
			own = own || named == cmd
		}
		if !own {
			t.Errorf("no example of %s runs it", path)
		}
	}
}

func TestGateCoversEveryCommandButTheExempt(t *testing.T) {
	dir := t.TempDir()
	gated := func(name string) string { return map[string]string{"CORTEXBUILD_LICENSE_REQUIRED": "1"}[name] }
	for path, cmd := range leaves(nil, program()) {
		if cmd.alwaysExit0 {
			continue // the hook refuses by saying nothing, which its script tests
		}
		args := slices.Concat(path[1:], strings.Fields(strings.TrimPrefix(cmd.args, "[DIR]")), []string{"--repo-root", dir})
		var stdout, stderr strings.Builder
		// A nil stdin would panic if the gate prompted.
		code := Run(t.Context(), args, gated, nil, &stdout, &stderr)
		refused := code == exitFailure && stdout.Len() == 0 && strings.HasPrefix(stderr.String(), "license required: ")
		if exempt := slices.Contains([]string{"version", "info", "auth", "completion"}, path[1]) || cmd == doctorCommand; refused == exempt {
			t.Errorf("%s: exit %d, %s", path, code, &stderr)
		}
		stdout.Reset()
		code = Run(t.Context(), append(args, "--help"), gated, nil, &stdout, io.Discard)
		if code != exitOK || !strings.Contains(stdout.String(), "Examples:") {
			t.Errorf("%s --help: exit %d, %s", path, code, &stdout)
		}
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("a refused command wrote %v (%v)", entries, err)
	}
}

func TestFlagsMayComeInAnyOrderAndSpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	want := map[string][]string{"args": {`{"a": "b=c"}`}, "repo-root": {"my repo"}, "pretty": {"true"}}
	for range 200 {
		groups := [][]string{{"surface"}, {"--pretty"}}
		for _, name := range []string{"args", "repo-root"} {
			value := want[name][0]
			groups = append(groups, [][]string{{"--" + name, value}, {"-" + name, value}, {"--" + name + "=" + value}}[random.IntN(3)])
		}
		random.Shuffle(len(groups), func(i, j int) { groups[i], groups[j] = groups[j], groups[i] })
		words := append([]string{"mcp", "call"}, slices.Concat(groups...)...)
		var c call
		if err := c.parse(program(), words); err != nil || !reflect.DeepEqual(c.flags, want) || !slices.Equal(c.args, []string{"surface"}) {
			t.Fatalf("%q: flags %q, arguments %q, error %v", words, c.flags, c.args, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("mcp call surface --args={} -- -x")
	f.Add("--repo-root . help mcp --json=false -")
	f.Add("-= --= ---")
	f.Fuzz(func(t *testing.T, line string) {
		var c call
		if err := c.parse(program(), strings.Split(line, " ")); err != nil && !errors.As(err, new(usageError)) {
			t.Errorf("%v is not a usage error", err)
		}
	})
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestLostOutputIsAFailure(t *testing.T) {
	var stderr strings.Builder
	if code := Run(t.Context(), []string{"help"}, noEnv, nil, fullDisk{}, &stderr); code != exitFailure || stderr.Len() == 0 {
		t.Errorf("exit %d, %s", code, &stderr)
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	const page, marker = "../../docs/reference/cli.md", "<!-- The rest is generated: go test ./protocol/cli -run Reference -update -->\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), marker)
	want := prose + marker + reference()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(text) != want {
		t.Error("docs/reference/cli.md is out of date; run go test ./protocol/cli -run Reference -update")
	}
}

// reference is the command table as Markdown.
func reference() string {
	var b strings.Builder
	escape := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`).Replace
	flags := func(options []option) {
		if len(options) > 0 {
			b.WriteString("\n| Flag | Meaning |\n|---|---|\n")
		}
		for _, o := range options {
			fmt.Fprintf(&b, "| `%s` | %s |\n", strings.ReplaceAll(o.String(), "|", `\|`), escape(o.help))
		}
	}
	b.WriteString("\n## Flags of every command\n")
	flags(globalOptions)
	b.WriteString("\n## Commands\n\n| Command | Does |\n|---|---|\n")
	for path, cmd := range leaves(nil, program()) {
		fmt.Fprintf(&b, "| [`%s`](#%s) | %s |\n", strings.Join(path[1:], " "), strings.Join(path[1:], "-"), escape(cmd.summary))
	}
	for path, cmd := range leaves(nil, program()) {
		fmt.Fprintf(&b, "\n### %s\n\n`%s`\n\n%s.\n", strings.Join(path[1:], " "), synopsis(path, cmd), escape(cmd.summary))
		if cmd.details != "" {
			fmt.Fprintf(&b, "\n%s\n", escape(cmd.details))
		}
		flags(cmd.options)
		fmt.Fprintf(&b, "\n```sh\n%s\n```\n", strings.Join(cmd.examples, "\n"))
	}
	return b.String()
}
