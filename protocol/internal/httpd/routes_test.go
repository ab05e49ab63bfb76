//go:build !offline

package httpd

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

func TestRoutes(t *testing.T) {
	open, closed := start(t), start(t)
	_, viewer := closed.key(auth.Viewer)
	_, editor := closed.key(auth.Editor)
	_, admin := closed.key(auth.Admin)
	// The statuses are for an open server, then for no key, a viewer, an editor and an admin.
	for target, want := range map[string][5]int{
		"POST /mcp":                    {200, 401, 200, 200, 200},
		"POST /mcp/":                   {200, 401, 200, 200, 200},
		"GET /mcp":                     {405, 401, 405, 405, 405},
		"DELETE /mcp":                  {405, 401, 405, 405, 405},
		"POST /sse":                    {405, 401, 405, 405, 405},
		"POST /messages/?session_id=x": {404, 401, 404, 404, 404},
		"GET /healthz":                 {200, 200, 200, 200, 200},
		"GET /admin/keys":              {401, 401, 403, 403, 200},
		"DELETE /admin/keys/none":      {401, 401, 403, 403, 404},
		"GET /healthz/../admin/keys":   {404, 404, 404, 404, 404},
	} {
		open.expect(want[0], "", open.request(target, ping))
		for i, headers := range [][]string{nil, {viewer}, {editor}, {admin}} {
			closed.expect(want[i+1], "", closed.request(target, ping, headers...))
		}
	}
}

func TestAllowNamesTheMethodsOfThatPath(t *testing.T) {
	s := start(t)
	id, admin := s.key(auth.Admin)
	for target, allowed := range map[string]string{
		"PUT /admin/keys": "GET, POST", "DELETE /admin/keys": "GET, POST", "DELETE /admin/keys/": "GET, POST",
		"PUT /admin/keys/" + id: "DELETE", "GET /admin/keys/" + id: "DELETE", "POST /admin/keys/" + id: "DELETE",
		"POST /.well-known/oauth-protected-resource": "GET, HEAD",
	} {
		s.expect(405, "Allow: "+allowed+"\r\n", s.request(target, "", admin))
	}
	s.expect(200, id, s.request("GET /admin/keys/", "", admin))
	s.expect(204, "", s.request("DELETE /admin/keys/"+id+"/", "", admin))
}

func TestRoleFollowsTheToolUnderEveryName(t *testing.T) {
	s := start(t)
	_, viewer := s.key(auth.Viewer)
	_, editor := s.key(auth.Editor)
	list := message("tools/list", "")
	viewers, editors := s.expect(200, "", s.post(list, viewer)), s.expect(200, "", s.post(list, editor))
	if strings.Contains(viewers, `"readOnlyHint":false`) {
		t.Error("a viewer is told that a tool writes")
	}
	for _, tool := range tools.Builtin() {
		entry, reads := `{"name":"`+tool.Name+`"`, tool.Needs() == tools.Read
		if strings.Contains(viewers, entry) != reads || !strings.Contains(editors, entry) {
			t.Errorf("%s is listed for the wrong roles", tool.Name)
		}
		for _, name := range append([]string{tool.Name, strings.ReplaceAll(tool.Name, "_", ".")}, tool.Aliases...) {
			for _, body := range []string{callOf(name), "[" + ping + "," + callOf(name) + "]"} {
				s.expect(200, "", s.post(body, editor))
				if reads {
					s.expect(200, "", s.post(body, viewer))
				} else {
					s.expect(403, `scope="mcp:editor"`, s.post(body, viewer))
				}
			}
		}
	}
}

