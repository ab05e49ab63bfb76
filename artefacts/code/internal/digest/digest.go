// Package digest makes the short digests that the code bundle and the claims store. It is one function, Of.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// Of returns 48 bits of the SHA-256 of the parts, in hex. It is short because ids and every record hold one.
func Of(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		io.WriteString(h, part)
		h.Write([]byte{0})
	}
	return hex.EncodeToString(h.Sum(nil)[:6])
}
