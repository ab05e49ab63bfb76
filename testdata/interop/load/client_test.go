package load

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// reads are the calls that each client makes in turn.
var reads = []struct{ tool, arguments string }{
	{"surface", `{}`},
	{"conformance", `{}`},
	{"remediations", `{}`},
	{"code_context", `{"task":"change how a rate is computed"}`},
	{"lessons_stats", `{}`},
}

// client speaks plain HTTP on a connection of its own, since an SDK's retries could hide a failure.
type client struct {
	http      *http.Client
	base, key string
	stateless bool // it speaks 2026-07-28, not 2025-11-25
	times     []time.Duration
	failures  []error
}

func newClient(address, key string, stateless bool) *client {
	return &client{http: &http.Client{Transport: &http.Transport{}, Timeout: patience}, base: "http://" + address, key: key, stateless: stateless}
}

func (c *client) readUntil(ctx context.Context) {
	tick := time.Tick(pace)
	for id := 0; ctx.Err() == nil; id++ {
		began := time.Now()
		if err := c.call(id); err != nil {
			c.failures = append(c.failures, err)
		}
		c.times = append(c.times, time.Since(began))
		<-tick
	}
}

// call makes one read, which fails unless the reply is that tool call's own payload.
func (c *client) call(id int) error {
	r := reads[id%len(reads)]
	header, meta := http.Header{"Mcp-Protocol-Version": {"2025-11-25"}}, ""
	if c.stateless {
		header = http.Header{"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {r.tool}}
		meta = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	}
	body, err := c.post("/mcp", header, http.StatusOK,
		fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`, id, r.tool, r.arguments, meta))
	if err != nil {
		return err
	}
	var reply struct {
		ID     int
		Result struct {
			IsError bool
			Content []struct{ Text string }
		}
	}
	err = json.Unmarshal(body, &reply)
	if content := reply.Result.Content; err != nil || reply.ID != id || reply.Result.IsError || len(content) == 0 || !strings.Contains(content[0].Text, `"analysis"`) {
		return fmt.Errorf("%s, id %d, answered %.300s", r.tool, id, body)
	}
	return nil
}

func (c *client) post(path string, header http.Header, want int, message string) ([]byte, error) {
	header.Set("Content-Type", "application/json")
	resp, err := c.send(http.MethodPost, path, header, message)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode != want {
		return nil, fmt.Errorf("POST %s: %s: %.300s", path, resp.Status, body)
	}
	return body, err
}

func (c *client) send(method, path string, header http.Header, body string) (*http.Response, error) {
	req, err := http.NewRequest(method, c.base+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	header.Set("Authorization", "Bearer "+c.key)
	header.Set("Accept", "application/json, text/event-stream")
	req.Header = header
	return c.http.Do(req)
}

// openStream opens an SSE stream, and returns a function that pings over it.
func (c *client) openStream(t *testing.T) (ping func() error) {
	resp, err := c.send(http.MethodGet, "/sse", http.Header{}, "")
	check(t, err)
	t.Cleanup(func() { resp.Body.Close() })
	lines := bufio.NewScanner(resp.Body)
	next := func() string {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return data
			}
		}
		t.Fatalf("the stream (%s) ended: %v", resp.Status, lines.Err())
		return ""
	}
	endpoint := next()
	return func() error {
		if _, err := c.post(endpoint, http.Header{}, http.StatusAccepted, `{"jsonrpc":"2.0","id":1,"method":"ping"}`); err != nil {
			return err
		}
		if reply := next(); !strings.Contains(reply, `"result"`) {
			return fmt.Errorf("ping answered %s", reply)
		}
		return nil
	}
}
