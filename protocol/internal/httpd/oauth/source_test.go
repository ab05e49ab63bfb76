//go:build !offline

package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A site stands in for an issuer.
type site struct {
	*httptest.Server
	mux      *http.ServeMux
	requests atomic.Int32
}

func newSite(t *testing.T) *site {
	s := &site{mux: http.NewServeMux()}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	s.mux.ServeHTTP(w, r)
}

func (s *site) serve(path string, body []byte) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { w.Write(body) })
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// New fetches nothing, so none of these addresses is contacted.
func TestNewChecksTheConfiguration(t *testing.T) {
	for _, c := range [][3]string{
		{issuer, "", ""},
		{"http://localhost:1", "http://[::1]:1/keys", ""},
		{"", "", "the issuer must be a URL"},
		{"https://u:secret@login.example", "", "no user or password"},
		{"http://login.example", "", "the issuer must use https"},
		{"http://127.0.0.1.example", "", "the issuer must use https"},
		{issuer + "?a", "", "no query"},
		{issuer, "http://login.example/keys", "the JWKS address must use https"},
		{issuer, filepath.Join(t.TempDir(), "absent"), "cannot read the JWKS file"},
		{issuer, t.TempDir(), "not a regular file"},
	} {
		_, err := New(c[0], c[1])
		wantError(t, err, c[2])
	}
}

func TestFileChangesHoldFromTheNextToken(t *testing.T) {
	file, next := write(t, filepath.Join(t.TempDir(), "jwks.json"), keySet(ed.jwk)), edSigner("ed", 2)
	v := must(New(issuer, file))
	expect := func(s signer, want error) {
		t.Helper()
		if _, err := v.Verify(t.Context(), s.token(nil, nil), audiences, now); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	expect(ed, nil)
	write(t, file, keySet(next.jwk))
	expect(ed, errSignature)
	expect(next, nil)
	write(t, file, []byte("{"))
	expect(next, ErrUnavailable)
	write(t, file, []byte("\uFEFF"+string(keySet(next.jwk))+"\r\n"))
	expect(next, nil)
	wantError(t, os.Remove(file), "")
	expect(next, ErrUnavailable)
}

func TestDiscovery(t *testing.T) {
	const oauth, oidc = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	other := newSite(t)
	other.serve("/keys", keySet(ed.jwk))
	for name, c := range map[string]struct{ issuer, metadata, named, keys, want string }{
		"RFC 8414":             {"", oauth, "", "/keys", ""},
		"RFC 8414 with a path": {"/t", oauth + "/t", "/t", "/keys", ""},
		"OIDC with a path":     {"/t/", "/t" + oidc, "/t/", "/keys", ""},
		"OIDC before a path":   {"/t", oidc + "/t", "/t", "/keys", ""},
		"redirect":             {"", oidc, "", "/moved", ""},
		"no metadata":          {"", "/elsewhere", "", "/keys", "answered 404; check --issuer"},
		"another issuer":       {"", oidc, "/t", "/keys", "describes another issuer"},
		"redirect away":        {"", oidc, "", "/away", "another origin"},
		"redirect loop":        {"", oidc, "", "/loop", "more than 3 redirects"},
		"too large":            {"", oidc, "", "/large", "larger than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.serve(c.metadata, object{"issuer": s.URL + c.named, "jwks_uri": s.URL + c.keys}.json())
			s.serve("/keys", keySet(ed.jwk))
			s.serve("/large", make([]byte, maxDocument+1))
			for from, to := range map[string]string{"/moved": "/keys", "/loop": "/loop", "/away": other.URL + "/keys"} {
				s.mux.Handle(from, http.RedirectHandler(to, http.StatusFound))
			}
			_, err := must(New(s.URL+c.issuer, "")).Verify(t.Context(), ed.token(nil, object{"iss": s.URL + c.issuer}), audiences, now)
			wantError(t, err, c.want)
		})
	}
	if n := other.requests.Load(); n != 0 {
		t.Errorf("another origin got %d requests", n)
	}
}

// A transport answers in place of the network.
type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (f transport) install(t *testing.T) {
	client.Transport = f
	t.Cleanup(func() { client.Transport = nil })
}

func answer(body []byte) *http.Response {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(body)))}
}

func TestMetadataCannotLeadToPlainHTTP(t *testing.T) {
	for _, jwks := range []string{"http://login.example/keys", "http://localhost/keys"} {
		transport(func(*http.Request) (*http.Response, error) {
			return answer(object{"issuer": issuer, "jwks_uri": jwks}.json()), nil
		}).install(t)
		_, err := fetchKeys(issuer, "")
		wantError(t, err, "jwks_uri must use https")
	}
}

func TestFetchedKeysOverTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var published object // nil while the issuer hangs
		var fetches atomic.Int32
		transport(func(r *http.Request) (*http.Response, error) {
			if fetches.Add(1); published == nil {
				<-r.Context().Done()
				return nil, r.Context().Err()
			}
			return answer(keySet(published)), nil
		}).install(t)
		v, at := must(New(issuer, issuer+"/keys")), now
		for _, step := range []struct {
			name      string
			after     time.Duration
			published object
			signer    signer
			want      error
			fetches   int32
		}{
			{"first use", 0, ed.jwk, ed, nil, 1},
			{"new key, throttled", throttle - 1, es.jwk, es, errKey, 1},
			{"new key", 1, es.jwk, es, nil, 2},
			{"withdrawn key", 0, es.jwk, ed, errKey, 2},
			{"cached", refreshAfter - 1, nil, es, nil, 2},
			{"renewal hangs", 1, nil, es, nil, 3},
			{"too old to trust", trustFor - refreshAfter, nil, es, ErrUnavailable, 4},
			{"failure is throttled", throttle - 1, es.jwk, es, ErrUnavailable, 4},
			{"recovered", 1, es.jwk, es, nil, 5},
		} {
			published, at = step.published, at.Add(step.after)
			start, token := time.Now(), step.signer.token(nil, nil)
			var callers sync.WaitGroup
			for range 8 {
				callers.Go(func() {
					if _, err := v.Verify(t.Context(), token, audiences, at); !errors.Is(err, step.want) {
						t.Errorf("%s: got %v, want %v", step.name, err, step.want)
					}
				})
			}
			callers.Wait()
			if waited := time.Since(start); waited > fetchTimeout || step.want == nil && waited > 0 {
				t.Errorf("%s: callers waited %v", step.name, waited)
			}
			time.Sleep(fetchTimeout)
			synctest.Wait()
			if got := fetches.Load(); got != step.fetches {
				t.Errorf("%s: %d fetches, want %d", step.name, got, step.fetches)
			}
		}
	})
}

func TestCallerWhoHangsUpDoesNotSpoilTheFetch(t *testing.T) {
	release := make(chan struct{})
	transport(func(r *http.Request) (*http.Response, error) {
		<-release
		return answer(keySet(ed.jwk)), r.Context().Err()
	}).install(t)
	v := must(New(issuer, issuer+"/keys"))
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := v.Verify(gone, ed.token(nil, nil), audiences, now)
	wantError(t, err, "canceled")
	close(release)
	_, err = v.Verify(t.Context(), ed.token(nil, nil), audiences, now)
	wantError(t, err, "")
}
