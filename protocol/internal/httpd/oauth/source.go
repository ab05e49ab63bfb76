//go:build !offline

package oauth

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	// maxDocument holds maxKeys keys, each with a chain of certificates.
	maxDocument = 1 << 20
	// Fetched keys are renewed after refreshAfter. While the issuer is down they serve until trustFor.
	refreshAfter = 5 * time.Minute
	trustFor     = time.Hour
	// throttle is the least time between fetches, since anyone can send an unknown key id.
	throttle = 10 * time.Second
)

type keySource interface {
	// current returns the trusted keys, looking for newer ones if none is wanted.
	current(ctx context.Context, now time.Time, wanted func(key) bool) ([]key, error)
}

func newKeySource(issuer, jwks string) (keySource, error) {
	if jwks != "" && !strings.Contains(jwks, "://") {
		file := &keyFile{name: jwks}
		_, err := file.current(context.Background(), time.Time{}, nil)
		return file, err
	}
	if err := checkURL(jwks); jwks != "" && err != nil {
		return nil, fmt.Errorf("the JWKS address %w", err)
	}
	return &keyCache{fetch: func() ([]key, error) { return fetchKeys(issuer, jwks) }}, nil
}

// A keyFile is read for each token, because size and time can both survive a
// change of key. It is parsed only when its bytes differ.
type keyFile struct {
	name string

	mu      sync.Mutex
	content []byte
	keys    []key
}

func (f *keyFile) current(context.Context, time.Time, func(key) bool) ([]key, error) {
	content, err := f.read()
	if err != nil {
		return nil, fmt.Errorf("cannot read the JWKS file: %w", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.keys == nil || !bytes.Equal(content, f.content) {
		keys, err := parseKeys(f.name, []byte(artefacts.Text(content)))
		if err != nil {
			return nil, err
		}
		f.content, f.keys = content, keys
	}
	return f.keys, nil
}

func (f *keyFile) read() ([]byte, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(f.name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", f.name)
	}
	file, err := os.Open(f.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readDocument(f.name, file)
}

func readDocument(name string, r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxDocument+1))
	if len(content) > maxDocument {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxDocument>>20)
	}
	return content, err
}

// A keyCache runs one fetch at a time, which no caller owns: one who hangs up
// cannot spoil it for the rest, and one whose key is known never waits for it.
type keyCache struct {
	fetch func() ([]key, error)

	mu             sync.Mutex
	keys           []key
	fetched, tried time.Time
	err            error         // of the last fetch
	fetching       chan struct{} // closed when the fetch ends; nil when none runs
}

func (c *keyCache) current(ctx context.Context, now time.Time, wanted func(key) bool) ([]key, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := func() bool { return now.Sub(c.fetched) < trustFor && slices.ContainsFunc(c.keys, wanted) }
	due := !known() || now.Sub(c.fetched) >= refreshAfter
	if due && c.fetching == nil && now.Sub(c.tried) >= throttle {
		c.tried, c.fetching = now, make(chan struct{})
		go c.refresh()
	}
	if done := c.fetching; done != nil && !known() {
		c.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
		}
		c.mu.Lock()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if c.err != nil && !known() {
		return nil, c.err
	}
	return c.keys, nil
}

func (c *keyCache) refresh() {
	keys, err := c.fetch()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err = err; err == nil {
		c.keys, c.fetched = keys, c.tried
	}
	close(c.fetching)
	c.fetching = nil
}
