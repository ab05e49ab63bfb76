package scale

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// leaf is a file of Go's src that no other package imports.
const leaf = "cmd/gofmt/simplify.go"

// goSource returns a new copy of a folder of Go's src, as a git repository.
func goSource(b *testing.B, folder string) string {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(b, err)
	root := b.TempDir()
	check(b, os.CopyFS(root, os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src", folder))))
	run(b, root, 0, "git", "init", "-q")
	run(b, root, 0, "git", "add", ".")
	return root
}

// A server is the binary, serving over stdio.
type server struct {
	*testing.B
	pid      int
	requests io.Writer
	replies  *bufio.Reader
}

func serve(b *testing.B, binary, root string) server {
	cmd := exec.CommandContext(b.Context(), binary, "mcp", "serve")
	cmd.Dir, cmd.Env = root, []string{"HOME=" + b.TempDir()}
	in, err := cmd.StdinPipe()
	check(b, err)
	out, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() { cmd.Wait() }) // its error is that the benchmark's end killed it
	return server{b, cmd.Process.Pid, in, bufio.NewReader(out)}
}

// call returns the time until a whole answer, which must hold want.
func (s server) call(tool, arguments, want string) time.Duration {
	for start := time.Now(); ; time.Sleep(time.Second) {
		fmt.Fprintf(s.requests, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{%s}}}`+"\n", tool, arguments)
		reply, err := s.replies.ReadString('\n')
		check(s.B, err)
		if !strings.Contains(reply, `"partial":true`) {
			holds(s.B, reply, want)
			return time.Since(start)
		}
	}
}

// peakMiB needs Linux.
func (s server) peakMiB() float64 {
	status := read(s.B, "/proc", strconv.Itoa(s.pid)+"/status")
	kib, err := strconv.Atoi(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(status)[1])
	check(s.B, err)
	return float64(kib) / 1024
}

var questions = []struct{ name, tool, arguments, want string }{
	{"search", "code_symbols_search", `"query":"parse request"`, "ParseRequestURI"},
	{"get", "code_symbols_get", `"symbol_id":"url.ParseRequestURI"`, "func ParseRequestURI"},
	{"calls", "code_callgraph_neighborhood", `"node_id":"url.ParseRequestURI"`, "readRequest"},
	{"impact", "code_change_impact", `"symbol_id":"http.Server.Shutdown"`, "net/http/serve_test.go"},
	{"context", "code_context", `"task":"close idle connections when the http server shuts down"`, "net/http/server.go"},
}

// BenchmarkLiveCode asks a server about Go's src, which it must first index; and then the shell, beside ripgrep.
func BenchmarkLiveCode(b *testing.B) {
	binary, root := build(b), goSource(b, ".")
	b.Run("server", func(b *testing.B) {
		s, original := serve(b, binary, root), read(b, root, leaf)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(s.call("code_repo_describe", "", "net/http").Seconds(), "first-s")
		for _, q := range questions {
			var warm, edited []time.Duration
			for range 2 * rounds {
				warm = append(warm, s.call(q.tool, q.arguments, q.want))
			}
			for i := range rounds {
				name := fmt.Sprint(q.name, "Added", i)
				check(b, os.WriteFile(filepath.Join(root, leaf), []byte(original+"func "+name+"() { simplify(nil) }\n"), 0o666))
				edited = append(edited, s.call(q.tool, q.arguments, q.want))
				s.call("code_callgraph_neighborhood", `"node_id":"`+leaf+`#simplify"`, name)
			}
			b.ReportMetric(1000*median(warm), q.name+"-warm-ms")
			b.ReportMetric(1000*median(edited), q.name+"-edited-ms")
		}
		b.ReportMetric(s.peakMiB(), "peak-MiB")
	})
	run(b, root, 0, binary, "code", "index")
	for _, symbol := range []string{"url.ParseRequestURI", "http.Server.Shutdown", "fmt/print.go#Sprintf"} {
		name := symbol[strings.LastIndexAny(symbol, ".#")+1:]
		b.Run("shell-"+name, func(b *testing.B) {
			finds := func(command ...string) func() outcome {
				return func() outcome {
					o := run(b, root, 0, command...)
					holds(b, o.output, ".go:", name)
					return o
				}
			}
			compare(b, side{"rg", finds("rg", "-w", name, ".")}, side{"ours", finds(binary, "code", "calls", symbol)})
		})
	}
}

// BenchmarkIndexBesideCodegraph indexes Go's net from nothing. It needs Linux on x86-64.
func BenchmarkIndexBesideCodegraph(b *testing.B) {
	codegraph, err := filepath.Abs("node_modules/@colbymchenry/codegraph-linux-x64/bin/codegraph")
	check(b, err)
	binary, root := build(b), goSource(b, "net")
	check(b, os.WriteFile(filepath.Join(root, "go.mod"), []byte("module net\n"), 0o666))
	anew := func(folder, want string, command ...string) func() outcome {
		return func() outcome {
			check(b, os.RemoveAll(filepath.Join(root, folder)))
			o := run(b, root, 0, command...)
			holds(b, o.output, want)
			return o
		}
	}
	compare(b, side{"ours", anew(".cortexbuild", "Indexed ", binary, "code", "index")},
		side{"codegraph", anew(".codegraph", "Indexed ", "env", "PATH="+os.Getenv("PATH"), "DO_NOT_TRACK=1", "CODEGRAPH_TELEMETRY=0",
			"CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1", codegraph, "init")})
}
