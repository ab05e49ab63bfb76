package cli

import (
	"slices"
	"strconv"
	"strings"
)

// An option is a flag that a command accepts.
type option struct {
	name  string // without dashes
	value string // what help calls its value, such as "DIR", which also tells completion what to offer; "" for a switch
	help  string
}

var jsonOption = option{"json", "", "print JSON, for programs"}

// globalOptions work on every command, and may come before its name.
var globalOptions = []option{
	{"repo-root", "DIR", "the repository (default: the nearest folder, from here upwards, that holds .cortexbuild or .git)"},
	{"help", "", "show help; also -h"},
}

func (cmd *command) allOptions() []option { return slices.Concat(cmd.options, globalOptions) }

// option finds a flag as it is spelled, with one dash or two.
func (cmd *command) option(spelled string) (option, bool) {
	if spelled == "-h" || spelled == "--h" {
		spelled = "--help"
	}
	for _, o := range cmd.allOptions() {
		if spelled == "--"+o.name || spelled == "-"+o.name {
			return o, true
		}
	}
	return option{}, false
}

// aliases are other spellings of a word, tried only while the command is still being named.
var aliases = map[string]string{"help": "--help", "--test": "self-test", "--version": "version", "-version": "version", "-v": "version", "-V": "version"}

// parse finds the command that the words name, with its flags and arguments.
// Package flag is not used because it stops at the first positional argument.
func (c *call) parse(top *command, words []string) error {
	c.top, c.command, c.path, c.args, c.flags = top, top, []string{top.name}, nil, map[string][]string{}
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		isGroup := c.command.run == nil
		if alias, ok := aliases[word]; ok && isGroup {
			word = alias
		}
		var err error
		switch {
		case word == "--" && !isGroup:
			c.args, words = append(c.args, words...), nil
		case len(word) > 1 && word[0] == '-':
			words, err = c.parseFlag(word, words)
		case isGroup:
			err = c.descend(word)
		default:
			c.args = append(c.args, word)
		}
		if err != nil {
			return err
		}
	}
	// The licence gate reads the root before the command runs, so a DIR argument becomes the flag here.
	if c.command.args == "[DIR]" && len(c.args) == 1 {
		if c.on("repo-root") && c.flag("repo-root") != c.args[0] {
			return usagef("give the repository once, as DIR or as --repo-root")
		}
		c.flags["repo-root"] = c.args
	}
	return nil
}

// descend moves from a group to its command of that name.
func (c *call) descend(name string) error {
	var known []string
	for _, sub := range c.command.sub {
		if sub.name == name {
			c.command, c.path = sub, append(c.path, name)
			return nil
		}
		known = append(known, sub.name)
	}
	// The right word under the wrong group, or under none, is the commonest slip.
	for path, other := range leaves(nil, c.top) {
		if other.name == name {
			return usagef("unknown command %q; did you mean %q?", name, strings.Join(path, " "))
		}
	}
	if hint := suggestion(name, known); hint != "" {
		return usagef("unknown command %q%s", name, hint)
	}
	return usagef("unknown command %q; the commands are %s", name, strings.Join(known, ", "))
}

// parseFlag records one flag, and returns the words that follow it and its value.
func (c *call) parseFlag(word string, rest []string) ([]string, error) {
	spelled, value, hasValue := strings.Cut(word, "=")
	o, ok := c.command.option(spelled)
	if !ok {
		return nil, c.unknownFlag(spelled)
	}
	if o.value == "" {
		on, err := strconv.ParseBool(value)
		switch {
		case !hasValue || on:
			c.flags[o.name] = []string{"true"}
		case err == nil:
			delete(c.flags, o.name)
		default:
			return nil, usagef("--%s takes no value", o.name)
		}
		return rest, nil
	}
	// A following flag means that the value was forgotten. --name=--text still passes such a value.
	if !hasValue && len(rest) > 0 && !strings.HasPrefix(rest[0], "--") {
		value, rest = rest[0], rest[1:]
	}
	if value == "" {
		return nil, usagef("--%s needs a value: %s", o.name, o)
	}
	c.flags[o.name] = append(c.flags[o.name], value)
	return rest, nil
}

func (c *call) unknownFlag(spelled string) error {
	var known []string
	for _, o := range c.command.allOptions() {
		known = append(known, "--"+o.name)
	}
	if hint := suggestion(spelled, known); hint != "" {
		return usagef("unknown flag %s%s", spelled, hint)
	}
	if c.command.run == nil {
		return usagef("unknown flag %s; a command's own flags go after its name", spelled)
	}
	return usagef("unknown flag %s; the flags are %s", spelled, strings.Join(known, ", "))
}

// checkArgs counts the positional arguments against the command's usage.
// It does not quote a surplus one, which may be a secret that lost its flag.
func (c *call) checkArgs() error {
	wanted := strings.Fields(c.command.args)
	if n := len(c.args); n < len(wanted) && !strings.HasPrefix(wanted[n], "[") {
		return usagef("missing %s; usage: %s", wanted[n], synopsis(c.path, c.command))
	}
	if len(c.args) > len(wanted) && !strings.Contains(c.command.args, "...") {
		return usagef("too many arguments; usage: %s", synopsis(c.path, c.command))
	}
	return nil
}
