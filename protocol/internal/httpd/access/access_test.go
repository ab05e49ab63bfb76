//go:build !offline

package access

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
)

const (
	issuer   = "https://issuer.test"
	resource = "https://mcp.test/team/mcp"
	pointer  = `, resource_metadata="https://mcp.test/.well-known/oauth-protected-resource/team/mcp"`
)

var (
	signer = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	encode = base64.RawURLEncoding.EncodeToString
)

func jwt(subject, scope string, lifetime time.Duration) string {
	return jwtFor(resource, subject, scope, lifetime)
}

func jwtFor(audience, subject, scope string, lifetime time.Duration) string {
	claims := fmt.Appendf(nil, `{"iss":%q,"aud":%q,"sub":%q,"scope":%q,"exp":%d}`, issuer, audience, subject, scope, time.Now().Add(lifetime).Unix())
	signed := encode([]byte(`{"alg":"EdDSA"}`)) + "." + encode(claims)
	return signed + "." + encode(ed25519.Sign(signer, []byte(signed)))
}

// A site accepts all three kinds of credential. Its signing keys are in a file, so nothing is fetched.
type site struct {
	*Control
	t             testing.TB
	keyFile, jwks string
}

func newSite(t testing.TB) *site {
	dir := t.TempDir()
	s := &site{t: t, keyFile: filepath.Join(dir, "keys.json"), jwks: filepath.Join(dir, "jwks.json")}
	s.write(s.jwks, fmt.Sprintf(`{"keys":[{"kty":"OKP","crv":"Ed25519","x":%q}]}`, encode(signer.Public().(ed25519.PublicKey))))
	var err error
	if s.Control, err = New(Config{Keys: auth.KeysAt(s.keyFile), Token: "cc_static\n", Issuer: issuer, JWKS: s.jwks, Resource: resource}); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *site) write(name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) key(role auth.Role, lifetime time.Duration) (id, secret string) {
	key, secret, err := s.keys.Create("ci", role, lifetime, time.Now())
	if err != nil {
		s.t.Fatal(err)
	}
	return key.ID, secret
}

func present(c *Control, headers ...string) (Caller, *httptest.ResponseRecorder) {
	w, r := httptest.NewRecorder(), httptest.NewRequest("POST", "/mcp?access_token=cc_static", nil)
	r.Header["Authorization"] = headers
	caller, ok := c.Authenticate(w, r)
	if ok != (w.Code == http.StatusOK) || ok != (caller.Role >= auth.Viewer) {
		panic("the verdict, the status and the role disagree")
	}
	return caller, w
}

func TestAccepted(t *testing.T) {
	s := newSite(t)
	id, secret := s.key(auth.Editor, 0)
	for header, want := range map[string]string{
		"Bearer " + secret:    "key:" + id + " editor",
		" bEARER  cc_static ": "token viewer",
		"Bearer " + jwt("a", "openid mcp:viewer", time.Hour):    "jwt:a viewer",
		"Bearer " + jwt("a", "mcp:admin mcp:viewer", time.Hour): "jwt:a admin",
		"Bearer " + jwt("idp|a\nb", "mcp:editor", time.Hour):    `jwt:idp|a\nb editor`,
	} {
		caller, w := present(s.Control, header)
		if got := fmt.Sprint(caller.ID, " ", caller.Role); got != want || !s.Valid(caller) {
			t.Errorf("got %s, want %s: %s", got, want, w.Body)
		}
	}
}

func TestRefused(t *testing.T) {
	s := newSite(t)
	_, expired := s.key(auth.Admin, -time.Hour)
	id, revoked := s.key(auth.Admin, 0)
	if err := s.keys.Revoke(id, time.Now()); err != nil {
		t.Fatal(err)
	}
	const invalid = `error="invalid_token", `
	for _, c := range []struct {
		headers      []string
		status       int
		code, reason string
	}{
		{nil, 401, "", "send the header"},
		{[]string{"Bearer "}, 401, "", "send the header"},
		{[]string{"cc_static"}, 401, "", "send the header"},
		{[]string{"Basic cc_static"}, 401, "", "send the header"},
		{[]string{"Bearer cc_static", "Bearer cc_static"}, 400, `error="invalid_request", `, "not several"},
		{[]string{"Bearer cc_stati"}, 401, invalid, "not known"},
		{[]string{"Bearer " + expired}, 401, invalid, "expired"},
		{[]string{"Bearer " + revoked}, 401, invalid, "revoked"},
		{[]string{`Bearer x", scope="y`}, 401, invalid, "JWT"},
		{[]string{"Bearer " + jwt("a", "mcp:admin", -time.Hour)}, 401, invalid, "expired"},
		{[]string{"Bearer " + jwt("a", "admin MCP:ADMIN mcp:none", time.Hour)}, 403, `error="insufficient_scope", `, "mcp:viewer"},
	} {
		_, w := present(s.Control, c.headers...)
		want := `Bearer realm="cortexbuild", ` + c.code + `scope="mcp:viewer"` + pointer
		if got := w.Header().Get("WWW-Authenticate"); w.Code != c.status || got != want || !strings.Contains(w.Body.String(), c.reason) {
			t.Errorf("%q: %d %s %s", c.headers, w.Code, got, w.Body)
		}
	}
}

