package protocol

import (
	"context"
	"errors"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/jsonrpc"
	"cortexbuild.local/cortexbuild/tools"
)

// method is one kind of request.
type method struct {
	// handle appends the members of the result, without its braces.
	handle func(s *Server, ctx context.Context, dst []byte, c *call) ([]byte, error)

	handshake     bool // chooses the revision of the requests after it
	immediate     bool // never waits, so a transport answers it ahead of queued work
	statefulOnly  bool
	statelessOnly bool
	paged         bool // takes a cursor
	cacheable     bool // a stateless result says how long it may be kept

	named string // the member of params that the Mcp-Name header repeats
}

// methods is the server's whole surface.
var methods = map[string]*method{
	"initialize":               {handle: (*Server).initialize, statefulOnly: true, immediate: true, handshake: true},
	"ping":                     {handle: (*Server).ping, statefulOnly: true, immediate: true},
	"server/discover":          {handle: (*Server).discover, statelessOnly: true, immediate: true, cacheable: true},
	"tools/list":               {handle: (*Server).listTools, paged: true, cacheable: true},
	"tools/call":               {handle: (*Server).callTool, named: "name"},
	"resources/list":           {handle: (*Server).listResources, paged: true, cacheable: true},
	"resources/templates/list": {handle: (*Server).listTemplates, paged: true, cacheable: true},
	"resources/read":           {handle: (*Server).readResource, cacheable: true, named: "uri"},
	"prompts/list":             {handle: (*Server).listPrompts, paged: true, cacheable: true},
	"prompts/get":              {handle: (*Server).getPrompt, named: "name"},
}

const instructions = "For a coding task, start with code_context: give it the task, error or stack trace, and it returns the source that matters. " +
	"Use the code tools in place of grep to find definitions, callers and tests, and code_change_impact after editing. They see the files as they are now. " +
	"The surface tool says how this repository stands for coding agents. Cite evidence as path:line. " +
	"If an artefact is missing or stale, say so, and ask the user before running a command that writes."

func appendOffer(dst []byte) []byte {
	dst = append(dst, `,"capabilities":{"tools":{},"resources":{},"prompts":{}},"instructions":`...)
	return jsonrpc.AppendString(dst, instructions)
}

func (s *Server) initialize(_ context.Context, dst []byte, c *call) ([]byte, error) {
	dst = jsonrpc.AppendString(append(dst, `"protocolVersion":`...), c.rev.date)
	return appendOffer(appendMember(dst, `,"serverInfo":`, s.fixedJSON[c.rev].serverInfo())), nil
}

func (s *Server) discover(_ context.Context, dst []byte, _ *call) ([]byte, error) {
	return appendOffer(appendMember(dst, `"supportedVersions":`, encode(Revisions()))), nil
}

func (s *Server) ping(_ context.Context, dst []byte, _ *call) ([]byte, error) { return dst, nil }

func (s *Server) listTools(_ context.Context, dst []byte, c *call) ([]byte, error) {
	if c.readOnly {
		return appendMember(dst, `"tools":`, s.fixedJSON[c.rev].readTools()), nil
	}
	return appendMember(dst, `"tools":`, s.fixedJSON[c.rev].tools()), nil
}

func (s *Server) listResources(_ context.Context, dst []byte, c *call) ([]byte, error) {
	return appendMember(dst, `"resources":`, s.fixedJSON[c.rev].resources()), nil
}

// listTemplates exists because some hosts take "method not found" here for a failed start.
func (s *Server) listTemplates(_ context.Context, dst []byte, _ *call) ([]byte, error) {
	return append(dst, `"resourceTemplates":[]`...), nil
}

