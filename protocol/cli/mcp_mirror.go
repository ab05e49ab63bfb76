package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

// The commands in this file show what a host would see, without one.

func listTools(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printList(reg, "tools/list")
	}
	w := newTable(c.stdout)
	fmt.Fprintln(w, "TOOL\tTOOLSET\tEFFECT\tTITLE")
	for _, t := range reg.Tools() {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", t.Name, t.Toolset, t.Effect, t.Title)
	}
	return w.Flush()
}

func callTool(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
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
	c.printf("%s\n", payload.JSON)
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
		if text, err = artefacts.Decode("standard input", data); err != nil {
			return nil, err
		}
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

func listPrompts(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
	// A damaged persona is reported after the usable ones, which a host would still see.
	prompts, damage := reg.Prompts()
	if c.on("json") {
		return errors.Join(c.printList(reg, "prompts/list"), damage)
	}
	w := newTable(c.stdout)
	fmt.Fprintln(w, "PROMPT\tDESCRIPTION")
	for _, p := range prompts {
		fmt.Fprintf(w, "%s\t%s\n", p.Name, printable(strings.Join(strings.Fields(p.Description), " ")))
	}
	return errors.Join(w.Flush(), damage)
}

func getPrompt(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
	description, text, err := reg.Prompt(c.args[0], c.flag("task"))
	if errors.Is(err, tools.ErrNoPrompt) {
		return usagef("%v", err)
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
	c.printf("%s\n", strings.TrimRight(text, "\n"))
	return nil
}

// printList prints the server's own result for a list method, so that it cannot differ from what a host gets.
// The guard is left off: it keeps out hosts, not someone who can already read the files.
func (c *call) printList(reg *tools.Registry, method string) error {
	open := protocol.NewGuard(nil, func(string) string { return "" })
	result, err := request(c.ctx, protocol.NewServer(reg, open, c.stderr), method)
	if err != nil {
		return fmt.Errorf("%s failed: %w", method, err)
	}
	return c.printJSON(result)
}

// request opens a session with a server in this process, and returns its result for a method, or its error.
func request(ctx context.Context, server *protocol.Server, method string) (json.RawMessage, error) {
	var replies strings.Builder
	requests := opening() + fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%[1]q}`, method)
	if err := server.ServeStdio(ctx, strings.NewReader(requests), &replies); err != nil {
		return nil, err
	}
	for line := range strings.Lines(replies.String()) {
		var reply struct {
			ID     string
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		switch err := json.Unmarshal([]byte(line), &reply); {
		case err != nil:
			return nil, err
		case reply.Error != nil:
			return nil, errors.New(reply.Error.Message)
		case reply.ID == method:
			return reply.Result, nil
		}
	}
	return nil, errors.New("the server gave no answer")
}

// opening is the two lines with which a host begins a session. A request's id is its method's name.
func opening() string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":"initialize","method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"cortexbuild","version":%q}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`, protocol.DefaultRevision, artefacts.Version)
}
