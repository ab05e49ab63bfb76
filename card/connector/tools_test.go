//go:build !offline

package connector

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/tools"
)

const question = "input-required T q1 Which city?"

func TestAWaitEnds(t *testing.T) {
	p := (&play{version: "1.0", streams: true, sends: []string{"working | hang"}, cancel: "canceled"}).start(t)
	d := newDesk(t)
	d.want("wait_turn", "", `"state":"idle"`)
	d.connect(p, "")
	d.want("wait_turn", `{"max_seconds":0}`, `"state":"waiting"`)
	d.want("wait_turn", `{"max_seconds":0.02}`, `"state":"waiting"`)

	const long = `{"max_seconds":1e30}`
	cancelled, closing := d, d
	var stop context.CancelFunc
	cancelled.ctx, stop = context.WithTimeout(d.ctx, 20*time.Millisecond)
	defer stop()
	cancelled.want("wait_turn", long, "refused: context")
	closing.ctx = tools.WithClosing(d.ctx, cancelled.ctx.Done())
	closing.want("wait_turn", long, `"state":"waiting"`)

	answers := make(chan string)
	for range 2 {
		go func() { answers <- d.call("wait_turn", long) }()
	}
	if got := <-answers; !strings.Contains(got, `"state":"waiting"`) {
		t.Errorf("the wait that was replaced: %s", got)
	}
	d.want("leave", "", `"state":"idle"`)
	if got := <-answers; !strings.Contains(got, `"state":"idle"`) {
		t.Errorf("the wait that leaving ended: %s", got)
	}
}

func TestATurnHasATimeLimit(t *testing.T) {
	p := (&play{version: "0.3", sends: []string{"working"}, gets: []string{"working"}}).start(t)
	d := newDesk(t)
	d.table.timeouts.turn = 50 * time.Millisecond
	d.connect(p, "")
	d.want("wait_turn", "", "neither asked nor finished within 50ms")
}

func TestARepeatedSendNeverAnswersTheNextQuestion(t *testing.T) {
	p := (&play{version: "0.3", sends: []string{question, "input-required T q2 Which day?"}}).start(t)
	d := newDesk(t)
	d.connect(p, `,"message":"Go"`)
	d.want("wait_turn", "", "Which city?")
	d.want("send", `{"message":" "}`, "blank")
	var sends sync.WaitGroup
	for range 8 {
		sends.Go(func() { d.call("send", `{"message":"Oslo"}`) })
	}
	sends.Wait()
	d.table.find("").running.Wait()
	d.want("send", `{"message":"Oslo"}`, "you have not seen")
	if got := p.log(t); got != "//Go, T/C/Oslo []" {
		t.Errorf("the agent got %s", got)
	}
}

func TestEachCallerHasOneOfABoundedNumberOfConversations(t *testing.T) {
	p := (&play{version: "0.3", sends: []string{question}}).start(t)
	d := newDesk(t)
	for i := range maxConversations {
		d.as(fmt.Sprint(i)).connect(p, "")
	}
	late := d.as("late")
	late.want("status", "", `"state":"idle"`)
	late.want("leave", "", `"canceled":false`)
	late.want("connect", `{"agent_card_url":"`+p.url+`"}`, "its limit")
	d.table.byCaller["7"].used = time.Now().Add(-2 * abandonedAfter)
	late.connect(p, "")
	d.as("7").want("status", "", `"state":"idle"`)
	d.as("8").want("wait_turn", "", "Which city?")
}

func TestNothingOutlivesLeaveOrShutdown(t *testing.T) {
	for how, log := range map[string]string{"leave": "//Go [T]", "shutdown": "//Go []"} {
		p := (&play{version: "1.0", streams: true, sends: []string{"working | hang"}, cancel: "canceled"}).start(t)
		d := newDesk(t)
		d.connect(p, `,"message":"Go"`)
		for !strings.Contains(d.call("wait_turn", `{"max_seconds":0.005}`), "task_id") {
			runtime.Gosched()
		}
		if how == "leave" {
			d.call("leave", "")
		} else {
			d.table.shutdown()
			d.want("connect", `{"agent_card_url":"`+p.url+`"}`, "stopping")
		}
		stacks := make([]byte, 1<<20)
		if stacks = stacks[:runtime.Stack(stacks, true)]; strings.Contains(string(stacks), "(*conversation).exchange") {
			t.Errorf("after %s:\n%s", how, stacks)
		}
		if got := p.log(t); got != log {
			t.Errorf("after %s the agent has %q", how, got)
		}
	}
}

