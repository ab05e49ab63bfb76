//go:build !offline

package httpd

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd/access"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

// A site is a server on loopback, with the built-in tools and one more, "hold", which waits to be released.
type site struct {
	*testing.T
	*server
	dir, url string
	client   *http.Client
	keys     *auth.Keys
	demand   atomic.Bool
	log      lockedBuffer
	stop     func() error // drains, and returns what serve did

	entered chan context.Context // gets the context of each call of hold
	release func()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start runs a site, after adjust has had its say.
func start(t *testing.T, adjust ...func(*Config, *limits)) *site {
	s := &site{T: t, dir: fixture.Dir(t, "-- .cortexbuild/config.json --\n{\"format\": 1}\n"), entered: make(chan context.Context, 8)}
	released := make(chan struct{})
	s.release = sync.OnceFunc(func() { close(released) })
	type result struct {
		Present bool   `json:"present"`
		Caller  string `json:"caller"`
	}
	hold := tools.Define(tools.Tool{Name: "hold", Toolset: "code", Effect: tools.Read},
		func(req *tools.Request, _ struct{}) (result, tools.Guidance, error) {
			req.Progress()(1, 2)
			s.entered <- req.Context
			<-released
			return result{true, req.Caller().ID}, tools.Guidance{}, nil
		})
	repo, err := artefacts.Open(s.dir)
	check(t, err)
	t.Cleanup(func() { repo.Close() })
	reg, err := tools.New(repo, tools.Options{Allow: []tools.Effect{tools.Write}}, append(tools.Builtin(), hold))
	check(t, err)
	s.keys = auth.KeysAt(filepath.Join(t.TempDir(), "keys.json"))
	control, err := access.New(access.Config{Keys: s.keys})
	check(t, err)

	config := Config{Addr: "127.0.0.1:0", MCP: protocol.NewServer(reg, nil, &s.log), Access: control, Guarded: s.demand.Load, Log: &s.log}
	l := defaultLimits
	l.recheck = 5 * time.Millisecond
	for _, f := range adjust {
		f(&config, &l)
	}
	s.server, err = newServer(config, l)
	check(t, err)
	listener, err := s.listen()
	check(t, err)
	s.url = strings.TrimSpace(strings.TrimPrefix(s.log.String(), "listening on "))
	s.client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 20 * time.Second}

	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- s.serve(ctx, listener) }()
	s.stop = sync.OnceValue(func() error { cancel(); return <-done })
	t.Cleanup(func() { s.release(); check(t, s.stop()) })
	return s
}

// key turns access control on, and returns a new key's id and its header.
func (s *site) key(role auth.Role) (id, header string) {
	s.demand.Store(true)
	key, secret, err := s.keys.Create("test", role, time.Hour, time.Now())
	check(s.T, err)
	return key.ID, "Authorization: Bearer " + secret
}

// request takes its target as "POST /mcp", and each header as "Name: value".
func (s *site) request(target, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(target, " ")
	r, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	check(s.T, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Add(name, value); name == "Host" {
			r.Host = value
		}
	}
	if r.Header.Get("Content-Type") == "" {
		r.Header.Set("Content-Type", jsonType)
	}
	return r
}

// expect fails unless the response has that status, and holds want in its headers or its body. It returns both.
func (s *site) expect(status int, want string, r *http.Request) string {
	s.Helper()
	response, err := s.client.Do(r)
	if err != nil {
		s.Error(err)
		return ""
	}
	defer response.Body.Close()
	var got strings.Builder
	response.Header.Write(&got)
	if _, err := io.Copy(&got, response.Body); err != nil || response.StatusCode != status || !strings.Contains(got.String(), want) {
		s.Errorf("%s %s %v: want %d with %q; got %d, %v\n%.900s", r.Method, r.URL.Path, r.Header, status, want, response.StatusCode, err, &got)
	}
	return got.String()
}

func (s *site) post(body string, headers ...string) *http.Request {
	return s.request("POST /mcp", body, headers...)
}

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":%q,"params":{%s}}`, method, params)
}

func callOf(tool string) string { return message("tools/call", fmt.Sprintf(`"name":%q`, tool)) }

var ping = message("ping", "")

func TestBadSettingsOpenNoSocket(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   string
	}{
		// The missing certificate would stop these from listening even if the check of the address did not.
		{Config{Addr: ":0", TLSCert: "none"}, "beyond loopback"},
		{Config{Addr: "0.0.0.0:0", TLSCert: "none"}, "beyond loopback"},
		{Config{Addr: "[::]:0", TLSCert: "none"}, "beyond loopback"},
		{Config{Addr: "8080"}, "give HOST:PORT"},
		{Config{Addr: "127.0.0.1:0", TLSCert: "none", TLSKey: "none"}, "--tls-cert none"},
		{Config{Addr: "127.0.0.1:0", Origins: []string{"*"}}, "not an origin"},
		{Config{Addr: "127.0.0.1:0", Origins: []string{"https://a.example/app"}}, "not an origin"},
	} {
		var log strings.Builder
		test.config.Log, test.config.Guarded = &log, func() bool { return false }
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := Serve(ctx, test.config); err == nil || !strings.Contains(err.Error(), test.want) || log.Len() > 0 {
			t.Errorf("%s: want %q; got %v, and the log %q", test.config.Addr, test.want, err, &log)
		}
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	dir := fixture.Dir(t, fmt.Sprintf("-- cert --\n%s-- key --\n%s",
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s := start(t, func(c *Config, _ *limits) {
		c.TLSCert, c.TLSKey = filepath.Join(dir, "cert"), filepath.Join(dir, "key")
	})
	s.client = lender.Client()
	if s.expect(200, `"result":{}`, s.post(ping)); !strings.HasPrefix(s.url, "https://") {
		t.Errorf("listening on %s", s.url)
	}
}

func TestDrainFinishesCalls(t *testing.T) {
	s := start(t)
	idle, busy := s.stream(), s.stream()
	s.expect(202, "", busy.post(callOf("hold")))
	var wait sync.WaitGroup
	wait.Go(func() { s.expect(200, `"isError":false`, s.post(callOf("hold"))) })
	<-s.entered
	<-s.entered
	wait.Go(func() { s.stop() })
	idle.expectEnd()
	s.release()
	busy.expectEvent(`"isError":false`)
	busy.expectEnd()
	wait.Wait()
}
