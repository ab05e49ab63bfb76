//go:build !offline

package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"cortexbuild.local/cortexbuild/card"
)

func TestValidateACardByURL(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer open-sesame":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path != "/"+card.Path:
			http.NotFound(w, r)
		default:
			fmt.Fprintf(w, `{"name":"\u001b[2J open-sesame","description":"d","version":"1","protocolVersion":"0.3.0",
				"url":"http://%s/a2a","capabilities":{"streaming":true},"defaultInputModes":[],"defaultOutputModes":[],"skills":[]}`, r.Host)
		}
	}))
	defer server.Close()
	if err := runScript(t, "env URL="+server.URL+`
! cortexbuild a2a validate $URL
exit 1
stderr 401
env CORTEXBUILD_A2A_BEARER=open-sesame
cortexbuild a2a validate $URL
stdout 'speaks A2A 0.3, and streams'
! stdout 'sesame|\x1b'
env CORTEXBUILD_A2A_BEARER=stale
cortexbuild a2a validate $URL/.well-known/agent-card.json --bearer open-sesame --json
stdout '"valid": true'
! stdout sesame
`); err != nil {
		t.Fatal(err)
	}
}
