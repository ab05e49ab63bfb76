//go:build !offline

package access

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

const wellKnown = "/.well-known/oauth-protected-resource"

// metadata is the document of RFC 9728.
type metadata struct {
	Resource             string   `json:"resource"`
	AuthorizationServers []string `json:"authorization_servers"`
	ScopesSupported      []string `json:"scopes_supported"`
	BearerMethods        []string `json:"bearer_methods_supported"`
	ResourceName         string   `json:"resource_name"`

	route string   // the transport that it describes
	url   string   // where challenges say it is; never built from a request's Host
	paths []string // where it is served
}

// isWebAddress reports whether u is an HTTP or HTTPS URL with a host and no user.
func isWebAddress(u *url.URL) bool {
	return (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" && u.User == nil
}

// otherRoute pairs the routes of the two transports.
var otherRoute = map[string]string{"/mcp": "/sse", "/sse": "/mcp"}

// newResources describes the resource and, if its URL is that of one transport, the other transport too:
// a client refuses metadata for any URL but the one that it called (RFC 9728, section 3.3).
func newResources(issuer, resource string) ([]*metadata, error) {
	if resource == "" {
		return nil, errors.New("an issuer needs the URL at which clients reach this server; pass --resource URL, or set AUTH_RESOURCE_INDICATOR")
	}
	u, err := url.Parse(resource)
	if err != nil || !isWebAddress(u) || strings.ContainsAny(resource, `?#"\ `) {
		return nil, errors.New("--resource must be this server's URL, such as https://mcp.example.com/mcp, with no user, query or fragment")
	}
	route := "/" + path.Base(u.Path)
	given := newMetadata(issuer, resource, u, route)
	given.paths = append(given.paths, wellKnown)
	other, paired := otherRoute[route]
	if !paired {
		given.paths = append(given.paths, wellKnown+"/mcp")
		return []*metadata{given}, nil
	}
	u = u.JoinPath("..", other)
	return []*metadata{given, newMetadata(issuer, u.String(), u, other)}, nil
}

func newMetadata(issuer, resource string, u *url.URL, route string) *metadata {
	return &metadata{
		Resource: resource, AuthorizationServers: []string{issuer}, ScopesSupported: scopes(roles),
		BearerMethods: []string{"header"}, ResourceName: "CortexBuild", route: route,
		// The well-known part goes between the host and the resource's path.
		url:   u.Scheme + "://" + u.Host + wellKnown + strings.TrimSuffix(u.EscapedPath(), "/"),
		paths: []string{wellKnown + route, wellKnown + strings.TrimSuffix(u.Path, "/")},
	}
}

// resourceOf returns the resource that a request is for. There must be an issuer.
func (c *Control) resourceOf(r *http.Request) *metadata {
	route := strings.TrimSuffix(r.URL.Path, "/")
	if route == "/messages" {
		route = "/sse"
	}
	for _, m := range c.resources {
		if m.route == route {
			return m
		}
	}
	return c.resources[0]
}

// ServeMetadata answers at the well-known path and below it, and needs no credential.
// Without an issuer there is no document, since one must name an authorization server.
func (c *Control) ServeMetadata(w http.ResponseWriter, r *http.Request) {
	if c.resources == nil {
		fail(w, http.StatusNotFound, "not_found", "this server has no OAuth issuer; use an API key")
		return
	}
	for _, m := range c.resources {
		if slices.Contains(m.paths, strings.TrimSuffix(r.URL.Path, "/")) {
			reply(w, http.StatusOK, m)
			return
		}
	}
	fail(w, http.StatusNotFound, "not_found", "the metadata is at "+c.resources[0].url)
}
