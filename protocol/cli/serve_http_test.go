//go:build !offline

package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestServeHTTPSettings(t *testing.T) {
	const marker = "-- .cortexbuild/mcp/auth-required --\n"
	const token = "CORTEXBUILD_MCP_TOKEN=secret"
	for _, test := range []struct {
		words  string // flags, and variables as NAME=value
		files  string
		bearer string
		want   string // the status of a call that writes, or part of the refusal to start
	}{
		{want: "200"},
		{words: "AUTH_ENABLED=false", want: "200"},
		{words: "--auth", want: "401"},
		{words: "AUTH_ENABLED=True CORTEXBUILD_AUTH_ENABLED=false", want: "401"},
		{words: "CORTEXBUILD_AUTH_ENABLED=1", want: "401"},
		{files: marker, want: "401"},
		{words: token, want: "401"},
		{words: token, bearer: "secret", want: "403"},
		{words: token + " --token-role editor", bearer: "secret", want: "200"},
		{words: token + " CORTEXBUILD_MCP_TOKEN_ROLE=admin", bearer: "secret", want: "200"},
		{words: token + " --token-role owner", want: "the role of CORTEXBUILD_MCP_TOKEN"},
		{words: "--token-role editor", want: "which is empty"},
		{words: "AUTH_ENABLED=ture", want: "neither true nor false"},
		{words: "AUTH_JWKS_URI=keys.json", want: "need an issuer"},
		{words: "--tls-key key.pem", want: "go together"},
		{files: "-- .cortexbuild/local/keys.json --\n{damaged\n", want: "keys.json"},
	} {
		// The stdio guard's header is set throughout, and must never count.
		env := map[string]string{"CORTEXBUILD_MCP_AUTHORIZATION": "Bearer secret"}
		flags := slices.DeleteFunc(strings.Fields(test.words), func(word string) bool {
			name, value, isVariable := strings.Cut(word, "=")
			env[name] = value
			return isVariable
		})
		args := append([]string{"mcp", "serve", "--http", "127.0.0.1:0", "--allow", "write", fixture.Dir(t, test.files)}, flags...)
		if got := firstAnswer(t, args, env, test.bearer); !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

// firstAnswer starts a server, and returns the status of one call, or else the reason that it did not start.
func firstAnswer(t *testing.T, args []string, env map[string]string, bearer string) string {
	ctx, stop := context.WithCancel(t.Context())
	log, stderr := io.Pipe()
	exit := make(chan int, 1)
	go func() { exit <- Run(ctx, args, func(name string) string { return env[name] }, nil, io.Discard, stderr) }()
	line, _ := bufio.NewReader(log).ReadString('\n')
	log.Close()
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	defer func() {
		stop()
		if code := <-exit; (code == exitOK) != listening {
			t.Errorf("exit %d after %s", code, line)
		}
	}()
	if !listening {
		return line
	}
	r, err := http.NewRequest("POST", url+"/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"lessons_miss"}}`))
	if err != nil {
		t.Fatal(err)
	}
	r.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + bearer}}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return response.Status
}
