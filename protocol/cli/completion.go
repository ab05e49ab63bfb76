package cli

import (
	_ "embed"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/tools"
)

// The scripts know no command. They ask "completion list", so they never go out of date.
var (
	//go:embed completion.bash
	bashScript string
	//go:embed completion.zsh
	zshScript string
)

var completionCommands = &command{
	name:    "completion",
	summary: "Complete commands, flags and their values in the shell",
	sub: []*command{{
		name:     "bash",
		summary:  "Print the completion script for bash",
		examples: []string{`eval "$(cortexbuild completion bash)"  # in ~/.bashrc`},
		ungated:  true,
		run:      func(c *call) error { c.printLines(bashScript); return nil },
	}, {
		name:    "zsh",
		summary: "Print the completion script for zsh",
		examples: []string{
			`eval "$(cortexbuild completion zsh)"  # in ~/.zshrc, after compinit`,
			"cortexbuild completion zsh > _cortexbuild  # or as a file, for a folder of $fpath",
		},
		ungated: true,
		run:     func(c *call) error { c.printLines(zshScript); return nil },
	}, {
		name:    "list",
		summary: "List what can finish a command line; the scripts call this",
		details: `The last WORD is the unfinished one. The first line printed is "files", "folders"
or "words". Each word then has a line, with a tab before any description.`,
		args:     "WORD...",
		examples: []string{"cortexbuild completion list -- mcp install --host c"},
		ungated:  true,
		run:      listCompletions,
	}},
}

// pathKinds are the placeholders of the command table that the shell completes by itself.
var pathKinds = map[string]string{
	"DIR": "folders", "FILE": "files", "PATH": "files", "PATH,...": "files", "FILE|URL": "files", "URL|FILE": "files",
}

// A completion is a word that may come next.
type completion struct{ word, about string }

func listCompletions(c *call) error {
	line := &call{ctx: c.ctx, getenv: c.getenv}
	defer line.close()
	kind, found := line.complete(c.top, c.args[:len(c.args)-1], c.args[len(c.args)-1])
	c.printf("%s\n", kind)
	for _, f := range found {
		if f.about == "" {
			c.printf("%s\n", f.word)
		} else {
			c.printf("%s\t%s\n", f.word, f.about)
		}
	}
	return nil
}

// complete returns the kind of thing that follows the words before, and the known ones that begin with last.
func (c *call) complete(top *command, before []string, last string) (kind string, found []completion) {
	var wanted option // the flag or argument that last is a value of
	lead := ""        // what precedes that value in last
	flagsEnded := slices.Contains(before, "--")
	switch err := c.parse(top, before); {
	case err != nil:
		// The only fault that more typing mends is a last flag that waits for its value.
		if c.parse(top, before[:len(before)-1]) == nil {
			wanted, _ = c.command.option(before[len(before)-1])
		}
	case !flagsEnded && strings.HasPrefix(last, "-"):
		if spelled, _, ok := strings.Cut(last, "="); ok {
			wanted, _ = c.command.option(spelled)
			lead = spelled + "="
			break
		}
		for _, o := range c.command.allOptions() {
			found = append(found, completion{"--" + o.name, o.help})
		}
	case c.command.run == nil:
		for _, sub := range c.command.sub {
			found = append(found, completion{sub.name, sub.summary})
		}
	case len(c.args) == 0 || strings.Contains(c.command.args, "..."):
		wanted.value = strings.Trim(c.command.args, "[.]")
	}
	if kind := pathKinds[wanted.value]; kind != "" {
		return kind, nil
	}
	var given []string
	if end := strings.LastIndex(last, ","); end >= len(lead) && strings.HasSuffix(wanted.value, ",...") {
		given, lead = strings.Split(last[len(lead):end], ","), last[:end+1]
	}
	for _, value := range c.values(wanted) {
		if !slices.Contains(given, value) {
			found = append(found, completion{word: lead + value})
		}
	}
	return "words", slices.DeleteFunc(found, func(f completion) bool { return !strings.HasPrefix(f.word, last) })
}

// values returns all that a flag or argument can be, where its placeholder or the command's tool tells.
func (c *call) values(o option) (values []string) {
	switch o.value {
	case "AGENT", "AGENT,...":
		return hosts.Names()
	case "EFFECT,...":
		return []string{string(tools.Write), string(tools.Network)}
	case "FORMAT":
		return checkFormatNames()
	case "HOST":
		return hostNames()
	case "ROLE":
		return roleNames
	case "STATUS":
		return claimStatuses
	case "TIER":
		return claimTiers
	case "TYPE":
		return lessonTypes
	case "PERSONA":
		c.repoIfAny() // without one, the built-in personas remain
		fallthrough
	case "PERSONA,...":
		personas, _ := rules.Personas(c.opened)
		for _, p := range personas {
			values = append(values, p.Name)
		}
		return values
	}
	all, _ := c.allTools()
	for _, t := range all {
		switch {
		case o.value == "TOOL":
			values = append(values, t.Name)
		case o.value == "TOOLSET,...":
			values = append(values, t.Toolset)
		case t.Name == c.command.tool:
			values = t.Choices(o.argument())
		}
	}
	return slices.Compact(values)
}
