package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A Verdict says what would become of a task's name on a command line.
type Verdict int

// The verdicts, from best to worst.
const (
	Found     Verdict = iota
	Doubtful          // no task has the name, but the list of tasks may be incomplete
	Missing           // no task has the name
	NeedsRun          // the task exists, but the program takes its name only after "run"
	NoPackage         // the command selects a workspace package that does not exist
	NoFile            // the folder has no file for this runner
)

// Answer is the verdict on one name.
type Answer struct {
	Verdict
	Runner string
	Name   string           // of the task, or for NoPackage of the package
	Dir    string           // where the runner starts, after its own flags
	File   string           // where the task was looked for; "" if in several packages
	Pinned bool             // a flag chose the folder or the package
	Known  []string         // the names that would do
	Unread *artefacts.Error // a file that may hold the task, and cannot be read or parsed
}

// Resolve gives a verdict on each task that a call names. It gives none for a
// program's own subcommands, installed programs, and what it cannot follow.
func (p *Project) Resolve(call Call) []Answer {
	words, dir := unwrap(call.Words, call.Dir)
	name, args := program(words[0]), words[1:]
	d, ok := dialects[name]
	taskipy := name == "task" && listed("uv poetry pdm", call.Words[0])
	if !ok || taskipy || slices.Contains(args, "--if-present") {
		return nil
	}
	l := launchers[name]
	strict := l.bare != "*"
	l.bare = "*"
	in, ok := l.parse(args, dir)
	if ok && d.passes && len(in.rest) > 0 {
		in, ok = l.parse(args[:len(args)-len(in.rest)+1], dir)
	}
	if !ok || in.dir == "" || len(in.names) == 0 {
		return nil
	}
	before := args[:slices.Index(args, in.names[0])]
	verb := slices.ContainsFunc(before, func(w string) bool { return strings.HasPrefix(w, "r") && listed(l.verbs, w) })
	if n := len(before); n > 0 && unknownFlag(before[n-1]) || !verb && d.owns(in.names[0]) {
		return nil
	}
	if name == "pnpm" && slices.ContainsFunc(before, func(w string) bool { return w == "-w" || w == "--workspace-root" }) {
		in.dir = cmp.Or(p.above(in.dir, "pnpm-workspace.yaml"), ".")
	}
	var answers []Answer
	for i, task := range in.names {
		if at := slices.Index(args, task); i > 0 && at > 0 && unknownFlag(args[at-1]) {
			break
		}
		a := p.answer(l, in, task)
		a.Pinned = in.dir != dir || in.spread
		if p.mayReachUnread(call, in) {
			a.Verdict = min(a.Verdict, Doubtful)
		}
		switch absent := a.Verdict == Missing || a.Verdict == Doubtful; {
		case strict && !verb && !listed(launchers[name].bare, task):
			if a.Verdict != Found {
				continue // most likely prose, or a subcommand newer than the table
			}
			a.Verdict = NeedsRun
		case absent && d.otherwise != nil && !d.otherwise(p, &a, verb):
			continue
		}
		answers = append(answers, a)
	}
	return answers
}

// mayReachUnread reports whether a call may take tasks from files that are not read:
// those of one of mise's environments, or of a package that has no package.json.
func (p *Project) mayReachUnread(call Call, in invocation) bool {
	isOtherManifest := func(file string) bool { return listed("package.yaml package.json5", path.Base(file)) }
	return miseEnvironment.MatchString(call.Text) || in.spread && slices.ContainsFunc(p.tree.Files, isOtherManifest)
}

var miseEnvironment = lazy.Compile(`MISE_ENV=|\bmise .*(-E|--env)\b`)

// unknownFlag reports whether the word after flag may be its value.
func unknownFlag(flag string) bool {
	return strings.HasPrefix(flag, "-") && !strings.ContainsAny(flag, "=0123456789") &&
		!listed("-s --silent -r --recursive -w --workspace-root --workspaces -ws --parallel --stream --bun -j -k -B -v --verbose --force", flag)
}

func (p *Project) answer(l launcher, in invocation, name string) Answer {
	a := Answer{Verdict: NoFile, Runner: l.runner, Name: name, Dir: in.dir}
	var lists []taskList
	if in.spread {
		dirs, unknown := p.selected(in)
		if unknown != "" && len(p.folders("npm")) > 1 {
			a.Verdict, a.Name = NoPackage, unknown
			for _, dir := range p.folders("npm") {
				a.Known = append(a.Known, p.packageName(dir))
				if fault := p.faults[path.Join(dir, "package.json")]; fault != nil && p.inWorkspace(dir) {
					a.Verdict, a.Unread = Doubtful, fault
				}
			}
			return a
		}
		for _, dir := range dirs {
			if list := p.list(l.runner, dir); p.doc(list.file) != nil || p.inWorkspace(dir) { // elsewhere, a damaged one is a fixture
				lists = append(lists, list)
			}
		}
	} else {
		lists = p.visible(l, in.dir)
	}
	for _, list := range lists {
		if a.Verdict == NoFile {
			a.Verdict = Missing
		}
		if a.File == "" && (!in.spread || len(lists) == 1) {
			a.File = list.file
		}
		for _, task := range list.tasks {
			wild := l.runner != "npm" && strings.ContainsAny(task.Name, "%*")
			module := l.runner == "just" && strings.HasPrefix(task.Name, name+"::")
			switch {
			case task.unseen || wild && strings.Trim(task.Name, "%") == "":
				if fits(task.Name, name) {
					a.Verdict, a.Unread = Doubtful, cmp.Or(a.Unread, p.faults[task.At.Path])
				}
			case task.Name == name || wild && fits(task.Name, name) || module:
				a.Verdict = Found
				return a
			case !wild:
				a.Known = append(a.Known, task.Name)
			}
		}
	}
	return a
}

