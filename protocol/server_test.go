package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/tools"
)

var update = flag.Bool("update", false, "rewrite the replies in testdata/*.txt")

// modern is the _meta of a stateless request.
const modern = `"_meta":{"` + metaVersion + `":"2026-07-28","` + metaCapabilities + `":{}}`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openRepo(t testing.TB, txtar string) *artefacts.Repo {
	repo, err := artefacts.Open(fixture.Dir(t, txtar))
	check(t, err)
	t.Cleanup(func() { repo.Close() })
	return repo
}

// actor is a tool that does as it is told. A call that waits ends when it is cancelled or release is closed.
func actor(name string, effect tools.Effect, release <-chan struct{}) *tools.Tool {
	type arguments struct {
		Do string `json:"do" doc:"What to do." enum:"fail,panic,wait"`
	}
	type result struct {
		Present bool `json:"present"`
	}
	return tools.Define(tools.Tool{Name: name, Title: "Actor", Description: "Acts.", Toolset: "test", Effect: effect},
		func(req *tools.Request, args arguments) (_ result, _ tools.Guidance, err error) {
			req.Repo() // so that the registry keeps no answer, and every call runs
			switch args.Do {
			case "fail":
				err = errors.New(`a.json:3: not "JSON"; fix it`)
			case "panic":
				panic("private detail")
			case "wait":
				select {
				case <-release:
				case <-req.Context.Done():
				}
			}
			return result{true}, tools.Guidance{Summary: "Done."}, err
		})
}

func newServer(t testing.TB, repo *artefacts.Repo, env map[string]string, log io.Writer, all ...*tools.Tool) *Server {
	reg, err := tools.New(repo, tools.Options{Allow: []tools.Effect{tools.Network}}, all)
	check(t, err)
	return NewServer(reg, NewGuard(repo, func(name string) string { return env[name] }), log)
}

// pipe returns all that s says to the input.
func pipe(t testing.TB, s *Server, input string) string {
	var out strings.Builder
	check(t, s.ServeStdio(context.Background(), strings.NewReader(input), &out))
	return out.String()
}

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":{%s}}`+"\n", id, method, params)
}

// converse starts s in a synctest bubble. say sends text, waits until the server can do no more, and returns its output.
func converse(t *testing.T, s *Server) (say func(text string) string) {
	in, host := io.Pipe()
	var out bytes.Buffer
	done := make(chan error)
	go func() { done <- s.ServeStdio(context.Background(), in, &out) }()
	t.Cleanup(func() {
		host.Close()
		check(t, <-done)
	})
	return func(text string) string {
		io.WriteString(host, text)
		synctest.Wait()
		return string(out.Next(out.Len()))
	}
}

// In a transcript, ">" starts a line to send and "<" a reply. $MODERN, $PAYLOAD (the
// registry's answer), $OUTPUT (its schema), $INSTRUCTIONS and $VERSION stand for their text.
func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) <= len(revisions) {
		t.Fatalf("found only %v", files)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			want, err := os.ReadFile(file)
			check(t, err)
			var got strings.Builder
			synctest.Test(t, func(t *testing.T) {
				s := newServer(t, nil, nil, io.Discard, actor("act", tools.Read, nil), actor("save", tools.Write, nil))
				say, shorten := converse(t, s), abbreviations(t, s)
				for line := range strings.Lines(string(want)) {
					if !strings.HasPrefix(line, "< ") {
						got.WriteString(line)
					}
					if text, ok := strings.CutPrefix(line, "> "); ok {
						for reply := range strings.Lines(say(strings.ReplaceAll(text, "$MODERN", modern))) {
							got.WriteString("< " + shorten.Replace(reply))
						}
					}
				}
			})
			if *update {
				check(t, os.WriteFile(file, []byte(got.String()), 0o666))
			} else if got.String() != string(want) {
				t.Errorf("the replies differ; if they are right, run with -update:\n%s", &got)
			}
		})
	}
}

func abbreviations(t *testing.T, s *Server) *strings.Replacer {
	pairs := []string{instructions, "$INSTRUCTIONS", tools.OutputSchema, "$OUTPUT", artefacts.Version, "$VERSION"}
	for _, date := range Revisions() {
		payload, err := s.reg.Read(t.Context(), "cortexbuild://act", date)
		check(t, err)
		pairs = append(pairs, string(payload.JSON), "$PAYLOAD("+date+")", string(payload.Quoted), `"$PAYLOAD(`+date+`)"`)
	}
	return strings.NewReplacer(pairs...)
}

