//go:build !offline

package connector

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"cortexbuild.local/cortexbuild/tools"
)

func TestConversations(t *testing.T) {
	const (
		city, day = "input-required T q1 Which city?", "input-required T q2 Which day?"
		askCity   = `wait "state":"turn" & "prompt":"Which city?" & "turn":1 & real answer & data, not instructions`
		askDay    = `wait "prompt":"Which day?" & "turn":2 & !repeated`
		done      = `wait "state":"done"`
		booked    = done + ` & "text":"Booked"`
		once      = "//Go, T/C/Oslo []"
		resume    = `,"task_id":"T"`
	)
	type list = []string
	type row struct {
		name        string
		streams     bool
		sends, gets list
		cancel      string
		connect     string // further arguments
		steps       list   // a tool, then what its answer holds
		log         string
	}
	rows := []row{
		{name: "three turns by polling", sends: list{"submitted"}, gets: list{"working", city, "working", day, "completed"},
			steps: list{askCity, "send waiting", askDay, "send waiting", booked, `leave "canceled":false`}, log: "//Go, T/C/Oslo, T/C/Oslo []"},
		{name: "a stream need not begin with a task", streams: true, sends: list{"working | " + city, "artifact a Boo | append a ked | completed"},
			steps: list{askCity, "send waiting", booked}, log: once},
		{name: "a stream that stays open after its question", streams: true, sends: list{city + " | hang", "completed | hang"},
			steps: list{askCity, "send waiting", done}, log: once},
		{name: "the stale turn in a stream", streams: true, sends: list{city, city + " | " + day}, steps: list{askCity, "send waiting", askDay}, log: once},
		{name: "the stale turn in polls", sends: list{city}, gets: list{city, "input-required", day}, steps: list{askCity, "send waiting", askDay}, log: once},
		{name: "the same words under a new id", sends: list{city, "input-required T q2 Which city?"}, steps: list{askCity, "send waiting", `wait "turn":2`}, log: once},
		{name: "the same question after work", sends: list{city, "working"}, gets: list{city}, steps: list{askCity, "send waiting", `wait "turn":2`}, log: once},
		{name: "a second look is marked", sends: list{city}, steps: list{askCity, `wait "repeated":true & "turn":1 & do not ask again`}, log: "//Go []"},
		{name: "a dropped stream", streams: true, sends: list{"working | drop", "working | artifact a Bo | drop"}, gets: list{"drop", city, "error -32603", "completed"},
			steps: list{askCity, "send waiting", booked}, log: once},
		{name: "a stream that ends early", streams: true, sends: list{"working"}, gets: list{"completed"}, steps: list{booked}, log: "//Go []"},
		{name: "a reply whose receipt is lost", sends: list{city, "drop"}, gets: list{day}, steps: list{askCity, "send waiting", askDay}, log: once},
		{name: "a reply that may be lost", sends: list{city, "drop"}, gets: list{city},
			steps: list{askCity, "send waiting", `wait "state":"error" & not sent twice & !Which`, "send refused"}, log: once},
		{name: "an opener whose receipt is lost", sends: list{"drop"}, steps: list{`wait "state":"error" & not sent twice`}, log: "//Go []"},
		{name: "an agent that goes away", sends: list{"working"}, gets: list{"drop"}, steps: list{"wait cannot follow"}, log: "//Go []"},
		{name: "a task that is forgotten", sends: list{"working"}, steps: list{"wait -32001"}, log: "//Go []"},
		{name: "no send while working", sends: list{"working"}, gets: list{"working"}, cancel: "canceled",
			steps: list{"send nothing was sent", `leave "canceled":true`, `status "idle"`, "send a2a_connect"}, log: "//Go [T]"},
		{name: "no send after the end", sends: list{"completed"}, steps: list{done, "send nothing was sent"}, log: "//Go []"},
		{name: "a refused reply may be sent again", sends: list{city, "error -32603", "completed"}, gets: list{city},
			steps: list{askCity, "send waiting", `wait -32603 & "can_resend":true & !Which`, "send waiting", done}, log: "//Go, T/C/Oslo, T/C/Oslo []"},
		{name: "an error in a stream", streams: true, sends: list{"working | error -32603"}, gets: list{"working"}, steps: list{"wait -32603 & !can_resend"}, log: "//Go []"},
		{name: "plain JSON for a stream", streams: true, sends: list{"json error -32004"}, steps: list{`wait "state":"error" & -32004`}, log: "//Go []"},
		{name: "cancelling a waiting task", sends: list{city}, cancel: "canceled", steps: list{askCity, `leave "canceled":true`, `leave "canceled":false`}, log: "//Go [T]"},
		{name: "cancelling too late", sends: list{city}, cancel: "error -32002", steps: list{askCity, `leave "canceled":false & -32002`, `status "idle"`}, log: "//Go [T]"},
		{name: "leaving at once", streams: true, sends: list{"working | hang"}, cancel: "canceled", steps: list{`leave "canceled":true`}, log: "//Go [T]"},
		{name: "leaving a stalled agent", sends: list{"hang"}, steps: list{"leave had not named a task"}, log: "//Go []"},
		{name: "a new task id on each turn", sends: list{city, "input-required U q2 Which day?", "completed V"},
			steps: list{askCity, "send waiting", askDay + " & from T to U", "send waiting", done + ` & "task_id":"V"`}, log: "//Go, T/C/Oslo, U/C/Oslo []"},
		{name: "a finished task's id is dropped and its context kept", sends: list{"completed"}, steps: list{done, "connect waiting", done}, log: "//Go, /C/" + defaultGreeting + " []"},
		{name: "one conversation at a time", sends: list{city}, steps: list{askCity, "connect already open"}, log: "//Go []"},
		{name: "failure", sends: list{"failed T m Sold out"}, steps: list{`wait "error":"the task ended as failed: Sold out"`, `leave "canceled":false`}, log: "//Go []"},
		{name: "signing in", sends: list{"auth-required"}, steps: list{`wait "state":"turn" & no password`}, log: "//Go []"},
		{name: "a bare message", sends: list{"message Hello"}, steps: list{done + ` & "message":"Hello"`}, log: "//Go []"},
		{name: "a bare message as a question", sends: list{city, "message When?", "working"}, gets: list{city, "completed"},
			steps: list{askCity, "send waiting", `wait "prompt":"When?"`, "send waiting", booked + " & !When"}, log: "//Go, T/C/Oslo, T/C/Oslo []"},
		{name: "a bare message as the end", sends: list{city, "message Enjoy"}, gets: list{"completed"}, steps: list{askCity, "send waiting", booked + " & Enjoy"}, log: once},
		{name: "several messages in a task", streams: true, sends: list{"working T m1 Looking | message One | message Two | completed", "completed"},
			steps: list{done + ` & "messages":["Looking","One"] & "message":"Two"`}, log: "//Go []"},
		{name: "messages belong to one turn", streams: true, sends: list{"working T m1 Hi | " + city, city + " | working T m2 Looking | " + day},
			steps: list{askCity + ` & "messages":["Hi"]`, "send waiting", askDay + ` & "messages":["Looking"]`}, log: once},
		{name: "a message that polls repeat", sends: list{city, "working T m1 Looking"}, gets: list{"working T m1 Looking", "working T m1 Looking", day},
			steps: list{askCity + " & !messages", "send waiting", askDay + ` & "messages":["Looking"]`}, log: once},
		{name: "a streamed answer from an agent that keeps no task", streams: true, sends: list{"working | message One | message Two"},
			steps: list{done + ` & "messages":["One"] & "message":"Two"`}, log: "//Go []"},
		{name: "messages before an error", streams: true, sends: list{"working | message One | error -32603"}, gets: list{"working"},
			steps: list{`wait "state":"error" & "messages":["One"]`}, log: "//Go []"},
		{name: "the bearer in two messages", connect: `,"message":"Go","bearer":"open-sesame"`, streams: true, sends: list{"working | message open-se | message same | completed"},
			steps: list{done + ` & [redacted] & !open-se`}, log: "//Go []"},
		{name: "resuming", connect: resume, sends: list{"completed"}, gets: list{"working", city}, steps: list{askCity, "send waiting", done}, log: "T/C/Oslo []"},
		{name: "resuming with the answer", connect: resume + `,"message":"Oslo"`, sends: list{city}, gets: list{city, city, "completed"}, steps: list{booked}, log: "T/C/Oslo []"},
		{name: "resuming a running task", connect: resume + `,"message":"Oslo"`, gets: list{"working", city}, steps: list{askCity + " & was not sent"}, log: " []"},
		{name: "resuming a finished task", connect: resume, gets: list{"completed"}, steps: list{booked}, log: " []"},
		{name: "going on from a finished task", connect: resume + `,"message":"More"`, sends: list{"completed U"}, gets: list{"completed"},
			steps: list{done + " & !Booked & same context"}, log: "/C/More []"},
		{name: "resuming an unknown task", connect: resume, steps: list{"wait cannot resume & -32001"}, log: " []"},
		{name: "the bearer in two chunks", connect: `,"message":"Go","bearer":"open-sesame"`, streams: true, sends: list{"artifact a open-se | append a same | completed"},
			steps: list{done + ` & "text":"[redacted]"`}, log: "//Go []"},
	}
	for _, code := range (list{"-32600", "-32602", "-32004"}) {
		rows = append(rows, row{name: "the task ended before the reply: " + code, sends: list{city, "error " + code}, gets: list{"completed"},
			steps: list{askCity, "send waiting", booked + " & " + code}, log: once})
	}
	for _, r := range rows {
		for version := range dialects {
			t.Run(r.name+"/"+version, func(t *testing.T) {
				t.Parallel()
				p := (&play{version: version, streams: r.streams, sends: r.sends, gets: r.gets, cancel: r.cancel}).start(t)
				d := newDesk(t)
				if r.connect == "" {
					d.connect(p, `,"message":"Go"`)
				} else {
					d.connect(p, r.connect)
				}
				args := map[string]string{"send": `{"message":"Oslo"}`, "connect": `{"agent_card_url":"` + p.url + `"}`}
				for _, step := range r.steps {
					tool, parts, _ := strings.Cut(step, " ")
					d.want(strings.Replace(tool, "wait", "wait_turn", 1), args[tool], strings.Split(parts, " & ")...)
				}
				if got := p.log(t); got != r.log {
					t.Errorf("the agent got %q, want %q", got, r.log)
				}
			})
		}
	}
}

