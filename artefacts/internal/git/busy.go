package git

import "os"

// Busy reports whether git holds the index's lock. A checkout writes files before
// it records them, so until then the index cannot say which files are git's.
func (r *Repo) Busy() bool {
	_, err := os.Lstat(r.admin.join("index.lock"))
	return err == nil
}
