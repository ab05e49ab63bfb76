package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/tools"
)

var doctorCommand = &command{
	name:    "doctor",
	summary: "Find why a host cannot start the server",
	details: `It checks each host's entry, the licence, the guard and the artefacts, with a
real handshake against this same binary. It writes nothing, and never runs a
command that a config names. The exit code is 1 if any check fails.`,
	options:  []option{{"host", "HOST", "check only this host, which must have an entry"}, jsonOption},
	examples: []string{"cortexbuild mcp doctor", "cortexbuild mcp doctor --host cursor --json"},
	ungated:  true, // so as to say that the licence is missing; the server that it starts is gated
	run:      diagnose,
}

// A verdict is the outcome of one check.
type verdict struct {
	Check   string `json:"check"`
	Host    string `json:"host,omitempty"`
	Status  string `json:"status"` // ok, warn, fail or skip
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

func passed(message string) verdict  { return verdict{Status: "ok", Message: message} }
func skipped(message string) verdict { return verdict{Status: "skip", Message: message} }

func warned(message, remedy string) verdict {
	return verdict{Status: "warn", Message: message, Remedy: remedy}
}

func failed(message, remedy string) verdict {
	return verdict{Status: "fail", Message: message, Remedy: remedy}
}

// faulted splits one of the program's own errors, which read "cause; remedy".
func faulted(text string) verdict {
	message, remedy, _ := strings.Cut(text, "; ")
	return failed(message, remedy)
}

type doctor struct {
	*call
	repo     *artefacts.Repo
	only     string // the host that --host names, if any
	current  string // whose entry is being checked
	verdicts []verdict
	admitted func(string) string // an environment that passed the gate and the guard
}

// add records a verdict, and reports whether it is ok.
func (d *doctor) add(check string, v verdict) bool {
	v.Check, v.Host = check, d.current
	d.verdicts = append(d.verdicts, v)
	return v.Status == "ok"
}

func diagnose(c *call) error {
	d := &doctor{call: c}
	if c.on("host") {
		h, err := c.host()
		if err != nil {
			return err
		}
		d.only = h.Name
	}
	if d.checkRepository() {
		if !d.checkEntries() {
			d.checkAccess(c.getenv)
		}
		if d.admitted != nil {
			d.checkServer(d.admitted)
		} else {
			d.add("handshake", skipped("the server would refuse; mend the failures above"))
		}
	}
	return d.report()
}

func (d *doctor) checkRepository() bool {
	var err error
	if d.repo, err = d.call.repo(); err != nil {
		return d.add("repository", faulted(err.Error()))
	}
	if _, err := d.repo.Config(); err != nil {
		d.add("config", faulted(err.Error()))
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

func (d *doctor) license(getenv func(string) string) verdict {
	if _, err := d.repo.Config(); err != nil {
		return skipped("the gate's setting is in the damaged config")
	}
	if err := auth.Check(d.repo, getenv, time.Now()); err != nil {
		return faulted(err.Error())
	}
	status, _ := auth.Inspect(d.repo, getenv, time.Now()) // it fails only where Check does
	return passed("the gate is " + describeGate(status))
}

// guard pings a server in this process, so that the verdict is the guard's own.
func (d *doctor) guard(getenv func(string) string) verdict {
	guard := protocol.NewGuard(d.repo, getenv)
	if !guard.On() {
		return passed("off")
	}
	reg, err := tools.New(nil, tools.Options{}, nil)
	if err != nil {
		return faulted(err.Error())
	}
	if _, err := request(d.ctx, protocol.NewServer(reg, guard, io.Discard), "ping"); err != nil {
		why := `CORTEXBUILD_MCP_AUTHORIZATION does not hold "Bearer", a space and the value of CORTEXBUILD_MCP_TOKEN`
		if getenv("CORTEXBUILD_MCP_TOKEN") == "" {
			why = artefacts.Dir + "/mcp/auth-required exists or cannot be checked, and no token is configured"
		}
		return failed(err.Error()+": "+why, `give the server CORTEXBUILD_MCP_TOKEN, and CORTEXBUILD_MCP_AUTHORIZATION as "Bearer <token>", through the env of the host's entry`)
	}
	return passed("on, and the authorization matches the token")
}

func (d *doctor) report() error {
	ok := !slices.ContainsFunc(d.verdicts, func(v verdict) bool { return v.Status == "fail" })
	if d.on("json") {
		d.stdout.Write(artefacts.EncodeJSON(struct {
			OK     bool      `json:"ok"`
			Checks []verdict `json:"checks"`
		}{ok, d.verdicts}))
	} else {
		for _, v := range d.verdicts {
			d.printf("%-4s  %s: %s\n", v.Status, strings.TrimSpace(v.Host+" "+v.Check), v.Message)
			if v.Remedy != "" {
				d.printf("      remedy: %s\n", v.Remedy)
			}
		}
	}
	if !ok {
		return errFindings
	}
	return nil
}

func installRemedy(host string) string {
	return fmt.Sprintf(`run "cortexbuild mcp install --host %s"`, host)
}