func TestAudiences(t *testing.T) {
	const sse, clientID = "https://mcp.test/team/sse", "00000000-aaaa-bbbb-cccc-000000000000"
	jwks := newSite(t).jwks
	for _, c := range []struct {
		configured     []string
		route, claimed string
		accepted       bool
	}{
		{nil, "/sse", resource, true},
		{nil, "/sse", sse, true},
		{nil, "/messages/", sse, true},
		{nil, "/mcp", sse, false},
		{nil, "/mcp", clientID, false},
		{[]string{clientID}, "/mcp", clientID, true},
		{[]string{clientID}, "/sse", clientID, true},
		{[]string{clientID}, "/mcp", resource, false},
	} {
		control, _ := New(Config{Issuer: issuer, JWKS: jwks, Resource: resource, Audiences: c.configured})
		r := httptest.NewRequest("POST", c.route, nil)
		r.Header.Set("Authorization", "Bearer "+jwtFor(c.claimed, "a", "mcp:viewer", time.Hour))
		if _, ok := control.Authenticate(httptest.NewRecorder(), r); ok != c.accepted {
			t.Errorf("%+v: accepted is %t", c, ok)
		}
	}
}

func TestChallengePointsToTheResourceCalled(t *testing.T) {
	s := newSite(t)
	for _, route := range []string{"/mcp", "/sse"} {
		w := httptest.NewRecorder()
		s.Authenticate(w, httptest.NewRequest("GET", route, nil))
		_, path, _ := strings.Cut(strings.TrimSuffix(w.Header().Get("WWW-Authenticate"), `"`), "https://mcp.test")
		var got metadata
		json.Unmarshal(serve(s.ServeMetadata, "GET "+path, "").Body.Bytes(), &got)
		if want := "https://mcp.test/team" + route; got.Resource != want {
			t.Errorf("%s describes %q, want %q", path, got.Resource, want)
		}
	}
}

func TestFirstChallengeAsksToEditWhereThatIsOfUse(t *testing.T) {
	control, _ := New(Config{Issuer: issuer, JWKS: newSite(t).jwks, Resource: resource, Editing: true})
	if _, w := present(control); !strings.Contains(w.Header().Get("WWW-Authenticate"), `scope="mcp:viewer mcp:editor"`) {
		t.Errorf("the challenge is %s", w.Header().Get("WWW-Authenticate"))
	}
}

func FuzzAuthorization(f *testing.F) {
	s := newSite(f)
	f.Add("Bearer cc_static")
	f.Add("Bearer " + jwt("a", "mcp:admin", -time.Hour))
	f.Fuzz(func(t *testing.T, header string) {
		caller, w := present(s.Control, header)
		rest := strings.Replace(w.Header().Get("WWW-Authenticate"), `error="invalid_token", `, "", 1)
		if w.Code == 401 && rest != `Bearer realm="cortexbuild", scope="mcp:viewer"`+pointer || w.Code == 200 && !strings.Contains(header, "cc_static") {
			t.Errorf("%q: %+v, %s", header, caller, rest)
		}
	})
}

func TestWithoutAnIssuer(t *testing.T) {
	c, _ := New(Config{Token: "s", TokenRole: auth.Editor})
	if caller, _ := present(c, "Bearer s"); caller.Role != auth.Editor {
		t.Errorf("the token gives %v", caller.Role)
	}
	if _, w := present(c, "Bearer "+jwt("a", "mcp:admin", time.Hour)); w.Code != 401 {
		t.Errorf("a JWT gets %d", w.Code)
	}
	w := httptest.NewRecorder()
	c.Forbid(w, httptest.NewRequest("POST", "/mcp", nil), auth.Admin)
	if got := w.Header().Get("WWW-Authenticate"); w.Code != 403 || got != `Bearer realm="cortexbuild", error="insufficient_scope", scope="mcp:admin"` {
		t.Errorf("Forbid: %d %s", w.Code, got)
	}
	if w := serve(c.ServeMetadata, "GET "+wellKnown, ""); w.Code != 404 {
		t.Errorf("metadata: %d", w.Code)
	}
}

func TestUnreadableFilesClose(t *testing.T) {
	s := newSite(t)
	_, secret := s.key(auth.Admin, 0)
	for file, credential := range map[string]string{s.keyFile: secret, s.jwks: jwt("a", "mcp:admin", time.Hour)} {
		s.write(file, "{")
		caller, w := present(s.Control, "Bearer "+credential)
		if w.Code != 503 || strings.Contains(w.Body.String(), ".json") || !strings.Contains(fmt.Sprint(caller.Fault), file) {
			t.Errorf("%s: %d %s, fault %v", file, w.Code, w.Body, caller.Fault)
		}
	}
}

