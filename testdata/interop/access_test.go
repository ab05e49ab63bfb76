package interop

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const anyone, viewer, editor, admin = 0, 10, 20, 30

var roleNames = map[int]string{viewer: "viewer", editor: "editor", admin: "admin"}

const lessonArgs, symbolArgs = `{"description":"Weights are compared in grams"}`, `{"symbol_id":"quote"}`

// {agent} stands for the address of the test's own agent.
const agentArgs = `{"agent_card_url":"{agent}"}`

// toolRoles is written out, and not read from the server, so that a new tool fails here until it is given a role.
var toolRoles = map[string]struct {
	need int
	args string
}{
	"surface":                     {viewer, `{}`},
	"conformance":                 {viewer, `{}`},
	"context_gaps":                {viewer, `{}`},
	"drift":                       {viewer, `{}`},
	"proposals":                   {viewer, `{}`},
	"remediations":                {viewer, `{}`},
	"eval":                        {viewer, `{}`},
	"code_context":                {viewer, `{"task":"change a quote"}`},
	"code_guidance":               {viewer, `{"paths":["src/rates.js"]}`},
	"code_repo_describe":          {viewer, `{}`},
	"code_files_search":           {viewer, `{"query":"rates"}`},
	"code_symbols_search":         {viewer, `{"query":"quote"}`},
	"code_symbols_get":            {viewer, symbolArgs},
	"code_relations_search":       {viewer, `{"subject":"quote"}`},
	"code_callgraph_neighborhood": {viewer, `{"node_id":"quote"}`},
	"code_tests_for_symbol":       {viewer, symbolArgs},
	"code_change_impact":          {viewer, symbolArgs},
	"lessons_surface":             {viewer, `{}`},
	"lessons_stats":               {viewer, `{}`},
	"lessons_miss":                {editor, lessonArgs},
	"lessons_decision":            {editor, lessonArgs},
	"lessons_reject":              {editor, lessonArgs},
	"lessons_prevented":           {editor, lessonArgs},
	"lessons_distill":             {editor, `{"mode":"default","description":"Weights are compared in grams"}`},
	"a2a_validate":                {editor, agentArgs},
	"a2a_connect":                 {editor, agentArgs},
	"a2a_wait_turn":               {editor, `{}`},
	"a2a_send":                    {editor, `{"message":"Oslo"}`},
	"a2a_status":                  {editor, `{}`},
	"a2a_leave":                   {editor, `{}`},
}

// leadUps are the calls that bring a conversation to where a tool can succeed.
var leadUps = map[string][]string{
	"a2a_connect": {"a2a_leave"},
	"a2a_send":    {"a2a_leave", "a2a_connect", "a2a_wait_turn"},
}

// spellings returns the names that reach a tool: its own and its alias, with underscores and with dots.
func spellings(tool string) []string {
	alias := strings.Replace(tool, "lessons_", "cma_", 1)
	names := []string{tool, alias, strings.ReplaceAll(tool, "_", "."), strings.ReplaceAll(alias, "_", ".")}
	slices.Sort(names)
	return slices.Compact(names)
}

type httpReply struct {
	status          int
	challenge, body string
	resource        string // the route whose metadata a challenge should name
}

// refuses reports whether the reply has the status, and the challenge that goes with it.
func (r httpReply) refuses(status int, code string, needs ...int) bool {
	var scopes []string
	for _, need := range needs {
		scopes = append(scopes, "mcp:"+roleNames[need])
	}
	has := func(part string) bool { return strings.Contains(r.challenge, part) }
	return r.status == status && strings.HasPrefix(r.challenge, "Bearer ") &&
		has(`scope="`+strings.Join(scopes, " ")+`"`) &&
		has(`resource_metadata="https://mcp.example/.well-known/oauth-protected-resource`+r.resource+`"`) &&
		(has(`error="`+code+`"`) || code == "" && !has("error="))
}

