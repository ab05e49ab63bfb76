//go:build !offline

package connector

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// rpcCandidates lists where the RPC address may be. Only the path and query of
// the advertised URL are used: behind a proxy its host is often a private one,
// and a card must not be able to send the bearer elsewhere.
func rpcCandidates(served, advertised *url.URL) []*url.URL {
	base := served.EscapedPath()
	base = strings.TrimSuffix(base[:max(0, strings.LastIndex(base, "/"))], "/.well-known")
	path := advertised.EscapedPath()
	// The advertised path may already begin with the end of the base, or with all
	// of it if the proxy rewrites cards. That part is not repeated.
	prefix := base
	for i := range len(base) {
		if base[i] == '/' && strings.HasPrefix(path+"/", base[i:]+"/") {
			prefix = base[:i]
			break
		}
	}
	at := *served
	at.RawQuery = advertised.RawQuery
	return withPaths(&at, prefix+path, base+path, base, base+"/", path)
}

// locate finds the RPC address by asking each candidate for a task that cannot
// exist. The question changes nothing, so no message is ever used to search.
func (r *remote) locate(ctx context.Context) (*url.URL, error) {
	if address := r.address.Load(); address != nil {
		return address, nil
	}
	ctx, _, release := r.limit(ctx, r.callTimeout, "the agent did not answer")
	defer release()
	probe := r.encode(r.dialect.get, params{ID: rand.Text()})
	var failure error
	var fallback *url.URL
	var tried []string
	for _, u := range r.candidates {
		tried = append(tried, u.EscapedPath())
		resp, err := r.follow(ctx, u, probe)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		body, err := readBody(resp, maxReplyBytes)
		switch {
		case err != nil:
			failure = cmp.Or(failure, err)
		case resp.StatusCode == http.StatusForbidden: // some gateways say this of every unknown path
			failure = cmp.Or(failure, r.statusError(resp))
		case isResponse(body) && !wantsBearer(resp):
			r.address.Store(resp.Request.URL)
			return resp.Request.URL, nil
		case wantsBearer(resp) || resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode >= http.StatusBadGateway:
			// The agent is here but out of reach, and a later candidate may be a different agent.
			return nil, r.statusError(resp)
		case !noSuchEndpoint(resp):
			fallback = cmp.Or(fallback, resp.Request.URL)
		}
	}
	if failure == nil && fallback != nil {
		// An agent that keeps no tasks may fail the question and still take messages.
		return fallback, nil
	}
	return nil, cmp.Or(failure, fmt.Errorf("no agent answers on %s (tried %s); check the URL in its card", origin(r.named), strings.Join(tried, ", ")))
}