func TestMisconfiguration(t *testing.T) {
	s := newSite(t)
	s.write(s.keyFile, "{")
	for want, config := range map[string]Config{
		"not valid JSON":    {Keys: s.keys},
		"white space":       {Token: " "},
		"role must be":      {Token: "s", TokenRole: 40},
		"need an issuer":    {JWKS: s.jwks},
		"pass --resource":   {Issuer: issuer, JWKS: s.jwks},
		"this server's URL": {Issuer: issuer, JWKS: s.jwks, Resource: "mcp.test"},
		"or fragment":       {Issuer: issuer, JWKS: s.jwks, Resource: resource + "#a"},
		"cannot check JWTs": {Issuer: issuer, JWKS: s.jwks + ".gone", Resource: resource},
	} {
		if _, err := New(config); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestValidEndsWithTheCredential(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t)
		id, lasting := s.key(auth.Viewer, 0)
		_, brief := s.key(auth.Viewer, time.Hour)
		var callers []Caller
		for _, credential := range []string{lasting, brief, jwt("a", "mcp:viewer", time.Hour), "cc_static"} {
			caller, _ := present(s.Control, "Bearer "+credential)
			callers = append(callers, caller)
		}
		expect := func(want ...bool) {
			t.Helper()
			for i, caller := range callers {
				if s.Valid(caller) != want[i] {
					t.Errorf("%s: valid should be %v", caller.ID, want[i])
				}
			}
		}
		expect(true, true, true, true)
		serve(s.ServeKeys, "DELETE /admin/keys/"+id, "")
		expect(false, true, true, true)
		time.Sleep(time.Hour)
		expect(false, false, false, true)
	})
}

func serve(handler http.HandlerFunc, request, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	w := httptest.NewRecorder()
	handler(w, httptest.NewRequest(method, path, strings.NewReader(body)))
	return w
}

func TestMetadata(t *testing.T) {
	s := newSite(t)
	const want = `{"resource":"` + resource + `","authorization_servers":["` + issuer + `"],` +
		`"scopes_supported":["mcp:viewer","mcp:editor","mcp:admin"],"bearer_methods_supported":["header"],"resource_name":"CortexBuild"}`
	for suffix, status := range map[string]int{"": 200, "/mcp": 200, "/team/mcp": 200, "/other": 404} {
		w := serve(s.ServeMetadata, "GET "+wellKnown+suffix, "")
		if w.Code != status || status == 200 && strings.Join(strings.Fields(w.Body.String()), "") != want {
			t.Errorf("%q: %d %s", suffix, w.Code, w.Body)
		}
	}
}

func TestAdminRoutes(t *testing.T) {
	s := newSite(t)
	w := serve(s.ServeKeys, "POST /admin/keys", `{"name": "ci", "role": "editor", "expires": "2h"}`)
	var made auth.NewKey
	if json.Unmarshal(w.Body.Bytes(), &made) != nil || w.Code != 201 || made.Expires.Sub(made.Created) != 2*time.Hour || w.Header().Get("Cache-Control") != "no-store" {
		t.Fatalf("%d %v %s", w.Code, w.Header(), w.Body)
	}
	if caller, _ := present(s.Control, "Bearer "+made.Secret); caller.Role != auth.Editor {
		t.Errorf("the new key gives %v", caller.Role)
	}
	for _, c := range []struct {
		request, body string
		status        int
		want          string
	}{
		{"POST /admin/keys", `{"name": "b"}`, 201, `"role": "viewer"`},
		{"POST /admin/keys", `{}`, 400, "the name must be"},
		{"POST /admin/keys", `{"name": "b", "role": "root"}`, 400, "the role must be"},
		{"POST /admin/keys", `{"name": "b", "expires": "soon"}`, 400, "the expiry must be"},
		{"POST /admin/keys", `{"name": "b", "expires_at": "1d"}`, 400, "unknown field"},
		{"POST /admin/keys", `{"name": "b"} {}`, 400, "one JSON object"},
		{"POST /admin/keys", `{"name": "b"}` + strings.Repeat(" ", maxKeyRequest), 413, "4096 bytes"},
		{"DELETE /admin/keys/" + made.Secret, "", 404, "no key has that id"},
		{"DELETE /admin/keys/" + made.ID, "", 204, ""},
		{"GET /admin/keys", "", 200, `"revoked"`},
	} {
		w := serve(s.ServeKeys, c.request, c.body)
		if got := w.Body.String(); w.Code != c.status || !strings.Contains(got, c.want) || strings.Contains(got, made.Secret) || strings.Contains(got, "sha256") {
			t.Errorf("%s %.40s: %d %s", c.request, c.body, w.Code, got)
		}
	}
	if keys, _ := s.keys.List(); len(keys) != 2 {
		t.Errorf("a refused request made a key: %+v", keys)
	}
}
