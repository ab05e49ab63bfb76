package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
)

// BlobID returns the id of a file with exactly this content. Line endings are not converted.
func (r *Repo) BlobID(content []byte) ID { return blobID(r.idSize, content) }

func blobID(idSize int, content []byte) ID {
	h := sha1.New()
	if idSize == sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(content))
	h.Write(content)
	return ID(h.Sum(nil))
}
