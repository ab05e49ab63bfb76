//go:build !offline

package httpd

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// origins decides which web pages may call, and by which names the server may be called.
type origins struct {
	allowed []string // as browsers write them
	hosts   []string
	local   bool // the server listens on loopback
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// parseOrigin returns an origin as browsers write it, and its host. Both are empty if text is no origin.
func parseOrigin(text string) (origin, host string) {
	text = strings.ToLower(strings.TrimSuffix(text, "/"))
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || text != u.Scheme+"://"+u.Host || strings.Contains(text, "*") {
		return "", ""
	}
	if strings.Contains(u.Hostname(), ":") && !strings.HasPrefix(u.Host, "[") {
		return "", "" // url.Parse takes a:1:2 for the host a:1
	}
	return strings.TrimSuffix(text, defaultPorts[u.Scheme]), u.Hostname()
}

func parseOrigins(list []string) (o origins, err error) {
	for _, text := range list {
		origin, host := parseOrigin(text)
		if origin == "" {
			return o, fmt.Errorf("--allow-origin %q is not an origin; give a scheme and a host with no path or wildcard, such as https://app.example.com", text)
		}
		o.allowed, o.hosts = append(o.allowed, origin), append(o.hosts, host)
	}
	return o, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// admit reports whether the request goes on. If not, it has been answered.
func (o *origins) admit(r *request) bool {
	// A page can point a name of its own at loopback. Beyond loopback that gains it nothing, since it has no credential.
	if _, host := parseOrigin("http://" + r.in.Host); o.local && !isLoopback(host) && !slices.Contains(o.hosts, host) {
		r.refuse(http.StatusForbidden, "this Host is not allowed; name its origin in --allow-origin")
		return false
	}
	if r.in.Header["Origin"] == nil {
		return true
	}
	origin, host := parseOrigin(r.header("Origin"))
	if !slices.Contains(o.allowed, origin) {
		// With no CORS headers, another page on this machine can neither send JSON nor read a reply.
		if o.local && isLoopback(host) {
			return true
		}
		r.refuse(http.StatusForbidden, "this Origin is not allowed; name it in --allow-origin")
		return false
	}
	h := r.Header()
	h.Set("Access-Control-Allow-Origin", origin)
	h.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After")
	h.Set("Vary", "Origin")
	if r.in.Method != http.MethodOptions {
		return true
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	h.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Last-Event-ID, MCP-Protocol-Version, Mcp-Method, Mcp-Name, Mcp-Session-Id")
	h.Set("Access-Control-Max-Age", "600")
	r.WriteHeader(http.StatusNoContent)
	return false
}
