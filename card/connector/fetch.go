//go:build !offline

package connector

import (
	"bytes"
	"cmp"
	"context"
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
			r.endpoint, r.dialect, r.streaming, r.obstacles = endpoint, dialect, report.Streaming, report.Obstacles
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
	if report.Valid {
		preferOrigin(&report, served)
	}
	r.scrubReport(&report)
	return report, served, nil
}

// preferOrigin puts first an endpoint on the origin that served the card, and warns if there is none.
func preferOrigin(report *card.Report, served *url.URL) {
	var elsewhere string
	for i, endpoint := range report.Endpoints {
		u, _ := url.Parse(endpoint.URL) // the card's check has parsed it
		if origin(u) == origin(served) {
			report.Endpoints[0], report.Endpoints[i] = endpoint, report.Endpoints[0]
			return
		}
		elsewhere = cmp.Or(elsewhere, origin(u))
	}
	if elsewhere != "" && len(elsewhere) <= maxLabel { // no real host is longer
		report.Obstruct(fmt.Sprintf("the endpoint is on %s, but CortexBuild contacts only %s, which served the card; "+
			"unless that is a proxy for it, fetch the card from the endpoint's origin", elsewhere, origin(served)))
	}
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
			if !noSuchEndpoint(resp) {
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

func noSuchEndpoint(resp *http.Response) bool {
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
