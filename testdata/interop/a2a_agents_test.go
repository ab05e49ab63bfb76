package interop

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	a2a03 "github.com/a2aproject/a2a-go/a2a"
	server03 "github.com/a2aproject/a2a-go/a2asrv"
	"github.com/a2aproject/a2a-go/a2asrv/eventqueue"
	a2a10 "github.com/a2aproject/a2a-go/v2/a2a"
	server10 "github.com/a2aproject/a2a-go/v2/a2asrv"
)

const cardPath, rpcPath = "/.well-known/agent-card.json", "/invoke"

// The last two have the same words, so only their message ids tell them apart.
var questions = []string{"Which city?", "Who else is coming?", "Who else is coming?"}

// An sdk is one version of the official A2A SDK, and the names of its methods.
type sdk struct {
	version, send, stream string
	handlers              func(a *agent, streaming bool) (card, rpc http.Handler)
}

var sdks = []sdk{
	{"0.3", "message/send", "message/stream", handlers03},
	{"1.0", "SendMessage", "SendStreamingMessage", handlers10},
}

// An agent asks its questions, and then books a trip from all that it was told.
type agent struct {
	url string

	mu        sync.Mutex
	requests  []agentRequest      // as they arrived, before the SDK could refuse a repeat
	heard     map[string][]string // by task
	cancelled []string            // the opening message of each cancelled task
}

type agentRequest struct {
	Method              string
	body, authorization string
}

func startAgent(t *testing.T, s sdk, streaming bool) *agent {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	a := &agent{url: server.URL, heard: map[string][]string{}}
	card, rpc := s.handlers(a, streaming)
	mux.Handle(cardPath, card)
	mux.HandleFunc(rpcPath, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the SDK refuses a body that was cut short
		request := agentRequest{body: string(body), authorization: r.Header.Get("Authorization")}
		json.Unmarshal(body, &request)
		a.mu.Lock()
		a.requests = append(a.requests, request)
		a.mu.Unlock()
		r.Body = io.NopCloser(bytes.NewReader(body))
		rpc.ServeHTTP(w, r)
	})
	return a
}

func (a *agent) host() string { return strings.TrimPrefix(a.url, "http://") }

// behindProxy returns the agent's base URL at a proxy that demands the bearer. The card still advertises the agent's own address.
func (a *agent) behindProxy(t *testing.T, bearer string) string {
	const prefix = "/agents/travel"
	target, err := url.Parse(a.url)
	check(t, err)
	forward := http.StripPrefix(prefix, httputil.NewSingleHostReverseProxy(target))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+bearer {
			http.Error(w, "refused "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		// Otherwise the server may close the request's body, on the stream's first event, while the proxy still reads it.
		http.NewResponseController(w).EnableFullDuplex()
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + prefix
}

// hear returns the next question, or the booking. Both echo the caller's bearer, as a careless agent might.
func (a *agent) hear(task, text string) (answer string, done bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.heard[task] = append(a.heard[task], text)
	heard, echo := a.heard[task], " "+a.requests[len(a.requests)-1].authorization
	if len(heard) > len(questions) {
		return "Booked: " + strings.Join(heard, ", ") + "." + echo, true
	}
	return questions[len(heard)-1] + echo, false
}

func (a *agent) cancel(task string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.cancelled = append(a.cancelled, a.heard[task][0])
}

func (a *agent) wantCancelled(t *testing.T, openers ...string) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.Equal(a.cancelled, openers) {
		t.Errorf("the cancelled tasks are %q, want %q", a.cancelled, openers)
	}
}

// wantOnce checks that each text came in exactly one request, which had the method.
func (a *agent) wantOnce(t *testing.T, method string, texts ...string) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, text := range texts {
		var methods []string
		for _, r := range a.requests {
			if strings.Contains(r.body, `"`+text+`"`) {
				methods = append(methods, r.Method)
			}
		}
		if !slices.Equal(methods, []string{method}) {
			t.Errorf("%q came by %q, want one %s", text, methods, method)
		}
	}
}

type executor03 struct{ *agent }

