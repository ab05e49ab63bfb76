//go:build !offline

package httpd

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd/access"
)

type route struct {
	path    string // with a final "/*", also all below it
	methods []string
	role    auth.Role // the least that may use it; zero for anyone
	handle  func(*server, *request)
}

// routes is the server's whole surface. The first that matches a path serves it.
var routes = []route{
	{"/mcp", []string{"POST"}, auth.Viewer, (*server).postMCP},
	{"/sse", []string{"GET"}, auth.Viewer, (*server).openStream},
	{"/messages", []string{"POST"}, auth.Viewer, (*server).postMessage},
	{"/healthz", []string{"GET", "HEAD"}, 0, (*server).health},
	{"/.well-known/oauth-protected-resource/*", []string{"GET", "HEAD"}, 0, (*server).metadata},
	{"/admin/keys", []string{"GET", "POST"}, auth.Admin, (*server).keys},
	{"/admin/keys/*", []string{"DELETE"}, auth.Admin, (*server).keys},
}

// local is every caller while access control is off.
var local = access.Caller{ID: "local", Role: auth.Editor}

// findRoute ignores a final slash, because clients do not follow a redirect of a POST.
func findRoute(path string) *route {
	for i, rt := range routes {
		base, tree := strings.CutSuffix(rt.path, "/*")
		if strings.TrimSuffix(path, "/") == base || tree && strings.HasPrefix(path, base+"/") {
			return &routes[i]
		}
	}
	return nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	r := &request{ResponseWriter: w, in: in, route: findRoute(in.URL.Path), began: time.Now()}
	w.Header().Set("Cache-Control", "no-store")
	if s.admit(r) {
		r.route.handle(s, r)
	}
	if r.later == nil {
		r.log(s.log)
	} else {
		go r.later()
	}
}

// admit reports whether the request may reach its handler. If not, it has been answered.
func (s *server) admit(r *request) bool {
	switch {
	case !s.origins.admit(r):
		return false
	case r.route == nil:
		r.refuse(http.StatusNotFound, "not found; MCP is served at /mcp, and to older clients at /sse")
		return false
	case r.route.role != 0 && !s.identify(r):
		return false
	case !slices.Contains(r.route.methods, r.in.Method):
		allowed := strings.Join(r.route.methods, ", ")
		r.Header().Set("Allow", allowed)
		r.refuse(http.StatusMethodNotAllowed, "method not allowed; use "+allowed)
		return false
	}
	return true
}

// identify sets the request's caller, and reports whether that caller may use the route.
func (s *server) identify(r *request) (ok bool) {
	// Managing keys takes a credential even on an open server: a key made now would outlast its being open.
	if !s.guarded() && r.route.role <= local.Role {
		r.caller = local
		return true
	}
	r.caller, ok = s.Access.Authenticate(r, r.in)
	if ok && r.caller.Role < r.route.role {
		s.Access.Forbid(r, r.in, r.route.role)
		return false
	}
	return ok
}

// valid reports whether a caller who was admitted would still be.
func (s *server) valid(caller access.Caller) bool {
	if caller.ID == local.ID {
		return !s.guarded()
	}
	return s.Access.Valid(caller)
}

func (s *server) health(r *request) {
	r.Header().Set("Content-Type", jsonType)
	io.WriteString(r, `{"status":"ok"}`+"\n")
}

func (s *server) metadata(r *request) { s.Access.ServeMetadata(r, r.in) }

func (s *server) keys(r *request) {
	if s.requests.take(r) {
		defer s.requests.release(r)
		s.Access.ServeKeys(r, r.in)
	}
}
