//go:build !offline

package connector

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// defaultPorts holds the schemes that an agent may be reached by.
var defaultPorts = map[string]string{"http": "80", "https": "443"}

func portOf(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }

// origin spells scheme, host and port so that equal origins are equal strings.
func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port())) + ":" + portOf(u)
}

// hostAllowed reports whether u matches an entry: a host (on any port), a
// host:port, or a whole origin. An empty list allows every host.
func hostAllowed(u *url.URL, allowHosts []string) bool {
	return len(allowHosts) == 0 || slices.ContainsFunc(allowHosts, func(entry string) bool { return hostMatches(u, entry) })
}

func hostMatches(u *url.URL, entry string) bool {
	if strings.Contains(entry, "://") {
		allowed, err := url.Parse(entry)
		return err == nil && origin(allowed) == origin(u)
	}
	allowed := url.URL{Host: entry}
	sameHost := strings.EqualFold(allowed.Hostname(), u.Hostname())
	samePort := allowed.Port() == "" || allowed.Port() == portOf(u)
	return strings.EqualFold(entry, u.Hostname()) || sameHost && samePort
}
