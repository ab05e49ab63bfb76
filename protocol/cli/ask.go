package cli

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/tools"
)

// argument is the name that a tool has for a flag.
func (o option) argument() string { return strings.ReplaceAll(o.name, "-", "_") }

// arguments gives the command's words as a tool's argument key, and its flags as the arguments of the same names.
func (c *call) arguments(key string) map[string]any {
	args := map[string]any{}
	if key != "" && len(c.args) > 0 {
		args[key] = strings.Join(c.args, " ")
	}
	for _, o := range c.command.options {
		if c.on(o.name) && o.value != "" {
			args[o.argument()] = c.flag(o.name)
			if n, err := strconv.Atoi(c.flag(o.name)); err == nil && o.value == "N" {
				args[o.argument()] = n
			}
		}
	}
	return args
}

// ask runs the command's tool.
func (c *call) ask(args map[string]any) (tools.Result, error) {
	reg, err := c.registry()
	if err != nil {
		return tools.Result{}, err
	}
	tool, err := reg.Lookup(c.command.tool)
	if err != nil {
		return tools.Result{}, err
	}
	encoded, _ := json.Marshal(args) // strings and integers always encode
	result, err := reg.Run(c.ctx, tool, encoded)
	if errors.As(err, new(*tools.ArgumentError)) {
		err = usagef("%v", err)
	}
	return result, err
}

// printNextPage says how to get the rest of a tool's list, if it has one and there is more.
func (c *call) printNextPage(analysis any) {
	if page, ok := analysis.(interface{ Next() int }); ok && page.Next() > 0 {
		c.printf("\nFor more, add --offset %d.\n", page.Next())
	}
}
