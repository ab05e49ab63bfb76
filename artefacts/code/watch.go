package code

import (
	"context"
	"maps"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Between looks, Watch rests for pollEvery, or for restFactor times what the last look took if that is longer.
const (
	pollEvery  = 250 * time.Millisecond
	restFactor = 10
)

// Watch indexes now and after every change, until ctx ends. It holds the write
// lock only while indexing. A failure of the first index ends it; each other
// outcome goes to report, a lasting failure only once.
func Watch(ctx context.Context, repo *artefacts.Repo, progress Progress, report func(*Summary, error)) error {
	s := readCache(repo).survey()
	var indexed map[string]content
	var committed, failure string
	for {
		began := time.Now()
		_, err := s.look(repo)
		rest := max(pollEvery, restFactor*time.Since(began))
		now := s.contents()
		same := maps.Equal(indexed, now) && repo.Stamp(manifestPath).Text == committed
		current := indexed != nil && same && failure == ""
		if err == nil && !current {
			var summary *Summary
			if summary, err = lockAndIndex(repo.Dir(), progress); err == nil {
				indexed, committed, failure = now, repo.Stamp(manifestPath).Text, ""
				report(summary, nil)
			}
		}
		if err != nil && indexed == nil {
			return err
		} else if err != nil && err.Error() != failure {
			failure = err.Error()
			report(nil, err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(rest):
		}
	}
}

// contents returns what each source and config holds.
func (v view) contents() map[string]content {
	contents := map[string]content{}
	for _, t := range v.files {
		if t.claimed() {
			contents[t.Path] = t.content
		}
	}
	return contents
}

func lockAndIndex(dir string, progress Progress) (*Summary, error) {
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	return Index(w, progress)
}
