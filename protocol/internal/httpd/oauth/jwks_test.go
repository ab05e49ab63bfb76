//go:build !offline

package oauth

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyStrongSigningKeysAreKept(t *testing.T) {
	for name, c := range map[string]struct {
		jwk  object
		kept bool
	}{
		"no algorithm":         {rs.jwk.with(object{"alg": nil, "use": "sig", "key_ops": []string{"verify"}}), true},
		"padded":               {es.jwk.with(object{"x": es.jwk["x"].(string) + "="}), true},
		"a member in capitals": {rs.jwk.with(object{"use": nil, "USE": "enc"}), true},
		"for encryption":       {rs.jwk.with(object{"use": "enc"}), false},
		"for wrapping":         {rs.jwk.with(object{"key_ops": []string{"wrapKey"}}), false},
		"another algorithm":    {rs.jwk.with(object{"alg": "PS256"}), false},
		"short modulus":        {rsaSigner("weak", 1024).jwk, false},
		"exponent of one":      {rs.jwk.with(object{"e": "AQ"}), false},
		"another curve":        {es.jwk.with(object{"crv": "P-384"}), false},
		"off the curve":        {es.jwk.with(object{"y": es.jwk["x"]}), false},
		"long coordinate":      {es.jwk.with(object{"y": rs.jwk["n"]}), false},
		"short Ed25519 key":    {ed.jwk.with(object{"x": "AQAB"}), false},
		"not base64":           {ed.jwk.with(object{"x": "?"}), false},
		"a symmetric secret":   {object{"kty": "oct", "k": "AQAB"}, false},
	} {
		if keys, err := parseKeys("jwks", keySet(c.jwk, ed.jwk)); err != nil || (len(keys) == 2) != c.kept {
			t.Errorf("%s: %d keys, %v", name, len(keys), err)
		}
	}
}

func TestBadKeySetsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "jwks:1: not a JWKS",
		"{\n\"keys\": [,]": "jwks:2: not a JWKS",
		`{"kty":"RSA"}`:    "jwks: not a JWKS",
		`{"keys":[]}`:      "no usable signing key",
		string(keySet(slices.Repeat([]object{ed.jwk}, maxKeys+1)...)): "more than 100 keys",
	} {
		if _, err := parseKeys("jwks", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParseKeys(f *testing.F) {
	f.Add(keySet(rs.jwk, es.jwk, ed.jwk), []byte("signature"))
	f.Fuzz(func(t *testing.T, text, signature []byte) {
		keys, err := parseKeys("jwks", text)
		if (err == nil) != (len(keys) > 0) {
			t.Fatalf("%d keys, %v", len(keys), err)
		}
		for _, k := range keys {
			if k.verify(text, signature) && len(signature) < 64 {
				t.Errorf("%s took a signature of %d bytes", k.algorithm, len(signature))
			}
		}
	})
}
