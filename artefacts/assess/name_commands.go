package assess

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// commandsTitle is the heading of a section that lists the project's commands.
var commandsTitle = lazy.Compile(`(?i)^\PL*((and|build\w*|common\w*|core|dev\w*|essential|frequent\w*|important|key|lint\w*|main|project|quick|run\w*|setup|test\w*|used|useful)\PL+)*commands\b`)

func nameCommands(f *facts, g Gaps) []Edit {
	var list string
	for _, gap := range g.Gaps {
		if gap.line != "" {
			list += "- " + gap.line + "\n"
		}
	}
	const headingLines = 3
	added := strings.Count(list, "\n") + headingLines
	if list == "" || slices.ContainsFunc(f.reach, func(r Reach) bool { return r.Lines+added > lineBudget }) {
		return nil
	}
	named := f.firstNamed()
	for _, name := range commandHomes(f) {
		name = f.real(name)
		old := f.text(name)
		if len(named) > 0 && named[name] == 0 && commandsEnd(old, 0) == nil {
			continue // the commands have their place in another file
		}
		text := withCommands(old, list, named[name])
		// The list is lost past Codex's cap, and inside a fence or comment that is never closed.
		lost := name == agentsFile && len(text) > sharedCap() || len(markdown.Refs(text)) == len(markdown.Refs(old))
		edits := f.edit(name, insertion(old, text))
		if lost || edits == nil {
			continue
		}
		for _, twin := range f.rootFiles(true) { // copies that are kept by hand stay copies
			if twin != name && f.real(twin) == twin && f.text(twin) == old {
				edits = append(edits, f.edit(twin, insertion(old, text))...)
			}
		}
		return edits
	}
	return nil
}

// sharedCap is how much of AGENTS.md its own host reads.
func sharedCap() int {
	host, _ := instructions.Rendered(agentsFile)
	return hosts.Get(host).Always.Cap.Bytes
}

// firstNamed returns, for each file that names a command, the line of the most important.
func (f *facts) firstNamed() map[string]int {
	lines := map[string]int{}
	for _, e := range essentials {
		for _, at := range f.told.commands[e.purpose] {
			if f.reachedAtStart(at.Path) {
				lines[at.Path] = cmp.Or(lines[at.Path], at.Line)
			}
		}
	}
	return lines
}

// reachedAtStart reports whether some host loads a file at its start, or will once it is rendered.
func (f *facts) reachedAtStart(name string) bool {
	return strings.HasPrefix(name, instructions.RulesDir+"/") || slices.ContainsFunc(f.loaded(), func(loaded string) bool { return f.real(loaded) == name })
}

// commandHomes returns the files that could take the commands, best first.
func commandHomes(f *facts) []string {
	all, err := rules.ReadSources(f.repo)
	if err != nil {
		return nil // until the rules can be read, their home is not known
	}
	slices.SortStableFunc(all.Rules, func(a, b *rules.Source) int {
		// A rule without hosts reaches them all.
		return cmp.Or(min(len(a.Hosts), 1)-min(len(b.Hosts), 1), betterHome(a.Body, b.Body))
	})
	var sources, handWritten []string
	for _, rule := range all.Rules {
		// A learning's rule is deleted with the learning, and would take the commands along.
		if rule.AlwaysOn() && !lessonRule.MatchString(rule.Name) {
			sources = append(sources, rule.Path)
		}
	}
	if len(sources) > 0 {
		return sources
	}
	for _, file := range f.files {
		if file.Kind == instructions.Always && !file.Nested && f.rendered[file.Path] == nil {
			handWritten = append(handWritten, file.Path)
		}
	}
	switch {
	case len(handWritten) > 0:
		slices.SortStableFunc(handWritten, func(a, b string) int { return betterHome(f.text(a), f.text(b)) })
		return handWritten
	case f.repo.Initialised():
		return []string{instructions.RulesDir + "/commands.md"}
	}
	return []string{agentsFile}
}

// betterHome orders first a text with a section on commands. Failing that,
// the longer holds the guidance, where the other may only point to it.
func betterHome(a, b string) int {
	switch inA, inB := commandsEnd(a, 0) != nil, commandsEnd(b, 0) != nil; {
	case inA == inB:
		return len(b) - len(a)
	case inA:
		return -1
	}
	return 1
}

// commandsEnd returns the last block of the text's section on commands. That is the one whose
// title says so, or else the one that names a command at a line. It is nil if there is neither.
func commandsEnd(text string, named int) *markdown.Block {
	blocks := markdown.Blocks(text)
	isHeading := func(b markdown.Block) bool { return b.Kind == markdown.Heading && b.Depth == 0 }
	at := slices.IndexFunc(blocks, func(b markdown.Block) bool { return isHeading(b) && commandsTitle.MatchString(b.Lines[0].Text) })
	if at < 0 {
		at = slices.IndexFunc(append(blocks, markdown.Block{Line: math.MaxInt}), func(b markdown.Block) bool { return b.Line > named }) - 1
	}
	if at < 0 {
		return nil
	}
	for at+1 < len(blocks) && !isHeading(blocks[at+1]) {
		at++
	}
	return &blocks[at]
}

// withCommands adds a list to the text's section on commands, or else to a new one at the end.
func withCommands(text, list string, named int) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	last := commandsEnd(text, named)
	if last == nil {
		return withBlankLine(text) + "## Commands\n\n" + list
	}
	lines := strings.SplitAfter(text, "\n")
	end := last.Line
	if n := len(last.Lines); n > 0 {
		end = last.Lines[n-1].Number
	}
	// Pass a closing fence, or a heading's underline.
	if last.Kind == markdown.Fenced || last.Kind == markdown.Heading && !strings.Contains(lines[end-1], "#") {
		end++
	}
	before, after := strings.Join(lines[:end], ""), strings.Join(lines[end:], "")
	if last.Kind != markdown.Item {
		before = withBlankLine(before)
	}
	if after != "" && after[0] != '\n' {
		list += "\n"
	}
	return before + list + after
}

// withBlankLine ends text with a blank line, so that what follows starts a block.
func withBlankLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n\n") {
		return text
	}
	return text + "\n"
}
