package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

// The commands in this file show what a host would see, without one.

func listTools(c *call, reg *tools.Registry) error {
	if c.on("json") {
		return c.printJSON(protocol.ListTools(reg))
	}
	rows := [][]string{{"TOOL", "TOOLSET", "EFFECT", "TITLE"}}
	for _, t := range reg.Tools() {
		rows = append(rows, []string{t.Name, t.Toolset, string(t.Effect), t.Title})
	}
	return c.printTable(rows)
}

func callTool(c *call, reg *tools.Registry) error {
	tool, err := reg.Lookup(c.args[0])
	if err != nil {
		return usagef("%v", err)
	}
	args, err := c.toolArguments()
	if err != nil {
		return err
	}
	payload, err := reg.Call(c.ctx, tool, protocol.DefaultRevision, args)
	if err != nil {
		return err
	}
	if c.on("pretty") {
		return c.printJSON(json.RawMessage(payload.JSON))
	}
	c.printLines(string(payload.JSON) + "\n")
	return nil
}

// toolArguments returns the JSON that --args gives.
func (c *call) toolArguments() ([]byte, error) {
	text := c.flag("args")
	switch text {
	case "":
		return []byte("{}"), nil
	case "-":
		data, err := io.ReadAll(c.stdin)
		if err != nil {
			return nil, err
		}
		text = artefacts.Text(data)
	}
	var args json.RawMessage
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		return nil, usagef(`--args is not JSON: %v; if your shell drops the quotes, pipe the JSON to "--args -"`, err)
	}
	if args[0] != '{' {
		return nil, usagef(`--args must be a JSON object, such as '{"detail": true}'`)
	}
	return args, nil
}

func listPrompts(c *call, reg *tools.Registry) error {
	// A damaged persona is reported after the usable ones, which a host would still see.
	prompts, damage := reg.Prompts()
	if c.on("json") {
		return errors.Join(c.printJSON(protocol.ListPrompts(prompts)), damage)
	}
	rows := [][]string{{"PROMPT", "DESCRIPTION"}}
	for _, p := range prompts {
		rows = append(rows, []string{p.Name, strings.Join(strings.Fields(p.Description), " ")})
	}
	return errors.Join(c.printTable(rows), damage)
}

func getPrompt(c *call, reg *tools.Registry) error {
	description, text, err := reg.Prompt(c.args[0], c.flag("task"))
	if errors.Is(err, tools.ErrNoPrompt) {
		return usagef("%w", err)
	} else if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(struct {
			Name        string `json:"name"`
			Description string `json:"description"`
			Text        string `json:"text"`
		}{c.args[0], description, text})
	}
	c.printLines(text)
	return nil
}
