package interop

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	a2a03 "github.com/a2aproject/a2a-go/a2a"
	client03 "github.com/a2aproject/a2a-go/a2aclient"
	card03 "github.com/a2aproject/a2a-go/a2aclient/agentcard"
	a2a10 "github.com/a2aproject/a2a-go/v2/a2a"
	client10 "github.com/a2aproject/a2a-go/v2/a2aclient"
	card10 "github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Every bearer in these tests begins so, which lets one search find any of them.
const agentBearer = "s3cret-for-the-agent"

var replies = []string{"Oslo", "Ada", "Nobody else"}

// A caller is the user's agent: the official MCP client, calling the a2a tools.
type caller struct {
	t       *testing.T
	session *mcp.ClientSession
}

type a2aArgs struct {
	URL     string `json:"agent_card_url,omitempty"`
	Bearer  string `json:"bearer,omitempty"`
	Message string `json:"message,omitempty"`
	TaskID  string `json:"task_id,omitempty"`
}

type a2aData struct {
	State, Prompt    string
	TaskID           string `json:"task_id"`
	Result           json.RawMessage
	Valid, Streaming bool
	Versions         []string `json:"protocol_versions"`
}

func newCaller(t *testing.T, transport mcp.Transport) caller {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "0"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	t.Cleanup(func() { session.Close() })
	return caller{t, session}
}

// stdioCaller starts a server of its own, whose log must hold no bearer.
func stdioCaller(t *testing.T) caller {
	var log strings.Builder
	cmd := exec.Command(binary, "mcp", "serve", "--allow", "network", "--repo-root", t.TempDir())
	cmd.Stderr = &log
	t.Cleanup(func() {
		if strings.Contains(log.String(), agentBearer) {
			t.Errorf("the bearer is in the log:\n%s", &log)
		}
	})
	return newCaller(t, &mcp.CommandTransport{Command: cmd})
}

