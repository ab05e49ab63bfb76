//go:build !offline

package httpd

import (
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
)

const modern = "MCP-Protocol-Version: 2026-07-28"

func meta(date string) string {
	return `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + date + `","io.modelcontextprotocol/clientCapabilities":{}}`
}

func TestStatuses(t *testing.T) {
	s := start(t)
	now := meta("2026-07-28")
	list, drift := message("tools/list", now), message("tools/call", `"name":"drift",`+now)
	const calling, notice = modern + "|Mcp-Method: tools/call", `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	for _, test := range []struct {
		body, headers string
		status        int
		want          string
	}{
		{ping, "", 200, `{"jsonrpc":"2.0","id":7,"result":{}}`},
		{"\uFEFF" + ping + "\r\n", "Content-Type: Application/JSON; charset=utf-8", 200, `"result":{}`},
		{ping, "Content-Type: text/plain", 415, jsonType},
		{ping, "MCP-Protocol-Version: 1999-01-01", 400, `"id":7,"error":{"code":-32022`},
		{message("initialize", `"protocolVersion":"2025-06-18"`), "", 200, `"protocolVersion":"2025-06-18"`},
		{message("nothing", ""), "MCP-Protocol-Version: 2025-11-25", 200, "-32601"},
		{notice, "", 202, "Content-Length: 0"},
		{notice, modern, 202, "Content-Length: 0"},
		{notice, "MCP-Protocol-Version: 1999-01-01", 400, "-32022"},
		{`{"jsonrpc":"2.0","id":1,"result":{}}`, "", 202, "Content-Length: 0"},
		{"", "", 400, "-32700"},
		{`{"id":7}`, "", 400, "-32600"},
		{"[" + ping + "," + notice + "," + ping + "]", "", 200, `[{"jsonrpc":"2.0","id":7,"result":{}},{"jsonrpc":"2.0","id":7,"result":{}}]`},
		{"[" + notice + "]", "", 202, "Content-Length: 0"},
		{"[" + ping + "]", "MCP-Protocol-Version: 2025-06-18", 400, "has no batches"},

		// Each of these is also wrong in all that is checked later.
		{message("nothing", ""), modern, 400, `"id":7,"error":{"code":-32602`},
		{message("nothing", meta("2099-01-01")), modern, 400, `"id":7,"error":{"code":-32020`},
		{message("nothing", meta("2099-01-01")), "MCP-Protocol-Version: 2099-01-01", 400, `"id":7,"error":{"code":-32022`},
		{message("nothing", now), modern, 400, `"id":7,"error":{"code":-32020`},
		{message("nothing", now), modern + "|Mcp-Method: nothing", 404, `"id":7,"error":{"code":-32601`},

		{message("ping", now), modern + "|Mcp-Method: ping", 404, "-32601"},
		{list, modern + "|Mcp-Method: tools/list", 200, `"cacheScope":"private"`},
		{list, "Mcp-Method: tools/list", 400, "-32020"},
		{list, modern + "|Mcp-Method: TOOLS/LIST", 400, "-32020"},
		{drift, calling, 400, "Mcp-Name"},
		{drift, calling + "|Mcp-Name: surface", 400, "Mcp-Name"},
		{drift, calling + "|Mcp-Name: drift|Mcp-Name: surface", 400, "Mcp-Name"},
		{drift, calling + "|Mcp-Name: =?base64?ZHJpZnQ?=", 400, "Mcp-Name"},
		{drift, calling + "|Mcp-Name: =?base64?ZHJpZnQ=?=", 200, `"isError":false`},
		{message("tools/call", `"name":"é",`+now), calling + "|Mcp-Name: é", 400, "-32020"},
		{message("tools/call", `"name":"é",`+now), calling + "|Mcp-Name: =?base64?w6k=?=", 200, "-32602"},
		{message("tools/call", `"name":"~",`+now), calling + "|Mcp-Name: ~", 200, "-32602"},
		{message("tools/call", `"name":"",`+now), calling, 400, "-32020"},
		{message("tools/call", `"name":"",`+now), calling + "|Mcp-Name: =?base64??=", 400, "-32020"},
		{message("resources/read", now), modern + "|Mcp-Method: resources/read", 400, "needs params.uri"},
		{message("tools/call", `"name":"none",`+now), calling + "|Mcp-Name: none", 200, "-32602"},
		{message("resources/read", `"uri":"cortexbuild://drift",`+now), modern + "|Mcp-Method: resources/read|Mcp-Name: cortexbuild://drift", 200, `"contents"`},
	} {
		headers := strings.FieldsFunc(test.headers, func(r rune) bool { return r == '|' })
		if got := s.expect(test.status, test.want, s.post(test.body, headers...)); strings.Contains(got, "Mcp-Session-Id") {
			t.Errorf("%s: a session was issued", test.body)
		}
	}
	for _, date := range protocol.Revisions()[1:] {
		s.expect(200, `\"protocol_version\":\"`+date, s.post(callOf("drift"), "MCP-Protocol-Version: "+date))
	}
	s.expect(200, `\"protocol_version\":\"2025-03-26`, s.post(callOf("drift")))
}

func TestDroppedConnectionCancelsOnlyAStatelessCall(t *testing.T) {
	for _, stateless := range []bool{true, false} {
		s := start(t)
		r := s.post(callOf("hold"))
		if stateless {
			r = s.post(message("tools/call", `"name":"hold",`+meta("2026-07-28")), modern, "Mcp-Method: tools/call", "Mcp-Name: hold")
		}
		ctx, drop := context.WithCancel(t.Context())
		go s.client.Do(r.WithContext(ctx))
		call := <-s.entered
		drop()
		patience := map[bool]time.Duration{true: 10 * time.Second, false: 100 * time.Millisecond}[stateless]
		select {
		case <-call.Done():
		case <-time.After(patience):
		}
		if (call.Err() != nil) != stateless {
			t.Errorf("stateless is %v, and the call's context has %v", stateless, call.Err())
		}
	}
}

func TestBodyLimits(t *testing.T) {
	s := start(t, func(_ *Config, l *limits) { l.maxBody, l.readTime = len(ping), 300*time.Millisecond })
	s.expect(200, "", s.post(ping))
	s.expect(413, "the limit is", s.post(ping+" "))
	chunked := s.post(ping + " ")
	chunked.ContentLength = -1
	s.expect(413, "the limit is", chunked)
	s.expect(431, "", s.post(ping, "Filler: "+strings.Repeat("x", 2*s.maxHeader)))

	for length, status := range map[int64]int{10: 408, 1000: 413} {
		r := s.post("")
		body, silent := io.Pipe()
		r.Body, r.ContentLength = body, length
		s.expect(status, "the limit is", r)
		silent.Close()
	}
}

func TestRequestsInFlight(t *testing.T) {
	s := start(t, func(_ *Config, l *limits) { l.maxRequests, l.maxRequestsEach = 2, 1 })
	var wait sync.WaitGroup
	for range 2 {
		id, key := s.key(auth.Viewer)
		wait.Go(func() { s.expect(200, `\"caller\":\"key:`+id, s.post(callOf("hold"), key)) })
		<-s.entered
		s.expect(429, "Retry-After: 1", s.post(ping, key))
	}
	_, third := s.key(auth.Viewer)
	s.expect(503, "2 for the server", s.post(ping, third))
	s.expect(200, "ok", s.request("GET /healthz", ""))
	s.release()
	wait.Wait()
	if check(t, s.stop()); s.requests.used != 0 || len(s.requests.held) != 0 {
		t.Errorf("places are still held: %v", s.requests.held)
	}
}

func TestOverdueCallIsAnsweredButKeepsItsPlace(t *testing.T) {
	s := start(t, func(_ *Config, l *limits) { l.callTime, l.maxRequestsEach = 20*time.Millisecond, 2 })
	s.expect(504, `"id":7,"error":{"code":-32603,"message":"the call took too long`, s.post(callOf("hold")))
	c := s.stream()
	s.expect(202, "", c.post(callOf("hold")))
	c.expectEvent("the call took too long")
	s.expect(429, "", s.post(ping))
}

func TestProgressTurnsTheResponseIntoEvents(t *testing.T) {
	s := start(t)
	s.release()
	call := message("tools/call", `"name":"hold","_meta":{"progressToken":4}`)
	s.expect(200, `"progressToken":4,"progress":1,"total":2}}`+"\n\nevent: message\ndata: "+`{"jsonrpc":"2.0","id":`, s.post(call, "Accept: application/json, "+eventsType))
	if got := s.expect(200, `"isError":false`, s.post(call, "Accept: application/json")); strings.Contains(got, "progressToken") {
		t.Errorf("a client that takes no events gets %s", got)
	}
}