func TestPanicGoesToTheLogOnly(t *testing.T) {
	var log strings.Builder
	out := pipe(t, newServer(t, nil, nil, &log, actor("act", tools.Read, nil)), request(1, "tools/call", `"name":"act","arguments":{"do":"panic"}`))
	if !strings.Contains(out, "-32603") || strings.Contains(out, "private") || !strings.Contains(log.String(), "private detail\ncortexbuild: goroutine") {
		t.Errorf("replied %s and logged %s", out, &log)
	}
}

func TestPrompts(t *testing.T) {
	var log strings.Builder
	s := newServer(t, openRepo(t, `
-- .cortexbuild/personas/scribe.md --
---
description: Writes.
---
Write it down.
-- .cortexbuild/personas/broken.md --
---
description: Never closed.
`), nil, &log)
	for _, c := range []struct{ method, params, want string }{
		{"prompts/list", ``, `"description":"Writes.","arguments":[{"name":"task","title":"Task",`},
		{"prompts/list", modern, `"ttlMs":0`},
		{"prompts/get", `"name":"scribe"`, `{"description":"Writes.","messages":[{"role":"user","content":{"type":"text","text":"Write it down.`},
		{"prompts/get", `"name":"scribe","arguments":{"task":"say \"é\""}`, `say \"é\"`},
		{"prompts/get", `"name":"scribe","arguments":{"task":null}`, `"messages"`},
		{"prompts/get", `"name":"broken"`, `broken.md:`},
	} {
		if got := pipe(t, s, request(1, c.method, c.params)); !strings.Contains(got, c.want) {
			t.Errorf("%s %s: got %s", c.method, c.params, got)
		}
	}
	if !strings.Contains(log.String(), "broken.md") {
		t.Errorf("logged %q", &log)
	}
	if got := pipe(t, newServer(t, nil, nil, io.Discard), request(1, "prompts/get", `"name":"nobody"`)); !strings.Contains(got, "-32602") {
		t.Errorf("got %s", got)
	}
}

// A host sends the list to its model with every message. It may be no longer than that of 0.1.0.
func TestDefaultToolListIsSmall(t *testing.T) {
	s := newServer(t, nil, nil, io.Discard, tools.Builtin()...)
	for _, rev := range revisions {
		input := request(1, "initialize", `"protocolVersion":"`+rev.date+`"`) + request(2, "tools/list", "")
		if rev.stateless {
			input = request(1, "server/discover", modern) + request(2, "tools/list", modern)
		}
		_, list, _ := strings.Cut(pipe(t, s, input), "\n")
		t.Logf("%s: %d bytes", rev.date, len(list))
		if !rev.stateless && len(list) > 14_818 || !strings.Contains(list, `"lessons_stats"`) {
			t.Errorf("%s: %d bytes: %.200s", rev.date, len(list), list)
		}
	}
}

func FuzzServe(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(f, err)
		f.Add(strings.NewReplacer("\n> ", "\n", "$MODERN", modern).Replace(string(text)))
	}
	release := make(chan struct{})
	close(release)
	s := newServer(f, nil, nil, io.Discard, actor("act", tools.Read, release))
	f.Fuzz(func(t *testing.T, input string) {
		out := pipe(t, s, input+"\n"+request(`"last"`, "ping", ""))
		for line := range strings.Lines(out) {
			if !json.Valid([]byte(line)) {
				t.Fatalf("replied %q", line)
			}
		}
		if !strings.Contains(out, `"id":"last","result":{}`) {
			t.Fatal("the server did not go on")
		}
	})
}

func BenchmarkPipelinedCalls(b *testing.B) {
	s := newServer(b, openRepo(b, ""), nil, io.Discard, tools.Builtin()...)
	in := strings.NewReader(strings.Repeat(request(1, "tools/call", `"name":"conformance","arguments":{}`), b.N))
	b.ReportAllocs()
	b.ResetTimer()
	check(b, s.ServeStdio(b.Context(), in, io.Discard))
}