// try calls a tool, whose reply must hold no bearer.
func (c caller) try(tool string, args a2aArgs) (text string, failed bool) {
	c.t.Helper()
	result, err := c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
	check(c.t, err)
	whole, err := json.Marshal(result)
	check(c.t, err)
	if strings.Contains(string(whole), agentBearer) {
		c.t.Errorf("the bearer is in the reply of %s: %s", tool, whole)
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

// call calls a tool that must succeed and, if a state is given, report it.
func (c caller) call(tool string, args a2aArgs, state string) a2aData {
	c.t.Helper()
	text, failed := c.try(tool, args)
	var payload struct{ Analysis a2aData }
	if err := json.Unmarshal([]byte(text), &payload); err != nil || failed || state != "" && payload.Analysis.State != state {
		c.t.Fatalf("%s: want the state %q, got %s", tool, state, text)
	}
	return payload.Analysis
}

func (c caller) wantQuestion(n int) (taskID string) {
	c.t.Helper()
	got := c.call("a2a_wait_turn", a2aArgs{}, "turn")
	if !strings.HasPrefix(got.Prompt, questions[n]) {
		c.t.Fatalf("question %d is %q, want %q", n, got.Prompt, questions[n])
	}
	return got.TaskID
}

// finish answers every question, and checks that one task heard the opener and the replies, in order.
func (c caller) finish(opener string) {
	c.t.Helper()
	for n, reply := range replies {
		c.wantQuestion(n)
		// The 0.3 SDK shows a question just before it can take the answer. It refuses one that comes in between.
		time.Sleep(50 * time.Millisecond)
		c.call("a2a_send", a2aArgs{Message: reply}, "")
		if text, _ := c.try("a2a_wait_turn", a2aArgs{}); strings.Contains(text, `"can_resend":true`) {
			c.call("a2a_send", a2aArgs{Message: reply}, "")
		}
	}
	want := "Booked: " + opener + ", " + strings.Join(replies, ", ") + "."
	if got := c.call("a2a_wait_turn", a2aArgs{}, "done"); strings.Count(string(got.Result), want) != 1 {
		c.t.Errorf("the result is %s, want %q once", got.Result, want)
	}
}

// A peer is an agent, and how a caller reaches it.
type peer struct {
	*agent
	version, method string
	streaming       bool
	address         a2aArgs
}

// eachPeer runs a test against each SDK, streaming and not, directly and behind a proxy.
func eachPeer(t *testing.T, test func(t *testing.T, p peer)) {
	for _, s := range sdks {
		for method, streaming := range map[string]bool{s.send: false, s.stream: true} {
			for _, route := range []string{"direct", "proxy"} {
				t.Run(fmt.Sprintf("%s/streaming=%v/%s", s.version, streaming, route), func(t *testing.T) {
					t.Parallel()
					a := startAgent(t, s, streaming)
					address := a2aArgs{URL: a.url + cardPath}
					if route == "proxy" {
						address = a2aArgs{URL: a.behindProxy(t, agentBearer), Bearer: agentBearer}
					}
					test(t, peer{a, s.version, method, streaming, address})
				})
			}
		}
	}
}

func (p peer) opening(message string) a2aArgs {
	p.address.Message = message
	return p.address
}

func TestA2AConversation(t *testing.T) {
	eachPeer(t, func(t *testing.T, p peer) {
		c := stdioCaller(t)
		if got := c.call("a2a_validate", p.address, ""); !got.Valid || got.Streaming != p.streaming || !slices.Equal(got.Versions, []string{p.version}) {
			t.Errorf("the card was judged %+v", got)
		}
		c.call("a2a_connect", p.opening("A trip"), "")
		c.finish("A trip")
		if text, failed := c.try("a2a_send", a2aArgs{Message: replies[0]}); !failed {
			t.Errorf("a reply after the end was taken: %s", text)
		}
		c.call("a2a_leave", a2aArgs{}, "")
		p.wantOnce(t, p.method, append([]string{"A trip"}, replies...)...)
		p.wantCancelled(t)
	})
}

func TestA2ALeaveCancelsAWaitingTask(t *testing.T) {
	eachPeer(t, func(t *testing.T, p peer) {
		c := stdioCaller(t)
		c.call("a2a_connect", p.opening("A trip"), "")
		c.wantQuestion(0)
		c.call("a2a_leave", a2aArgs{}, "")
		p.wantCancelled(t, "A trip")
		c.call("a2a_status", a2aArgs{}, "idle")
	})
}

func TestA2AAnotherServerResumesATask(t *testing.T) {
	eachPeer(t, func(t *testing.T, p peer) {
		first, second := stdioCaller(t), stdioCaller(t)
		first.call("a2a_connect", p.opening("A trip"), "")
		p.address.TaskID = first.wantQuestion(0)
		second.call("a2a_connect", p.address, "")
		second.finish("A trip")
	})
}

func TestA2AWrongBearerIsReportedAndNotQuoted(t *testing.T) {
	address := a2aArgs{URL: startAgent(t, sdks[0], true).behindProxy(t, agentBearer), Bearer: agentBearer + "-expired"}
	if text, failed := stdioCaller(t).try("a2a_connect", address); !failed || !strings.Contains(text, "401") {
		t.Errorf("got %s", text)
	}
}

func TestA2ACallersOverHTTPHaveTheirOwnConversations(t *testing.T) {
	s, a := newSite(t), startAgent(t, sdks[1], true)
	base := s.serve(t, nil, "--allow", "network", "--allow-host", a.host())
	signIn := func() caller {
		key := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: s.createKey(t, "editor", "1h").Key})
		return newCaller(t, &mcp.StreamableClientTransport{Endpoint: base + "/mcp", HTTPClient: oauth2.NewClient(t.Context(), key)})
	}
	stays, leaves := signIn(), signIn()
	stays.call("a2a_connect", a2aArgs{URL: a.url, Bearer: agentBearer, Message: "A trip"}, "")
	leaves.call("a2a_status", a2aArgs{}, "idle")
	if text, failed := leaves.try("a2a_send", a2aArgs{Message: "Rome"}); !failed {
		t.Errorf("one caller answered for another: %s", text)
	}
	leaves.call("a2a_connect", a2aArgs{URL: a.url, Bearer: agentBearer, Message: "A cruise"}, "")
	leaves.wantQuestion(0)
	leaves.call("a2a_leave", a2aArgs{}, "")
	stays.finish("A trip")
	a.wantCancelled(t, "A cruise")

	if text, failed := stays.try("a2a_validate", a2aArgs{URL: startAgent(t, sdks[1], true).url}); !failed || !strings.Contains(text, "--allow-host") {
		t.Errorf("an agent outside --allow-host: %s", text)
	}
}

// Each SDK reads our card, builds a client from it, and with that reaches the agent that --url named.
func TestA2ASDKsAcceptOurCard(t *testing.T) {
	root := example(t)
	publish := func(t *testing.T, a *agent) string {
		card := pipe(t, []string{binary, "a2a", "card", "--url", a.url + rpcPath, "--repo-root", root}, nil)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, card) }))
		t.Cleanup(server.Close)
		return server.URL
	}
	t.Run("0.3", func(t *testing.T) {
		a := startAgent(t, sdks[0], false)
		card, err := card03.DefaultResolver.Resolve(t.Context(), publish(t, a))
		check(t, err)
		client, err := client03.NewFromCard(t.Context(), card)
		check(t, err)
		_, err = client.SendMessage(t.Context(), &a2a03.MessageSendParams{Message: a2a03.NewMessage(a2a03.MessageRoleUser, a2a03.TextPart{Text: "A trip"})})
		check(t, err)
		a.wantOnce(t, sdks[0].send, "A trip")
	})
	t.Run("1.0", func(t *testing.T) {
		a := startAgent(t, sdks[1], false)
		card, err := card10.DefaultResolver.Resolve(t.Context(), publish(t, a))
		check(t, err)
		client, err := client10.NewFromCard(t.Context(), card)
		check(t, err)
		_, err = client.SendMessage(t.Context(), &a2a10.SendMessageRequest{Message: a2a10.NewMessage(a2a10.MessageRoleUser, a2a10.NewTextPart("A trip"))})
		check(t, err)
		a.wantOnce(t, sdks[1].send, "A trip")
	})
}