func (s *Server) callTool(ctx context.Context, dst []byte, c *call) ([]byte, error) {
	name, args, err := nameAndArguments(c.Params)
	if err != nil {
		return nil, err
	}
	tool, err := s.reg.Lookup(name)
	if err != nil {
		return nil, withCode(jsonrpc.CodeInvalidParams, err)
	}
	if tool.Toolset == "code" {
		ctx = tools.WithProgress(ctx, c.progress())
	}
	payload, err := s.reg.Call(ctx, tool, c.rev.date, args)
	dst = append(dst, `"content":[{"type":"text","text":`...)
	if err != nil {
		var wrong *tools.ArgumentError
		if errors.As(err, &wrong) && !c.rev.argumentsTool {
			return nil, withCode(jsonrpc.CodeInvalidParams, err)
		}
		c.failed = "tool_error"
		// Text only: clients check even an error's structuredContent against the schema, and that hides the error.
		return append(jsonrpc.AppendString(dst, artefacts.ErrorText(err)), `}],"isError":true`...), nil
	}
	// Some hosts show only the text and others only the structure, so each holds the whole answer.
	dst = append(append(dst, payload.Quoted...), `}]`...)
	if c.rev.structured {
		dst = appendMember(dst, `,"structuredContent":`, payload.JSON)
	}
	return append(dst, `,"isError":false`...), nil
}

func (s *Server) readResource(ctx context.Context, dst []byte, c *call) ([]byte, error) {
	uri, ok := c.Params.Get("uri").Text()
	if !ok {
		return nil, invalidParams(`"uri" must be a string`)
	}
	payload, err := s.reg.Read(ctx, uri, c.rev.date)
	if errors.Is(err, tools.ErrNoResource) {
		missing := withCode(c.rev.noResource, err)
		missing.Data = append(jsonrpc.AppendString([]byte(`{"uri":`), uri), '}')
		return nil, missing
	} else if err != nil {
		return nil, err
	}
	dst = jsonrpc.AppendString(append(dst, `"contents":[{"uri":`...), uri)
	dst = appendMember(dst, `,"mimeType":"`+payloadType+`","text":`, payload.Quoted)
	return append(dst, `}]`...), nil
}

func (s *Server) listPrompts(_ context.Context, dst []byte, c *call) ([]byte, error) {
	prompts, err := s.reg.Prompts()
	if err != nil {
		// One damaged persona must not take the others from the host.
		s.logLines(artefacts.ErrorText(err))
	}
	return appendMember(dst, `"prompts":`, encodePrompts(prompts, c.rev)), nil
}

func (s *Server) getPrompt(_ context.Context, dst []byte, c *call) ([]byte, error) {
	name, args, err := nameAndArguments(c.Params)
	if err != nil {
		return nil, err
	}
	var task string
	for key, value := range args.Members() {
		if string(key) != taskArgument {
			return nil, invalidParams("unknown argument %.80q; a prompt takes only %q", key, taskArgument)
		}
		var ok bool
		if task, ok = value.Text(); !ok && !value.IsNull() {
			return nil, invalidParams("argument %q must be a string", taskArgument)
		}
	}
	description, text, err := s.reg.Prompt(name, task)
	if errors.Is(err, tools.ErrNoPrompt) {
		return nil, withCode(jsonrpc.CodeInvalidParams, err)
	} else if err != nil {
		return nil, err
	}
	dst = jsonrpc.AppendString(append(dst, `"description":`...), description)
	dst = jsonrpc.AppendString(append(dst, `,"messages":[{"role":"user","content":{"type":"text","text":`...), text)
	return append(dst, `}}]`...), nil
}

// nameAndArguments reads the params of tools/call and prompts/get. Absent arguments are nil.
func nameAndArguments(params jsonrpc.Value) (string, jsonrpc.Value, error) {
	name, ok := params.Get("name").Text()
	if !ok {
		return "", nil, invalidParams(`"name" must be a string`)
	}
	args := params.Get("arguments")
	if args.IsNull() {
		return name, nil, nil
	}
	if !args.IsObject() {
		return "", nil, invalidParams(`"arguments" must be an object`)
	}
	return name, args, nil
}

func appendMember(dst []byte, prefix string, value []byte) []byte {
	return append(append(dst, prefix...), value...)
}
