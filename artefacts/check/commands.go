package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A session follows one document's commands in order. Tasks that are not found
// are judged last, when it is known how many of the others are.
type session struct {
	*document
	made     map[string]bool // the words that earlier commands may have created
	found    map[string]bool // the tasks that exist
	absent   []absence
	missing  map[string]bool // their names
	replaced map[string]bool // the runners without a file, a task of which another runner has
	managers map[string]bool // those already reported
}

// scaffolders start another project, which the commands after them are about.
var scaffolders = cuesOf(`npm create, npm init, pnpm create, pnpm init, yarn create, yarn init, bun create, bun init, composer create-project, git init, cargo new, uv init, npx degit`)

// opensShell matches a command after which the others run on another machine, or in a container.
var opensShell = lazy.Compile(`^ (ssh( -\w \S+)* \S+|(docker|docker-compose|podman|kubectl) (.* )?(exec|run) .*[ /](ba|z)?sh) $`)

func verifyCommands(d *document) {
	s := &session{document: d, made: map[string]bool{}, found: map[string]bool{}, missing: map[string]bool{}, replaced: map[string]bool{}, managers: map[string]bool{}}
	away := false
	for _, b := range d.blocks {
		away = away && (b.Kind != markdown.Heading || !d.describesRepo())
		for _, text := range d.scripts(b) {
			if !away {
				away = !s.follow(text) && b.IsCode()
			}
		}
	}
	for _, a := range s.absent {
		s.judgeTask(a)
	}
}

// follow verifies a script, and reports whether it stayed in this repository.
func (s *session) follow(text script) bool {
	const mostBases = 12
	bases := slices.Concat(s.reading().bases, s.contextAt(text.start).folders)
	steps := s.steps(text, bases[:min(len(bases), mostBases)])
	for _, st := range steps {
		line := " " + strings.Join(st.Words, " ") + " "
		if len(st.dirs) == 0 || scaffolders.in(line) || strings.HasPrefix(line, " npx create-") || opensShell.MatchString(line) {
			return false
		}
		s.verifyInputs(st, text)
		s.verifyModule(st)
		s.verifyTestID(st)
		s.verifyTasks(st)
		s.verifyManager(st)
		if st.Moves() && !slices.ContainsFunc(st.dirs, func(dir string) bool {
			to := path.Join(dir, st.Words[len(st.Words)-1])
			return s.tree.HasDir(to) || to == ".." || path.Base(to) == "-"
		}) {
			return false
		}
	}
	return true
}

// verifyInputs checks the paths that a step runs or reads, unless an earlier one may have made them.
func (s *session) verifyInputs(st step, text script) {
	read := map[int]bool{}
	for _, input := range st.in(st.dirs[0]).Inputs() {
		read[input.Word] = true
		// A line that begins with a path may as well be an entry of a listing.
		listing := input.Word == 0 && (strings.HasSuffix(input.Path, "/") || !text.labelled && !strings.HasPrefix(input.Path, "./") && len(st.Words) == 1)
		spaced := input.Word == 0 && path.Ext(input.Path) == "" && len(st.Words) > 1 && st.Words[1] != "" && capitalised(st.Words[1]) && hasKind(st.Words[len(st.Words)-1]) // docs/User Guide.md
		// Nobody runs a file of settings: config/app.toml [server].
		data := input.Word == 0 && dataKinds[path.Ext(input.Path)] && path.Ext(input.Path) != ".bat"
		if listing || spaced || data || sampleArgument.MatchString(input.Path) {
			continue
		}
		offset, literal := s.offsetOf(st, input.Word, input.Path)
		if !literal || input.Dir == "" || s.mayBeMade(input.Path) || redirectsTo(s.text[max(text.start, offset-maxLookBack):offset], input.Path) {
			continue
		}
		if input.Partial && slices.ContainsFunc(st.dirs, func(dir string) bool { return s.startsAName(path.Join(dir, input.Path)) }) {
			continue
		}
		dir := input.Dir
		if i := slices.IndexFunc(st.dirs, func(dir string) bool { return s.matches(path.Join(dir, input.Path)) }); i >= 0 {
			dir = st.dirs[i]
		}
		s.verifyPath(input.Path, dir, offset)
	}
	for i, word := range st.Words {
		if i > 0 && !read[i] && (makers[st.Words[0]] || outputFlags[st.Words[i-1]]) {
			s.made[path.Clean(word)] = true
		}
	}
}

var (
	sampleArgument = lazy.Compile(`(?i)(^|[/_-])(specific|particular|single|test[_-]?file|file[_.-]test|script\.\w+$)`)
	makers         = setOf("mkdir touch cp mv ln tee git tar unzip curl wget")
	outputFlags    = setOf("-o -O --out --output --outfile --out-dir --outdir --output-dir")
)

// maxLookBack bounds the text searched for a redirection, which keeps a long fence linear.
const maxLookBack = 2000

func redirectsTo(earlier, name string) bool {
	return strings.Contains(earlier, "> "+name) || strings.Contains(earlier, ">"+name)
}

func (s *session) mayBeMade(name string) bool {
	for name = path.Clean(name); name != "." && name != "/"; name = path.Dir(name) {
		if s.made[name] && !s.tree.HasDir(name) {
			return true
		}
	}
	return false
}

// verifyManager warns, once in a document, of a package manager whose lockfile the project does not keep.
func (s *session) verifyManager(st step) {
	p := s.project()
	manager := p.Manager(st.in(st.dirs[0]))
	if manager == "" || !s.describesRepo() || s.managers[manager] {
		return
	}
	var pkg project.Package
	for _, dir := range slices.Backward(st.dirs) {
		var rival bool
		if pkg, rival = p.Rival(manager, dir); !rival {
			s.checked("package-manager")
			return
		}
	}
	// A line that names both offers a choice, or forbids one.
	if around := s.commandContext(st); around.negated || around.example || strings.Contains(" "+s.lineAt(st.Starts[0]), " "+pkg.Manager+" ") {
		return
	}
	// Any manager can run a script; that is a fault only in a text which knows no other.
	if len(p.Resolve(st.in(st.dirs[0]))) > 0 && s.namesOtherManager(manager) {
		return
	}
	s.managers[manager] = true
	s.checked("package-manager")
	s.report(Finding{Rule: "package-manager", Severity: Warning, Subject: manager, Suggestion: "use " + pkg.Manager,
		Message: "this runs " + manager + ", but " + pkg.Lockfile + " belongs to " + pkg.Manager}, st.Starts[0])
}

func (s *session) namesOtherManager(manager string) bool {
	return slices.ContainsFunc([]string{"npm", "pnpm", "yarn", "bun"}, func(other string) bool { return other != manager && hasWord(s.text, other) })
}

// lineAt returns the text near offset in its line, without code marks.
func (d *document) lineAt(offset int) string {
	before := d.text[max(0, offset-reach):offset]
	after, _, _ := strings.Cut(d.text[offset:min(len(d.text), offset+reach)], "\n")
	return strings.ReplaceAll(before[strings.LastIndexByte(before, '\n')+1:]+after, "`", " ") + " "
}
