//go:build !offline

package connector

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/tools"
)

// A play is an agent on loopback that follows a script. Each reply is a list of events, separated
// by " | ": "STATE [TASK [MESSAGE-ID TEXT]]", "artifact ID TEXT", "append ID TEXT", "message TEXT",
// "error CODE", "drop" (break the connection) or "hang" (stay silent).
type play struct {
	version        string
	streams        bool
	sends, gets    []string // one reply for each call; the last repeats
	cancel         string
	url            string
	mu             sync.Mutex
	sent, canceled []string // "TASK/CONTEXT/TEXT", and task ids
	open           int      // requests being served
}

func (p *play) start(t *testing.T) *play {
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *play) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		where := fmt.Sprintf(`"protocolVersion":"0.3.0","url":"http://%s/rpc"`, r.Host)
		if p.version == "1.0" {
			where = fmt.Sprintf(`"supportedInterfaces":[{"url":"http://%s/rpc","protocolBinding":"JSONRPC","protocolVersion":"1.0"}]`, r.Host)
		}
		fmt.Fprintf(w, `{"name":"Trips","description":"d","version":"1",%s,"capabilities":{"streaming":%t},"defaultInputModes":["text/plain"],
			"defaultOutputModes":["text/plain"],"skills":[{"id":"s","name":"s","description":"s","tags":["t"]}],
			"securityRequirements":[{"schemes":{"b":{"list":[]}}}]}`, where, p.streams)
		return
	}
	var call struct {
		Method string
		Params params
	}
	body, _ := io.ReadAll(r.Body)
	json.Unmarshal(body, &call)
	reply := p.next(call.Method, call.Params)
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.open--
	}()
	format := "%s" // and so text/plain, as the Go SDK for 0.3 sends it
	if call.Method == dialects[p.version].stream && !strings.HasPrefix(reply, "json ") {
		w.Header().Set("Content-Type", "text/event-stream")
		format = "data: %s\n\n"
	}
	for event := range strings.SplitSeq(strings.TrimPrefix(reply, "json "), " | ") {
		switch event {
		case "drop":
			panic(http.ErrAbortHandler)
		case "hang":
			<-r.Context().Done()
			return
		}
		fmt.Fprintf(w, format, `{"jsonrpc":"2.0","id":1,`+p.encode(event, call.Params.Message != nil)+`}`)
		w.(http.Flusher).Flush()
	}
}

// next records a call, and returns its reply.
func (p *play) next(method string, in params) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open++
	pop := func(replies *[]string) string {
		reply := (*replies)[0]
		*replies = (*replies)[min(1, len(*replies)-1):]
		return reply
	}
	switch d := dialects[p.version]; {
	case method == d.send && !p.streams, method == d.stream && p.streams:
		p.sent = append(p.sent, in.Message.TaskID+"/"+in.Message.ContextID+"/"+*in.Message.Parts[0].Text)
		return pop(&p.sends)
	case method == d.cancel:
		p.canceled = append(p.canceled, in.ID)
		return p.cancel
	case method != d.get: // the other version's method, or a subscription
		return "error -32601"
	case len(in.ID) > 2 || p.gets == nil:
		return "error -32001"
	}
	return pop(&p.gets)
}

func (p *play) encode(event string, wrapped bool) string {
	word := append(strings.SplitN(event, " ", 4), "T", "", "")
	parts := func(text string) string {
		quoted, _ := json.Marshal(text)
		return fmt.Sprintf(`"parts":[{"kind":"text","text":%s}]`, quoted)
	}
	var key, fields string
	switch word[0] {
	case "error":
		return fmt.Sprintf(`"error":{"code":%s,"message":"no"}`, word[1])
	case "message":
		key, fields = "message", `"messageId":"d","role":"agent",`+parts(word[1])
	case "artifact", "append":
		key, fields = "artifactUpdate", fmt.Sprintf(`"taskId":"T","append":%t,"artifact":{"artifactId":%q,%s}`, word[0] == "append", word[1], parts(word[2]))
	default:
		state, said := word[0], ""
		if p.version == "1.0" {
			state = "TASK_STATE_" + strings.ToUpper(strings.ReplaceAll(state, "-", "_"))
		}
		if strings.Count(event, " ") >= 3 {
			said = fmt.Sprintf(`,"message":{"messageId":%q,"role":"agent",%s}`, word[2], parts(word[3]))
		}
		key, fields = "task", fmt.Sprintf(`"id":%q,"status":{"state":%q%s}`, word[1], state, said)
		if word[0] == "completed" && !wrapped {
			fields += `,"artifacts":[{"artifactId":"a",` + parts("Booked") + `}]`
		}
	}
	if p.version == "1.0" && wrapped {
		return fmt.Sprintf(`"result":{%q:{"contextId":"C",%s}}`, key, fields)
	}
	return `"result":{"contextId":"C",` + fields + `}`
}

// log returns the messages and the cancellations that the agent got, once it is serving no request.
func (p *play) log(t *testing.T) string {
	t.Helper()
	for range 1000 {
		p.mu.Lock()
		open, log := p.open, strings.Join(p.sent, ", ")+fmt.Sprint(" ", p.canceled)
		p.mu.Unlock()
		if open == 0 {
			return log
		}
		time.Sleep(5 * time.Millisecond)
	}
	t.Fatal("a request to the agent is still open")
	return ""
}

// A desk calls the tools as a host does.
type desk struct {
	*testing.T
	ctx   context.Context
	table *conversations
	reg   *tools.Registry
}

func newDesk(t *testing.T) desk {
	quick := defaultTimeouts
	quick.firstPoll, quick.lastPoll, quick.linger = time.Millisecond, 5*time.Millisecond, 50*time.Millisecond
	quick.outage, quick.lostReply, quick.firstID = 300*time.Millisecond, 300*time.Millisecond, 300*time.Millisecond
	b := newConversations(nil, quick)
	t.Cleanup(b.shutdown)
	reg, err := tools.New(nil, tools.Options{Allow: []tools.Effect{tools.Network}}, b.tools())
	if err != nil {
		t.Fatal(err)
	}
	return desk{t, t.Context(), b, reg}
}

func (d desk) as(caller string) desk {
	d.ctx = tools.WithCaller(d.ctx, tools.Caller{ID: caller})
	return d
}

// call returns a tool's payload, or its error after "refused: ".
func (d desk) call(name, args string) string {
	tool, err := d.reg.Lookup("a2a_" + name)
	if err != nil {
		return err.Error()
	}
	payload, err := d.reg.Call(d.ctx, tool, "test", []byte(args))
	if err != nil {
		return "refused: " + err.Error()
	}
	return string(payload.JSON)
}

// want checks that a call's answer holds each part; one that begins with ! must be absent.
func (d desk) want(name, args string, parts ...string) string {
	d.Helper()
	got := d.call(name, args)
	for _, part := range parts {
		if text, absent := strings.CutPrefix(part, "!"); strings.Contains(got, text) == absent {
			d.Fatalf("%s %s: want %s, got %.2000s", name, args, part, got)
		}
	}
	return got
}

func (d desk) connect(p *play, more string) {
	d.Helper()
	d.want("connect", fmt.Sprintf(`{"agent_card_url":%q%s}`, p.url, more), `"state":"waiting"`)
}
