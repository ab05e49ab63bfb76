//go:build !offline

package connector

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/card"
)

const (
	cardPath       = "/" + card.Path
	legacyCardPath = "/.well-known/agent.json"
)

// Validate fetches and checks the Agent Card at cardURL, which may also be the
// agent's base URL. The error is for a card that could not be fetched; a bad
// card is described by the report. Neither holds the bearer.
func Validate(ctx context.Context, cardURL, bearer string, allowHosts []string) (card.Report, error) {
	r, err := newRemote(cardURL, bearer, allowHosts)
	if err != nil {
		return card.Report{}, err
	}
	defer r.close()
	report, _, err := r.fetchCard(ctx)
	return report, err
}

// dial reads an agent's card and prepares to call it. The remote is nil if the
// card is not valid.
func dial(ctx context.Context, cardURL, bearer string, allowHosts []string) (*remote, card.Report, error) {
	r, err := newRemote(cardURL, bearer, allowHosts)
	if err != nil {
		return nil, card.Report{}, err
	}
	report, served, err := r.fetchCard(ctx)
	if err != nil || !report.Valid {
		return nil, report, err
	}
	for _, endpoint := range report.Endpoints {
		advertised, err := url.Parse(endpoint.URL)
		if dialect, ok := dialects[endpoint.Version]; ok && err == nil {
			r.endpoint, r.dialect, r.streaming = endpoint, dialect, report.Streaming
			r.candidates = rpcCandidates(served, advertised)
			return r, report, nil
		}
	}
	return nil, report, errors.New("the card offers no JSONRPC interface for A2A 0.3 or 1.0; ask the agent's owner for one")
}

// fetchCard validates the card, and returns the URL that served it.
func (r *remote) fetchCard(ctx context.Context) (card.Report, *url.URL, error) {
	text, served, err := r.findCard(ctx)
	if err != nil {
		return card.Report{}, nil, r.scrubError(err)
	}
	report := card.Validate(text)
	if strings.HasSuffix(served.Path, legacyCardPath) {
		report.Warnings = append(report.Warnings, "the card is served at the old path "+legacyCardPath+"; current clients look at "+cardPath)
	}
	r.scrubReport(&report)
	return report, served, nil
}

// findCard returns the first JSON object found where the card may be. Failing
// that it returns the first page served, so that the report can say what is wrong.
func (r *remote) findCard(ctx context.Context) (text []byte, served *url.URL, err error) {
	ctx, _, release := r.limit(ctx, r.cardTimeout, "the card did not arrive")
	defer release()
	var refusal error
	var tried []string
	for _, u := range cardCandidates(r.named) {
		resp, err := r.follow(ctx, u, nil)
		if err != nil {
			return nil, nil, err
		}
		tried = append(tried, u.EscapedPath())
		if resp.StatusCode != http.StatusOK {
			resp.Body.Close()
			if !nothingThere(resp) {
				refusal = cmp.Or(refusal, r.statusError(resp))
			}
			continue
		}
		body, err := readBody(resp, maxCardBytes)
		if err != nil {
			return nil, nil, err
		}
		if bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff \t\r\n"), []byte("{")) {
			return body, resp.Request.URL, nil
		}
		if served == nil {
			text, served = body, resp.Request.URL
		}
	}
	if served == nil && refusal == nil {
		refusal = fmt.Errorf("%s has no Agent Card (HTTP 404 or the like at %s); check the URL", origin(r.named), strings.Join(tried, ", "))
	}
	return text, served, refusal
}

func nothingThere(resp *http.Response) bool {
	return slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, resp.StatusCode)
}

// cardCandidates lists where the card may be, given its own URL or a base URL.
func cardCandidates(named *url.URL) []*url.URL {
	path := named.EscapedPath()
	if base, ok := strings.CutSuffix(path, cardPath); ok {
		return withPaths(named, path, base+legacyCardPath)
	}
	if strings.HasSuffix(path, ".json") {
		return withPaths(named, path)
	}
	base := strings.TrimRight(path, "/")
	return withPaths(named, base+cardPath, base+legacyCardPath, path)
}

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

// withPaths returns u with each distinct escaped path in turn.
func withPaths(u *url.URL, paths ...string) (urls []*url.URL) {
	for _, path := range paths {
		next := url.URL{Scheme: u.Scheme, Host: u.Host, RawPath: cmp.Or(path, "/"), RawQuery: u.RawQuery}
		next.Path, _ = url.PathUnescape(next.RawPath) // it came from EscapedPath
		if !slices.ContainsFunc(urls, func(seen *url.URL) bool { return *seen == next }) {
			urls = append(urls, &next)
		}
	}
	return urls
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
	var doubtful *url.URL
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
		case !nothingThere(resp):
			doubtful = cmp.Or(doubtful, resp.Request.URL)
		}
	}
	if failure == nil && doubtful != nil {
		// An agent that keeps no tasks may fail the question and still take messages.
		return doubtful, nil
	}
	return nil, cmp.Or(failure, fmt.Errorf("no agent answers on %s (tried %s); check the URL in its card", origin(r.named), strings.Join(tried, ", ")))
}