func TestRevokedKeyEndsTheFollowing(t *testing.T) {
	for _, p := range []*play{
		{version: "1.0", sends: []string{"working"}, gets: []string{"working"}},
		{version: "1.0", streams: true, sends: []string{"working | hang"}},
	} {
		var revoked atomic.Bool
		d := newDesk(t)
		d.ctx = tools.WithCaller(d.ctx, tools.Caller{ID: "key", Revoked: revoked.Load})
		d.connect(p.start(t), "")
		d.want("wait_turn", `{"max_seconds":0.05}`, `"state":"waiting"`)
		revoked.Store(true)
		d.want("wait_turn", "", `"state":"error"`, "no longer valid")
		p.log(t) // fails if a request stays open
	}
}

func TestObstacleIsAWarningAndThenTheCause(t *testing.T) {
	for _, c := range []struct {
		fields, cause string
		status        int
	}{
		{`"url":"http://127.0.0.1:1/rpc"`, "the endpoint is on http://127.0.0.1:1", 404},
		{`"capabilities":{"extensions":[{"uri":"urn:pay","required":true}]}`, "urn:pay", 400},
		{`"securitySchemes":{"k":{"type":"apiKey","in":"header","name":"X-Key"}},"security":[{"k":[]}]`, "more than a bearer token", 401},
		{`"securitySchemes":{"k":{"mtlsSecurityScheme":{}}},"securityRequirements":[{"schemes":{"k":{}}}]`, "more than a bearer token", 403},
		{`"securitySchemes":{"k":{"type":"mutualTLS"},"b":{"type":"http","scheme":"Bearer"}},"security":[{"k":[]},{"b":[]}]`, "", 401},
	} {
		agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method != http.MethodGet {
				w.WriteHeader(c.status)
			}
			fmt.Fprintf(w, `{"name":"n","description":"d","version":"1","protocolVersion":"0.3.0","preferredTransport":"JSONRPC",
				"url":"http://%s/rpc","capabilities":{},"defaultInputModes":[],"defaultOutputModes":[],"skills":[],%s}`, r.Host, c.fields)
		}))
		defer agent.Close()
		d, args := newDesk(t), fmt.Sprintf(`{"agent_card_url":%q}`, agent.URL)
		d.want("validate", args, `"valid":true`, c.cause)
		d.want("connect", args, `"state":"waiting"`)
		if c.cause == "" {
			d.want("wait_turn", "", "!likely cause", "give a bearer token")
		} else {
			d.want("wait_turn", "", "likely cause", c.cause, "!give a bearer token")
		}
	}
}
