package doctor

import (
	"slices"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/artefacts/evals"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/protocol"
)

// An Overview is what a repository holds, and how a server in it would be guarded.
type Overview struct {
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

// Survey looks at repo, or notes openErr as the reason why there is none. What cannot be read is listed as a problem.
func Survey(repo *artefacts.Repo, openErr error, getenv func(string) string) *Overview {
	o := &Overview{
		Guard: protocol.NewGuard(repo, getenv).On(),
		Hosts: []string{}, AgentFiles: []string{}, Artefacts: []artefact{}, Personas: []string{}, Problems: []string{},
	}
	if o.note(openErr) {
		o.listFiles(repo)
	}
	personas, err := rules.Personas(repo)
	o.note(err)
	for _, p := range personas {
		o.Personas = append(o.Personas, p.Name)
	}
	if status, err := auth.Inspect(repo, getenv, time.Now()); o.note(err) {
		o.LicenseGate = &status
	}
	return o
}

// note records a problem once, and reports whether there was none.
func (o *Overview) note(err error) bool {
	if err != nil && !slices.Contains(o.Problems, artefacts.ErrorText(err)) {
		o.Problems = append(o.Problems, artefacts.ErrorText(err))
	}
	return err == nil
}

func (o *Overview) listFiles(repo *artefacts.Repo) {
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
