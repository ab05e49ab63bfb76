package assess

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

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
