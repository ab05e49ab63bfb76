//go:build !offline

package httpd

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
)

// A client has a stream open.
type client struct {
	site     *site
	events   *bufio.Reader
	endpoint string
}

func (s *site) stream(headers ...string) *client {
	s.Helper()
	response, err := s.client.Do(s.request("GET /sse", "", headers...))
	check(s.T, err)
	s.Cleanup(func() { response.Body.Close() })
	c := &client{site: s, events: bufio.NewReader(response.Body)}
	c.endpoint = strings.Fields(c.expectEvent("event: endpoint\ndata: /messages/?session_id="))[3]
	return c
}

func (c *client) post(body string, headers ...string) *http.Request {
	return c.site.request("POST "+c.endpoint, body, headers...)
}

func (c *client) expectEvent(want string) (event string) {
	c.site.Helper()
	for !strings.HasSuffix(event, "\n\n") {
		line, err := c.events.ReadString('\n')
		check(c.site.T, err)
		event += line
	}
	if !strings.Contains(event, want) {
		c.site.Fatalf("want an event with %q; got %.900q", want, event)
	}
	return event
}

func (c *client) expectEnd() {
	c.site.Helper()
	if rest, err := io.ReadAll(c.events); err != nil || len(rest) > 0 {
		c.site.Fatalf("want the stream's end; got %q, %v", rest, err)
	}
}

func TestStreamKeepsItsRevision(t *testing.T) {
	s := start(t)
	c := s.stream()
	for _, turn := range [][2]string{
		{message("initialize", `"protocolVersion":"2024-11-05"`), "event: message\ndata: " + `{"jsonrpc":"2.0","id":7,"result":{"protocolVersion":"2024-11-05"`},
		{message("tools/call", `"name":"drift",`+meta("2026-07-28")), `"resultType":"complete"`},
		{callOf("drift"), `\"protocol_version\":\"2024-11-05`},
		{"{", "-32700"},
	} {
		s.expect(202, "", c.post(turn[0]))
		c.expectEvent(turn[1])
	}
}

func TestKeepAliveOutlastsTheRequestLimits(t *testing.T) {
	const short = 100 * time.Millisecond
	s := start(t, func(_ *Config, l *limits) {
		l.keepAlive, l.readTime, l.callTime, l.writeTime = 2*short, short, short, short
	})
	c := s.stream()
	c.expectEvent(": keep-alive")
	c.expectEvent(": keep-alive")
}

func TestCancelledCallGetsNoReply(t *testing.T) {
	s := start(t)
	c := s.stream()
	s.expect(202, "", c.post(callOf("hold")))
	call := <-s.entered
	s.expect(202, "", c.post(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`))
	if call.Err() == nil {
		t.Error("the call goes on")
	}
	s.release()
	check(t, s.stop())
	c.expectEnd()
}

func TestStreamBelongsToItsCaller(t *testing.T) {
	s := start(t, func(_ *Config, l *limits) { l.maxStreams, l.maxStreamsEach = 2, 1 })
	id, owner := s.key(auth.Viewer)
	_, admin := s.key(auth.Admin)
	_, third := s.key(auth.Viewer)
	c := s.stream(owner)
	s.expect(429, "open streams", s.request("GET /sse", "", owner))
	other := s.stream(admin)
	s.expect(503, "open streams", s.request("GET /sse", "", third))
	s.expect(401, "", c.post(ping))
	s.expect(404, "unknown session_id", c.post(ping, admin))
	s.expect(403, "insufficient_scope", c.post(callOf("lessons_miss"), owner))

	check(t, s.keys.Revoke(id, time.Now()))
	c.expectEnd()
	s.expect(401, "", c.post(ping, owner))
	s.expect(202, "", other.post(ping, admin))
	other.expectEvent(`"result":{}`)
	s.stream(third) // in the place that was freed
}

func TestGuardThatComesOnStaysOn(t *testing.T) {
	s := start(t)
	c := s.stream()
	s.demand.Store(true)
	c.expectEnd()
	s.demand.Store(false)
	s.expect(401, "Www-Authenticate: Bearer", s.post(ping))
}
