package protocol

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/tools"
)

func TestForbiddenExchangeRunsNothing(t *testing.T) {
	s := newServer(t, nil, nil, io.Discard, actor("look", tools.Read, nil), actor("dial", tools.Network, nil))
	batch := "[" + request(1, "tools/call", `"name":"look"`) + "," + request(2, "tools/call", `"name":"dial"`) + "]"
	for readOnly, want := range map[bool]string{true: "-32001", false: `"isError":false`} {
		e := s.Route([]byte(batch), Sender{Headers: &Headers{}, ReadOnly: readOnly})
		if reply, _ := e.Answer(t.Context()); e.Forbidden != readOnly || e.Tool != "dial,look" || strings.Count(string(reply), want) != 2 {
			t.Errorf("read-only %v: %+v gave %s", readOnly, e, reply)
		}
	}
}

func FuzzExchange(f *testing.F) {
	f.Add(request(1, "tools/call", `"name":"dial",`+modern), "2026-07-28", "tools/call", "=?base64?ZGlhbA==?=")
	f.Add("["+request(1, "ping", "")+",1]", "", "", "")
	f.Add(`{"jsonrpc":"2.0","method":"x"}`, "\xff", "", "")
	s := newServer(f, nil, nil, io.Discard, actor("dial", tools.Network, nil))
	f.Fuzz(func(t *testing.T, text, version, method, name string) {
		e := s.Route([]byte(text), Sender{Headers: &Headers{version, method, name}, ReadOnly: true})
		reply, outcome := e.Answer(t.Context())
		if len(reply) > 0 && !json.Valid(reply) || strings.Contains(string(reply), "\n") || (e.Fault != 0 || e.Tool != "") && outcome != "rpc_error" {
			t.Errorf("%+v gave %s: %s", e, outcome, reply)
		}
	})
}
