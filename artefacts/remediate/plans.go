package remediate

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

const replan = `run "cortexbuild assess" to plan again`

// Listed is a plan, and whether it can still be applied.
type Listed struct {
	assess.Plan
	Refusal string `json:"refusal,omitempty"`
}

// List returns every plan.
func List(repo *artefacts.Repo) ([]Listed, error) {
	plans, err := readPlans(repo)
	if err != nil {
		return nil, err
	}
	owners, err := readOwners(repo)
	if err != nil {
		return nil, err
	}
	listed := make([]Listed, len(plans))
	for i, plan := range plans {
		listed[i].Plan = plan
		if _, err := merge(repo, owners, plans[i:i+1]); err != nil {
			listed[i].Refusal = err.Error()
		}
	}
	return listed, nil
}

// readPlans returns the stored plans or, where there is no report, makes them.
func readPlans(repo *artefacts.Repo) ([]assess.Plan, error) {
	var stored assess.Remediations
	switch err := repo.ReadJSON(assess.RemediationsPath, replan, &stored); {
	case err == nil:
		return assess.Applicable(repo, stored)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	reports, err := assess.Run(repo)
	if err != nil {
		return nil, err
	}
	return reports.Remediations.Plans, nil
}

// choose returns the plans with those ids, each once, in the report's order.
func choose(repo *artefacts.Repo, ids []string) ([]assess.Plan, error) {
	plans, err := readPlans(repo)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(plans, func(p assess.Plan) bool { return p.ID == id }) {
			return nil, fmt.Errorf(`there is no plan %q; "cortexbuild remediate list" shows the plans`, id)
		}
	}
	return slices.DeleteFunc(plans, func(p assess.Plan) bool { return !slices.Contains(ids, p.ID) }), nil
}

// merge returns the text that the plans together give each of their files.
func merge(repo *artefacts.Repo, owners *rules.Owners, plans []assess.Plan) ([]artefacts.Change, error) {
	texts, splices := map[string]string{}, map[string][]assess.Splice{}
	for _, plan := range plans {
		if len(plan.Files) == 0 {
			return nil, fmt.Errorf("plan %q changes no file; %s", plan.ID, replan)
		}
		for _, e := range plan.Files {
			text, err := vet(repo, owners, e)
			if err != nil {
				return nil, fmt.Errorf("plan %q cannot be applied: %w; %s", plan.ID, err, replan)
			}
			texts[e.Path], splices[e.Path] = text, append(splices[e.Path], e.Splices...)
		}
	}
	var changes []artefacts.Change
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		text, err := assess.Spliced(texts[name], splices[name])
		if err != nil {
			return nil, &artefacts.Error{Path: name, Cause: "two plans change the same words", Remedy: "apply them one after another"}
		}
		changes = append(changes, artefacts.Change{Path: name, Data: []byte(text)})
	}
	return changes, nil
}

// onlyArranges reports whether an edit sets "arrange" in the config. A plan may change nothing else there.
func onlyArranges(repo *artefacts.Repo, e assess.Edit) bool {
	old, _ := repo.ReadText(artefacts.ConfigPath)
	text, err := assess.Spliced(old, e.Splices)
	return e.Path == artefacts.ConfigPath && err == nil && text == rules.Arranged(old)
}

// vet returns the text that an edit was made for. A stored plan arrives through
// git like any file, so nothing that it says is taken on trust.
func vet(repo *artefacts.Repo, owners *rules.Owners, e assess.Edit) (string, error) {
	if err := owners.Editable(e.Path); err != nil && !onlyArranges(repo, e) {
		return "", err
	}
	raw, err := repo.ReadIfPresent(e.Path)
	if err != nil {
		return "", err
	}
	text, err := artefacts.Decode(e.Path, raw)
	if err != nil {
		return "", err
	}
	action := assess.Modify
	if raw == nil {
		action = assess.Create
	}
	now, err := assess.NewEdit(e.Path, action, text, e.Splices)
	// A plan that is stored without its diff has been given one, unless it no longer fits.
	if e.Diff == "" || now.Action != e.Action || now.SHA256 != e.SHA256 {
		return "", fmt.Errorf("%s, or what the plan rests on, has changed since the plan was made", e.Path)
	}
	// The diff is what a reviewer saw.
	shown := secret.Mask(now.Diff) == secret.Mask(e.Diff)
	if err != nil || !shown || strings.ContainsAny(e.Diff, "\x00\r") {
		return "", fmt.Errorf("its change to %s is damaged, or is not the one that its diff shows", e.Path)
	}
	return text, nil
}
