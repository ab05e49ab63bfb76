package ref

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A Step is one command of a code span or a fence.
type Step struct {
	project.Call // its Starts are offsets in the document
	// Moves are the folders that earlier commands may have led to. A fence is as often
	// a menu as a sequence, so there are several: after every cd, and after the last alone.
	Moves  []string
	Pinned bool // the cd is on its own line, so it runs nowhere else
	Script int  // where its span or fence starts
}

var (
	prompt = lazy.Compile(`^\s*([$%❯]|PS[^>]*>) `)
	// blankToFill is <name>, which a shell would take for two redirections.
	blankToFill = lazy.Compile(`<[\w./][^<>\n]*>`)
	// remark is what people write after a command without making it a comment.
	remark = lazy.Compile(`\s(-|–|—|→|->|=>|//|←|<-)\s.*|\s\s+[A-Za-z]+ .*|:\s.*|\s\([A-Za-z~].*|\s[^\x00-\x7f].*`)
	// sentenceLike tells "make sure that it builds" from a command.
	sentenceLike = lazy.Compile(`(?i)^\s*(make|just|task)\s[^#"'=]*\b(sure|the|an?|it|is|are|to|of|for|that|this|with|and|works|changes|edits|your)(\s|$)`)
	windowsPath  = lazy.Compile(`[\w.]\\[\w.]`)
	// leaves matches a command after which the others run in another project, or on another machine.
	leaves = lazy.Compile(`^((npm|pnpm|yarn|bun) (create|init)|composer create-project|git (init|clone)|cargo new|uv init|npx (degit|create-)|cmake |` +
		`(cd|pushd) [~/$%]|ssh( -\w \S+)* \S+$|(docker|docker-compose|podman|kubectl) (.* )?(exec|run) .*[ /](ba|z)?sh$)`)
)

func (d *Document) readSteps() (steps []Step) {
	for _, b := range d.Blocks {
		for _, r := range b.Refs {
			// A single word is a name or a path, and has its own rule.
			if r.Kind == markdown.Code && strings.Contains(r.Text, " ") && !strings.Contains(r.Text, "\n") {
				steps = append(steps, trace(shellLine(r.Text), r.Start)...)
			}
		}
		if b.MayBeShell() {
			steps = append(steps, trace(d.script(b), b.Start)...)
		}
	}
	return steps
}

// script returns a fence's commands. What is not shell is blanked and never cut, so that offsets hold.
func (d *Document) script(b Block) string {
	transcript := slices.ContainsFunc(b.Lines, func(l markdown.Line) bool { return prompt.MatchString(l.Text) })
	var text strings.Builder
	continued := false
	for _, l := range b.Lines {
		text.WriteString(blank(d.Text[b.Start+text.Len() : l.Start]))
		if transcript && !continued && !prompt.MatchString(l.Text) {
			text.WriteString(blank(l.Text))
			continue
		}
		text.WriteString(shellLine(l.Text))
		continued = strings.HasSuffix(l.Text, `\`)
	}
	return text.String()
}

func shellLine(line string) string {
	line = prompt.ReplaceAllStringFunc(line, blank)
	line = blankToFill.ReplaceAllStringFunc(line, func(s string) string { return strings.Repeat("$", len(s)) })
	line = windowsPath.ReplaceAllStringFunc(line, func(s string) string { return strings.ReplaceAll(s, `\`, "/") })
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if at := remark.FindStringIndex(line[indent:]); at != nil && !strings.HasSuffix(line, `\`) {
		if code := line[:indent+at[0]]; !strings.ContainsAny(code, `"'`) {
			line = code + blank(line[len(code):])
		}
	}
	if sentenceLike.MatchString(line) {
		return blank(line)
	}
	// People part two commands as they do words.
	if program, _, _ := strings.Cut(line[indent:], " "); program != "" {
		for _, joint := range []string{" /", " +", ",", " or", " then"} {
			line = strings.ReplaceAll(line, joint+" "+program+" ", blank(joint[1:])+"; "+program+" ")
		}
	}
	return line
}

// trace returns the steps of a script, up to one that leaves the repository.
func trace(script string, start int) (steps []Step) {
	const maxDepth = 200 // bytes of a folder that a long run of cd leads to
	var moves []string
	movedOn := -1
	for _, call := range project.Trace(script, ".") {
		if leaves.MatchString(strings.Join(call.Words, " ")) {
			break
		}
		for i := range call.Starts {
			call.Starts[i] += start
		}
		steps = append(steps, Step{call, moves, movedOn == call.Line, start})
		if to := call.Words[len(call.Words)-1]; call.Moves() {
			all := path.Clean(to)
			if len(moves) > 0 && len(moves[0]) < maxDepth {
				all = path.Join(moves[0], to)
			}
			moves, movedOn = []string{all, path.Clean(to)}, call.Line
		}
	}
	return steps
}

// DirsOf returns the folders in which a step may run, the likeliest first; none if it follows a cd that leads nowhere.
func (d *Document) DirsOf(step Step, s *snapshot.Snapshot) (dirs []string) {
	for _, move := range step.Moves {
		for _, base := range d.Bases {
			if dir := path.Join(base, move); s.HasDir(dir) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	if len(step.Moves) == 0 || len(dirs) > 0 && !step.Pinned {
		dirs = append(dirs, d.Bases...)
	}
	return dirs
}

// WordOf returns a part of one of a step's words, as the document spells it. It fails if that is with escapes.
func (d *Document) WordOf(step Step, word int, part string) (Word, bool) {
	start := step.Starts[word]
	written := d.Text[start:min(len(d.Text), start+len(step.Words[word])+len(`""`))]
	at := strings.LastIndex(strings.ReplaceAll(written, `\`, "/"), part)
	if at < 0 || part == "" {
		return Word{}, false
	}
	return Word{written[at : at+len(part)], start + at}, true
}
