package interop

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// startHTTP serves on a free loopback port until the test ends, and returns http://HOST:PORT.
// Unless args name a repository, it serves a copy of the example.
func startHTTP(t *testing.T, env []string, args ...string) (baseURL string) {
	t.Helper()
	if !slices.Contains(args, "--repo-root") {
		args = append([]string{"--repo-root", example(t)}, args...)
	}
	cmd := exec.CommandContext(t.Context(), binary, append([]string{"mcp", "serve", "--http", "127.0.0.1:0"}, args...)...)
	cmd.Env = append(os.Environ(), env...)
	stderr, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())

	var log strings.Builder
	lines := bufio.NewReader(io.TeeReader(stderr, &log))
	giveUp := time.AfterFunc(30*time.Second, func() { cmd.Process.Kill() })
	for found := false; !found && err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		baseURL, found = strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	}
	giveUp.Stop()
	if err != nil {
		t.Fatalf("the server did not listen: %v\n%s", cmd.Wait(), &log)
	}

	// The server logs each request, and would stall on a full pipe.
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		io.Copy(io.Discard, lines)
	}()
	t.Cleanup(func() {
		<-drained // the test's context has ended, and the server with it
		cmd.Wait()
		if strings.Contains(log.String(), agentBearer) {
			t.Error("an agent's bearer is in the log")
		}
		if t.Failed() {
			t.Logf("the server's log:\n%s", &log)
		}
	})
	return baseURL
}

func TestGoSDKOverHTTP(t *testing.T) {
	base := startHTTP(t, nil)
	for _, revision := range revisions {
		t.Run("http/"+revision, func(t *testing.T) {
			useGoSDK(t, &mcp.StreamableClientTransport{Endpoint: base + "/mcp"}, revision)
		})
		t.Run("sse/"+revision, func(t *testing.T) {
			useGoSDK(t, &mcp.SSEClientTransport{Endpoint: base + "/sse"}, revision)
		})
	}
}

func TestTypeScriptClientsOverHTTP(t *testing.T) {
	base := startHTTP(t, nil)
	for _, c := range typeScriptClients {
		for transport, path := range map[string]string{"http": "/mcp", "sse": "/sse"} {
			t.Run(transport+"/"+c.client, func(t *testing.T) {
				typeScriptTour(t, c.client, transport, base+path).verify(t, c.revision)
			})
		}
	}
}
