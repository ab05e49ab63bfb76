package load

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// private stands in for the system's nginx.conf, and keeps every file under the test's own prefix.
const private = `daemon off;
pid nginx.pid;
events { worker_connections 768; }
http {
    log_format upstreams $upstream_addr;
    access_log access.log upstreams;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    include cortexbuild.conf;
}
`

// cluster is nginx and two replicas, which share a repository and a key file.
type cluster struct {
	dir, binary, repo, keys string
	front                   string // nginx's address
	addresses               [2]string
	replicas                [2]*process
}

func startCluster(t *testing.T) *cluster {
	dir := t.TempDir()
	free := freeAddresses(t, 3)
	c := &cluster{
		dir: dir, binary: filepath.Join(dir, "cortexbuild"), repo: filepath.Join(dir, "repo"), keys: filepath.Join(dir, "keys.json"),
		front: free[0], addresses: [2]string(free[1:]),
	}
	run(t, "go", "build", "-C", "../../..", "-o", c.binary, ".")
	check(t, os.CopyFS(c.repo, os.DirFS("../../example")))
	run(t, c.binary, "assess", "--repo-root", c.repo)
	c.createKey(t, "first")
	c.startReplica(t, 0)
	c.startReplica(t, 1)
	c.startNginx(t)
	return c
}

func (c *cluster) createKey(t *testing.T, name string) string {
	out := run(t, c.binary, "auth", "keys", "create", "--name", name, "--role", "viewer", "--keys", c.keys)
	return find(t, `(cc_[\w-]{43,})`, out)
}

func (c *cluster) startReplica(t *testing.T, i int) {
	c.replicas[i] = start(t, c.addresses[i], c.binary, "mcp", "serve", "--repo-root", c.repo, "--auth", "--keys", c.keys, "--http", c.addresses[i])
}

func (c *cluster) startNginx(t *testing.T) {
	site := find(t, "(?s)```nginx\n(.*?)```", read(t, "../../../docs/http.md"))
	site = strings.NewReplacer("127.0.0.1:8080", c.front, "127.0.0.1:8081", c.addresses[0], "127.0.0.1:8082", c.addresses[1]).Replace(site)
	check(t, os.WriteFile(filepath.Join(c.dir, "cortexbuild.conf"), []byte(site), 0o600))
	check(t, os.WriteFile(filepath.Join(c.dir, "nginx.conf"), []byte(private), 0o600))
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		nginx = "/usr/sbin/nginx" // Debian leaves it off the PATH of all but root
	}
	start(t, c.front, nginx, "-p", c.dir, "-c", "nginx.conf", "-e", "stderr")
}

// retried counts the requests for which nginx tried a second replica.
func (c *cluster) retried(t *testing.T) int {
	return strings.Count(read(t, filepath.Join(c.dir, "access.log")), ",")
}

type process struct {
	cmd *exec.Cmd
	log string // the file that holds its stderr
}

// start runs a server until the test ends, and returns once it listens on address.
func start(t *testing.T, address, program string, args ...string) *process {
	log, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	check(t, err)
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), program, args...)
	// Killing nginx outright would leave its worker running.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stderr, cmd.WaitDelay = log, patience
	check(t, cmd.Start())
	t.Cleanup(func() { cmd.Wait() })
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return &process{cmd, log.Name()}
		}
	}
	t.Fatalf("%s does not listen on %s:\n%s", program, address, read(t, log.Name()))
	return nil
}

// stop sends SIGTERM, and requires a clean exit.
func (p *process) stop(t *testing.T) {
	check(t, p.cmd.Process.Signal(syscall.SIGTERM))
	if err := p.cmd.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}

// resident returns the process's resident memory in MiB.
func (p *process) resident(t *testing.T) float64 {
	kib, err := strconv.Atoi(find(t, `VmRSS:\s+(\d+) kB`, read(t, fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))))
	check(t, err)
	return float64(kib) / 1024
}

// served counts the tool calls in a replica's log.
func (p *process) served(t *testing.T) int {
	return strings.Count(read(t, p.log), "tools/call")
}

func freeAddresses(t *testing.T, n int) (addresses []string) {
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		check(t, err)
		defer l.Close() // only at the end, so that no port is given twice
		addresses = append(addresses, l.Addr().String())
	}
	return addresses
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// find returns what the pattern's first group matches in text.
func find(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return match[1]
}

func read(t *testing.T, file string) string {
	t.Helper()
	data, err := os.ReadFile(file)
	check(t, err)
	return string(data)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
