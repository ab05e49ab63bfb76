package speed

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"
)

// A client talks to one server process, and does as little as it can while the clock runs.
type client struct {
	b       *testing.B
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	id      int
	request []byte
}

// start runs a server as a host does, and returns the time from exec to the reply to tools/list.
func start(b *testing.B, command []string) (*client, time.Duration) {
	c := &client{b: b, cmd: exec.CommandContext(b.Context(), command[0], command[1:]...)}
	c.cmd.Stderr = os.Stderr
	out, err := c.cmd.StdoutPipe()
	check(b, err)
	c.out = bufio.NewReaderSize(out, 256<<10)
	c.in, err = c.cmd.StdinPipe()
	check(b, err)

	began := time.Now()
	check(b, c.cmd.Start())
	c.send("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"speed","version":"1"}}`)
	c.receive(0)
	_, err = io.WriteString(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	check(b, err)
	c.send("tools/list", `{}`)
	list := c.receive(0)
	took := time.Since(began)
	if !bytes.Contains(list, []byte(`"result"`)) {
		b.Fatalf("%s: tools/list gave %s", c.cmd, list)
	}
	return c, took
}

func (c *client) stop() {
	check(c.b, c.in.Close())
	check(c.b, c.cmd.Wait())
}

func (c *client) send(method, params string) {
	c.id++
	c.request = fmt.Appendf(c.request[:0], `{"jsonrpc":"2.0","id":%d,"method":"%s","params":%s}`+"\n", c.id, method, params)
	if _, err := c.in.Write(c.request); err != nil {
		c.b.Fatalf("%s: %v", c.cmd, err)
	}
}

// receive returns the next reply, which must have at least so many bytes.
func (c *client) receive(least int) []byte {
	line, err := c.out.ReadSlice('\n')
	if err != nil || len(line) < least {
		c.b.Fatalf("%s: replied %s (%v)", c.cmd, line, err)
	}
	return line
}

// A job is the call that every server is timed on, and its right answer.
type job struct {
	params  string
	payload []byte
}

func (c *client) ask(j job) { c.send("tools/call", j.params) }

// hear checks only a reply's length, which is enough to tell an error from the payload written twice.
func (c *client) hear(j job) []byte { return c.receive(2 * len(j.payload)) }

// verify checks a whole reply: the text byte for byte, and structuredContent by value.
func (c *client) verify(j job) {
	var reply struct {
		ID     int
		Result struct {
			Content           []struct{ Text string }
			StructuredContent any
		}
	}
	var want any
	check(c.b, json.Unmarshal(j.payload, &want))
	c.ask(j)
	line := c.hear(j)
	check(c.b, json.Unmarshal(line, &reply))
	r := reply.Result
	if reply.ID != c.id || len(r.Content) != 1 || r.Content[0].Text != string(j.payload) || !reflect.DeepEqual(r.StructuredContent, want) {
		c.b.Fatalf("%s: the reply is not the payload: %s", c.cmd, line)
	}
}

// latency returns the median time of calls made one after another, in microseconds.
func (c *client) latency(j job, period time.Duration) float64 {
	var times []float64
	for end := time.Now().Add(period); time.Now().Before(end); {
		began := time.Now()
		c.ask(j)
		c.hear(j)
		times = append(times, time.Since(began).Seconds()*1e6)
	}
	return median(times)
}

// rate returns the calls answered per second when each reply is followed by a new request.
func (c *client) rate(j job, period time.Duration) float64 {
	began, first := time.Now(), c.id
	for range inFlight {
		c.ask(j)
	}
	for time.Since(began) < period {
		c.hear(j)
		c.ask(j)
	}
	for range inFlight {
		c.hear(j)
	}
	return float64(c.id-first) / time.Since(began).Seconds()
}

// memory returns a field of the server's status, in MiB.
// The peak that wait4 gives will not do: a child inherits it from this process.
func (c *client) memory(field string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	check(c.b, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	var kib float64
	_, err = fmt.Sscan(rest, &kib)
	check(c.b, err)
	return kib / 1024
}
