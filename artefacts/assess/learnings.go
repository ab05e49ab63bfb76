package assess

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// lessonPlan, with a digest of a learning's words, names its plan, its proposal and its rule.
const lessonPlan = "lesson-"

// lessonRule matches the name of a rule that such a plan made.
var lessonRule = lazy.Compile(`^` + lessonPlan + `[0-9a-f]{8}$`)

// A learning is a distilled lesson that no rule states yet.
type learning struct {
	id, text string
	at       artefacts.Evidence
}

func (l learning) rule() string  { return instructions.RulesDir + "/" + l.id + ".md" }
func (l learning) title() string { return "Make a rule of the learning " + quoted(l.text) }

// readLessons reads only the repository's own store, so that every clone gives the same reports.
func (f *facts) readLessons() {
	log, err := lessons.For(f.repo, "").Load()
	if err != nil {
		return // for the lessons tools to report; it says nothing of conformance
	}
	f.recurring = log.Recurring()
	records := log.Learnings()
	if len(records) == 0 {
		return
	}
	stated := f.statements()
	seen := map[string]bool{}
	for _, r := range records {
		words := artefacts.OneLine(r.Description)
		text := words
		if surface := artefacts.OneLine(r.Surface); surface != "" && surface != "general" {
			text = "When working on " + surface + ": " + words
		}
		l := learning{fmt.Sprintf("%s%.8s", lessonPlan, artefacts.Digest(sentences(text))), text, artefacts.Evidence{Path: r.Path, Line: r.Line}}
		// Its own rule counts whatever it says by now, so that people may reword it.
		told := !f.vacant(l.rule()) || strings.Contains(stated, sentences(words)) || strings.Contains(stated, sentences(text))
		if words != "" && !seen[l.id] && !told {
			f.learnings = append(f.learnings, l)
		}
		seen[l.id] = true
	}
}

// statements returns the sentences of every rule and instruction file.
func (f *facts) statements() string {
	var all strings.Builder
	for _, file := range f.files {
		if !file.Kind.IsRule() {
			continue
		}
		for _, block := range markdown.Blocks(f.read(file.Path)) {
			if block.Kind == markdown.Comment {
				continue
			}
			var lines []string
			for _, line := range block.Lines {
				lines = append(lines, line.Text)
			}
			all.WriteString(sentences(strings.Join(lines, " ")))
		}
	}
	return all.String()
}

// sentences puts each sentence between line ends, without case or markup, so
// that "Use UTC" is found in "Use **UTC**." and not in "Never use UTC".
func sentences(text string) string {
	text = strings.NewReplacer(`\`, "", "`", "", "*", "").Replace(strings.ToLower(text))
	text = strings.NewReplacer(". ", "\n", "! ", "\n", "; ", "\n").Replace(artefacts.OneLine(text) + " ")
	return "\n" + strings.TrimSpace(text) + "\n"
}

// literal escapes a line so that, in a list item, it starts no block, import, link or comment. Code spans stay.
func literal(line string) string {
	parts := strings.Split(line, "`")
	if len(parts)%2 == 0 || strings.Contains(line, "``") {
		parts = []string{line} // the backticks do not simply pair up
	}
	escape := strings.NewReplacer(`\`, `\\`, "`", "\\`", "@", `\@`, "<", `\<`, "](", `]\(`, "]:", `]\:`)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape.Replace(parts[i])
	}
	line = strings.Join(parts, "`")
	// Digits may start a numbered list, and any block may follow its marker.
	rest := strings.TrimLeft(line, "0123456789")
	if strings.IndexAny(rest, "#>-+*_~.)") == 0 {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

func lessonPlans(f *facts) []Plan {
	var plans []Plan
	for _, l := range f.learnings {
		edit, err := NewEdit(l.rule(), Create, "", []Splice{{Text: "- " + literal(l.text) + "\n"}})
		if err == nil && !secret.In(l.text) {
			plans = append(plans, Plan{l.id, l.title(), []Edit{edit}})
		}
	}
	return plans
}
