// Package speed times the built binary over stdio beside servers made with three SDKs, and a floor.
// It holds only a benchmark, which needs Linux, Node.js and "npm ci" in the folder above:
//
//	go test -C testdata/interop ./speed -run '^$' -bench . -benchtime 1x
//
// Begin with BenchmarkServers. client_test.go takes the measures; the other servers are beside it.
package speed

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

var rounds = flag.Int("rounds", 15, "how many times each server takes its turn")

const (
	payloadSize = 8000 // bytes, at least
	inFlight    = 32
	starts      = 5 // in each turn

	warmUp = time.Second // long enough for Node.js to compile its hot code
	timed  = 500 * time.Millisecond
)

// A measure is a column of the table. Its target bounds our figure over the best peer's.
type measure struct {
	name, format string
	higherWins   bool
	target       float64
}

var measures = [...]measure{
	{"start ms", "%.2f", false, 1},
	{"p50 µs", "%.1f", false, 0.25},
	{"calls/s", "%.0f", true, 5},
	{"peak RSS MiB", "%.1f", false, 1},
	{"private MiB", "%.1f", false, 1},
}

type server struct {
	name    string
	command []string
	samples [len(measures)][]float64
}

func BenchmarkServers(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("peak memory is read from /proc")
	}
	if _, err := os.Stat("../node_modules/@modelcontextprotocol/sdk"); err != nil {
		b.Fatal(`run "npm ci" in testdata/interop first`)
	}
	binary, root := build(b, "../../.."), b.TempDir()
	check(b, os.CopyFS(root, os.DirFS("../../example")))
	run(b, binary, "assess", "--repo-root", root)
	j, file := chooseJob(b, binary, root), filepath.Join(b.TempDir(), "payload.json")
	check(b, os.WriteFile(file, j.payload, 0o666))

	ours := &server{name: "cortexbuild", command: []string{binary, "mcp", "serve", "--repo-root", root}}
	peers := []*server{
		{name: "go-sdk", command: []string{build(b, "gosdk"), file}},
		{name: "mcp-go", command: []string{build(b, "mcpgo"), file}},
		{name: "TypeScript SDK", command: []string{"node", "typescript.js", file}},
	}
	floor := &server{name: "floor", command: []string{build(b, "floor"), file}}
	all := slices.Concat([]*server{ours}, peers, []*server{floor})
	for round := range *rounds {
		// Each round begins with another server, so that none always follows the same one.
		for i := range all {
			all[(round+i)%len(all)].turn(b, j)
		}
	}
	fmt.Printf("\nMedians of %d rounds; the payload has %d bytes.\n", *rounds, len(j.payload))
	report(all, ours, peers)
}

// build compiles every Go server alike: static and without debugging data, as a release is.
func build(b *testing.B, dir string) string {
	binary := filepath.Join(b.TempDir(), "server")
	b.Setenv("CGO_ENABLED", "0")
	run(b, "go", "build", "-C", dir, "-trimpath", "-ldflags=-w", "-o", binary, ".")
	return binary
}

// chooseJob asks for just enough of the conformance report to fill the payload.
func chooseJob(b *testing.B, binary, root string) (j job) {
	for limit := 1; len(j.payload) < payloadSize; limit++ {
		args := fmt.Sprintf(`{"detail":true,"limit":%d}`, limit)
		payload := run(b, binary, "mcp", "call", "conformance", "--args", args, "--repo-root", root)
		j = job{`{"name":"conformance","arguments":` + args + `}`, bytes.TrimSpace(payload)}
	}
	return j
}

// turn takes one sample of each measure, in the order of measures.
func (s *server) turn(b *testing.B, j job) {
	var times []float64
	for range starts {
		c, took := start(b, s.command)
		c.stop()
		times = append(times, took.Seconds()*1e3)
	}
	c, _ := start(b, s.command)
	defer c.stop()
	c.verify(j)
	c.rate(j, warmUp)
	for i, sample := range [...]float64{median(times), c.latency(j, timed), c.rate(j, timed), c.memory("VmHWM"), c.memory("RssAnon")} {
		s.samples[i] = append(s.samples[i], sample)
	}
	c.verify(j)
}

func report(all []*server, ours *server, peers []*server) {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer w.Flush()
	for _, m := range measures {
		fmt.Fprint(w, "\t", m.name)
	}
	for _, s := range all {
		fmt.Fprint(w, "\n", s.name)
		for i, m := range measures {
			fmt.Fprintf(w, "\t"+m.format, median(s.samples[i]))
		}
	}
	fmt.Fprint(w, "\nours / best peer")
	for i, m := range measures {
		var theirs []float64
		for _, p := range peers {
			theirs = append(theirs, median(p.samples[i]))
		}
		fmt.Fprint(w, "\t", m.judge(median(ours.samples[i]), theirs))
	}
	fmt.Fprint(w, "\n\n")
}

func (m measure) judge(ours float64, theirs []float64) string {
	ratio := ours / slices.Min(theirs)
	met := ratio <= m.target
	if m.higherWins {
		ratio = ours / slices.Max(theirs)
		met = ratio >= m.target
	}
	if met {
		return fmt.Sprintf("%.2f (meets %g)", ratio, m.target)
	}
	return fmt.Sprintf("%.2f (MISSES %g)", ratio, m.target)
}

func median(samples []float64) float64 {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

func run(b *testing.B, command ...string) []byte {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v", cmd, err)
	}
	return out
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