func openHTTP(t *testing.T, method, url, secret, body string, headers ...string) *http.Response {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	check(t, err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	if secret != "" {
		request.Header.Set("Authorization", "Bearer "+secret)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	return response
}

func sendHTTP(t *testing.T, method, url, secret, body string, headers ...string) httpReply {
	t.Helper()
	response := openHTTP(t, method, url, secret, body, headers...)
	defer response.Body.Close()
	reply := httpReply{status: response.StatusCode, challenge: response.Header.Get("WWW-Authenticate"), resource: "/mcp"}
	if path := response.Request.URL.Path; path == "/sse" || path == "/messages/" {
		reply.resource = "/sse"
	}
	if response.Header.Get("Content-Type") != "text/event-stream" {
		text, err := io.ReadAll(response.Body)
		check(t, err)
		reply.body = string(text)
	}
	return reply
}

// openSSE returns where to post, and a function that gives each event's data, and then "".
func openSSE(t *testing.T, base, secret string) (endpoint string, next func() string) {
	response := openHTTP(t, "GET", base+"/sse", secret, "")
	t.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewReader(response.Body)
	next = func() string {
		for {
			line, err := lines.ReadString('\n')
			if data, ok := strings.CutPrefix(line, "data:"); ok || err == io.EOF {
				return strings.TrimSpace(data)
			}
			check(t, err)
		}
	}
	return base + next(), next
}

func rpcText(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s}}`, method, params)
}

// An asker sends one request, whose params are the tool's name and arguments if it has one.
type asker func(method, tool, args string) httpReply

// askers returns each way in which a request reaches a tool.
func askers(t *testing.T, base, secret string) map[string]asker {
	params := func(tool, args string, more ...string) string {
		if tool != "" {
			more = append(more, fmt.Sprintf(`"name":%q,"arguments":%s`, tool, args))
		}
		return strings.Join(more, ",")
	}
	endpoint, next := openSSE(t, base, secret)
	overSSE := func(body string) httpReply {
		reply := sendHTTP(t, "POST", endpoint, secret, body)
		if reply.status == http.StatusAccepted {
			reply.status, reply.body = http.StatusOK, next()
		}
		return reply
	}
	overSSE(rpcText("initialize", `"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}`))
	return map[string]asker{
		"sse": func(method, tool, args string) httpReply { return overSSE(rpcText(method, params(tool, args))) },
		"2025-11-25": func(method, tool, args string) httpReply {
			return sendHTTP(t, "POST", base+"/mcp", secret, rpcText(method, params(tool, args)), "MCP-Protocol-Version", "2025-11-25")
		},
		"batch": func(method, tool, args string) httpReply {
			reply := sendHTTP(t, "POST", base+"/mcp", secret, "["+rpcText(method, params(tool, args))+"]", "MCP-Protocol-Version", "2025-03-26")
			reply.body = strings.Trim(reply.body, "[]\n")
			return reply
		},
		stateless: func(method, tool, args string) httpReply {
			meta := `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + stateless + `","io.modelcontextprotocol/clientCapabilities":{}}`
			return sendHTTP(t, "POST", base+"/mcp", secret, rpcText(method, params(tool, args, meta)),
				"MCP-Protocol-Version", stateless, "Mcp-Method", method, "Mcp-Name", tool)
		},
	}
}

type toolReply struct {
	Result struct {
		Tools   []struct{ Name string }
		Content []struct{ Text string }
		IsError bool
	}
	Error struct{ Message string }
}

