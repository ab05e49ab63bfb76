// Package doctor finds why a host cannot start the server.
//
// Begin at Run. entry.go reads each host's entry, launch.go works out how that host would start it, and
// handshake.go starts a server; hooks.go checks the installed hooks. The only program that it ever runs
// is this same binary. Survey, in overview.go, only lists what is there.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
)

// Options says what to check, and lends the doctor what only the command line knows.
type Options struct {
	Host   string // check only this host, if set
	Getenv func(string) string
	Open   func() (*artefacts.Repo, error)

	// CheckArguments parses an entry's arguments without running them. It gives ErrNotServe for another command.
	CheckArguments func(args []string, root string, getenv func(string) string) error
}

// ErrNotServe says that an entry's arguments name some command other than the server.
var ErrNotServe = errors.New("they do not start the server")

// A Report holds the checks in the order that they ran.
type Report struct {
	OK     bool      `json:"ok"`
	Checks []Verdict `json:"checks"`
}

// A Verdict is the outcome of one check.
type Verdict struct {
	Check   string `json:"check"`
	Host    string `json:"host,omitempty"`
	Status  string `json:"status"` // ok, warn, fail or skip
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

func passed(message string) Verdict  { return Verdict{Status: "ok", Message: message} }
func skipped(message string) Verdict { return Verdict{Status: "skip", Message: message} }

func warned(message, remedy string) Verdict {
	return Verdict{Status: "warn", Message: message, Remedy: remedy}
}

func failed(message, remedy string) Verdict {
	return Verdict{Status: "fail", Message: message, Remedy: remedy}
}

// failedWith splits one of the program's own errors, which read "cause; remedy".
func failedWith(text string) Verdict {
	message, remedy, _ := strings.Cut(text, "; ")
	return failed(message, remedy)
}

type doctor struct {
	Options
	repo     *artefacts.Repo
	current  string // whose entry is being checked
	verdicts []Verdict
	admitted func(string) string // an environment that passed the gate and the guard
}

// add records a verdict, and reports whether it is ok.
func (d *doctor) add(check string, v Verdict) bool {
	v.Check, v.Host = check, d.current
	d.verdicts = append(d.verdicts, v)
	return v.Status == "ok"
}

// Run makes every check. It writes nothing.
func Run(ctx context.Context, opts Options) Report {
	d := &doctor{Options: opts}
	if d.checkRepository() {
		if !d.checkEntries() {
			d.checkAccess(d.Getenv)
		}
		d.checkHooks()
		if d.admitted != nil {
			d.checkServer(ctx, d.admitted)
		} else {
			d.add("handshake", skipped("the server would refuse; mend the failures above"))
		}
	}
	anyFailed := slices.ContainsFunc(d.verdicts, func(v Verdict) bool { return v.Status == "fail" })
	return Report{OK: !anyFailed, Checks: d.verdicts}
}

func (d *doctor) checkRepository() bool {
	var err error
	if d.repo, err = d.Open(); err != nil {
		return d.add("repository", failedWith(err.Error()))
	}
	if _, err := d.repo.Config(); err != nil {
		d.add("config", failedWith(err.Error()))
	}
	return d.add("repository", passed(d.repo.Dir()))
}

// checkAccess asks the gate and the guard about a server that has this environment.
func (d *doctor) checkAccess(getenv func(string) string) {
	licensed := d.add("license", d.license(getenv))
	if d.add("guard", d.guard(getenv)) && licensed && d.admitted == nil {
		d.admitted = getenv
	}
}

func (d *doctor) license(getenv func(string) string) Verdict {
	if _, err := d.repo.Config(); err != nil {
		return skipped("the gate's setting is in the damaged config")
	}
	if err := auth.Check(d.repo, getenv, time.Now()); err != nil {
		return failedWith(err.Error())
	}
	status, _ := auth.Inspect(d.repo, getenv, time.Now()) // it fails only where Check does
	return passed("the gate is " + status.Gate())
}

func (d *doctor) guard(getenv func(string) string) Verdict {
	guard := protocol.NewGuard(d.repo, getenv)
	if !guard.On() {
		return passed("off")
	}
	if !guard.Allows() {
		cause, _, _ := strings.Cut(guard.Refusal(), "; ")
		return failed("unauthorized: "+cause, `give the server CORTEXBUILD_MCP_TOKEN, and CORTEXBUILD_MCP_AUTHORIZATION as "Bearer <token>", through the env of the host's entry`)
	}
	return passed("on, and the authorization matches the token")
}

func installRemedy(host string) string {
	return fmt.Sprintf(`run "cortexbuild mcp install --host %s"`, host)
}