// visible returns the lists that a launcher started in dir takes its tasks from.
func (p *Project) visible(l launcher, dir string) (lists []taskList) {
	for {
		list := p.list(l.runner, dir)
		if list.file != "" {
			lists = append(lists, list)
		}
		merges := l.runner == "mise" || l.runner == "just" && strings.Contains(p.text(list.file), "set fallback")
		if dir == "." || !l.climbs || list.file != "" && !merges {
			return lists
		}
		dir = path.Dir(dir)
	}
}

// list reads a runner's tasks in any folder, also one that Detect passes over as an example.
func (p *Project) list(runner, dir string) taskList {
	key := place{kind: runner, dir: dir}
	list, ok := p.lists[key]
	if ok {
		return list
	}
	list = p.readTasks(runnerNamed(runner), dir)
	if list.file == "" && len(list.tasks) > 0 {
		list.file = path.Dir(list.tasks[0].At.Path)
	} else if list.file != "" && (strings.TrimSpace(p.text(list.file)) == "" || p.faults[list.file] != nil) {
		list.tasks = unread("", list.file)
	}
	p.lists[key] = list
	return list
}

// folders returns every folder that holds a runner's file.
func (p *Project) folders(runner string) []string {
	dirs, ok := p.holders[runner]
	if ok {
		return dirs
	}
	names := set(runnerNamed(runner).files)
	for _, file := range p.tree.Files {
		if names[path.Base(file)] {
			dirs = append(dirs, path.Dir(file))
		}
	}
	p.holders[runner] = dirs
	return dirs
}

// Defining returns the folders, examples included, in which a runner has a task of that name.
func (p *Project) Defining(runner, name string) []string {
	byName, ok := p.definers[runner]
	if !ok {
		byName = map[string][]string{}
		for _, dir := range p.folders(runner) {
			for _, t := range p.list(runner, dir).tasks {
				if dirs := byName[t.Name]; len(dirs) == 0 || dirs[len(dirs)-1] != dir {
					byName[t.Name] = append(dirs, dir)
				}
			}
		}
		p.definers[runner] = byName
	}
	return byName[name]
}

// Defines reports whether a file is one from which a runner, started in dir, takes its tasks.
func Defines(runner, dir, file string) bool {
	return listed(runnerNamed(runner).files, pathFrom(dir, file))
}

// makeGenerators are the files from which a Makefile is made.
const makeGenerators = "CMakeLists.txt configure configure.ac configure.py Configure autogen.sh Makefile.am Makefile.in Makefile.PL config.m4 extconf.rb premake5.lua"

// MayGain reports whether a runner's file, which dir lacks, may be there in a working copy.
func (p *Project) MayGain(runner, dir string) bool {
	for name := range strings.FieldsSeq(runnerNamed(runner).files) {
		if p.repo.Ignored(path.Join(dir, name), false) {
			return true
		}
	}
	generators := set(makeGenerators)
	return len(p.tree.Submodules) > 0 || runner == "make" && slices.ContainsFunc(p.tree.Files, func(file string) bool { return generators[path.Base(file)] })
}

func (p *Project) inWorkspace(dir string) bool {
	return p.workspace(ecosystem{members: javascriptMembers}, dir, map[place][]string{}) != dir
}

func (p *Project) packageName(dir string) string {
	return p.doc(path.Join(dir, "package.json")).Get("name").String()
}

// selected returns the packages that a spread invocation may take in, or a selector that takes in none.
func (p *Project) selected(in invocation) (dirs []string, unknown string) {
	for _, only := range in.only {
		if strings.ContainsAny(only, "*![{$^") || strings.Contains(only, "..") {
			return p.folders("npm"), ""
		}
		index := p.selectors()
		found := slices.Concat(index[place{name: only}], index[place{dir: path.Join(in.dir, only)}])
		if len(found) == 0 {
			return nil, only
		}
		slices.Sort(found)
		dirs = append(dirs, slices.Compact(found)...)
	}
	if len(in.only) == 0 {
		return p.folders("npm"), ""
	}
	return dirs, ""
}

// indexSelectors returns the npm packages' folders by all that selects them:
// a name, that name without its scope, and each folder that holds them.
func (p *Project) indexSelectors() map[place][]string {
	index := map[place][]string{}
	for _, dir := range p.folders("npm") {
		keys := []place{{name: p.packageName(dir)}, {name: path.Base(p.packageName(dir))}, {dir: dir}}
		for above := path.Dir(dir); above != "."; above = path.Dir(above) {
			keys = append(keys, place{dir: above})
		}
		for _, key := range keys {
			index[key] = append(index[key], dir)
		}
	}
	return index
}

// above returns the nearest folder, from dir upwards, that holds one of the names, or "".
func (p *Project) above(dir, names string) string {
	for p.first(dir, names) == "" {
		if dir == "." {
			return ""
		}
		dir = path.Dir(dir)
	}
	return dir
}
