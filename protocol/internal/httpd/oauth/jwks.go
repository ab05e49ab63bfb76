//go:build !offline

package oauth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

const (
	minRSABits = 2048 // RFC 7518 section 3.3
	maxRSABits = 8192 // bounds the cost of checking one signature
	// maxKeys bounds the signatures checked for a token that names no key.
	maxKeys = 100
)

// A key checks signatures of the one algorithm that its type implies.
type key struct {
	id, algorithm string
	verify        verifyFunc
}

type verifyFunc func(signed, signature []byte) bool

type keyType struct {
	kty, curve, algorithm string
	read                  func(jwk) verifyFunc // nil for a damaged or weak key
}

var keyTypes = []keyType{
	{"RSA", "", "RS256", readRSA},
	{"EC", "P-256", "ES256", readP256},
	{"OKP", "Ed25519", "EdDSA", readEd25519},
}

// A jwk has the public members of RFC 7517.
type jwk struct {
	kty, crv, kid, alg, use string
	operations              []string
	n, e, x, y              keyBytes
}

func (j *jwk) decode(member []byte) bool {
	return decodeExact(member, map[string]any{
		"kty": &j.kty, "crv": &j.crv, "kid": &j.kid, "alg": &j.alg, "use": &j.use, "key_ops": &j.operations,
		"n": &j.n, "e": &j.e, "x": &j.x, "y": &j.y,
	})
}

type keyBytes []byte

// UnmarshalText accepts the padding that some issuers leave on.
func (b *keyBytes) UnmarshalText(text []byte) (err error) {
	*b, err = base64.RawURLEncoding.DecodeString(strings.TrimRight(string(text), "="))
	return err
}

// parseKeys passes over keys that it cannot use, as RFC 7517 section 5 asks:
// issuers list encryption keys and other algorithms in the same set.
func parseKeys(name string, text []byte) ([]key, error) {
	var set struct{ Keys []json.RawMessage }
	if err := json.Unmarshal(text, &set); err != nil || set.Keys == nil {
		if syntax, ok := err.(*json.SyntaxError); ok {
			name = fmt.Sprintf("%s:%d", name, 1+strings.Count(string(text[:syntax.Offset]), "\n"))
		}
		return nil, fmt.Errorf(`%s: not a JWKS; it must be JSON of the form {"keys": [...]}, as the issuer's jwks_uri serves it`, name)
	}
	if len(set.Keys) > maxKeys {
		return nil, fmt.Errorf("%s: more than %d keys; remove the retired ones", name, maxKeys)
	}
	var keys []key
	for _, member := range set.Keys {
		var j jwk
		if !j.decode(member) || !j.forSignatures() {
			continue
		}
		for _, t := range keyTypes {
			if j.kty != t.kty || j.crv != t.curve || j.alg != "" && j.alg != t.algorithm {
				continue
			}
			if verify := t.read(j); verify != nil {
				keys = append(keys, key{j.kid, t.algorithm, verify})
			}
		}
	}
	if keys == nil {
		return nil, fmt.Errorf("%s: no usable signing key; add one for RS256 (%d to %d bits), ES256 or EdDSA (Ed25519)", name, minRSABits, maxRSABits)
	}
	return keys, nil
}

func (j jwk) forSignatures() bool {
	return (j.use == "" || j.use == "sig") && (j.operations == nil || slices.Contains(j.operations, "verify"))
}

func readRSA(j jwk) verifyFunc {
	n, e := new(big.Int).SetBytes(j.n), new(big.Int).SetBytes(j.e)
	if n.BitLen() < minRSABits || n.BitLen() > maxRSABits || e.BitLen() < 2 || e.BitLen() > 31 {
		return nil
	}
	public := &rsa.PublicKey{N: n, E: int(e.Int64())}
	return func(signed, signature []byte) bool {
		digest := sha256.Sum256(signed)
		return rsa.VerifyPKCS1v15(public, crypto.SHA256, digest[:], signature) == nil
	}
}

func readP256(j jwk) verifyFunc {
	const size, uncompressed = 32, 4
	if len(j.x) > size || len(j.y) > size {
		return nil
	}
	// Some issuers drop a coordinate's leading zeros.
	point := slices.Concat([]byte{uncompressed}, make([]byte, size-len(j.x)), j.x, make([]byte, size-len(j.y)), j.y)
	public, err := ecdsa.ParseUncompressedPublicKey(elliptic.P256(), point)
	if err != nil {
		return nil
	}
	return func(signed, signature []byte) bool {
		digest := sha256.Sum256(signed)
		return len(signature) == 2*size &&
			ecdsa.Verify(public, digest[:], new(big.Int).SetBytes(signature[:size]), new(big.Int).SetBytes(signature[size:]))
	}
}

func readEd25519(j jwk) verifyFunc {
	if len(j.x) != ed25519.PublicKeySize {
		return nil
	}
	return func(signed, signature []byte) bool { return ed25519.Verify(ed25519.PublicKey(j.x), signed, signature) }
}