func TestEveryRoleAgainstEveryTool(t *testing.T) {
	s := newSite(t)
	s.run(t, "code", "index")
	s.run(t, "lessons", "miss", "Weights were compared in pounds") // something for lessons_surface to log
	credentials, a := s.goodCredentials(t), startAgent(t, sdks[1], true)
	for most, flags := range map[int][]string{viewer: nil, editor: {"--allow", "write,network", "--allow-host", a.host()}} {
		base := s.serve(t, nil, flags...)
		for _, c := range credentials {
			t.Run(roleNames[most]+" tools/"+c.name, func(t *testing.T) {
				before := contents(t, s.root)
				for way, ask := range askers(t, base, c.secret) {
					t.Run(way, func(t *testing.T) { tryEveryTool(t, ask, a.url, c.role, most) })
				}
				if wrote, may := !maps.Equal(before, contents(t, s.root)), min(c.role, most) >= editor; wrote != may {
					t.Errorf("wrote to the repository: %v, want %v", wrote, may)
				}
			})
		}
	}
}

// tryEveryTool checks the list and each call, on a server that allows the tools of roles up to most.
func tryEveryTool(t *testing.T, ask asker, agentURL string, role, most int) {
	call := func(name, tool string) httpReply {
		return ask("tools/call", name, strings.ReplaceAll(toolRoles[tool].args, "{agent}", agentURL))
	}
	var usable, listed []string
	for tool, row := range toolRoles {
		if row.need <= min(role, most) {
			usable = append(usable, tool)
		}
		for _, name := range spellings(tool) {
			for _, step := range leadUps[tool] {
				call(step, step)
			}
			reply := call(name, tool)
			var got toolReply
			ok := json.Unmarshal([]byte(reply.body), &got) == nil
			switch {
			case row.need > most:
				ok = ok && reply.status == http.StatusOK && strings.Contains(got.Error.Message, "only with --allow")
			case row.need > role:
				ok = reply.refuses(http.StatusForbidden, "insufficient_scope", row.need)
			default:
				ok = ok && reply.status == http.StatusOK && len(got.Result.Content) > 0 && !got.Result.IsError
			}
			if !ok {
				t.Errorf("%s: got %d %s %.300s", name, reply.status, reply.challenge, reply.body)
			}
		}
	}
	var got toolReply
	check(t, json.Unmarshal([]byte(ask("tools/list", "", "").body), &got))
	for _, tool := range got.Result.Tools {
		listed = append(listed, tool.Name)
	}
	slices.Sort(listed)
	if slices.Sort(usable); !slices.Equal(listed, usable) {
		t.Errorf("listed %q, want %q", listed, usable)
	}
}

// In a path, {id} stands for a spare key and {session} for the caller's own stream.
var routeRoles = []struct {
	method, path, body string
	need, status       int
}{
	{"GET", "/healthz", "", anyone, 200},
	{"GET", "/.well-known/oauth-protected-resource", "", anyone, 200},
	{"GET", "/.well-known/oauth-protected-resource/mcp", "", anyone, 200},
	{"POST", "/mcp", rpcText("ping", ""), viewer, 200},
	{"POST", "/mcp", rpcText("resources/read", `"uri":"cortexbuild://drift"`), viewer, 200},
	{"GET", "/sse", "", viewer, 200},
	{"POST", "{session}", rpcText("ping", ""), viewer, 202},
	{"GET", "/admin/keys", "", admin, 200},
	{"POST", "/admin/keys", `{"name":"made","role":"admin"}`, admin, 201},
	{"DELETE", "/admin/keys/{id}", "", admin, 204},
}

// tryEveryRoute hands each reply to judge, with the role that its route needs and its status when allowed.
func tryEveryRoute(t *testing.T, base, secret, session, keyID string, judge func(reply httpReply, need, status int) bool) {
	for _, r := range routeRoles {
		path := strings.NewReplacer("{id}", keyID, "{session}", strings.TrimPrefix(session, base)).Replace(r.path)
		reply := sendHTTP(t, r.method, base+path, secret, r.body)
		if r.need == anyone && reply.status != r.status || r.need != anyone && !judge(reply, r.need, r.status) {
			t.Errorf("%s %s: got %+v", r.method, r.path, reply)
		}
	}
}

