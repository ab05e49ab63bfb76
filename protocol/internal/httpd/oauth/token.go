//go:build !offline

// Package oauth checks the JWT access tokens of one issuer. Begin at
// [Verifier.Verify]; jwks.go reads keys and checks signatures, source.go
// says where keys come from and how long they are kept, and fetch.go gets them.
//
// A token chooses only among the issuer's keys: its jwk, jku, x5u and x5c
// headers are never read. No error quotes anything from a token.
package oauth

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// maxToken leaves room for an issuer that lists hundreds of groups.
	maxToken = 16 << 10
	// clockSkew forgives an issuer whose clock is ahead. Expiry has no such grace.
	clockSkew = time.Minute
	// lastSecond ends the year 9999. A later time is a mistake, such as milliseconds.
	lastSecond = 253402300799
)

// ErrUnavailable means that the issuer's keys could not be had, so the token
// was not judged. The error that wraps it gives the cause, for the operator.
var ErrUnavailable = errors.New("the issuer's signing keys are unavailable")

// Each refusal is a fixed sentence, so that none can repeat part of a token.
var (
	errMalformed = errors.New("the token is not a well-formed JWT")
	errTooLong   = errors.New("the token is longer than 16 KiB")
	errAlgorithm = errors.New("the token is not signed with RS256, ES256 or EdDSA")
	errCritical  = errors.New("the token has critical extensions, which are not supported")
	errType      = errors.New("the token's typ says that it is not an access token")
	errBound     = errors.New("the token is bound to a key, and only bearer tokens are supported")
	errKey       = errors.New("the issuer has no key with the token's key id and algorithm")
	errSignature = errors.New("the token's signature is wrong")
	errIssuer    = errors.New("the token is not from the configured issuer")
	errAudience  = errors.New("the token's audience does not name this server")
	errNoExpiry  = errors.New("the token has no valid expiry")
	errExpired   = errors.New("the token has expired")
	errEarly     = errors.New("the token is not valid yet")
	errSubject   = errors.New("the token names no subject or client")
)

// accessTypes are the values of typ that an access token may have. Few issuers follow RFC 9068 and say at+jwt.
var accessTypes = []string{"", "at+jwt", "jwt", "jose"}

// Claims is what a good token says of its bearer.
type Claims struct {
	Subject string   // sub, or else client_id; never empty
	Scopes  []string // from scope, or else scp
	Expires time.Time
}

// A Verifier is safe for concurrent use.
type Verifier struct {
	issuer string
	keys   keySource
}

// New returns a Verifier of the tokens that issuer makes. jwks is
// a file, a URL, or empty to find the URL in the issuer's metadata. A file is
// read at once; nothing is fetched before the first token.
func New(issuer, jwks string) (*Verifier, error) {
	if err := checkURL(issuer); err != nil {
		return nil, fmt.Errorf("the issuer %w", err)
	}
	if strings.ContainsAny(issuer, "?#") {
		return nil, errors.New("the issuer may have no query or fragment; give it as the iss claim of its tokens does")
	}
	keys, err := newKeySource(issuer, jwks)
	if err != nil {
		return nil, err
	}
	return &Verifier{issuer, keys}, nil
}

