package cli

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// program is the group that holds every command.
func program() *command {
	var all []*command
	for _, section := range sections {
		all = append(all, section.commands...)
	}
	return &command{
		name:    "cortexbuild",
		summary: "Keep a repository's knowledge for AI coding agents true, and serve it over MCP",
		examples: []string{
			"cortexbuild check --since origin/main  # what this branch made untrue",
			"cortexbuild explain --host claude  # what that host loads",
			"cortexbuild mcp install --host claude  # let it ask about the code",
		},
		sub: all,
	}
}

// leaves yields every command that runs, at or under cmd, with the words that name it.
func leaves(parent []string, cmd *command) iter.Seq2[[]string, *command] {
	return func(yield func([]string, *command) bool) {
		path := append(slices.Clip(parent), cmd.name)
		if cmd.run != nil {
			yield(path, cmd)
		}
		for _, sub := range cmd.sub {
			for p, leaf := range leaves(path, sub) {
				if !yield(p, leaf) {
					return
				}
			}
		}
	}
}

func (o option) String() string { return strings.TrimSpace("--" + o.name + " " + o.value) }

// synopsis is a command's one-line usage.
func synopsis(path []string, cmd *command) string {
	words := slices.Concat(path, strings.Fields(cmd.args))
	if cmd.run == nil {
		words = append(words, "COMMAND")
	}
	for _, o := range cmd.options {
		words = append(words, "["+o.String()+"]")
	}
	return strings.Join(words, " ")
}

func writeHelp(out io.Writer, path []string, cmd *command) {
	w := newTable(out)
	defer w.Flush()

	fmt.Fprintf(w, "%s.\n\nUsage:\n  %s\n", cmd.summary, synopsis(path, cmd))
	if cmd.details != "" {
		fmt.Fprintf(w, "\n%s\n", cmd.details)
	}
	examples := cmd.examples
	if len(path) == 1 {
		writeSections(w)
	} else if cmd.run == nil {
		fmt.Fprint(w, "\nCommands:\n")
		for p, leaf := range leaves(nil, cmd) {
			fmt.Fprintf(w, "  %s\t%s\n", strings.Join(p[1:], " "), leaf.summary)
			if cmd.examples == nil {
				examples = append(examples, leaf.examples[0])
			}
		}
	}
	fmt.Fprint(w, "\nFlags:\n")
	for _, o := range cmd.allOptions() {
		fmt.Fprintf(w, "  %s\t%s\n", o, o.help)
	}
	fmt.Fprint(w, "\nExamples:\n")
	for _, example := range examples {
		fmt.Fprintf(w, "  %s\n", strings.Replace(example, "  # ", "\t# ", 1))
	}
	if cmd.run == nil {
		fmt.Fprintf(w, "\nRun \"%s COMMAND --help\" for more about one command.\n", strings.Join(path, " "))
	}
}

func writeSections(w io.Writer) {
	for _, section := range sections {
		fmt.Fprintf(w, "\n%s:\n", section.title)
		for _, cmd := range section.commands {
			fmt.Fprintf(w, "  %-10s  %s\n", cmd.name, cmd.summary)
		}
	}
}
