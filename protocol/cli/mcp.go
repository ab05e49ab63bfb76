package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

var (
	toolsetsOption  = option{"toolsets", "A,B", "serve only these toolsets, such as repo"}
	allowOption     = option{"allow", "write,network", "also serve the tools that have these effects"}
	allowHostOption = option{"allow-host", "HOST,...", "the only hosts that the a2a tools may contact: HOST, HOST:PORT or an origin"}
	httpOption      = option{"http", "ADDR", "serve over HTTP at HOST:PORT; port 0 picks one"}
)

// httpOptions mean something only beside httpOption.
var httpOptions = []option{
	{"tls-cert", "FILE", "serve HTTPS with this PEM certificate chain"},
	{"tls-key", "FILE", "the certificate's PEM private key"},
	{"allow-origin", "ORIGIN,...", "admit web pages from these origins, and requests for their hosts"},
	{"auth", "", "demand an API key or a token; also AUTH_ENABLED=true"},
	{"keys", "FILE", "the API keys (default: .cortexbuild/local/keys.json)"},
	{"token-role", "ROLE", "the role of CORTEXBUILD_MCP_TOKEN (default: viewer); also CORTEXBUILD_MCP_TOKEN_ROLE"},
	{"issuer", "URL", "accept this OAuth issuer's tokens; also AUTH_OIDC_ISSUER"},
	{"jwks", "FILE|URL", "the issuer's public keys (default: ask the issuer); also AUTH_JWKS_URI"},
	{"resource", "URL", "this server's public URL, which tokens must name as audience; also AUTH_RESOURCE_INDICATOR"},
}

var mcpCommands = &command{
	name:    "mcp",
	summary: "Serve the repository to an MCP host, or see what a host would see",
	sub: []*command{{
		name:    "serve",
		summary: "Run the MCP server on standard input and output, or over HTTP",
		details: `A host starts this command, and ends it by closing its input. Many hosts start
servers outside the project, so give DIR or --repo-root an absolute path.
By default the server only reads: it writes no file, opens no socket and starts no process.

With --http it serves a team at /mcp and /sse, until SIGTERM or Ctrl-C. Beyond
loopback it needs access control, which --auth, --keys and --issuer each turn on.
Over HTTP, --allow network needs --allow-host.`,
		args:    "[DIR]",
		options: append([]option{toolsetsOption, allowOption, allowHostOption, httpOption}, httpOptions...),
		examples: []string{
			"cortexbuild mcp serve --repo-root /path/to/repo",
			"cortexbuild mcp serve --toolsets repo  # for a host that caps the number of tools",
			"cortexbuild mcp serve --allow network --allow-host agents.example.com  # talk to an A2A agent",
			"cortexbuild mcp serve --http 127.0.0.1:8080 --auth",
		},
		run: serve,
	}, {
		name:     "tools",
		summary:  "List the tools that a host would see",
		options:  []option{toolsetsOption, allowOption, jsonOption},
		examples: []string{"cortexbuild mcp tools", "cortexbuild mcp tools --json  # with each tool's schemas"},
		run:      listTools,
	}, {
		name:    "call",
		summary: "Call one tool, and print its payload exactly as a host gets it",
		details: "The payload is one line of JSON. A tool's error goes to stderr, with exit code 1.",
		args:    "TOOL",
		options: []option{
			{"args", "JSON", "the tool's arguments, as an object; - reads them from standard input"},
			{"pretty", "", "indent the payload"},
			toolsetsOption, allowOption, allowHostOption, jsonOption,
		},
		examples: []string{
			"cortexbuild mcp call surface --pretty",
			`cortexbuild mcp call conformance --args '{"fresh": true}'  # works before init`,
		},
		run: callTool,
	}, {
		name:     "prompts",
		summary:  "List the personas, which a host sees as prompts",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild mcp prompts"},
		run:      listPrompts,
	}, {
		name:     "prompt",
		summary:  "Print one persona's prompt",
		args:     "NAME",
		options:  []option{{"task", "TEXT", "the work to hand to the persona"}, jsonOption},
		examples: []string{`cortexbuild mcp prompt planner --task "Add rate limiting"`},
		run:      getPrompt,
	}, installCommand, uninstallCommand, doctorCommand},
}

// registry returns the tools that the flags select. The server and every command that mirrors it get theirs here.
func (c *call) registry() (*tools.Registry, error) {
	repo, err := c.repoIfAny()
	if err != nil {
		return nil, err
	}
	options := tools.Options{Toolsets: c.list("toolsets"), LessonsDir: c.lessonsDir()}
	for _, effect := range c.list("allow") {
		options.Allow = append(options.Allow, tools.Effect(effect))
	}
	a2a, err := c.a2aTools()
	if err != nil {
		return nil, err
	}
	reg, err := tools.New(repo, options, append(tools.Builtin(), a2a...))
	if err != nil {
		return nil, usagef("%v", err)
	}
	return reg, nil
}

// servesA2A reports whether the flags ask for the a2a toolset.
func (c *call) servesA2A() bool {
	sets := c.list("toolsets")
	return slices.Contains(c.list("allow"), string(tools.Network)) && (len(sets) == 0 || slices.Contains(sets, "a2a"))
}

func serve(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
	guard := protocol.NewGuard(c.opened, c.getenv)
	server := protocol.NewServer(reg, guard, c.stderr)
	if c.on("http") {
		return c.serveHTTP(server, guard)
	}
	for _, o := range httpOptions {
		if c.on(o.name) {
			return usagef("--%s needs --http ADDR", o.name)
		}
	}
	return server.ServeStdio(c.ctx, c.stdin, c.stdout)
}

func listTools(c *call) error {
	reg, err := c.registry()
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printList(reg, "tools/list")
	}
	w := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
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
	w := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "PROMPT\tDESCRIPTION")
	for _, p := range prompts {
		fmt.Fprintf(w, "%s\t%s\n", p.Name, strings.Join(strings.Fields(p.Description), " "))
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
	requests := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":%q,`+
		`"capabilities":{},"clientInfo":{"name":"cortexbuild","version":%q}}}`+"\n"+
		`{"jsonrpc":"2.0","id":2,"method":%q}`+"\n", protocol.DefaultRevision, artefacts.Version, method)
	var replies strings.Builder
	open := protocol.NewGuard(nil, func(string) string { return "" })
	if err := protocol.NewServer(reg, open, c.stderr).ServeStdio(c.ctx, strings.NewReader(requests), &replies); err != nil {
		return err
	}
	for line := range strings.Lines(replies.String()) {
		var reply struct {
			ID     int
			Result json.RawMessage
		}
		if json.Unmarshal([]byte(line), &reply) == nil && reply.ID == 2 && reply.Result != nil {
			return c.printJSON(reply.Result)
		}
	}
	return fmt.Errorf("%s failed: %s", method, &replies)
}
