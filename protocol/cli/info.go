package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/protocol"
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

// An overview is what info found.
type overview struct {
	build
	RepoRoot    string       `json:"repo_root"` // "" outside a repository
	Initialised bool         `json:"initialised"`
	Hosts       []string     `json:"hosts"`
	AgentFiles  []string     `json:"agent_files"`
	Artefacts   []artefact   `json:"artefacts"`
	Personas    []string     `json:"personas"`
	Guard       bool         `json:"guard"`
	LicenseGate *auth.Status `json:"license_gate"` // null if its setting cannot be read
	Problems    []string     `json:"problems"`
}

type artefact struct {
	Path       string `json:"path"`
	Present    bool   `json:"present"`
	CreateWith string `json:"create_with"`
}

var knownArtefacts = []artefact{
	{Path: artefacts.ConfigPath, CreateWith: "cortexbuild init"},
	{Path: rules.LockPath, CreateWith: "cortexbuild render"},
	{Path: assess.ConformancePath, CreateWith: "cortexbuild assess"},
	{Path: assess.GapsPath, CreateWith: "cortexbuild assess"},
	{Path: assess.ProposalsPath, CreateWith: "cortexbuild assess"},
	{Path: assess.RemediationsPath, CreateWith: "cortexbuild assess"},
	{Path: evals.TrendPath, CreateWith: "cortexbuild eval record FILE"},
}

func info(c *call) error {
	repo, err := c.repo()
	if err != nil && !errors.Is(err, errNoRepo) {
		return err
	}
	o := &overview{
		build: thisBuild(), Guard: protocol.NewGuard(repo, c.getenv).On(),
		Hosts: []string{}, AgentFiles: []string{}, Artefacts: []artefact{}, Personas: []string{}, Problems: []string{},
	}
	if o.note(err) {
		o.survey(repo)
	}
	personas, err := rules.Personas(repo)
	o.note(err)
	for _, p := range personas {
		o.Personas = append(o.Personas, p.Name)
	}
	if status, err := auth.Inspect(repo, c.getenv, time.Now()); o.note(err) {
		o.LicenseGate = &status
	}
	if c.on("json") {
		return c.printJSON(o)
	}
	return c.printOverview(o)
}

// note records a problem once, and reports whether there was none.
func (o *overview) note(err error) bool {
	if err != nil && !slices.Contains(o.Problems, artefacts.ErrorText(err)) {
		o.Problems = append(o.Problems, artefacts.ErrorText(err))
	}
	return err == nil
}

func (o *overview) survey(repo *artefacts.Repo) {
	o.RepoRoot, o.Initialised = repo.Dir(), repo.Initialised()
	for _, a := range knownArtefacts {
		a.Present = repo.Exists(a.Path)
		o.Artefacts = append(o.Artefacts, a)
	}
	if tree, err := repo.Walk(); o.note(err) {
		o.Hosts = append(o.Hosts, instructions.UsedHosts(repo, tree)...)
		for _, file := range instructions.Find(tree) {
			o.AgentFiles = append(o.AgentFiles, file.Path)
		}
		slices.Sort(o.AgentFiles)
		o.AgentFiles = slices.Compact(o.AgentFiles)
	}
}

func (c *call) printOverview(o *overview) error {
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
	row("Version", fmt.Sprintf("%s (MCP %s)", o.ServerVersion, strings.Join(o.ProtocolVersions, ", ")))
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
