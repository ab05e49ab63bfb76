//go:build !offline

package releases

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/protocol/cli"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestEveryReleasesKeysHold(t *testing.T) {
	eachRelease(t, func(t *testing.T, archive string) {
		url := serveHTTP(t, fixture.Dir(t, archive))
		for label, want := range map[string]int{"Active key": http.StatusOK, "Revoked key": http.StatusUnauthorized} {
			request, err := http.NewRequest("POST", url+"/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize",`+
				`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`))
			if err != nil {
				t.Fatal(err)
			}
			request.Header.Set("Authorization", "Bearer "+noted(t, archive, label))
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Accept", "application/json, text/event-stream")
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if response.StatusCode != want {
				t.Errorf("%s: status %d, want %d", label, response.StatusCode, want)
			}
		}
	})
}

// serveHTTP returns the URL of a server that demands a key, and runs until the test ends.
func serveHTTP(t *testing.T, dir string) string {
	log, stderr := io.Pipe()
	go func() {
		defer stderr.Close()
		cli.Run(t.Context(), []string{"mcp", "serve", dir, "--auth", "--http", "127.0.0.1:0"}, noEnv, strings.NewReader(""), io.Discard, stderr)
	}()
	ended := make(chan struct{})
	for lines := bufio.NewScanner(log); lines.Scan(); t.Log(lines.Text()) {
		if url, found := strings.CutPrefix(lines.Text(), "listening on "); found {
			go func() { io.Copy(io.Discard, log); close(ended) }()
			t.Cleanup(func() { <-ended })
			return url
		}
	}
	t.Fatal("the server did not start")
	return ""
}
