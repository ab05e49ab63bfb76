package evals

import "cortexbuild.local/cortexbuild/artefacts/internal/data"

// sweLists are a run report's lists of instances. A later row overrides an earlier.
var sweLists = []struct {
	key     string
	outcome outcome
}{
	{"submitted_ids", failed},
	{"unresolved_ids", failed},
	{"empty_patch_ids", failed},
	{"error_ids", failed},
	{"incomplete_ids", skipped}, // in the data set, but not submitted
	{"resolved_ids", passed},
}

// readSWEBench reads a run's report or an instance's, and says whether root was either.
func (r *Run) readSWEBench(root *data.Node) bool {
	r.Source = "swe-bench"
	outcomes := map[string]outcome{}
	isRun := root.Get("resolved_ids") != nil
	if isRun {
		for _, list := range sweLists {
			for _, id := range root.Get(list.key).Strings() {
				outcomes[id] = list.outcome
			}
		}
	}
	for _, instance := range root.Members() {
		if resolved := instance.Get("resolved").String(); resolved == "true" || resolved == "false" {
			outcomes[instance.Key] = verdict(resolved == "true")
		}
	}
	for id, o := range outcomes {
		r.add(o, id)
	}
	return isRun || len(outcomes) > 0
}
