package assess

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

const (
	maxWord    = 256 // bytes; longer than any path that people write
	proseReach = 160 // bytes of a sentence read for a command, or for a ban on one
)

// mentions is what the instructions tell an agent.
type mentions struct {
	project  *project.Project
	commands map[string][]artefacts.Evidence // by purpose
	banned   map[string]bool                 // the purposes of commands that it is told not to run
	broken   map[string]bool                 // the tasks that check cannot find
	words    map[string]bool                 // names, paths and the folders above those paths
	marked   map[string]bool                 // those written as code or with a slash, so not by chance
	stems    map[string]bool                 // what comes before the star, in code such as `plugin-*`
	sampled  map[string]bool                 // those on a line that trails off, as a list of examples does
}

var (
	// leadIn comes before a command that is written without backticks.
	leadIn    = lazy.Compile(`(?i)\b(run|running|use|using|via|with) +|:[* ]+`)
	trailsOff = lazy.Compile(`(\.\.\.|…|\betc\.?)\)?$`)
	// ban ends just before a command that an agent is told not to run.
	ban = lazy.Compile(`(?i)\b(never|not|don['’]t|avoid|forbidden|instead of|rather than)[*_: ]+((run|running|use|using|call) +)?` + "(`[^`]*`,? (or |and )?)*`*$")
	// proseBan forbids a purpose in words, or says that the project has none.
	proseBan = lazy.Compile(`(?i)\b(?:never|do not|don['’]t|there (?:are|is) no)[*_ ]+(?:(?:run|execute|the|any|all|full|make|unit|automated) )*(test|build|lint|format)`)
)

// readMentions reads every rule and instruction file, and what they import, once.
func readMentions(f *facts) *mentions {
	m := &mentions{project: f.project, commands: map[string][]artefacts.Evidence{},
		banned: map[string]bool{}, broken: map[string]bool{}, words: map[string]bool{}, marked: map[string]bool{}, sampled: map[string]bool{}, stems: map[string]bool{}}
	for _, x := range f.checked.Findings {
		m.broken[x.Subject] = m.broken[x.Subject] || x.Rule == "command"
	}
	seen := map[string]bool{}
	read := func(name, dir string) {
		if real, err := f.repo.Resolve(name); err == nil && !seen[real] {
			seen[real] = true
			m.read(real, f.text(real), dir)
		}
	}
	for _, nested := range []bool{false, true} { // so that the root's evidence comes first
		for _, file := range f.files {
			if file.Nested == nested && file.Kind.IsRule() {
				read(file.Path, file.Home())
			}
		}
	}
	for _, i := range f.reader.Imported(f.files) {
		read(i.Path, i.Root.Home())
	}
	return m
}

// read notes what one file says. Its commands start in dir.
func (m *mentions) read(name, text, dir string) {
	for _, block := range markdown.Blocks(text) {
		if block.Kind == markdown.Comment {
			continue
		}
		for _, ref := range block.Refs(text) {
			if ref.Kind == markdown.Code {
				m.noteWords(ref.Text, true)
				if stem, ok := strings.CutSuffix(strings.TrimSuffix(ref.Text, "/"), "*"); ok {
					m.stems[path.Base(stem)] = true
				}
				if command := strings.ReplaceAll(ref.Text, "\n", " "); banned(text, ref.Start) {
					m.noteBan(m.project.Purposes(command, dir)...)
				} else {
					m.noteCommand(command, dir, artefacts.Evidence{Path: name, Line: ref.Line}, lineBefore(text, ref.Start))
				}
			}
		}
		for _, line := range block.Lines {
			at := artefacts.Evidence{Path: name, Line: line.Number}
			m.noteWords(line.Text, block.IsCode())
			if !block.IsCode() {
				for _, ban := range proseBan.FindAllStringSubmatch(line.Text, -1) {
					m.noteBan(strings.ToLower(ban[1]))
				}
				for _, command := range plainCommands(line.Text) {
					m.noteCommand(command, dir, at, command)
				}
			} else if block.MayBeShell() {
				m.noteCommand(line.Text, dir, at, line.Text)
			}
		}
	}
}

// lineBefore returns the words that lead up to an offset, on its line.
func lineBefore(text string, at int) string {
	before := text[max(0, at-proseReach):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// banned reports whether the words before an offset forbid the command there.
func banned(text string, at int) bool {
	return ban.MatchString(text[max(0, at-proseReach):at])
}

// plainCommands returns the parts of a line of prose that could be commands.
func plainCommands(line string) []string {
	starts := []int{0}
	for _, match := range leadIn.FindAllStringIndex(line, -1) {
		if !banned(line, match[1]) {
			starts = append(starts, match[1])
		}
	}
	var commands []string
	for _, start := range starts {
		rest := line[start:min(len(line), start+proseReach)] + " "
		for _, stop := range []string{"`", ". ", ", ", " ("} {
			rest, _, _ = strings.Cut(rest, stop)
		}
		commands = append(commands, rest)
	}
	return commands
}

func (m *mentions) noteBan(purposes ...string) {
	for _, purpose := range purposes {
		m.banned[purpose] = true
	}
}

// noteCommand takes a command that cannot be followed at its name, unless check knows that there is no such task.
// A formatter or type checker that its label calls a linter is one.
func (m *mentions) noteCommand(command, dir string, at artefacts.Evidence, label string) {
	command = strings.TrimPrefix(strings.TrimSpace(command), "$ ")
	broken := slices.ContainsFunc(strings.Fields(command), func(word string) bool { return m.broken[word] })
	calledLint := strings.Contains(strings.ToLower(label), "lint")
	for _, dir := range slices.Compact([]string{dir, "."}) {
		effect := m.project.Follow(command, dir)
		for _, e := range essentials {
			known := m.commands[e.purpose]
			named := effect.Does(e.purpose) || !broken && effect.Suggests(e.purpose)
			if e.purpose == project.Lint && calledLint {
				named = named || effect.Does(staticChecks...)
			}
			if named && (len(known) == 0 || known[len(known)-1] != at) {
				m.commands[e.purpose] = append(known, at)
			}
		}
	}
}

func (m *mentions) noteWords(text string, code bool) {
	sample := trailsOff.MatchString(text[max(0, len(text)-len(" etc.)")):])
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@/._-", r)
	}) {
		if len(word) > maxWord {
			continue
		}
		marked := code || strings.Contains(word, "/")
		word = strings.TrimPrefix(path.Clean("/"+strings.TrimRight(word, ".")), "/")
		for ; word != "" && word != "."; word = path.Dir(word) {
			m.words[strings.ToLower(word)] = true
			m.marked[word] = m.marked[word] || marked
			m.sampled[word] = m.sampled[word] || sample
		}
	}
}
