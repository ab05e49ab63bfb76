//go:build !offline

package access

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
)

const wellKnown = "/.well-known/oauth-protected-resource"

// A refusal is why a request goes no further.
type refusal struct {
	status int
	code   string // from RFC 6750, which has none for a request without credentials
	reason string // goes in the body only, so nothing taken from a token can reach a header
}

func invalid(reason string) *refusal {
	return &refusal{http.StatusUnauthorized, "invalid_token", reason}
}

func lacking(need auth.Role) *refusal {
	return &refusal{http.StatusForbidden, "insufficient_scope", fmt.Sprintf("this needs the role %s (scope %s)", need, scope(need))}
}

func unavailable(reason string) *refusal {
	return &refusal{http.StatusServiceUnavailable, "temporarily_unavailable", reason}
}

// Forbid refuses a known caller whose role is below need.
func (c *Control) Forbid(w http.ResponseWriter, _ *http.Request, need auth.Role) {
	c.refuse(w, lacking(need), need)
}

func (c *Control) refuse(w http.ResponseWriter, why *refusal, need auth.Role) {
	if why.status == http.StatusServiceUnavailable {
		// A challenge would make the client throw away a credential that may be good.
		w.Header().Set("Retry-After", "5")
	} else {
		challenge := `Bearer realm="cortexbuild"`
		if why.code != "" {
			challenge += `, error="` + why.code + `"`
		}
		challenge += `, scope="` + scope(need) + `"`
		if c.metadata != nil {
			challenge += `, resource_metadata="` + c.metadata.url + `"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
	}
	fail(w, why.status, cmp.Or(why.code, "unauthorized"), why.reason)
}

// metadata is the document of RFC 9728.
type metadata struct {
	Resource             string   `json:"resource"`
	AuthorizationServers []string `json:"authorization_servers"`
	ScopesSupported      []string `json:"scopes_supported"`
	BearerMethods        []string `json:"bearer_methods_supported"`
	ResourceName         string   `json:"resource_name"`

	url   string   // where challenges say it is; never built from a request's Host
	paths []string // where it is served
}

func newMetadata(issuer, resource string) (*metadata, error) {
	if resource == "" {
		return nil, errors.New("an issuer needs the audience that its tokens name; pass --resource with this server's URL, or set AUTH_RESOURCE_INDICATOR")
	}
	u, err := url.Parse(resource)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(resource, `?#"\ `) {
		return nil, errors.New("--resource must be this server's URL, such as https://mcp.example.com/mcp, with no user, query or fragment")
	}
	m := &metadata{
		Resource: resource, AuthorizationServers: []string{issuer}, BearerMethods: []string{"header"}, ResourceName: "CortexBuild",
		// The well-known part goes between the host and the resource's path.
		url:   u.Scheme + "://" + u.Host + wellKnown + strings.TrimSuffix(u.EscapedPath(), "/"),
		paths: []string{wellKnown, wellKnown + "/mcp", wellKnown + strings.TrimSuffix(u.Path, "/")},
	}
	for _, role := range roles {
		m.ScopesSupported = append(m.ScopesSupported, scope(role))
	}
	return m, nil
}

// ServeMetadata answers at the well-known path and below it, and needs no credential.
// Without an issuer there is no document, since one must name an authorization server.
func (c *Control) ServeMetadata(w http.ResponseWriter, r *http.Request) {
	switch {
	case c.metadata == nil:
		fail(w, http.StatusNotFound, "not_found", "this server has no OAuth issuer; use an API key")
	case !slices.Contains(c.metadata.paths, strings.TrimSuffix(r.URL.Path, "/")):
		fail(w, http.StatusNotFound, "not_found", "the metadata is at "+c.metadata.url)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		wrongMethod(w, "GET, HEAD")
	default:
		reply(w, http.StatusOK, c.metadata)
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	w.Write(artefacts.EncodeJSON(body))
}

// fail answers in the shape of an OAuth error.
func fail(w http.ResponseWriter, status int, code, reason string) {
	reply(w, status, map[string]string{"error": code, "error_description": reason})
}

func wrongMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	fail(w, http.StatusMethodNotAllowed, "method_not_allowed", "this path takes "+allowed)
}
