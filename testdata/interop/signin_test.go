package interop

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

const clientID, clientSecret = "interop", "not-a-secret"

// startTokenIssuer is an authorization server for the client credentials grant. It grants the scope and
// audience that the client asks for, so a token works only if the client asked for the right ones.
func startTokenIssuer(t *testing.T, note func(step string)) (issuerURL string) {
	keys := newSite(t)
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	reply := func(w http.ResponseWriter, format string, args ...any) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, format, args...)
	}
	mux.HandleFunc("GET /.well-known/", func(w http.ResponseWriter, r *http.Request) {
		reply(w, `{"issuer":"%[1]s","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",`+
			`"jwks_uri":"%[1]s/jwks","response_types_supported":["code"],"grant_types_supported":["client_credentials"]}`, server.URL)
	})
	mux.HandleFunc("GET /jwks", func(w http.ResponseWriter, r *http.Request) {
		http.ServeFile(w, r, keys.jwks)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		if id, secret, _ := r.BasicAuth(); id != clientID || secret != clientSecret {
			http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
			return
		}
		note("token")
		token := keys.token(t, "RS256", jwt.MapClaims{"iss": server.URL, "aud": r.FormValue("resource"), "scope": r.FormValue("scope")})
		reply(w, `{"token_type":"Bearer","expires_in":3600,"access_token":%q}`, token)
	})
	return server.URL
}

func TestClientSignsInFromA401(t *testing.T) {
	var mu sync.Mutex
	var steps []string
	note := func(step string) {
		mu.Lock()
		defer mu.Unlock()
		steps = append(steps, step)
	}
	issuer := startTokenIssuer(t, note)

	// A proxy in front gives the server its public address before it has picked a port, and sees each step.
	front := httptest.NewUnstartedServer(nil)
	defer front.Close()
	resource := "http://" + front.Listener.Addr().String() + "/mcp"
	back, err := url.Parse(startHTTP(t, nil, "--auth", "--issuer", issuer, "--resource", resource))
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(back)
	proxy.ModifyResponse = func(r *http.Response) error {
		note(fmt.Sprint(r.Request.Method, " ", r.Request.URL.Path, " ", r.StatusCode))
		return nil
	}
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise a quick reply closes the request's body under the proxy, which then drops the connection.
		http.NewResponseController(w).EnableFullDuplex()
		proxy.ServeHTTP(w, r)
	})
	front.Start()

	for _, c := range typeScriptClients {
		t.Run(c.client, func(t *testing.T) {
			mu.Lock()
			steps = nil
			mu.Unlock()
			typeScriptTour(t, c.client, "http", resource, clientID, clientSecret, issuer).verify(t, c.revision)
			mu.Lock()
			defer mu.Unlock()
			want := []string{"POST /mcp 401", "GET /.well-known/oauth-protected-resource/mcp 200", "token", "POST /mcp 200"}
			if got := steps[:min(len(want), len(steps))]; !slices.Equal(got, want) {
				t.Errorf("the client began with %q, want %q", got, want)
			}
		})
	}
}
