package interop

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// The issuer's keys are in a file, so neither address is ever contacted.
const siteIssuer, siteResource = "https://login.example", "https://mcp.example/mcp"

// A site is a repository with the API keys and the issuer's keys that guard it.
type site struct {
	root, jwks string
	private    map[string]crypto.Signer // by algorithm, which is the key's id too
}

func newSite(t *testing.T) *site {
	rs, err := rsa.GenerateKey(rand.Reader, 2048)
	check(t, err)
	es, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	point, err := es.PublicKey.Bytes()
	check(t, err)
	edPublic, ed, err := ed25519.GenerateKey(nil)
	check(t, err)
	s := &site{example(t), filepath.Join(t.TempDir(), "jwks.json"), map[string]crypto.Signer{"RS256": rs, "ES256": es, "EdDSA": ed}}
	encode := base64.RawURLEncoding.EncodeToString
	check(t, os.WriteFile(s.jwks, fmt.Appendf(nil, `{"keys": [
		{"kid": "RS256", "kty": "RSA", "n": %q, "e": "AQAB"},
		{"kid": "ES256", "kty": "EC", "crv": "P-256", "x": %q, "y": %q},
		{"kid": "EdDSA", "kty": "OKP", "crv": "Ed25519", "x": %q}]}`,
		encode(rs.N.Bytes()), encode(point[1:33]), encode(point[33:]), encode(edPublic)), 0o600))
	return s
}

func (s *site) serve(t *testing.T, env []string, args ...string) (baseURL string) {
	return startHTTP(t, env, append(args, "--repo-root", s.root, "--auth", "--issuer", siteIssuer, "--jwks", s.jwks, "--resource", siteResource)...)
}

func (s *site) run(t *testing.T, args ...string) string {
	return pipe(t, append([]string{binary, "--repo-root", s.root}, args...), nil)
}

type apiKey struct{ ID, Key string }

func (s *site) createKey(t *testing.T, role, expires string) (key apiKey) {
	check(t, json.Unmarshal([]byte(s.run(t, "auth", "keys", "create", "--name", rand.Text(), "--role", role, "--expires", expires, "--json")), &key))
	return key
}

// signJWT makes an admin's token, but for changes, in which nil removes a claim.
func signJWT(t *testing.T, algorithm, keyID string, key any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"iss": siteIssuer, "aud": siteResource, "sub": "u1", "scope": "mcp:admin", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(jwt.GetSigningMethod(algorithm), claims)
	token.Header["kid"] = keyID
	text, err := token.SignedString(key)
	check(t, err)
	return text
}

func (s *site) token(t *testing.T, algorithm string, changes jwt.MapClaims) string {
	return signJWT(t, algorithm, algorithm, s.private[algorithm], changes)
}

type credential struct {
	name, secret string
	role         int
}

// goodCredentials returns each role as an API key, and as a JWT in each algorithm.
func (s *site) goodCredentials(t *testing.T) (all []credential) {
	for role, name := range roleNames {
		all = append(all, credential{name + " key", s.createKey(t, name, "1h").Key, role})
		for algorithm := range s.private {
			all = append(all, credential{name + " " + algorithm, s.token(t, algorithm, jwt.MapClaims{"sub": name, "scope": "openid mcp:" + name}), role})
		}
	}
	return all
}

// A badCredential would be an admin's but for one fault, which its refusal must name.
type badCredential struct{ name, secret, reason string }

func (s *site) badCredentials(t *testing.T) []badCredential {
	expired, expiry := s.createKey(t, "admin", "1s"), time.After(time.Second)
	revoked := s.createKey(t, "admin", "never")
	s.run(t, "auth", "keys", "revoke", revoked.ID)
	public, err := x509.MarshalPKIXPublicKey(s.private["RS256"].Public())
	check(t, err)
	all := []badCredential{
		{"expired key", expired.Key, "expired"},
		{"revoked key", revoked.Key, "revoked"},
		{"unknown key", revoked.Key + "A", "known"},
		{"not a JWT", "secret", "well-formed"},
		{"unsigned", signJWT(t, "none", "RS256", jwt.UnsafeAllowNoneSignatureType, nil), "not signed with"},
		{"HS256 with the public key", signJWT(t, "HS256", "RS256", pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), nil), "not signed with"},
		{"RS512", signJWT(t, "RS512", "RS256", s.private["RS256"], nil), "not signed with"},
		{"PS256", signJWT(t, "PS256", "RS256", s.private["RS256"], nil), "not signed with"},
		{"algorithm of another key", signJWT(t, "ES256", "RS256", s.private["ES256"], nil), "no key"},
	}
	stranger := newSite(t)
	for algorithm := range s.private {
		with := func(claim string, value any) string { return s.token(t, algorithm, jwt.MapClaims{claim: value}) }
		good := s.token(t, algorithm, nil)
		for _, c := range []badCredential{
			{"expired", with("exp", time.Now().Unix()-1), "expired"},
			{"no expiry", with("exp", nil), "expiry"},
			{"not valid yet", with("nbf", time.Now().Add(time.Hour).Unix()), "not valid yet"},
			{"wrong audience", with("aud", []string{"https://other.example/mcp"}), "audience"},
			{"no audience", with("aud", nil), "audience"},
			{"wrong issuer", with("iss", "https://other.example"), "configured issuer"},
			{"no issuer", with("iss", nil), "configured issuer"},
			{"signature removed", good[:strings.LastIndex(good, ".")+1], "signature"},
			{"signed by a stranger", stranger.token(t, algorithm, nil), "signature"},
		} {
			all = append(all, badCredential{algorithm + " " + c.name, c.secret, c.reason})
		}
	}
	<-expiry
	return all
}
