package rules

import (
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// list points a host to each rule that it cannot load by itself.
func (o *output) list() string {
	lines := []string{instructions.ListHeading, instructions.ListIntro}
	for _, s := range o.listed {
		lines = append(lines, s.listLine())
	}
	return strings.Join(lines, "\n\n") // git takes edits of adjacent lines for a conflict
}

func (s *Source) listLine() string {
	text := "- "
	if len(s.Globs) > 0 {
		text += codeSpans(s.Globs...) + ": "
	}
	text += codeSpans(s.Path)
	if s.Description != "" {
		text += " (" + strings.Join(strings.Fields(s.Description), " ") + ")"
	}
	return text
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
