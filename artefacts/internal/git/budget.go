package git

import "fmt"

// Limits of one call. A few small objects can describe a tree of a billion files.
const (
	maxListBytes = 256 << 20 // paths and entries listed: about two million files
	maxWalkBytes = 8 << 30   // objects unpacked or compared
	entryBytes   = 96        // what a listed path counts besides its length
)

// A budget is what one call has used.
type budget struct {
	objects *store
	start   int64
	listed  int
}

func (r *Repo) newBudget() *budget { return &budget{objects: &r.objects, start: r.objects.work.Load()} }

// list counts one more path or commit, and fails if any limit is passed.
func (b *budget) list(pathBytes int) error {
	b.listed += entryBytes + pathBytes
	switch {
	case pathBytes > maxPath:
		return fmt.Errorf("a path of over %d bytes: %w", maxPath, ErrTooLarge)
	case b.listed > maxListBytes:
		return fmt.Errorf("over %d MiB of paths or commits: %w", maxListBytes>>20, ErrTooLarge)
	case b.objects.work.Load()-b.start > maxWalkBytes:
		return fmt.Errorf("over %d GiB of objects: %w", maxWalkBytes>>30, ErrTooLarge)
	}
	return nil
}