func TestViewerRecordsNothing(t *testing.T) {
	s := start(t)
	_, viewer := s.key(auth.Viewer)
	_, editor := s.key(auth.Editor)
	s.expect(200, `"isError":false`, s.post(message("tools/call", `"name":"lessons_miss","arguments":{"description":"Forgot the lock."}`), editor))
	for key, writes := range map[string]bool{viewer: false, editor: true} {
		before := fixture.Snapshot(t, s.dir)
		s.expect(200, `"isError":false`, s.post(callOf("lessons_surface"), key))
		if changed := !maps.Equal(before, fixture.Snapshot(t, s.dir)); changed != writes {
			t.Errorf("a caller who may write: %v; files changed: %v", writes, changed)
		}
	}
}

func TestOriginAndHost(t *testing.T) {
	s := start(t, func(c *Config, _ *limits) { c.Origins = []string{"HTTPS://App.example:443/"} })
	for header, status := range map[string]int{
		"Origin: https://app.example": 200, "Origin: http://localhost:3000": 200,
		"Origin: http://app.example": 403, "Origin: https://app.example:8443": 403, "Origin: https://app.example.other.example": 403,
		"Origin: null": 403, "Origin: ": 403, "Origin: http://localhost@other.example": 403,
		"Host: LOCALHOST:1": 200, "Host: [::1]:1": 200, "Host: app.example:8443": 200,
		"Host: other.example": 403, "Host: 127.0.0.1.other.example": 403,
	} {
		got := s.expect(status, "", s.post(ping, header))
		if strings.Contains(got, "Access-Control-Allow-Origin") != (header == "Origin: https://app.example") {
			t.Errorf("%s: wrong CORS headers:\n%s", header, got)
		}
	}
	s.demand.Store(true)
	s.expect(204, "Access-Control-Allow-Headers: Authorization", s.request("OPTIONS /mcp", "", "Origin: https://app.example"))
	s.expect(403, "--allow-origin", s.request("GET /sse", "", "Origin: https://other.example"))
}

func FuzzOrigin(f *testing.F) {
	for _, seed := range []string{"https://a.example:443/", "http://[::1]:8080", "null", "http://a@b", "http://a/b", "https://a.example:4x:443/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		origin, host := parseOrigin(text)
		if again, same := parseOrigin(origin); again != origin || same != host {
			t.Errorf("%q gives %q and %q, but then %q and %q", text, origin, host, again, same)
		}
	})
}

func TestLogHoldsNothingThatAClientWrote(t *testing.T) {
	s := start(t)
	id, key := s.key(auth.Viewer)
	c := s.stream(key)
	s.expect(202, "", c.post(message("tools/call", `"name":"code.files.search","arguments":{"PRIVATE":"PRIVATE"}`), key))
	c.expectEvent(`"isError":true`)
	s.expect(200, "", s.post(callOf("PRIVATE"), key))
	s.expect(200, "", s.post(message("PRIVATE", ""), key))
	s.expect(403, "", s.post(callOf("cma_miss"), key))
	s.expect(401, "", s.request("PRIVATE /admin/keys/PRIVATE?PRIVATE", "", "Authorization: Bearer PRIVATE"))
	s.expect(404, "", s.request("GET /PRIVATE", ""))
	check(t, s.stop())

	_, log, _ := strings.Cut(s.log.String(), "\n")
	for _, secret := range []string{"PRIVATE", strings.Fields(key)[2], strings.Split(c.endpoint, "=")[1]} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %s:\n%s", secret, log)
		}
	}
	type entry struct{ Caller, Tool, Outcome string }
	got := map[entry]int{}
	for line := range strings.Lines(log) {
		var e entry
		check(t, json.Unmarshal([]byte(line), &e))
		got[e]++
	}
	who := "key:" + id
	if !maps.Equal(got, map[entry]int{
		{who, "", "ok"}: 1, {who, "code_files_search", "tool_error"}: 1, {who, "", "rpc_error"}: 2, {who, "lessons_miss", "forbidden"}: 1,
		{"anonymous", "", "unauthorized"}: 1, {"anonymous", "", "not_found"}: 1,
	}) {
		t.Errorf("the log is\n%s", log)
	}
}