func handlers03(a *agent, streaming bool) (card, rpc http.Handler) {
	return server03.NewStaticAgentCardHandler(&a2a03.AgentCard{
		Name: "Travel", Description: "Books trips", Version: "1.0.0", ProtocolVersion: "0.3.0",
		URL: a.url + rpcPath, PreferredTransport: a2a03.TransportProtocolJSONRPC,
		Capabilities:      a2a03.AgentCapabilities{Streaming: streaming},
		DefaultInputModes: []string{"text/plain"}, DefaultOutputModes: []string{"text/plain"},
		Skills: []a2a03.AgentSkill{{ID: "book", Name: "Book", Description: "Books a trip", Tags: []string{"travel"}}},
	}), server03.NewJSONRPCHandler(server03.NewHandler(executor03{a}))
}

func (e executor03) Execute(ctx context.Context, call *server03.RequestContext, queue eventqueue.Queue) error {
	var events []a2a03.Event
	if call.StoredTask == nil {
		events = append(events, a2a03.NewSubmittedTask(call, call.Message))
	}
	events = append(events, a2a03.NewStatusUpdateEvent(call, a2a03.TaskStateWorking, nil))
	answer, done := e.hear(string(call.TaskID), call.Message.Parts[0].(a2a03.TextPart).Text)
	part := a2a03.TextPart{Text: answer}
	last := a2a03.NewStatusUpdateEvent(call, a2a03.TaskStateInputRequired, a2a03.NewMessageForTask(a2a03.MessageRoleAgent, call, part))
	if done {
		events = append(events, a2a03.NewArtifactEvent(call, part))
		last = a2a03.NewStatusUpdateEvent(call, a2a03.TaskStateCompleted, nil)
	}
	last.Final = true
	for _, event := range append(events, last) {
		if err := queue.Write(ctx, event); err != nil {
			return err
		}
	}
	return nil
}

func (e executor03) Cancel(ctx context.Context, call *server03.RequestContext, queue eventqueue.Queue) error {
	e.cancel(string(call.TaskID))
	event := a2a03.NewStatusUpdateEvent(call, a2a03.TaskStateCanceled, nil)
	event.Final = true
	return queue.Write(ctx, event)
}

type executor10 struct{ *agent }

func handlers10(a *agent, streaming bool) (card, rpc http.Handler) {
	return server10.NewStaticAgentCardHandler(&a2a10.AgentCard{
		Name: "Travel", Description: "Books trips", Version: "1.0.0",
		SupportedInterfaces: []*a2a10.AgentInterface{a2a10.NewAgentInterface(a.url+rpcPath, a2a10.TransportProtocolJSONRPC)},
		Capabilities:        a2a10.AgentCapabilities{Streaming: streaming},
		DefaultInputModes:   []string{"text/plain"}, DefaultOutputModes: []string{"text/plain"},
		Skills: []a2a10.AgentSkill{{ID: "book", Name: "Book", Description: "Books a trip", Tags: []string{"travel"}}},
	}), server10.NewJSONRPCHandler(server10.NewHandler(executor10{a}))
}

func (e executor10) Execute(_ context.Context, call *server10.ExecutorContext) iter.Seq2[a2a10.Event, error] {
	var events []a2a10.Event
	if call.StoredTask == nil {
		events = append(events, a2a10.NewSubmittedTask(call, call.Message))
	}
	events = append(events, a2a10.NewStatusUpdateEvent(call, a2a10.TaskStateWorking, nil))
	answer, done := e.hear(string(call.TaskID), call.Message.Parts[0].Text())
	part := a2a10.NewTextPart(answer)
	if done {
		return emit(append(events, a2a10.NewArtifactEvent(call, part), a2a10.NewStatusUpdateEvent(call, a2a10.TaskStateCompleted, nil))...)
	}
	question := a2a10.NewMessageForTask(a2a10.MessageRoleAgent, call, part)
	return emit(append(events, a2a10.NewStatusUpdateEvent(call, a2a10.TaskStateInputRequired, question))...)
}

func (e executor10) Cancel(_ context.Context, call *server10.ExecutorContext) iter.Seq2[a2a10.Event, error] {
	e.cancel(string(call.TaskID))
	return emit(a2a10.NewStatusUpdateEvent(call, a2a10.TaskStateCanceled, nil))
}

func emit(events ...a2a10.Event) iter.Seq2[a2a10.Event, error] {
	return func(yield func(a2a10.Event, error) bool) {
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	}
}
