package evals

import (
	"cmp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// readPromptfoo counts one case for each test, prompt and provider. results was parsed from text.
func (c *cases) readPromptfoo(text string, results *data.Node) *artefacts.Error {
	c.source = "promptfoo"
	c.saysFailed = number(results.Get("stats", "failures"))+number(results.Get("stats", "errors")) > 0
	for _, row := range results.Get("results").Items {
		success := row.Get("success").String()
		if success != "true" && success != "false" {
			return &artefacts.Error{Line: row.Line, Cause: `this result has no "success" of true or false`,
				Remedy: `record the file that "promptfoo eval -o results.json" writes`}
		}
		// Each repeat of a test gets a position of its own, so a test is known by its definition.
		test := row.Get("testIdx").String()
		if definition := row.Get("testCase"); definition != nil {
			test = artefacts.Digest(text[definition.Start:definition.End])
		}
		// Positions come last, since adding a test changes them.
		c.add(verdict(success == "true"), test+" "+row.Get("promptIdx").String(),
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
