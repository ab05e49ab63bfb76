//go:build !offline

package connector

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"cortexbuild.local/cortexbuild/card"
)

// The limits on what another agent can make us read, or wait for.
const (
	maxCardBytes    = card.MaxSize
	maxReplyBytes   = 4 << 20          // one reply or event: all the artifacts that are kept, with room for base64 and history
	maxStreamBytes  = 32 << 20         // one stream, which may repeat the task in each event
	maxBearerBytes  = 8 << 10          // the longest header that common servers take
	maxRedirects    = 5                // ends a loop
	cardTimeout     = 10 * time.Second // finding and reading the card, while the caller waits
	callTimeout     = 30 * time.Second // one call that does not stream, and is asked to return at once
	streamIdleLimit = 60 * time.Second // silence on a stream, after which polling takes over
)

// remote is one agent at one origin. It is safe for concurrent use.
type remote struct {
	*secret
	named     *url.URL // what the user gave; every request goes to its origin
	transport *http.Transport
	open      context.Context // ends at close
	close     context.CancelFunc

	cardTimeout, callTimeout, idleLimit time.Duration

	// The rest is known once the card has been read.
	endpoint   card.Endpoint
	dialect    dialect
	streaming  bool
	obstacles  []string                // what in the card may keep us from talking to the agent
	candidates []*url.URL              // where the RPC address may be, likeliest first
	address    atomic.Pointer[url.URL] // the one that answered
}

// newRemote checks what the user gave, and contacts nobody.
func newRemote(cardURL, bearer string, allowHosts []string) (*remote, error) {
	secret, err := newSecret(bearer)
	if err != nil {
		return nil, err
	}
	// The URL is not quoted back, since it may hold a password.
	named, err := url.Parse(strings.TrimSpace(cardURL))
	switch {
	case err != nil || defaultPorts[named.Scheme] == "" || named.Hostname() == "":
		return nil, errors.New("the card's address is not an http or https URL; give one such as https://agent.example.com")
	case named.User != nil:
		return nil, errors.New("the card's URL holds credentials; remove them, and give a token as the bearer")
	case !hostAllowed(named, allowHosts):
		return nil, secret.scrubError(fmt.Errorf("%s is not an allowed host; use one of %s, or start the server with --allow-host %s",
			origin(named), strings.Join(allowHosts, ", "), named.Host))
	}
	r := &remote{secret: secret, named: named, cardTimeout: cardTimeout, callTimeout: callTimeout, idleLimit: streamIdleLimit}
	// No Proxy is set, as a proxy is another origin. No connection is reused, as
	// one that had gone stale would leave it unknown whether a message arrived.
	r.transport = &http.Transport{DisableKeepAlives: true, TLSHandshakeTimeout: cardTimeout, MaxResponseHeaderBytes: maxCardBytes}
	r.open, r.close = context.WithCancel(context.Background())
	return r, nil
}

// limit returns a context that ends with ctx, at close, or when the timer
// fires, and then has late as its cause.
func (r *remote) limit(ctx context.Context, d time.Duration, late string) (_ context.Context, _ *time.Timer, release func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(d, func() { cancel(fmt.Errorf("%s within the time limit of %v", late, d)) })
	unhook := context.AfterFunc(r.open, func() { cancel(nil) })
	if r.open.Err() != nil {
		cancel(nil) // AfterFunc runs too late to hold back a request
	}
	return ctx, timer, func() { timer.Stop(); unhook(); cancel(nil) }
}

// request makes exactly one HTTP request: a POST if there is a body, else a GET.
// It is the only way out of this package, so the origin is checked here.
func (r *remote) request(ctx context.Context, u *url.URL, accept string, body []byte) (*http.Response, error) {
	if origin(u) != origin(r.named) || u.User != nil {
		return nil, fmt.Errorf("refused a redirect to another origin, %s; if you trust it, name it in the card's URL", origin(u))
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", accept)
	req.Header.Set("User-Agent", "cortexbuild")
	if r.bearer != "" {
		req.Header.Set("Authorization", "Bearer "+r.bearer)
	}
	if body != nil {
		req.Method, req.GetBody = http.MethodPost, nil // without GetBody, net/http cannot replay it
		req.Header.Set("Content-Type", "application/json")
		if r.dialect.header != "" {
			req.Header.Set("A2A-Version", r.dialect.header)
		}
	}
	resp, err := r.transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("no answer from %s: %w", origin(u), cmp.Or(context.Cause(ctx), err))
	}
	return resp, nil
}

// follow is request with redirects, for requests that are harmless to repeat.
func (r *remote) follow(ctx context.Context, u *url.URL, body []byte) (*http.Response, error) {
	for range maxRedirects + 1 {
		resp, err := r.request(ctx, u, "application/json", body)
		if err != nil {
			return nil, err
		}
		next, err := resp.Location()
		if err != nil || resp.StatusCode/100 != 3 {
			return resp, nil
		}
		resp.Body.Close()
		u = next
	}
	return nil, fmt.Errorf("%s redirected more than %d times; give the card's final URL", origin(u), maxRedirects)
}

// readBody reads and closes a response of at most limit bytes.
func readBody(resp *http.Response, limit int) ([]byte, error) {
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("the reply broke off: %w", cmp.Or(context.Cause(resp.Request.Context()), err))
	}
	if len(body) > limit {
		return nil, tooLarge("reply", limit)
	}
	return body, nil
}

func tooLarge(what string, limit int) error {
	return fmt.Errorf("the agent's %s is larger than the size limit of %d MiB", what, limit>>20)
}

func wantsBearer(resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden
}

// statusError describes an unwanted response without quoting any of its text.
func (r *remote) statusError(resp *http.Response) error {
	hint := ""
	switch {
	case slices.Contains(r.obstacles, card.NoBearer): // no token would help
	case wantsBearer(resp) && r.bearer == "":
		hint = "; give a bearer token"
	case wantsBearer(resp):
		hint = "; check the bearer token"
	case resp.StatusCode/100 == 3:
		hint = "; a message never follows a redirect, so connect again"
	}
	u := resp.Request.URL
	return fmt.Errorf("%s%s answered HTTP %d %s%s", origin(u), u.EscapedPath(), resp.StatusCode, http.StatusText(resp.StatusCode), hint)
}
