package cli

import (
	"slices"

	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

var (
	toolsetsOption  = option{"toolsets", "TOOLSET,...", "serve only these toolsets, such as repo"}
	allowOption     = option{"allow", "EFFECT,...", "also serve the tools that have these effects: write, network"}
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
	{"resource", "URL", "this server's public URL; also AUTH_RESOURCE_INDICATOR"},
	{"audience", "NAME,...", "what tokens must name as audience (default: the resource); also AUTH_AUDIENCE"},
}

var mcpCommands = &command{
	name:    "mcp",
	summary: "Connect a host, run the MCP server, or see what a host would see",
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
		run: with((*call).registry, serve),
	}, {
		name:     "tools",
		summary:  "List the tools that a host would see",
		options:  []option{toolsetsOption, allowOption, jsonOption},
		examples: []string{"cortexbuild mcp tools", "cortexbuild mcp tools --json  # with each tool's schemas"},
		run:      with((*call).registry, listTools),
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
		run: with((*call).registry, callTool),
	}, {
		name:     "prompts",
		summary:  "List the personas, which a host sees as prompts",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild mcp prompts"},
		run:      with((*call).registry, listPrompts),
	}, {
		name:     "prompt",
		summary:  "Print one persona's prompt",
		args:     "PERSONA",
		options:  []option{{"task", "TEXT", "the work to hand to the persona"}, jsonOption},
		examples: []string{`cortexbuild mcp prompt planner --task "Add rate limiting"`},
		run:      with((*call).registry, getPrompt),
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
	all, err := c.allTools()
	if err != nil {
		return nil, err
	}
	reg, err := tools.New(repo, options, all)
	if err != nil {
		return nil, usagef("%v", err)
	}
	return reg, nil
}

// allTools returns every tool of this build, served or not.
func (c *call) allTools() ([]*tools.Tool, error) {
	a2a, err := c.a2aTools()
	return append(tools.Builtin(), a2a...), err
}

// servesA2A reports whether the flags ask for the a2a toolset.
func (c *call) servesA2A() bool {
	sets := c.list("toolsets")
	return slices.Contains(c.list("allow"), string(tools.Network)) && (len(sets) == 0 || slices.Contains(sets, "a2a"))
}

func serve(c *call, reg *tools.Registry) error {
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
	return server.ServeStdio(c.ctx, c.stdin, c.stdout.raw) // a program reads it, and the server frames it
}
