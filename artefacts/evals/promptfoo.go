package evals

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// readPromptfoo counts one case for each test, prompt and provider.
func (r *Run) readPromptfoo(rows *data.Node) *artefacts.Error {
	r.Source = "promptfoo"
	for _, row := range rows.Items {
		success := row.Get("success").String()
		if success != "true" && success != "false" {
			return &artefacts.Error{Line: row.Line, Cause: `this result has no "success" of true or false`,
				Remedy: `record the file that "promptfoo eval -o results.json" writes`}
		}
		// Positions come last, since adding a test changes them.
		r.add(verdict(success == "true"),
			cmp.Or(row.Get("testCase", "description").String(), row.Get("description").String(),
				variables(cmp.Or(row.Get("testCase", "vars"), row.Get("vars"))), "test "+row.Get("testIdx").String()),
			cmp.Or(row.Get("prompt", "label").String(), "prompt "+row.Get("promptIdx").String()),
			cmp.Or(row.Get("provider", "label").String(), row.Get("provider", "id").String()))
	}
	return nil
}

func variables(vars *data.Node) string {
	var pairs []string
	for _, v := range vars.Members() {
		if values := v.Strings(); values != nil {
			pairs = append(pairs, v.Key+"="+strings.Join(values, ","))
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}