func TestAnswersAreBounded(t *testing.T) {
	const limit = 16000
	long := strings.Repeat("é\x01\"", 10000)
	events := []string{"artifact big " + strings.Repeat("x", maxArtifactBytes/2), "append big END"}
	for i := range 2 * maxArtifacts {
		events = append(events, fmt.Sprintf("artifact %d %s", i, long))
	}
	p := (&play{version: "0.3", streams: true, sends: []string{"input-required T q " + long + "END", strings.Join(events, " | ") + " | completed"}}).start(t)
	d := newDesk(t)
	d.table.timeouts.linger = time.Minute
	d.connect(p, "")
	for _, state := range []string{"turn", "done"} {
		if got := d.want("wait_turn", "", `"state":"`+state, `"truncated":true`, "!END"); len(got) > limit {
			t.Errorf("%s: %d bytes", state, len(got))
		}
		d.want("status", `{"detail":true}`, "END")
		d.call("send", `{"message":"Oslo"}`)
	}
	d.want("status", "", `"total":32`, "the rest was dropped")
}

func TestABadCardIsRefused(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("got %s %s", r.Method, r.URL)
		}
		many := "[" + strings.Repeat("7,", 99) + "7]"
		fmt.Fprintf(w, `{"name":"n","protocolVersion":"0.3.0","url":null,"skills":%s,"defaultInputModes":%[1]s}`, many)
	}))
	defer server.Close()
	d, args := newDesk(t), `{"agent_card_url":"`+server.URL+`"}`
	if got := d.want("validate", args, `"valid":false`, `"fix":`, "first failures"); strings.Count(got, `"status":"fail"`) != maxChecks {
		t.Errorf("got %s", got)
	}
	d.want("connect", args, "refused: the card is not valid", "url: ")
	d.want("status", "", `"state":"idle"`)
}

func TestStalledCardsHoldFewCalls(t *testing.T) {
	arrived, release := make(chan struct{}, 2*maxFetches), make(chan struct{})
	stalled := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		arrived <- struct{}{}
		<-release
		fmt.Fprint(w, "{}")
	}))
	defer stalled.Close()
	p := (&play{version: "0.3", sends: []string{question}}).start(t)
	d, good := newDesk(t), `{"agent_card_url":"`+p.url+`"}`
	var calls sync.WaitGroup
	for range maxFetches {
		calls.Go(func() { d.call("connect", `{"agent_card_url":"`+stalled.URL+`"}`) })
		<-arrived
	}
	for _, tool := range []string{"connect", "validate"} {
		if got := d.call(tool, good); !strings.Contains(got, "refused: nothing was sent: 2 cards") {
			t.Errorf("%s: %s", tool, got)
		}
	}
	if got := d.as("key:1").call("validate", good); !strings.Contains(got, `"valid":true`) {
		t.Errorf("a caller over HTTP: %s", got)
	}
	close(release)
	calls.Wait()
	d.connect(p, "")
}

func TestTheManualShowsARealConversation(t *testing.T) {
	page, err := os.ReadFile("../../docs/a2a.md")
	if err != nil {
		t.Fatal(err)
	}
	sends := []string{question, "input-required T q2 Which day?", "artifact a Booked | completed"}
	p, d := (&play{version: "1.0", streams: true, sends: sends}).start(t), newDesk(t)
	for _, call := range regexp.MustCompile(`(?m)^a2a_(\w+) (.+)\n  (.+)$`).FindAllStringSubmatch(string(page), -1) {
		d.want(call[1], strings.Replace(call[2], "http://127.0.0.1:35063", p.url, 1), `{"analysis":`+call[3]+",")
	}
	if got := p.log(t); got != "//Book a trip, T/C/Oslo, T/C/Friday []" {
		t.Errorf("the agent got %s", got)
	}
}

func TestAContextThatHoldsTheBearerOutlivesItsTask(t *testing.T) {
	p := (&play{version: "0.3", sends: []string{"completed"}}).start(t)
	d := newDesk(t)
	for range 2 {
		d.want("connect", `{"agent_card_url":"`+p.url+`","message":"Go","bearer":"C"}`, "waiting", `!"context_id":"C"`)
		d.want("wait_turn", "", `"state":"done"`, `"context_id":"[redacted]`)
	}
	if got, want := p.log(t), "//Go, /C/Go []"; got != want {
		t.Errorf("the agent got %q, want %q", got, want)
	}
}
