//go:build !offline

package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const issuer, audience = "https://login.example", "https://mcp.example/mcp"

var (
	audiences = []string{"a-client-id", audience}

	now = time.Unix(1_800_000_000, 0)
	b64 = base64.RawURLEncoding.EncodeToString

	rs, es, ed = rsaSigner("rs", 2048), p256Signer("es"), edSigner("ed", 1)
	signers    = []signer{rs, es, ed}
)

// An object is JSON of any shape, wrong ones included.
type object map[string]any

// with returns a changed copy, in which a nil value removes its member.
func (o object) with(changes object) object {
	o = maps.Clone(o)
	maps.Copy(o, changes)
	maps.DeleteFunc(o, func(_ string, value any) bool { return value == nil })
	return o
}

func (o object) json() []byte { return must(json.Marshal(o)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type signer struct {
	jwk  object
	sign func([]byte) []byte
}

func rsaSigner(id string, bits int) signer {
	private := must(rsa.GenerateKey(rand.Reader, bits))
	return signer{object{"kty": "RSA", "alg": "RS256", "kid": id, "n": b64(private.N.Bytes()), "e": "AQAB"}, func(text []byte) []byte {
		digest := sha256.Sum256(text)
		return must(rsa.SignPKCS1v15(nil, private, crypto.SHA256, digest[:]))
	}}
}

func p256Signer(id string) signer {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	point := must(private.PublicKey.Bytes())
	return signer{object{"kty": "EC", "crv": "P-256", "alg": "ES256", "kid": id, "x": b64(point[1:33]), "y": b64(point[33:])}, func(text []byte) []byte {
		digest := sha256.Sum256(text)
		r, s, err := ecdsa.Sign(rand.Reader, private, digest[:])
		return append(must(r, err).FillBytes(make([]byte, 32)), s.FillBytes(make([]byte, 32))...)
	}}
}

func edSigner(id string, seed byte) signer {
	private := ed25519.NewKeyFromSeed(slices.Repeat([]byte{seed}, ed25519.SeedSize))
	return signer{object{"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "kid": id, "x": b64(private[32:])},
		func(text []byte) []byte { return ed25519.Sign(private, text) }}
}

func (s signer) signText(header, payload []byte) string {
	signed := b64(header) + "." + b64(payload)
	return signed + "." + b64(s.sign([]byte(signed)))
}

// token returns a token that is good for a day, but for the given changes.
func (s signer) token(header, claims object) string {
	return s.signText(object{"alg": s.jwk["alg"], "kid": s.jwk["kid"]}.with(header).json(),
		object{"iss": issuer, "aud": audience, "sub": "u1", "exp": now.Unix() + 86400}.with(claims).json())
}

func keySet(keys ...object) []byte { return object{"keys": keys}.json() }

func write(t testing.TB, file string, content []byte) string {
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func verifier(t testing.TB) *Verifier {
	return must(New(issuer, write(t, filepath.Join(t.TempDir(), "jwks.json"), keySet(rs.jwk, es.jwk, ed.jwk))))
}

func TestVerifyUnderEachAlgorithm(t *testing.T) {
	v := verifier(t)
	for name, c := range map[string]struct {
		header, claims object
		want           error
	}{
		"good":                     {},
		"no key id":                {header: object{"kid": nil}},
		"audience in a list":       {claims: object{"aud": []string{"other", audience}}},
		"final slashes":            {claims: object{"aud": audience + "/", "iss": issuer + "/"}},
		"last second":              {claims: object{"exp": float64(now.Unix()) + 1.5}},
		"issuer's clock ahead":     {claims: object{"nbf": now.Unix() + 60}},
		"client with no subject":   {claims: object{"sub": nil, "client_id": "ci"}},
		"another audience of ours": {claims: object{"aud": "a-client-id"}},
		"typed as RFC 9068 asks":   {header: object{"typ": "application/AT+JWT"}},
		"typed as most are":        {header: object{"typ": "JWT"}},
		"logout token":             {header: object{"typ": "logout+jwt"}, want: errType},
		"proof of a key":           {header: object{"typ": "dpop+jwt"}, want: errType},
		"bound to a key":           {claims: object{"cnf": object{"jkt": "x"}}, want: errBound},
		"bound to a certificate":   {claims: object{"cnf": object{"x5t#S256": "x"}}, want: errBound},
		"unknown key id":           {header: object{"kid": "gone"}, want: errKey},
		"numeric key id":           {header: object{"kid": 1}, want: errMalformed},
		"none":                     {header: object{"alg": "none"}, want: errAlgorithm},
		"HS256":                    {header: object{"alg": "HS256"}, want: errAlgorithm},
		"no algorithm":             {header: object{"alg": nil}, want: errAlgorithm},
		"crit":                     {header: object{"crit": []string{}}, want: errCritical},
		"no issuer":                {claims: object{"iss": nil}, want: errIssuer},
		"longer issuer":            {claims: object{"iss": issuer + ".example"}, want: errIssuer},
		"no audience":              {claims: object{"aud": nil}, want: errAudience},
		"audience in capitals":     {claims: object{"aud": nil, "AUD": audience}, want: errAudience},
		"audience among words":     {claims: object{"aud": "other " + audience}, want: errAudience},
		"no expiry":                {claims: object{"exp": nil}, want: errNoExpiry},
		"expiry in milliseconds":   {claims: object{"exp": now.UnixMilli()}, want: errNoExpiry},
		"expiry as text":           {claims: object{"exp": "1900000000"}, want: errMalformed},
		"expires now":              {claims: object{"exp": now.Unix()}, want: errExpired},
		"early":                    {claims: object{"nbf": now.Unix() + 61}, want: errEarly},
		"nobody":                   {claims: object{"sub": nil}, want: errSubject},
		"too long":                 {claims: object{"pad": strings.Repeat("x", maxToken)}, want: errTooLong},
	} {
		for _, s := range signers {
			if _, err := v.Verify(t.Context(), s.token(c.header, c.claims), audiences, now); err != c.want {
				t.Errorf("%s, %s: got %v, want %v", name, s.jwk["alg"], err, c.want)
			}
		}
	}
}

func TestTokenCannotChooseHowItIsChecked(t *testing.T) {
	v, stranger := verifier(t), edSigner("ed", 2)
	site := newSite(t)
	site.serve("/keys", keySet(stranger.jwk))
	for token, want := range map[string]error{
		rs.token(object{"kid": "es"}, nil):                                         errKey,
		rs.token(object{"alg": "EdDSA"}, nil):                                      errKey,
		rs.token(object{"alg": "ES256", "kid": nil}, nil):                          errSignature,
		stranger.token(object{"jwk": stranger.jwk}, nil):                           errSignature,
		stranger.token(object{"jku": site.URL + "/keys", "x5u": site.URL}, nil):    errSignature,
		stranger.token(object{"kid": site.URL + "/keys"}, object{"iss": site.URL}): errKey,
		ed.token(nil, nil) + "\n":                                                  errMalformed,
		ed.token(nil, nil) + ".":                                                   errMalformed,
	} {
		if _, err := v.Verify(t.Context(), token, audiences, now); err != want {
			t.Errorf("%s: got %v, want %v", token, err, want)
		}
	}
	if n := site.requests.Load(); n != 0 {
		t.Errorf("an address in a token got %d requests", n)
	}
}

func TestClaimsSurviveAndNoChangedTokenDoes(t *testing.T) {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.=\n"
	v, random := verifier(t), mathrand.New(mathrand.NewPCG(1, 2))
	for range 60 {
		want := Claims{fmt.Sprintf("é\"%d", random.Int()), []string{"openid", fmt.Sprint("s", random.Int())}, now.Add(time.Duration(1+random.IntN(1e6)) * time.Second)}
		name, scopes := []string{"scope", "scp"}[random.IntN(2)], []any{want.Scopes, strings.Join(want.Scopes, " ")}[random.IntN(2)]
		token := signers[random.IntN(3)].token(nil, object{"sub": want.Subject, "exp": want.Expires.Unix(), name: scopes})
		if got, err := v.Verify(t.Context(), token, audiences, now); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		// The last character has spare bits, which a lax decoder would overlook.
		for _, at := range append(random.Perm(len(token))[:20], len(token)-1) {
			changed := token[:at] + string(alphabet[random.IntN(len(alphabet))]) + token[at+1:]
			if _, err := v.Verify(t.Context(), changed, audiences, now); err == nil && changed != token {
				t.Fatalf("accepted %q, changed at %d", changed, at)
			}
		}
	}
}

// The input is tried bare, and signed so that the claims are reached.
func FuzzVerify(f *testing.F) {
	v := verifier(f)
	refusals := []error{errMalformed, errTooLong, errAlgorithm, errCritical, errType, errBound, errKey, errSignature, errIssuer, errAudience, errNoExpiry, errExpired, errEarly, errSubject}
	f.Add([]byte(`{"alg":"EdDSA"}`), object{"iss": issuer, "aud": []string{audience}, "sub": "u1", "exp": 19e8, "scp": "a b"}.json())
	f.Add([]byte(`{"alg":"ES256","kid":"es","crit":null}`), []byte("e30.e30."))
	f.Fuzz(func(t *testing.T, header, payload []byte) {
		if _, err := v.Verify(t.Context(), string(payload), audiences, now); !slices.Contains(refusals, err) {
			t.Errorf("unsigned text got %v", err)
		}
		claims, err := v.Verify(t.Context(), ed.signText(header, payload), audiences, now)
		if err != nil && !slices.Contains(refusals, err) || err == nil && (claims.Subject == "" || !claims.Expires.After(now)) {
			t.Errorf("got %v, %v", claims, err)
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	v := verifier(b)
	for _, s := range signers {
		token := s.token(nil, nil)
		b.Run(s.jwk["alg"].(string), func(b *testing.B) {
			for b.Loop() {
				must(v.Verify(b.Context(), token, audiences, now))
			}
		})
	}
}
