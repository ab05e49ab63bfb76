//go:build !offline

package connector

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	wireToken   = "s3cr3t/T0ken+x="
	wireWorking = `{"jsonrpc":"2.0","id":1,"result":{"kind":"task","id":"T","contextId":"C","status":{"state":"working"}}}`
)

func wireCard(version, rpcURL string, streaming bool) string {
	where := fmt.Sprintf(`"protocolVersion":"0.3.0","preferredTransport":"JSONRPC","url":%q`, rpcURL)
	if version == "1.0" {
		where = fmt.Sprintf(`"supportedInterfaces":[{"url":%q,"protocolBinding":"JSONRPC","protocolVersion":"1.0.0","tenant":"acme"}]`, rpcURL)
	}
	return fmt.Sprintf(`{"name":"demo","description":"d","version":"1",%s,"capabilities":{"streaming":%t},"defaultInputModes":["text/plain"],
		"defaultOutputModes":["text/plain"],"skills":[{"id":"s","name":"s","description":"s","tags":["t"]}]}`, where, streaming)
}

func wireRefusal(code int, text string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"error":{"code":%d,"message":%q}}`, code, text)
}

func wireServe(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func wireReply(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

// wireStall sends what first does, if anything, and then waits for the client to go.
func wireStall(first http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		if first != nil {
			first(w, req)
			w.(http.Flusher).Flush()
		}
		<-req.Context().Done()
	}
}

// wireAgent answers the search for its address itself, and logs and hands on every other call.
type wireAgent struct {
	mu    sync.Mutex
	calls []string
}

func (a *wireAgent) log() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.calls
}

func (a *wireAgent) rpc(answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		var call struct {
			Method string
			Params json.RawMessage
		}
		body, _ := io.ReadAll(req.Body)
		json.Unmarshal(body, &call)
		// The search for the address asks for a task by a long random id; the tests' own ids are short.
		var task struct{ ID string }
		json.Unmarshal(call.Params, &task)
		if strings.Contains(strings.ToLower(call.Method), "get") && len(task.ID) >= len(rand.Text()) {
			io.WriteString(w, wireRefusal(-32001, "no such task"))
			return
		}
		a.mu.Lock()
		a.calls = append(a.calls, fmt.Sprintf("%s [%s] %s %s", req.URL.Path, req.Header.Get("A2A-Version"), call.Method, call.Params))
		a.mu.Unlock()
		answer(w, req)
	}
}

func wireDial(t *testing.T, cardURL string) *remote {
	t.Helper()
	r, report, err := dial(t.Context(), cardURL, wireToken, nil)
	if r == nil {
		t.Fatalf("dial: %v, %+v", err, report)
	}
	t.Cleanup(r.close)
	return r
}

func wireConnect(t *testing.T, version string, streaming bool, answer http.HandlerFunc) (*remote, *wireAgent) {
	agent := new(wireAgent)
	return wireDial(t, wireServe(t, func(w http.ResponseWriter, req *http.Request) {
		switch {
		case req.Header.Get("Authorization") != "Bearer "+wireToken:
			w.WriteHeader(http.StatusUnauthorized)
		case req.Method == http.MethodGet:
			io.WriteString(w, wireCard(version, "http://"+req.Host+"/rpc", streaming))
		default:
			agent.rpc(answer)(w, req)
		}
	})), agent
}

func wireSend(ctx context.Context, r *remote) (states string, err error) {
	err = r.send(ctx, outgoing{"m", "T", "C", "Oslo"}, func(s snapshot) { states += s.State + ";" })
	return states, err
}

func wireWantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestWireSpellsEachVersion(t *testing.T) {
	const (
		said03 = `"message":{"kind":"message","messageId":"m","role":"user","taskId":"T","contextId":"C","parts":[{"kind":"text","text":"Oslo"}]}`
		said10 = `"tenant":"acme","message":{"messageId":"m","role":"ROLE_USER","taskId":"T","contextId":"C","parts":[{"text":"Oslo"}]}`
	)
	for version, want := range map[string][]string{
		"0.3": {
			`/rpc [] message/stream {` + said03 + `}`, `/rpc [] message/send {` + said03 + `,"configuration":{"blocking":false}}`,
			`/rpc [] tasks/get {"id":"T"}`, `/rpc [] tasks/cancel {"id":"T"}`,
		},
		"1.0": {
			`/rpc [1.0] SendStreamingMessage {` + said10 + `}`, `/rpc [1.0] SendMessage {` + said10 + `,"configuration":{"returnImmediately":true}}`,
			`/rpc [1.0] GetTask {"tenant":"acme","id":"T"}`, `/rpc [1.0] CancelTask {"tenant":"acme","id":"T"}`,
		},
	} {
		r, agent := wireConnect(t, version, true, wireReply(200, "application/json", wireWorking))
		_, streamErr := wireSend(t.Context(), r)
		r.streaming = false
		_, sendErr := wireSend(t.Context(), r)
		task, getErr := r.get(t.Context(), "T")
		if err := errors.Join(streamErr, sendErr, getErr, r.cancel(t.Context(), "T")); err != nil || task.State != "working" {
			t.Errorf("%s: %+v, %v", version, task, err)
		}
		if got := agent.log(); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestWireSendsOnceWhateverComesBack(t *testing.T) {
	const sse, plain, event = "text/event-stream; charset=utf-8", "application/json", "id: 1\ndata: " + wireWorking + "\n\n"
	abort := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, c := range map[string]struct {
		answer       http.HandlerFunc
		unary        bool
		states, err  string
		code         int
		maybe, stall bool
	}{
		"JSON as text/plain":         {answer: wireReply(200, "text/plain", wireWorking), unary: true, states: "working;"},
		"stream":                     {answer: wireReply(200, sse, event+event), states: "working;working;"},
		"finished task, JS 0.3":      {answer: wireReply(200, plain, wireRefusal(-32600, "done")), unary: true, err: "done", code: -32600},
		"finished task, Go 0.3":      {answer: wireReply(200, "text/plain", wireRefusal(-32602, "done")), unary: true, err: "done", code: -32602},
		"still working":              {answer: wireReply(200, plain, wireRefusal(-32603, "busy")), unary: true, err: "busy", code: -32603},
		"error as a named event":     {answer: wireReply(200, sse, "event: error\ndata: "+wireRefusal(-32600, "no")+"\n\n"), err: "no", code: -32600},
		"error as event data":        {answer: wireReply(200, sse, "data: "+wireRefusal(-32601, "no")+"\n\n"), err: "no", code: -32601},
		"error as JSON on a stream":  {answer: wireReply(200, plain, wireRefusal(-32009, "no")), err: "no", code: -32009},
		"error with HTTP 400":        {answer: wireReply(400, plain, wireRefusal(-32700, "no")), err: "no", code: -32700},
		"error with a list of data":  {answer: wireReply(200, plain, `{"error":{"code":-32004,"message":"no","data":[{"@type":"x"}]}}`), err: "no", code: -32004},
		"error after an event":       {answer: wireReply(200, sse, event+"data: "+wireRefusal(-32603, "no")+"\n\n"), states: "working;", err: "no", code: -32603, maybe: true},
		"error echoing the bearer":   {answer: wireReply(200, plain, wireRefusal(-32602, "bad "+wireToken)), err: `"bad [redacted]"`, code: -32602},
		"bearer refused":             {answer: wireReply(401, plain, wireToken), err: "check the bearer"},
		"gateway error":              {answer: wireReply(502, plain, `{"error":{"code":502,"message":"down"}}`), err: "HTTP 502", maybe: true},
		"redirect of the message":    {answer: http.RedirectHandler("/other", http.StatusTemporaryRedirect).ServeHTTP, err: "never follows a redirect"},
		"web page":                   {answer: wireReply(200, "text/html", "<p>"), err: "not a JSON-RPC response", maybe: true},
		"dropped connection":         {answer: abort, err: "no answer", maybe: true},
		"empty stream":               {answer: wireReply(200, sse, ": hi\n\n"), err: "before its first event", maybe: true},
		"stream cut inside an event": {answer: wireReply(200, sse, event+event[:40]), states: "working;", err: "not a JSON-RPC", maybe: true},
		"oversize reply":             {answer: wireReply(200, plain, strings.Repeat(" ", maxReplyBytes)+wireWorking), err: "size limit of 4 MiB", maybe: true},
		"oversize event":             {answer: wireReply(200, sse, "data:"+strings.Repeat("x", maxReplyBytes)), err: "size limit of 4 MiB", maybe: true},
		"stalled before headers":     {answer: wireStall(nil), unary: true, err: "time limit", maybe: true, stall: true},
		"stalled in the body":        {answer: wireStall(wireReply(200, plain, "{")), unary: true, err: "time limit", maybe: true, stall: true},
		"stream left open":           {answer: wireStall(wireReply(200, sse, event)), states: "working;", err: "sent no event", maybe: true, stall: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, agent := wireConnect(t, "1.0", !c.unary, c.answer)
			if _, err := r.locate(t.Context()); err != nil {
				t.Fatal(err)
			}
			if c.stall {
				r.callTimeout, r.idleLimit = 400*time.Millisecond, 400*time.Millisecond
			}
			states, err := wireSend(t.Context(), r)
			wireWantError(t, err, c.err)
			refusal := new(rpcError)
			errors.As(err, &refusal)
			if states != c.states || refusal.Code != c.code || errors.Is(err, errMaybeSent) != c.maybe || len(agent.log()) != 1 {
				t.Errorf("states %q, error %v, calls %q", states, err, agent.log())
			}
		})
	}
}

func TestWireEventsKeepAStreamAlive(t *testing.T) {
	t.Parallel()
	r, _ := wireConnect(t, "0.3", true, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for range 14 {
			io.WriteString(w, "data: "+wireWorking+"\n\n")
			w.(http.Flusher).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	})
	r.idleLimit = 500 * time.Millisecond
	_, err := wireSend(t.Context(), r)
	wireWantError(t, err, "")
}

func TestWireCloseEndsAStreamAndLaterCalls(t *testing.T) {
	r, agent := wireConnect(t, "0.3", true, wireStall(wireReply(200, "text/event-stream", "data: "+wireWorking+"\n\n")))
	if err := r.send(t.Context(), outgoing{}, func(snapshot) { r.close() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := wireSend(t.Context(), r); err == nil || errors.Is(err, errMaybeSent) || len(agent.log()) != 1 {
		t.Errorf("after close: %v, calls %q", err, agent.log())
	}
}

func TestWireCancelReportsARefusal(t *testing.T) {
	r, _ := wireConnect(t, "0.3", false, wireReply(200, "application/json", wireRefusal(-32002, "not cancelable")))
	wireWantError(t, r.cancel(t.Context(), "T"), "-32002")
}

func TestWireReturnsAnIDThatHoldsTheBearerOnlyToTheAgent(t *testing.T) {
	r, agent := wireConnect(t, "0.3", false, wireReply(200, "application/json", strings.Replace(wireWorking, `"T"`, `"T`+wireToken+`"`, 1)))
	task, err := r.get(t.Context(), "T")
	if err != nil || strings.Contains(task.TaskID, wireToken) {
		t.Fatalf("%+v, %v", task, err)
	}
	if err := r.cancel(t.Context(), task.TaskID); err != nil || !strings.Contains(agent.log()[1], wireToken) {
		t.Errorf("%v, calls %q", err, agent.log())
	}
}
