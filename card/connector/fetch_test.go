//go:build !offline

package connector

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

// wireElsewhere starts a second origin, which must never be contacted.
func wireElsewhere(t *testing.T) string {
	return wireServe(t, func(_ http.ResponseWriter, req *http.Request) { t.Errorf("another origin was asked for %s", req.URL) })
}

func wireSite(t *testing.T, pages map[string]http.HandlerFunc) string {
	return wireServe(t, func(w http.ResponseWriter, req *http.Request) {
		if page := pages[req.URL.Path]; page != nil {
			page(w, req)
			return
		}
		http.NotFound(w, req)
	})
}

func TestWireFindsTheCardAndTheAddress(t *testing.T) {
	elsewhere := wireElsewhere(t)
	for name, c := range map[string]struct {
		named, card, advertised string
		agents                  []string // the first is the right one
	}{
		"direct":                    {"", cardPath, "/a2a", []string{"/a2a", "/"}},
		"card's own URL":            {cardPath, cardPath, "", []string{"/"}},
		"legacy path":               {"/", legacyCardPath, "/a2a", []string{"/a2a"}},
		"legacy from the new path":  {cardPath, legacyCardPath, "/a2a", []string{"/a2a"}},
		"card under any name":       {"/p/card", "/p/card", "/a2a", []string{"/p/a2a"}},
		"proxy adds a prefix":       {"/p/q/", "/p/q" + cardPath, "/a2a", []string{"/p/q/a2a", "/p/q", "/a2a"}},
		"proxy rewrites the card":   {"/p", "/p" + cardPath, "/p/a2a", []string{"/p/a2a", "/p/p/a2a"}},
		"proxy before a nested one": {"/p/x", "/p/x" + cardPath, "/x/rpc", []string{"/p/x/rpc", "/x/rpc"}},
		"prefix like the path":      {"/a2a", "/a2a" + cardPath, "/a2a", []string{"/a2a/a2a"}},
		"agent at the prefix":       {"/p", "/p" + cardPath, "/inner", []string{"/p", "/inner"}},
		"root behind a prefix":      {"/p", "/p" + cardPath, "/", []string{"/p/", "/"}},
		"advertised path":           {"/cards", "/cards" + cardPath, "/a2a", []string{"/a2a"}},
	} {
		t.Run(name, func(t *testing.T) {
			agent := new(wireAgent)
			pages := map[string]http.HandlerFunc{c.card: wireReply(200, "text/plain", "\ufeff"+wireCard("0.3", elsewhere+c.advertised, false))}
			for _, path := range c.agents {
				pages[path] = agent.rpc(wireReply(200, "application/json", wireWorking))
			}
			_, err := wireSend(t.Context(), wireDial(t, wireSite(t, pages)+c.named))
			if calls := agent.log(); err != nil || len(calls) != 1 || !strings.HasPrefix(calls[0], c.agents[0]+" ") {
				t.Errorf("%v, calls %q", err, calls)
			}
		})
	}
}

func TestWireFallsBackOnlyWhenNothingAnswers(t *testing.T) {
	elsewhere := wireElsewhere(t)
	for name, c := range map[string]struct {
		derived   http.HandlerFunc
		path, err string
	}{
		"web page":                {wireReply(200, "text/html", "<p>"), "/a2a", ""},
		"gateway's own 403":       {wireReply(403, "application/json", "{}"), "/a2a", ""},
		"redirect on this origin": {http.RedirectHandler("/moved", http.StatusMovedPermanently).ServeHTTP, "/moved", ""},
		"redirect elsewhere":      {http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP, "/a2a", ""},
		"bearer refused":          {wireReply(401, "text/plain", ""), "", "check the bearer"},
		"agent is down":           {wireReply(503, "text/plain", ""), "", "HTTP 503"},
	} {
		t.Run(name, func(t *testing.T) {
			agent := new(wireAgent)
			rpc := agent.rpc(wireReply(200, "application/json", wireWorking))
			site := wireSite(t, map[string]http.HandlerFunc{
				"/p" + cardPath: wireReply(200, "application/json", wireCard("1.0", elsewhere+"/a2a", false)),
				"/p/a2a":        c.derived, "/a2a": rpc, "/moved": rpc,
			})
			_, err := wireSend(t.Context(), wireDial(t, site+"/p"))
			wireWantError(t, err, c.err)
			if path, _, _ := strings.Cut(strings.Join(agent.log(), ""), " "); path != c.path || len(agent.log()) > 1 {
				t.Errorf("calls %q", agent.log())
			}
		})
	}
}

func TestWireCardFailures(t *testing.T) {
	elsewhere := wireElsewhere(t)
	for want, page := range map[string]http.HandlerFunc{
		"redirect to another origin": http.RedirectHandler(elsewhere+cardPath, http.StatusFound).ServeHTTP,
		"redirected more than 5":     http.RedirectHandler(cardPath, http.StatusFound).ServeHTTP,
		"[redacted] answered":        http.RedirectHandler("/"+wireToken, http.StatusFound).ServeHTTP,
		"has no Agent Card":          http.NotFound,
		"check the bearer":           wireReply(401, "text/plain", wireToken),
		"size limit of 1 MiB":        wireReply(200, "application/json", strings.Repeat(" ", maxCardBytes+1)),
	} {
		site := wireSite(t, map[string]http.HandlerFunc{cardPath: page, "/" + wireToken: wireReply(500, "text/plain", "")})
		_, err := Validate(t.Context(), site, wireToken, nil)
		wireWantError(t, err, want)
	}
	r, err := newRemote(wireServe(t, wireStall(nil)), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	r.cardTimeout = 50 * time.Millisecond
	_, _, err = r.fetchCard(t.Context())
	wireWantError(t, err, "time limit")
	if r.transport.Proxy != nil {
		t.Error("the transport may use a proxy")
	}
}

func TestWireRefusesBadInputBeforeAnyRequest(t *testing.T) {
	site := wireElsewhere(t)
	for _, c := range []struct{ url, bearer, allow, want string }{
		{strings.Replace(site, "//", "//me:hunter2@", 1), "", site, "holds credentials"},
		{strings.Replace(site, "http", "ftp", 1), "", site, "not an http or https URL"},
		{site, "hunter2\nX: y", site, "line break"},
		{site, strings.Repeat("hunter2", maxBearerBytes), site, "longer than"},
		{site, "", "agent.example", "--allow-host"},
	} {
		_, err := Validate(t.Context(), c.url, c.bearer, []string{c.allow})
		if wireWantError(t, err, c.want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("a secret is quoted: %v", err)
		}
	}
}

func TestWireHostAllowed(t *testing.T) {
	for entry, want := range map[string]bool{
		"A.example": true, "a.example:443": true, "https://a.example/": true, "https://a.example:443": true,
		"a.example:80": false, "http://a.example": false, "example": false, "b.a.example": false, "": false,
	} {
		if got := hostAllowed(&url.URL{Scheme: "https", Host: "a.example"}, []string{entry}); got != want {
			t.Errorf("%q: got %t", entry, got)
		}
	}
}

func TestWireReportsABadCardWithoutTheBearer(t *testing.T) {
	site := wireServe(t, func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, strings.ReplaceAll(`{"name":"@","url":"@","protocolVersion":"@","preferredTransport":"@","securitySchemes":{"@":1}}`, "@", wireToken))
	})
	r, report, err := dial(t.Context(), site, wireToken, nil)
	report.Endpoints = nil
	if r != nil || err != nil || report.Valid || report.Name != redacted || strings.Contains(fmt.Sprint(report), wireToken) {
		t.Errorf("%v, %+v", err, report)
	}
}
