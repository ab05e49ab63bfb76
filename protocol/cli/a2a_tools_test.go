//go:build !offline

package cli

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// busyAgent serves an agent whose one task never ends.
func busyAgent(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			io.WriteString(w, `{"jsonrpc":"2.0","id":1,"result":{"kind":"task","id":"T","status":{"state":"working"}}}`)
			return
		}
		fmt.Fprintf(w, `{"name":"n","description":"d","version":"1","protocolVersion":"0.3.0","url":"http://%s/a2a",
			"capabilities":{},"defaultInputModes":[],"defaultOutputModes":[],"skills":[]}`, r.Host)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestA2AToolsNeedTheirFlags(t *testing.T) {
	url := busyAgent(t)
	if err := runScript(t, strings.ReplaceAll(`
cortexbuild mcp tools
! stdout a2a_
! cortexbuild mcp call a2a_status
stderr 'served only with --allow network'
cortexbuild mcp call a2a_validate --allow network --allow-host 127.0.0.1 --args '{"agent_card_url":"URL"}'
stdout '"valid":true'
! cortexbuild mcp call a2a_connect --allow network --allow-host localhost --args '{"agent_card_url":"URL"}'
stderr 'not an allowed host'
! cortexbuild mcp serve --allow network --allow-host ,
stderr 'is empty'
! cortexbuild mcp serve --allow network --http 127.0.0.1:0
exit 2
stderr 'needs --allow-host'
`, "URL", url)); err != nil {
		t.Fatal(err)
	}
}

func TestWaitsHoldUpNeitherOtherCallsNorTheExit(t *testing.T) {
	url := busyAgent(t)
	stdin, requests := io.Pipe()
	replies, stdout := io.Pipe()
	exit := make(chan int)
	args := []string{"mcp", "serve", "--allow", "network", t.TempDir()}
	go func() { exit <- Run(t.Context(), args, func(string) string { return "" }, stdin, stdout, io.Discard) }()
	call := func(id int, tool, args string) {
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, args)
	}
	lines := bufio.NewScanner(replies)
	waiting := func(answers int) {
		for range answers {
			if lines.Scan(); !strings.Contains(lines.Text(), `"state":"waiting"`) {
				t.Fatalf("got %s", lines.Text())
			}
		}
	}
	call(0, "a2a_connect", `{"agent_card_url":"`+url+`"}`)
	waiting(1)
	const waits = 8 // more than there are workers
	for id := range waits {
		call(1+id, "a2a_wait_turn", `{"max_seconds":100}`)
	}
	call(99, "a2a_status", "{}")
	waiting(waits) // all but the last wait, and the status
	requests.Close()
	waiting(1)
	if code := <-exit; code != exitOK {
		t.Errorf("exit %d", code)
	}
}
