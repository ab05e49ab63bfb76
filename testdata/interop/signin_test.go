package interop

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const clientID, clientSecret = "interop", "not-a-secret"

// A signIn is a server behind a proxy, and its authorization server.
type signIn struct {
	issuer, url string
	entitled    []string // the scopes that whoever signs in may hold
	audience    string   // what tokens name, if not the resource that the client asks for

	mu    sync.Mutex
	steps []string
}

func (s *signIn) note(step string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step)
}

func (s *signIn) takeSteps() (steps []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	steps, s.steps = s.steps, nil
	return steps
}

// startIssuer grants only what the client asks for, so a token works only if the client asked for the right things.
func (s *signIn) startIssuer(t *testing.T) {
	keys := newSite(t)
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.issuer = server.URL
	reply := func(w http.ResponseWriter, format string, args ...any) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, format, args...)
	}
	mux.HandleFunc("GET /.well-known/", func(w http.ResponseWriter, r *http.Request) {
		reply(w, `{"issuer":"%[1]s","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token","jwks_uri":"%[1]s/jwks",`+
			`"response_types_supported":["code"],"code_challenge_methods_supported":["S256"],`+
			`"grant_types_supported":["client_credentials","authorization_code"]}`, server.URL)
	})
	mux.HandleFunc("GET /jwks", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, keys.jwks)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != clientID || secret != clientSecret {
			http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			return
		}
		s.note("token")
		// No browser is involved: the code is the scope of the authorization request.
		asked := strings.Fields(r.FormValue("scope") + " " + r.FormValue("code"))
		granted := slices.DeleteFunc(asked, func(scope string) bool { return !slices.Contains(s.entitled, scope) })
		claims := jwt.MapClaims{"iss": server.URL, "aud": cmp.Or(s.audience, r.FormValue("resource")), "scope": strings.Join(granted, " ")}
		reply(w, `{"token_type":"Bearer","expires_in":3600,"access_token":%q}`, keys.token(t, "RS256", claims))
	})
}

func (s *signIn) start(t *testing.T, args ...string) *signIn {
	s.startIssuer(t)
	// A proxy in front gives the server its public address before it has picked a port, and sees each step.
	front := httptest.NewUnstartedServer(nil)
	t.Cleanup(front.Close)
	s.url = "http://" + front.Listener.Addr().String()
	back, err := url.Parse(startHTTP(t, nil, append(args, "--issuer", s.issuer, "--resource", s.url+"/mcp")...))
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(back)
	proxy.ModifyResponse = func(r *http.Response) error {
		s.note(fmt.Sprint(r.Request.Method, " ", r.Request.URL.Path, " ", r.StatusCode))
		return nil
	}
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise a quick reply closes the request's body under the proxy, which then drops the connection.
		http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})
	front.Start()
	return s
}

func TestClientSignsInFromA401(t *testing.T) {
	s := (&signIn{entitled: []string{"mcp:viewer"}}).start(t)
	tour := func(t *testing.T, client, revision, transport, request string) {
		_, route, _ := strings.Cut(request, " ")
		s.takeSteps()
		typeScriptTour(t, client, transport, s.url+route, clientID, clientSecret, s.issuer).verify(t, revision)
		want := []string{request + " 401", "GET /.well-known/oauth-protected-resource" + route + " 200", "token", request + " 200"}
		if got := s.takeSteps(); !slices.Equal(got[:min(len(want), len(got))], want) {
			t.Errorf("the client began with %q, want %q", got, want)
		}
	}
	for _, c := range typeScriptClients {
		t.Run(c.client, func(t *testing.T) { tour(t, c.client, c.revision, "http", "POST /mcp") })
	}
	for _, c := range typeScriptClients[:2] {
		t.Run(c.client+"/sse", func(t *testing.T) { tour(t, c.client, c.revision, "sse", "GET /sse") })
	}
}

// Each client is left to its defaults, as in a host.
func TestPersonSignsInWithTheirRole(t *testing.T) {
	const apiClientID = "00000000-aaaa-bbbb-cccc-000000000000"
	editor := []string{"mcp:viewer", "mcp:editor"}
	for _, c := range []struct {
		name   string
		site   *signIn
		args   []string
		writes bool
	}{
		{"editor", &signIn{entitled: editor}, nil, true},
		{"viewer", &signIn{entitled: editor[:1]}, nil, false},
		{"audience is a client id", &signIn{entitled: editor, audience: apiClientID}, []string{"--audience", apiClientID}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := c.site.start(t, append(c.args, "--allow", "write")...)
			if got := goSignIn(t, s); got != c.writes {
				t.Errorf("the Go client wrote: %t", got)
			}
			needNode(t, 20)
			for _, client := range []string{"sdk", "client"} {
				got := pipe(t, []string{"node", "signin.js", client, s.url + "/mcp", clientID, clientSecret}, nil)
				if strings.TrimSpace(got) != fmt.Sprint(c.writes) {
					t.Errorf("%s wrote: %s", client, got)
				}
			}
		})
	}
}

// goSignIn reports whether the client was shown the tool that records a lesson, and could use it.
func goSignIn(t *testing.T, s *signIn) bool {
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: clientID, ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: clientSecret}},
		RedirectURL:         s.url + "/unused",
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			u, err := url.Parse(args.URL)
			return &auth.AuthorizationResult{Code: u.Query().Get("scope"), State: u.Query().Get("state")}, err
		},
	})
	check(t, err)
	client := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "0"}, nil)
	session, err := client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.url + "/mcp", OAuthHandler: handler}, nil)
	check(t, err)
	defer session.Close()
	listed, err := session.ListTools(t.Context(), nil)
	check(t, err)
	if !slices.ContainsFunc(listed.Tools, func(tool *mcp.Tool) bool { return tool.Name == "lessons_miss" }) {
		return false
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "lessons_miss", Arguments: map[string]string{"description": "Signed in"}})
	check(t, err)
	return !result.IsError
}
