package assess

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// Remediations is the fixes that follow from facts alone.
type Remediations struct {
	Format int    `json:"format"`
	Plans  []Plan `json:"plans"` // never nil
}

// Plan is one fix, to be applied whole or not at all.
type Plan struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Files []Edit `json:"files"`
}

// The ids of the plans.
const (
	commandsPlan = "name-commands"
	importPlan   = "import-agents-md"
)

const agentsFile = hosts.SharedFile

func planRemediations(f *facts, g Gaps) Remediations {
	plans := []Plan{
		arrangePlan(f),
		{commandsPlan, "Name the project's commands in the instructions", nameCommands(f, g)},
		{importPlan, "Import AGENTS.md for Gemini", importAgents(f)},
	}
	plans = append(append(replacementPlans(f), plans...), lessonPlans(f)...)
	return Remediations{format, slices.DeleteFunc(plans, func(p Plan) bool { return len(p.Files) == 0 })}
}

// importAgents serves Gemini, the one host that does not read AGENTS.md of itself.
// It leaves a rendered AGENTS.md alone, since render writes that one's importers.
func importAgents(f *facts) []Edit {
	const importer = "GEMINI.md"
	unserved := slices.ContainsFunc(f.reach, func(l Reach) bool {
		return len(l.Files) == 0 && hosts.Get(l.Host).Always.Own[0] == importer
	})
	if !unserved || !f.vacant(importer) || f.rendered[agentsFile] != nil || !f.reader.Says(agentsFile) {
		return nil
	}
	return f.edit(importer, Splice{Text: "@./" + agentsFile + "\n"})
}

// arrangePlan lets render move adopted text, if some host loses or doubles it where it is.
func arrangePlan(f *facts) Plan {
	plan := Plan{ID: rules.ArrangePlan, Title: "Arrange the host files, so that each host gets each rule once"}
	if len(rules.LayoutFaults(f.repo)) == 0 {
		return plan
	}
	old := f.text(artefacts.ConfigPath)
	text := rules.Arranged(old)
	if e, err := NewEdit(artefacts.ConfigPath, Modify, old, []Splice{{0, len(old), text}}); err == nil {
		plan.Files = []Edit{e}
	}
	return plan
}
