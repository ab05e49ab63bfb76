package check

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A script is the shell text of a fence or a code span. What is not shell is
// blanked and never cut, so that an offset in it leads back to the document.
type script struct {
	text     string
	start    int
	labelled bool // its fence says that it is shell
}

// A step is one command of a script.
type step struct {
	project.Call          // its Starts are offsets in the document
	dirs         []string // where it may run, the likeliest first
	moved        bool     // a cd on its own line chose those
}

var (
	prompt = lazy.Compile(`^\s*[$%❯] `)
	// blankToFill is <name>, which a shell would take for two redirections.
	blankToFill = lazy.Compile(`<[\w./][^<>\n]*>`)
	// remark is what people write after a command without making it a comment.
	remark = lazy.Compile(`\s(-|–|—|→|->|=>|//|←|<-)\s.*|\s\s+[A-Z][a-z]+ .*|\s\([A-Za-z~].*`)
	// gloss is a remark in lower case, which Make would take for more targets.
	gloss = lazy.Compile(`^\s*(?:make|task) \S*\w((?:\s\s+|:\s+)[a-z]+ [a-z].*)`)
	// sentenceLike tells "make sure that it builds" from a command.
	sentenceLike = lazy.Compile(`(?i)^\s*(make|just|task)\s.*\b(sure|the|an?|it|is|are|to|of|for|that|this|with|and|changes|edits|your)(\s|$)`)
	refusal      = lazy.Compile(`(?i)❌|✗|\b(bad|wrong|incorrect|don't|do not|never|avoid)\b`)
	changesDir   = lazy.Compile(`^\s*cd\s`)
)

// scripts returns the shell texts of a block.
func (d *document) scripts(b markdown.Block) []script {
	if !b.IsCode() {
		var spans []script
		for _, ref := range b.Refs(d.text) {
			// A single word is a name or a path, and has its own rule.
			if ref.Kind == markdown.Code && strings.Contains(ref.Text, " ") && !strings.Contains(ref.Text, "\n") && !d.spacedPath(ref.Text) {
				spans = append(spans, script{text: shellLine(ref.Text), start: ref.Start})
			}
		}
		return spans
	}
	if len(b.Lines) == 0 || !b.MayBeShell() {
		return nil
	}
	transcript := slices.ContainsFunc(b.Lines, func(l markdown.Line) bool { return prompt.MatchString(l.Text) })
	var text strings.Builder
	start, continued, refused := b.Lines[0].Start, false, false
	for _, l := range b.Lines {
		text.WriteString(blank(d.text[start+text.Len() : l.Start]))
		code, comment, _ := strings.Cut(l.Text, "#")
		if strings.TrimSpace(code) == "" {
			refused = refusal.MatchString(comment)
		}
		if refused || strings.Contains(comment, "❌") || transcript && !continued && !prompt.MatchString(l.Text) {
			text.WriteString(blank(l.Text))
			continue
		}
		text.WriteString(shellLine(l.Text))
		continued = strings.HasSuffix(l.Text, `\`)
	}
	return []script{{text.String(), start, b.IsShell()}}
}

func shellLine(line string) string {
	line = blankToFill.ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat("$", len(s)) })
	if at := remark.FindStringIndex(line); at != nil && !strings.ContainsAny(line[:at[0]], `"'`) && !strings.HasSuffix(line, `\`) {
		line = line[:at[0]] + blank(line[at[0]:])
	}
	if at := gloss.FindStringSubmatchIndex(line); at != nil {
		line = line[:at[2]] + blank(line[at[2]:])
	}
	if code, _, _ := strings.Cut(line, "#"); sentenceLike.MatchString(code) && !strings.ContainsAny(code, `"'=`) {
		return blank(line)
	}
	// People part two commands as they do words.
	if program, _, _ := strings.Cut(strings.TrimSpace(line), " "); program != "" {
		for _, joint := range []string{" /", " +", ",", " or", " then"} {
			line = strings.ReplaceAll(line, joint+" "+program+" ", blank(joint[1:])+"; "+program+" ")
		}
	}
	return prompt.ReplaceAllStringFunc(line, blank)
}

// stanzas cuts a script where a reader would start again from the first
// folder: a fence is as often a menu of commands as a sequence.
func (s script) stanzas() []script {
	var all []script
	from, at, fresh := 0, 0, false
	for line := range strings.Lines(s.text) {
		moves := changesDir.MatchString(line)
		if (fresh || moves) && at > from {
			all, from = append(all, script{text: s.text[from:at], start: s.start + from}), at
		}
		at += len(line)
		fresh = strings.TrimSpace(line) == "" || moves && strings.ContainsAny(line, "&;") && !strings.HasSuffix(line, "\\\n")
	}
	return append(all, script{text: s.text[from:], start: s.start + from})
}

// steps returns a script's commands, each with the folders that it may run in when the script starts in one of bases.
func (d *document) steps(s script, bases []string) []step {
	var steps []step
	index := map[int]int{}
	movedOn := -1
	for i, call := range project.Trace(s.text, ".") {
		for w := range call.Starts {
			call.Starts[w] += s.start
		}
		steps, index[call.Starts[0]] = append(steps, step{Call: call, moved: movedOn == call.Line}), i
		if call.Moves() {
			movedOn = call.Line
		}
	}
	for _, part := range append([]script{s}, s.stanzas()...) {
		for _, base := range bases {
			for _, call := range project.Trace(part.text, base) {
				i, ok := index[part.start+call.Starts[0]]
				if ok && call.Dir != "" && d.tree.HasDir(call.Dir) && !slices.Contains(steps[i].dirs, call.Dir) {
					steps[i].dirs = append(steps[i].dirs, call.Dir)
				}
			}
		}
	}
	return steps
}

// in returns the step as it would be run in dir.
func (s step) in(dir string) project.Call {
	s.Dir = dir
	return s.Call
}

// offsetOf returns where a word's text stands in the document, inside any quotes.
func (d *document) offsetOf(s step, word int, text string) (int, bool) {
	start := s.Starts[word]
	at := strings.Index(d.text[start:min(len(d.text), start+len(s.Words[word])+2)], text)
	return start + max(at, 0), at >= 0
}
