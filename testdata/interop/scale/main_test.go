// Package scale times the built binary: beside rulesync in render_test.go, ripgrep and codegraph in code_test.go, and against itself on a
// repository ten times as large in growth_test.go. It holds only benchmarks, which fail if a
// command did not do its work, and never because of a time.
//
//	npm ci --ignore-scripts --prefix testdata/interop/scale
//	go test -C testdata/interop ./scale -run '^$' -bench . -benchtime 1x
//
// rulesync needs Node.js 22.12 or later on PATH.
package scale

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// rounds is how often each side of a comparison runs. It is odd, so that the median is one of the runs.
const rounds = 5

// build returns the path of the product, built for this run.
func build(b *testing.B) string {
	binary := filepath.Join(b.TempDir(), "cortexbuild.exe") // Windows needs the suffix, and no other system minds it
	if out, err := exec.Command("go", "build", "-C", "../../..", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("building the binary: %v\n%s", err, out)
	}
	return binary
}

// An outcome is what one command printed, and what it took.
type outcome struct {
	output    string
	wall, cpu time.Duration
}

// run runs a command in dir, with none of the user's settings or tokens, and requires its exit code.
func run(b *testing.B, dir string, exit int, command ...string) outcome {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + b.TempDir()}
	start := time.Now()
	out, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if cmd.ProcessState.ExitCode() != exit {
		b.Fatalf("%s: want exit code %d, got %v\n%.2000s", strings.Join(command, " "), exit, err, out)
	}
	return outcome{string(out), wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

// A side is one of two things to time.
type side struct {
	name string
	run  func() outcome
}

// compare runs two sides in turn, so that a busy machine slows both. It reports
// each one's median, and how many times as long the second took.
func compare(b *testing.B, first, second side) {
	var wall, cpu [2][]time.Duration
	for range rounds * b.N {
		for i, s := range []side{first, second} {
			o := s.run()
			wall[i], cpu[i] = append(wall[i], o.wall), append(cpu[i], o.cpu)
		}
	}
	b.ReportMetric(0, "ns/op") // leaves out the total, which includes the set-up
	b.ReportMetric(1000*median(wall[0]), first.name+"-ms")
	b.ReportMetric(1000*median(wall[1]), second.name+"-ms")
	b.ReportMetric(median(wall[1])/median(wall[0]), "x-wall")
	b.ReportMetric(median(cpu[1])/median(cpu[0]), "x-cpu")
}

// median is in seconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

// files is a repository's texts, by slash path.
type files map[string]string

// write puts the files in a new folder.
func (f files) write(b *testing.B) string {
	root := b.TempDir()
	for name, text := range f {
		name = filepath.Join(root, name)
		check(b, os.MkdirAll(filepath.Dir(name), 0o777))
		check(b, os.WriteFile(name, []byte(text), 0o666))
	}
	return root
}

// holds requires a text to contain each of the parts.
func holds(b *testing.B, text string, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.Fatalf("%q is missing from:\n%.2000s", part, text)
		}
	}
}

func read(b *testing.B, root, name string) string {
	b.Helper()
	content, err := os.ReadFile(filepath.Join(root, name))
	check(b, err)
	return string(content)
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
