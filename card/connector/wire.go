//go:build !offline

package connector

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
)

// dialect records how one version of A2A spells a request.
type dialect struct {
	header                    string // the value of A2A-Version
	send, stream, get, cancel string
	role                      string
	messageKind, textKind     string
	noWait                    json.RawMessage // the configuration of a send that returns at once
}

var dialects = map[string]dialect{
	"0.3": {
		send: "message/send", stream: "message/stream", get: "tasks/get", cancel: "tasks/cancel",
		role: "user", messageKind: "message", textKind: "text", noWait: json.RawMessage(`{"blocking":false}`),
	},
	"1.0": {
		header: "1.0",
		send:   "SendMessage", stream: "SendStreamingMessage", get: "GetTask", cancel: "CancelTask",
		role: "ROLE_USER", noWait: json.RawMessage(`{"returnImmediately":true}`),
	},
}

// errMaybeSent marks a failed send that the agent may have acted on all the same.
var errMaybeSent = errors.New("the agent may have received the message")

// rpcError is the agent's refusal of a call.
type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *rpcError) Error() string {
	return fmt.Sprintf("the agent refused with error %d: %q", e.Code, e.Message)
}

// outgoing is one message from the user.
type outgoing struct{ id, taskID, contextID, text string }

// params holds the parameters of every call that we make.
type params struct {
	Tenant        string          `json:"tenant,omitempty"`
	ID            string          `json:"id,omitempty"`
	Message       *wireMessage    `json:"message,omitempty"`
	Configuration json.RawMessage `json:"configuration,omitempty"`
}

func (r *remote) encode(method string, p params) []byte {
	p.Tenant = r.endpoint.Tenant
	// Each call has a connection of its own, so one id serves. Marshal cannot fail on these types.
	body, _ := json.Marshal(struct {
		JSONRPC string `json:"jsonrpc"`
		ID      int    `json:"id"`
		Method  string `json:"method"`
		Params  params `json:"params"`
	}{"2.0", 1, method, p})
	return body
}

// send delivers m at most once, and emits what comes back until the reply or
// stream ends. Unless the error is errMaybeSent, the agent did not take m.
func (r *remote) send(ctx context.Context, m outgoing, emit func(snapshot)) error {
	p := params{Message: &wireMessage{
		Kind: r.dialect.messageKind, Role: r.dialect.role, MessageID: m.id,
		TaskID: r.realID(m.taskID), ContextID: r.realID(m.contextID),
		Parts: []wirePart{{Kind: r.dialect.textKind, Text: &m.text}},
	}}
	method := r.dialect.stream
	if !r.streaming {
		method, p.Configuration = r.dialect.send, r.dialect.noWait
	}
	taken, err := r.call(ctx, method, p, emit)
	if err != nil && taken {
		return fmt.Errorf("%w (%w)", err, errMaybeSent)
	}
	return err
}

// get returns the task as it stands.
func (r *remote) get(ctx context.Context, taskID string) (task snapshot, err error) {
	_, err = r.call(ctx, r.dialect.get, params{ID: r.realID(taskID)}, func(s snapshot) { task = s })
	return task, err
}

// cancel asks the agent to stop the task.
func (r *remote) cancel(ctx context.Context, taskID string) error {
	_, err := r.call(ctx, r.dialect.cancel, params{ID: r.realID(taskID)}, func(snapshot) {})
	return err
}

// call makes one request and emits each result, at least one unless it fails.
// taken is false only if the request is known to have had no effect.
func (r *remote) call(ctx context.Context, method string, p params, emit func(snapshot)) (taken bool, err error) {
	defer func() { err = r.scrubError(err) }()
	address, err := r.locate(ctx)
	if err != nil {
		return false, err
	}
	accept, timeout, late := "application/json", r.callTimeout, "the agent did not finish its reply"
	if method == r.dialect.stream {
		accept, timeout, late = "text/event-stream, application/json", r.idleLimit, "the agent sent no event"
	}
	ctx, timer, release := r.limit(ctx, timeout, late)
	defer release()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	resp, err := r.request(ctx, address, accept, r.encode(method, p))
	if err != nil {
		return connected.Load(), err
	}
	defer resp.Body.Close()

	results := 0
	err = r.readResponses(resp, func(response []byte) error {
		s, err := r.readResult(response)
		if err != nil {
			return err
		}
		if method == r.dialect.stream {
			timer.Reset(timeout)
		}
		results++
		emit(s)
		return nil
	})
	var refusal *rpcError
	switch {
	case errors.As(err, &refusal):
		return results > 0, err
	case err != nil:
		// A gateway's 5xx says nothing of what the agent behind it did, and a 303 follows success.
		turnedAway := resp.StatusCode/100 == 4 || resp.StatusCode == http.StatusTemporaryRedirect || resp.StatusCode == http.StatusPermanentRedirect
		return !turnedAway, cmp.Or(context.Cause(ctx), err)
	case results == 0:
		return true, errors.New("the agent's stream ended before its first event")
	}
	return true, nil
}

// readResponses passes on each JSON-RPC response in resp. Servers put JSON under
// any content type and status, and answer a stream call with it too.
func (r *remote) readResponses(resp *http.Response, each func([]byte) error) error {
	if mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); mediaType == "text/event-stream" && resp.StatusCode/100 == 2 {
		return readEvents(resp.Body, each)
	}
	body, err := readBody(resp, maxReplyBytes)
	if err != nil {
		return err
	}
	if wantsBearer(resp) || resp.StatusCode/100 != 2 && !isResponse(body) {
		return r.statusError(resp)
	}
	return each(body)
}
