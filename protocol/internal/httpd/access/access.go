//go:build !offline

// Package access decides who is calling over HTTP: the holder of an API key, of
// the static token, or of a JWT from the configured issuer.
//
// Begin with Control.Authenticate. challenge.go words the refusals, metadata.go is
// the OAuth document that they point to, and admin.go lets an admin manage keys.
package access

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd/oauth"
)

// Config names the credentials that are accepted. With none, every request is refused.
type Config struct {
	Keys      *auth.Keys
	Token     string    // the static token
	TokenRole auth.Role // its role; Viewer if zero
	Issuer    string    // turns JWTs on
	JWKS      string    // a file or URL, in place of the issuer's discovery
	Resource  string    // this server's URL
	Audiences []string  // what a JWT must name one of; Resource if empty
	Editing   bool      // some tool needs the role Editor
}

// Control checks credentials. It is safe for concurrent use.
type Control struct {
	keys      *auth.Keys
	tokenHash []byte // nil if there is no static token
	tokenRole auth.Role
	verifier  *oauth.Verifier // nil if there is no issuer
	resources []*metadata     // likewise; the configured one first
	audiences []string
	signIn    []auth.Role // whose scopes a caller with no credential is told to ask for
}

// A Caller is who made a request. Compare callers by ID, which survives the renewal of a JWT.
type Caller struct {
	ID   string // safe to log: "key:ID", "token" or "jwt:SUBJECT"
	Role auth.Role
	// Fault is for the log: what kept the server from judging the credential, after a 503.
	Fault error

	expires time.Time // of a JWT
}

const (
	tokenCaller = "token"
	keyCaller   = "key:"
)

// roles are in rising order.
var roles = []auth.Role{auth.Viewer, auth.Editor, auth.Admin}

func scope(role auth.Role) string { return "mcp:" + role.String() }

func scopes(of []auth.Role) (names []string) {
	for _, role := range of {
		names = append(names, scope(role))
	}
	return names
}

// New refuses settings that contradict each other, and files that cannot be read.
func New(config Config) (*Control, error) {
	c := &Control{keys: config.Keys, tokenRole: max(config.TokenRole, auth.Viewer), audiences: config.Audiences, signIn: []auth.Role{auth.Viewer}}
	token := strings.TrimSpace(config.Token)
	switch {
	case config.TokenRole != 0 && !slices.Contains(roles, config.TokenRole):
		return nil, errors.New("the static token's role must be viewer, editor or admin")
	case token == "" && config.Token != "":
		return nil, errors.New("CORTEXBUILD_MCP_TOKEN holds only white space; set it to a secret, or unset it")
	case config.Issuer == "" && config.JWKS+config.Resource+strings.Join(config.Audiences, "") != "":
		return nil, errors.New("--jwks, --resource and --audience need an issuer; pass --issuer URL, or set AUTH_OIDC_ISSUER")
	case token != "":
		c.tokenHash = []byte(artefacts.Digest(token))
	}
	var err error
	if c.keys != nil {
		if _, err = c.keys.List(); err != nil {
			return nil, err
		}
	}
	if config.Issuer != "" {
		if c.resources, err = newResources(config.Issuer, config.Resource); err != nil {
			return nil, err
		}
		if c.verifier, err = oauth.New(config.Issuer, config.JWKS); err != nil {
			return nil, fmt.Errorf("cannot check JWTs: %w", err)
		}
		if config.Editing {
			// A viewer is shown no tool that would draw a second challenge. The issuer grants each person their part.
			c.signIn = append(c.signIn, auth.Editor)
		}
	}
	return c, nil
}

// Authenticate identifies the caller by the request's Authorization header, and by nothing else.
// A caller has at least the role Viewer. On false it has written the refusal.
func (c *Control) Authenticate(w http.ResponseWriter, r *http.Request) (Caller, bool) {
	caller, refused := c.identify(r)
	if refused != nil {
		c.refuse(w, r, refused, c.signIn...)
	}
	return caller, refused == nil
}

func (c *Control) identify(r *http.Request) (Caller, *refusal) {
	if len(r.Header.Values("Authorization")) > 1 {
		return Caller{}, &refusal{http.StatusBadRequest, "invalid_request", "send one Authorization header, not several"}
	}
	scheme, secret, _ := strings.Cut(strings.TrimSpace(r.Header.Get("Authorization")), " ")
	secret = strings.TrimSpace(secret)
	switch {
	case !strings.EqualFold(scheme, "Bearer") || secret == "":
		return Caller{}, &refusal{http.StatusUnauthorized, "", "send the header Authorization: Bearer, with an API key or a token"}
	// Hashes are compared, so that the time taken does not reveal the token's length.
	case subtle.ConstantTimeCompare([]byte(artefacts.Digest(secret)), c.tokenHash) == 1:
		return Caller{ID: tokenCaller, Role: c.tokenRole}, nil
	case c.keys != nil && strings.HasPrefix(secret, auth.KeyPrefix):
		return c.byKey(secret)
	case c.verifier != nil:
		return c.byJWT(r, secret)
	}
	return Caller{}, invalid("the token is not known")
}

func (c *Control) byKey(secret string) (Caller, *refusal) {
	key, err := c.keys.Verify(secret, time.Now())
	switch {
	case err == nil:
		return Caller{ID: keyCaller + key.ID, Role: key.Role}, nil
	case errors.Is(err, auth.ErrUnknownKey), errors.Is(err, auth.ErrExpiredKey), errors.Is(err, auth.ErrRevokedKey):
		return Caller{}, invalid(err.Error())
	}
	// The cause names files, which are not a stranger's business.
	return Caller{Fault: err}, unavailable(`the key file cannot be read; on the server, "cortexbuild auth keys list" says why`)
}

func (c *Control) byJWT(r *http.Request, token string) (Caller, *refusal) {
	audiences := c.audiences
	if len(audiences) == 0 {
		audiences = []string{c.resources[0].Resource, c.resourceOf(r).Resource}
	}
	claims, err := c.verifier.Verify(r.Context(), token, audiences, time.Now())
	if errors.Is(err, oauth.ErrUnavailable) {
		return Caller{Fault: err}, unavailable(oauth.ErrUnavailable.Error())
	} else if err != nil {
		return Caller{}, invalid(err.Error())
	}
	quoted := strconv.Quote(claims.Subject)
	caller := Caller{ID: "jwt:" + quoted[1:len(quoted)-1], expires: claims.Expires}
	for _, role := range roles {
		if slices.Contains(claims.Scopes, scope(role)) {
			caller.Role = role
		}
	}
	if caller.Role == 0 {
		return Caller{}, lacking(auth.Viewer)
	}
	return caller, nil
}

// Valid reports whether the credential that Authenticate accepted for caller still holds.
func (c *Control) Valid(caller Caller) bool {
	if strings.HasPrefix(caller.ID, keyCaller) {
		return !c.Revoked(caller)
	}
	return caller.ID == tokenCaller || time.Now().Before(caller.expires)
}

// Revoked reports whether caller holds a key that was revoked or has expired.
// The holder of an expired JWT is not revoked: they come back with a new one.
func (c *Control) Revoked(caller Caller) bool {
	id, isKey := strings.CutPrefix(caller.ID, keyCaller)
	return isKey && (c.keys == nil || !c.keys.Active(id, time.Now()))
}
