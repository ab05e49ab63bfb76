package cli

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/protocol/internal/doctor"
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

func diagnose(c *call) error {
	opts := doctor.Options{Getenv: c.getenv, Open: c.repo, CheckArguments: c.checkServeArguments}
	if c.on("host") {
		h, err := c.host()
		if err != nil {
			return err
		}
		opts.Host = h.Name
	}
	report := doctor.Run(c.ctx, opts)
	if c.on("json") {
		c.printJSON(report)
	} else {
		for _, v := range report.Checks {
			c.printf("%-4s  %s: %s\n", v.Status, strings.TrimSpace(v.Host+" "+v.Check), v.Message)
			if v.Remedy != "" {
				c.printf("      remedy: %s\n", v.Remedy)
			}
		}
	}
	return findingsIf(!report.OK)
}

// checkServeArguments returns the error that a server given these arguments would stop with.
func (c *call) checkServeArguments(args []string, root string, getenv func(string) string) error {
	server := &call{getenv: getenv}
	defer server.close()
	err := server.parse(c.top, args)
	if strings.Join(server.path[1:], " ") != "mcp serve" || server.on("help") {
		return doctor.ErrNotServe
	}
	if err = cmp.Or(err, server.checkArgs()); err != nil {
		return err
	}
	server.flags["repo-root"] = []string{root} // the entry's own root has a check of its own
	_, err = server.registry()
	return err
}