// Verify returns the claims of a token that names one of the audiences, and whose
// signature, issuer and expiry are all present and good. Every error but
// [ErrUnavailable] is a fixed sentence that may be shown to the caller.
func (v *Verifier) Verify(ctx context.Context, token string, audiences []string, now time.Time) (Claims, error) {
	t, err := parseToken(token)
	if err != nil {
		return Claims{}, err
	}
	keys, err := v.keys.current(ctx, now, t.mayUse)
	if err != nil {
		return Claims{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if !slices.ContainsFunc(keys, t.mayUse) {
		return Claims{}, errKey
	}
	if !slices.ContainsFunc(keys, func(k key) bool { return t.mayUse(k) && k.verify(t.signed, t.signature) }) {
		return Claims{}, errSignature
	}
	return v.claims(t.payload, audiences, now)
}

// A signedToken has been taken apart, and is not yet trusted.
type signedToken struct {
	algorithm, keyID           string
	signed, payload, signature []byte
}

// mayUse ties the algorithm to the key: a token cannot have a key used in another way.
func (t signedToken) mayUse(k key) bool {
	return k.algorithm == t.algorithm && (t.keyID == "" || k.id == "" || k.id == t.keyID)
}

func parseToken(token string) (t signedToken, err error) {
	if len(token) > maxToken {
		return t, errTooLong
	}
	parts := strings.SplitN(token, ".", 4)
	// The decoder skips line ends, which would give one token many spellings.
	if len(parts) != 3 || strings.ContainsAny(token, "\r\n") {
		return t, errMalformed
	}
	var header []byte
	for i, part := range []*[]byte{&header, &t.payload, &t.signature} {
		if *part, err = base64.RawURLEncoding.Strict().DecodeString(parts[i]); err != nil {
			return t, errMalformed
		}
	}
	t.signed = []byte(parts[0] + "." + parts[1])
	var kind string
	var critical json.RawMessage
	switch {
	case !decodeExact(header, map[string]any{"alg": &t.algorithm, "kid": &t.keyID, "typ": &kind, "crit": &critical}):
		return t, errMalformed
	case critical != nil:
		return t, errCritical
	case !slices.Contains(accessTypes, strings.TrimPrefix(strings.ToLower(kind), "application/")):
		return t, errType
	case !slices.ContainsFunc(keyTypes, func(k keyType) bool { return k.algorithm == t.algorithm }):
		return t, errAlgorithm
	}
	return t, nil
}

func (v *Verifier) claims(payload []byte, audiences []string, now time.Time) (Claims, error) {
	var (
		issuer, subject, client string
		audience, scope, scp    stringOrList
		expires, notBefore      float64
		boundTo                 *json.RawMessage
	)
	ok := decodeExact(payload, map[string]any{
		"iss": &issuer, "sub": &subject, "client_id": &client, "aud": &audience,
		"scope": &scope, "scp": &scp, "exp": &expires, "nbf": &notBefore, "cnf": &boundTo,
	})
	subject = cmp.Or(subject, client)
	if scope == nil {
		scope = scp
	}
	isOurs := func(named string) bool {
		return slices.ContainsFunc(audiences, func(ours string) bool { return sameURL(named, ours) })
	}
	switch {
	case !ok:
		return Claims{}, errMalformed
	case !sameURL(issuer, v.issuer):
		return Claims{}, errIssuer
	case !slices.ContainsFunc(audience, isOurs):
		return Claims{}, errAudience
	case boundTo != nil:
		// Taking it without proof of the key would make a stolen one as good as any.
		return Claims{}, errBound
	case expires <= 0 || expires > lastSecond:
		return Claims{}, errNoExpiry
	case now.Unix() >= int64(expires):
		return Claims{}, errExpired
	case notBefore > float64(now.Add(clockSkew).Unix()):
		return Claims{}, errEarly
	case subject == "":
		// Without one, two callers could not be told apart, and could share a stream.
		return Claims{}, errSubject
	}
	return Claims{subject, strings.Fields(strings.Join(scope, " ")), time.Unix(int64(expires), 0)}, nil
}

// sameURL overlooks a final slash, which clients and issuers add and drop freely.
func sameURL(a, b string) bool {
	return a != "" && strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/")
}

// decodeExact fills targets from an object's members. A struct would match
// names in any case, and so take a custom claim "AUD" for the audience.
func decodeExact(object []byte, targets map[string]any) bool {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil {
		return false
	}
	for name, target := range targets {
		if value, ok := members[name]; ok && json.Unmarshal(value, target) != nil {
			return false
		}
	}
	return true
}

type stringOrList []string

func (s *stringOrList) UnmarshalJSON(value []byte) error {
	if value[0] != '"' {
		return json.Unmarshal(value, (*[]string)(s))
	}
	*s = make(stringOrList, 1)
	return json.Unmarshal(value, &(*s)[0])
}
