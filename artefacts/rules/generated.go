package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// restoreList returns an edited body with the list of rules as we wrote it, so that no line of it is
// taken for a person's. A formatter may have wrapped its lines, or changed their bullets and escapes.
func (st *status) restoreList() (string, error) {
	body := st.disk.body
	if len(st.listed) == 0 {
		return body, nil
	}
	for line := range strings.SplitSeq(st.list(), "\n\n") {
		if hasLines(body, line) {
			continue
		}
		const marks = `[^\pL\pN\n]*`
		reformatted := regexp.MustCompile(`(?im)^` + marks + `(\d+[.)] +)?` + marks + strings.Join(wordsOf(line), `[^\pL\pN]+`) + marks + `(\n[-=]{3,})?$`)
		if body = reformatted.ReplaceAllLiteralString(body, line); hasLines(body, line) {
			continue
		}
		for _, s := range st.listed {
			span := codeSpans(s.Path)
			inRule := slices.ContainsFunc(st.sources, func(rule *Source) bool { return strings.Contains(rule.Body, span) })
			if strings.Contains(line, span) && strings.Contains(body, span) && !inRule {
				return "", st.belongsTo("the line that lists "+s.Path, "its front matter")
			}
		}
	}
	return body, nil
}

// hasLines reports whether text has these whole lines.
func hasLines(text, lines string) bool { return strings.Contains("\n"+text+"\n", "\n"+lines+"\n") }

// belongsTo refuses an edit to text that no source holds.
func (st *status) belongsTo(what, origin string) error {
	return fmt.Errorf(`%s: %s was edited, but it is made from %s; make the edit there, then run "cortexbuild render --force", which keeps a backup`, st.name, what, origin)
}

// listLines returns the paragraphs of every planned list of rules.
func (p *plan) listLines() (lines []string) {
	for _, o := range p.outputs {
		if len(o.listed) > 0 {
			lines = append(lines, strings.Split(o.list(), "\n\n")...)
		}
	}
	return lines
}
