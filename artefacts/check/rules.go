package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A rule is one thing that is checked. Its id is what findings, comments, baselines and the configuration call it.
type rule struct {
	id    string
	title string // what it asks for; code scanning shows it as an alert's heading
	help  string // what to do about a finding
}

// ruleTable is every rule. Each has a heading or a row in docs/check-rules.md.
var ruleTable = []rule{
	{"agent", "A persona or skill that an instruction names must exist", "Name the one that took its place, or remove the instruction."},
	{"command", "A command that an instruction names must be defined", "Name a task, package or feature that the build has, or restore it."},
	{"drift", "A rendered file must agree with its sources", `Run "cortexbuild render", or "cortexbuild import" to keep a hand edit.`},
	{"front-matter", "Front matter must have the form that its host reads", "Correct the key or value that the finding names."},
	{"glob", "A rule's glob must match a file, as its host reads it", "Correct the pattern, or remove it."},
	{"hook", "A hook must have the form that its host reads", "Restore the script, or correct the command."},
	{"import", "An @import must lead to a file", "Give the path from the folder of the file that imports it."},
	{"layout", "Each host must get adopted text once, wherever it starts", `Run "cortexbuild remediate apply arrange-host-files".`},
	{"link", "A link must lead to a file, and to a heading that it has", "Correct the target, or remove the link."},
	{"mcp-config", "An MCP configuration must have the form that its host reads", "Correct the entry that the finding names."},
	{"package-manager", "An instruction must name the package manager in use", "Name the manager whose lockfile the project keeps."},
	{"path", "A path that an instruction names must exist", "Give the new path, or remove the instruction."},
	{"persona", "A persona must have the form that its host reads", "Correct the key or value that the finding names."},
	{"secret", "An instruction or configuration file must hold no secret", "Revoke it, and read it from an environment variable."},
	{"silence", "A comment that silences findings must be well formed", "Write cortexbuild-ignore, then any rules or subjects, then -- and the reason."},
	{"size", "An instruction file must fit its host's size cap", "Shorten the file, or move text to a scoped rule."},
	{"skill", "A skill must have the form that its host reads", "Correct the key or value that the finding names."},
	{"symbol", "A symbol that an instruction names must be defined", "Give the name that the code has now, or remove the instruction."},
	{"unloaded", "An instruction file must have a name and place that a host loads", "Rename the file as the finding suggests."},
	{"unreadable", "A file that a check needs must be readable", "Correct the file's syntax, size or permissions."},
	{"version", "A version that an instruction states must agree with the manifests", "State the manifest's version, or leave the version out."},
}

// ruleNamed returns the zero rule for an id that is none.
func ruleNamed(id string) rule {
	if i := slices.IndexFunc(ruleTable, func(r rule) bool { return r.id == id }); i >= 0 {
		return ruleTable[i]
	}
	return rule{}
}

func ruleIDs() (ids []string) {
	for _, r := range ruleTable {
		ids = append(ids, r.id)
	}
	return ids
}

// off is the setting of a rule that gives no findings.
const off = "off"

// A policy gives some rules the severity that the repository's owners chose, or off.
type policy map[string]string

// readPolicy refuses a setting that it does not know, since passing over it could leave a gate open.
func readPolicy(repo *artefacts.Repo) (policy, error) {
	config, err := repo.Config()
	settings := []string{Error, Warning, off}
	for _, id := range slices.Sorted(maps.Keys(config.Check.Rules)) {
		fault := &artefacts.Error{Path: artefacts.ConfigPath}
		switch setting := config.Check.Rules[id]; {
		case ruleNamed(id).id == "":
			fault.Cause, fault.Remedy = fmt.Sprintf("check has no rule %q", id), "use one of "+strings.Join(ruleIDs(), ", ")
		case !slices.Contains(settings, setting):
			fault.Cause, fault.Remedy = fmt.Sprintf("the rule %q is set to %q", id, setting), "use one of "+strings.Join(settings, ", ")
		default:
			continue
		}
		return nil, fault
	}
	return config.Check.Rules, err
}

func (p policy) apply(findings []Finding) []Finding {
	for i, f := range findings {
		if severity, set := p[f.Rule]; set {
			findings[i].Severity = severity
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Severity == off })
}
