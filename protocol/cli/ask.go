package cli

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/protocol"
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

// ask calls the command's tool, and returns its analysis and guidance.
func (c *call) ask(args map[string]any) (json.RawMessage, tools.Guidance, error) {
	var payload struct {
		Analysis json.RawMessage `json:"analysis"`
		Guidance tools.Guidance  `json:"agent_guidance"`
	}
	reg, err := c.registry()
	if err != nil {
		return nil, payload.Guidance, err
	}
	tool, err := reg.Lookup(c.command.tool)
	if err != nil {
		return nil, payload.Guidance, err
	}
	encoded, _ := json.Marshal(args) // strings and integers always encode
	answer, err := reg.Call(c.ctx, tool, protocol.DefaultRevision, encoded)
	if wrong := new(*tools.ArgumentError); errors.As(err, wrong) {
		err = usagef("%v", err)
	}
	if err == nil {
		err = json.Unmarshal(answer.JSON, &payload)
	}
	return payload.Analysis, payload.Guidance, err
}

// listOf decodes a list; a count gives none.
func listOf[T any](raw json.RawMessage) (items []T) {
	json.Unmarshal(raw, &items)
	return items
}
