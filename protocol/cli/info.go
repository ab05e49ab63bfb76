package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/protocol/internal/doctor"
)

var infoCommand = &command{
	name:     "info",
	summary:  "Show what was found here: the root, hosts, artefacts, personas, guard and licence gate",
	details:  "A file that cannot be read is listed as a problem, and the rest is still shown.",
	options:  []option{jsonOption},
	examples: []string{"cortexbuild info", "cortexbuild info --json --repo-root /path/to/repo"},
	ungated:  true,
	run:      info,
}

func info(c *call) error {
	repo, err := c.repo()
	if err != nil && !errors.Is(err, errNoRepo) {
		return err
	}
	o := doctor.Survey(repo, err, c.getenv)
	if c.on("json") {
		return c.printJSON(struct {
			build
			*doctor.Overview
		}{thisBuild(), o})
	}
	return c.printOverview(thisBuild(), o)
}

func (c *call) printOverview(b build, o *doctor.Overview) error {
	var rows [][]string
	row := func(label string, lines ...string) {
		if len(lines) == 0 {
			lines = []string{""}
		}
		rows = append(rows, []string{label + ":", cmp.Or(lines[0], "none")})
		for _, line := range lines[1:] {
			rows = append(rows, []string{"", line})
		}
	}
	row("Version", fmt.Sprintf("%s (MCP %s)", b.ServerVersion, strings.Join(b.ProtocolVersions, ", ")))
	row("Repository", o.RepoRoot)
	if o.RepoRoot != "" {
		var states []string
		for _, a := range o.Artefacts {
			if !a.Present {
				a.Path += fmt.Sprintf(" is missing; run %q", a.CreateWith)
			}
			states = append(states, a.Path)
		}
		row("Hosts", strings.Join(o.Hosts, ", "))
		row("Agent files", o.AgentFiles...)
		row("Artefacts", states...)
	}
	row("Personas", strings.Join(o.Personas, ", "))
	row("Guard", map[bool]string{false: "off", true: "on; a host must send the token"}[o.Guard])
	if o.LicenseGate != nil {
		row("Licence gate", o.LicenseGate.Gate())
	}
	row("Problems", strings.Split(strings.Join(o.Problems, "\n"), "\n")...)
	return c.printTable(rows)
}
