package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
)

// Blob returns a file's content, or a link's target, as committed: no filter has run, and no line ending is converted.
func (r *Repo) Blob(id ID) ([]byte, error) {
	data, err := r.content(id, blobKind)
	return []byte(data), err
}

// BlobID returns the id of a file with exactly this content.
func (r *Repo) BlobID(content []byte) ID { return objectID(r.idSize, blobKind, content) }

func objectID(idSize int, k kind, content []byte) ID {
	h := sha1.New()
	if idSize == sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "%s %d\x00", kindNames[k], len(content))
	h.Write(content)
	return ID(h.Sum(nil))
}
