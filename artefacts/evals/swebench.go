package evals

import (
	"strconv"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// sweGroups are the groups into which a run's report sorts the instances of its data set.
// Each has a list, GROUP_ids, and most have a count, GROUP_instances.
var sweGroups = map[string]outcome{
	"resolved":          passed,
	"unresolved":        failed,
	"empty_patch":       failed,
	"error":             failed,
	"infra_failure":     failed,
	"ambiguous_failure": failed,
	"incomplete":        skipped, // not submitted
}

// readSWEBench reads a run's report or an instance's, and says whether root was either.
func (c *cases) readSWEBench(root *data.Node) bool {
	c.source = "swe-bench"
	for _, instance := range root.Members() {
		if resolved := instance.Get("resolved").String(); resolved == "true" || resolved == "false" {
			c.add(verdict(resolved == "true"), "", instance.Key)
		}
	}
	if root.Get("resolved_ids") == nil {
		return len(c.byID) > 0
	}
	grouped := map[string]bool{}
	for group, o := range sweGroups {
		for _, id := range root.Get(group + "_ids").Strings() {
			grouped[id] = true
			c.add(o, "", id)
		}
		if o == failed && number(root.Get(group+"_instances")) > 0 {
			c.saysFailed = true
		}
	}
	// --instance_ids narrows the data set, but every prediction is still listed as submitted.
	other := failed
	if total := number(root.Get("total_instances")); total > 0 && total <= len(grouped) {
		other = skipped
	}
	for _, id := range root.Get("submitted_ids").Strings() {
		if !grouped[id] {
			c.add(other, "", id)
		}
	}
	return true
}

// number returns 0 for what is not a whole number.
func number(n *data.Node) int {
	value, _ := strconv.Atoi(n.String())
	return value
}
