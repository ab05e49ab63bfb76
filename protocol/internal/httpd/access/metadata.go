//go:build !offline

package access

import (
	"errors"
	"net/http"
	"net/url"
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

	url   string   // where challenges say it is; never built from a request's Host
	paths []string // where it is served
}

// isWebAddress reports whether u is an HTTP or HTTPS URL with a host and no user.
func isWebAddress(u *url.URL) bool {
	return (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" && u.User == nil
}

func newMetadata(issuer, resource string) (*metadata, error) {
	if resource == "" {
		return nil, errors.New("an issuer needs the audience that its tokens name; pass --resource with this server's URL, or set AUTH_RESOURCE_INDICATOR")
	}
	u, err := url.Parse(resource)
	if err != nil || !isWebAddress(u) || strings.ContainsAny(resource, `?#"\ `) {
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
	default:
		reply(w, http.StatusOK, c.metadata)
	}
}