func TestEveryRoleAgainstEveryRoute(t *testing.T) {
	s := newSite(t)
	base := s.serve(t, []string{"CORTEXBUILD_MCP_TOKEN=static"})
	for _, c := range append(s.goodCredentials(t), credential{"static token", "static", viewer}) {
		t.Run(c.name, func(t *testing.T) {
			spare := s.createKey(t, "viewer", "never")
			session, _ := openSSE(t, base, c.secret)
			tryEveryRoute(t, base, c.secret, session, spare.ID, func(reply httpReply, need, status int) bool {
				if c.role < need {
					return reply.refuses(http.StatusForbidden, "insufficient_scope", need)
				}
				return reply.status == status
			})
			reply := sendHTTP(t, "POST", base+"/mcp", spare.Key, rpcText("ping", ""))
			if revoked := reply.status == http.StatusUnauthorized; revoked != (c.role == admin) {
				t.Errorf("after the DELETE, the spare key got %+v", reply)
			}
		})
	}
}

func TestBadCredentialsAreRefusedOnEveryRoute(t *testing.T) {
	s := newSite(t)
	good, bad := s.createKey(t, "admin", "never"), s.badCredentials(t)
	// What the environment holds for stdio must not stand in for a request's header.
	base := s.serve(t, []string{"CORTEXBUILD_MCP_TOKEN=static", "CORTEXBUILD_MCP_AUTHORIZATION=Bearer static"}, "--allow", "write")
	session, _ := openSSE(t, base, good.Key)
	before := contents(t, filepath.Join(s.root, ".cortexbuild"))
	try := func(c badCredential, status int, code string) {
		t.Run(c.name, func(t *testing.T) {
			tryEveryRoute(t, base, c.secret, session, good.ID, func(reply httpReply, _, _ int) bool {
				quoted := len(c.secret) > 20 && strings.Contains(reply.challenge+reply.body, c.secret[len(c.secret)-20:])
				return reply.refuses(status, code, viewer, editor) && strings.Contains(reply.body, c.reason) && !quoted
			})
		})
	}
	for _, c := range bad {
		try(c, http.StatusUnauthorized, "invalid_token")
	}
	try(badCredential{"none", "", "Authorization"}, http.StatusUnauthorized, "")
	noRole := s.token(t, "EdDSA", jwt.MapClaims{"scope": "admin", "roles": []string{"admin"}, "groups": []string{"admin"}})
	try(badCredential{"no mcp scope", noRole, "mcp:viewer"}, http.StatusForbidden, "insufficient_scope")
	if !maps.Equal(before, contents(t, filepath.Join(s.root, ".cortexbuild"))) {
		t.Error("a refused request changed a file")
	}
}

func TestStreamBelongsToItsCredential(t *testing.T) {
	s := newSite(t)
	base, key, ping := s.serve(t, nil), s.createKey(t, "viewer", "never"), rpcText("ping", "")
	keySession, next := openSSE(t, base, key.Key)
	jwtSession, _ := openSSE(t, base, s.token(t, "RS256", nil))
	for _, c := range []struct {
		name, session, secret string
		accepted              bool
	}{
		{"another key", keySession, s.createKey(t, "admin", "never").Key, false},
		{"a JWT on a key's stream", keySession, s.token(t, "RS256", nil), false},
		{"another subject", jwtSession, s.token(t, "RS256", jwt.MapClaims{"sub": "u2"}), false},
		{"the same subject, renewed", jwtSession, s.token(t, "ES256", nil), true},
	} {
		if reply := sendHTTP(t, "POST", c.session, c.secret, ping); (reply.status == http.StatusAccepted) != c.accepted {
			t.Errorf("%s: got %+v", c.name, reply)
		}
	}
	s.run(t, "auth", "keys", "revoke", key.ID)
	if reply := sendHTTP(t, "POST", keySession, key.Key, ping); !reply.refuses(http.StatusUnauthorized, "invalid_token", viewer) {
		t.Errorf("the request after a revocation got %+v", reply)
	}
	if data := next(); data != "" {
		t.Errorf("the revoked key's stream sent %s, and should have closed", data)
	}
}
