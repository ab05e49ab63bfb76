//go:build !offline

package access

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
)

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
func (c *Control) Forbid(w http.ResponseWriter, r *http.Request, need auth.Role) {
	c.refuse(w, r, lacking(need), need)
}

func (c *Control) refuse(w http.ResponseWriter, r *http.Request, why *refusal, ask ...auth.Role) {
	if why.status == http.StatusServiceUnavailable {
		// A challenge would make the client throw away a credential that may be good.
		w.Header().Set("Retry-After", "5")
	} else {
		challenge := `Bearer realm="cortexbuild"`
		if why.code != "" {
			challenge += `, error="` + why.code + `"`
		}
		challenge += `, scope="` + strings.Join(scopes(ask), " ") + `"`
		if c.resources != nil {
			challenge += `, resource_metadata="` + c.resourceOf(r).url + `"`
		}
		w.Header().Set("WWW-Authenticate", challenge)
	}
	fail(w, why.status, cmp.Or(why.code, "unauthorized"), why.reason)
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
	reply(w, status, struct {
		Code   string `json:"error"`
		Reason string `json:"error_description"`
	}{code, reason})
}
