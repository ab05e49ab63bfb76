//go:build linux && amd64

package hosts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const (
	insideArg = "inside"
	hung      = 4 * time.Minute // a run takes seconds on an idle machine
)

// A task is one run of a host. All of it is optional.
type task struct {
	steps []step   // the model's answers, in order, to whichever agent asks
	from  string   // the folder that the host starts in
	args  []string // added to the host's own; on a terminal, in their place
	env   []string
	home  string // from newHome, to keep approvals between runs
	keys  []key  // runs the host on a terminal, and ends it after the last key
}

// A key is pressed once the screen holds the text After. Press is a key's name in tmux, such as Enter, or text.
type key struct{ After, Press string }

// A result is what a host did.
type result struct {
	Turns  []string // the JSON of each request that offered tools
	Output string   // what it printed, or its screens
	Err    string
}

// last returns the last request, which holds the whole conversation.
func (r result) last() string { return r.Turns[len(r.Turns)-1] }

// A job is what the process inside the namespaces is told.
type job struct {
	Command, Env []string
	Dir, Temp    string
	IP           string // the path of that program
	Steps        []step
	Keys         []key
}

// newHome returns a home folder that holds only the host's settings.
func (h *host) newHome(t *testing.T, r repo) string {
	return fixture.Dir(t, strings.ReplaceAll(h.home, "$REPO", r.dir))
}

// run runs the host to its end, in new network and process namespaces and with none of this process's environment.
// The test fails unless the host succeeds and takes every step.
func (h *host) run(t *testing.T, r repo, task task) result {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	// A folder of t.TempDir has too long a name for the sockets that are made in it.
	temp, err := os.MkdirTemp("", "host")
	must(t, err)
	defer os.RemoveAll(temp)

	j := job{Dir: filepath.Join(r.dir, task.from), Temp: temp, Steps: task.steps, Keys: task.keys}
	j.IP, err = exec.LookPath("ip")
	must(t, err)
	j.Command = []string{filepath.Join(modules, h.program)}
	if task.keys == nil {
		j.Command = append(j.Command, h.args...)
	}
	j.Command = append(j.Command, task.args...)
	j.Env = slices.Concat([]string{
		"HOME=" + cmp.Or(task.home, h.newHome(t, r)), "TMPDIR=" + temp, "PATH=" + bin + ":/usr/bin:/bin",
		"LANG=C.UTF-8", "TERM=xterm-256color", "NO_COLOR=1", "SHELL=/bin/bash",
		// The hosts' unpacked and compiled code is kept, which saves ten seconds a run.
		"COPILOT_CACHE_HOME=" + modules + "/.cache/copilot", "NODE_COMPILE_CACHE=" + modules + "/.cache/node",
	}, h.env, task.env)

	cmd := exec.CommandContext(t.Context(), "unshare", "--net", "--pid", "--mount-proc", "--kill-child", self, insideArg)
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{}, strings.NewReader(toJSON(j)), t.Output()
	out, err := cmd.Output()
	must(t, err)
	var res result
	must(t, json.Unmarshal(out, &res))
	if res.Err != "" {
		t.Fatalf("%s: %s\n%s", h.name, res.Err, res.Output)
	}
	if task.keys == nil && len(res.Turns) <= len(task.steps) {
		t.Fatalf("%s asked its model %d times, for %d steps\n%s", h.name, len(res.Turns), len(task.steps), res.Output)
	}
	return res
}

// inside is the first process of the namespaces, so whatever the host leaves running ends with it.
func inside() error {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	interfaces, err := net.Interfaces()
	if err != nil || len(interfaces) != 1 || os.Getpid() != 1 {
		return errors.New("not isolated, so no host was started")
	}
	if out, err := exec.Command(j.IP, "link", "set", "lo", "up").CombinedOutput(); err != nil {
		return fmt.Errorf("starting loopback: %v: %s", err, out)
	}
	listener, err := net.Listen("tcp", modelAddress)
	if err != nil {
		return err
	}
	m := &model{steps: j.Steps}
	http.Handle("/", m)
	serveEchoes()
	go http.Serve(listener, nil)

	ctx, cancel := context.WithTimeout(context.Background(), hung)
	defer cancel()
	var res result
	if j.Keys == nil {
		res.Output, err = j.output(ctx, j.Command...)
	} else {
		res.Output, err = j.onTerminal(ctx)
	}
	if err != nil {
		res.Err = err.Error()
	}
	m.Lock()
	res.Turns = m.turns
	return json.NewEncoder(os.Stdout).Encode(res)
}

func (j job) output(ctx context.Context, command ...string) (string, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = j.Dir, j.Env, time.Second
	out, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // a child of the host still holds the pipe
	}
	return string(out), err
}

// onTerminal presses the keys, and returns the screen as it was before each.
func (j job) onTerminal(ctx context.Context) (screens string, err error) {
	// The default socket would lead to a server outside the namespaces.
	tmux := func(args ...string) (string, error) {
		return j.output(ctx, append([]string{"/usr/bin/tmux", "-S", j.Temp + "/tmux"}, args...)...)
	}
	if out, err := tmux(append([]string{"new-session", "-d", "-x", "150", "-y", "60"}, j.Command...)...); err != nil {
		return out, err
	}
	for _, k := range j.Keys {
		screen := ""
		for screen == "" || !strings.Contains(screen, k.After) {
			now, err := tmux("capture-pane", "-p")
			if err != nil {
				return screens + screen, fmt.Errorf("waiting for %q: %w", k.After, err)
			}
			screen = now
			time.Sleep(time.Second) // a host draws a question before it listens for the answer
		}
		screens += screen
		if _, err := tmux("send-keys", k.Press); err != nil {
			return screens, err
		}
	}
	return screens, nil
}
