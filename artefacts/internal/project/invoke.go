package project

import (
	"path"
	"slices"
	"strings"
)

// A launcher says how a program's arguments name tasks.
type launcher struct {
	runner  string
	verbs   string // subcommands that may come before the names
	bare    string // the names that need no verb; * is any
	chdir   string // flags that give the folder
	selects string // flags that give the names, which are then not positional
	valued  string // other flags that take a value
	spread  string // flags and words that run the task in other packages; * is always
	refused string // flags that choose another file, or run nothing
	many    bool   // every positional argument is a task
	climbs  bool   // it looks for its file in the folders above
}

var launchers = map[string]launcher{
	"make":        {runner: "make", bare: "*", chdir: "-C --directory", valued: "-I -o -W --include-dir", refused: "-f --file --makefile -n --dry-run", many: true},
	"just":        {runner: "just", bare: "*", chdir: "-d --working-directory", refused: "-f --justfile -l -n --dry-run --summary --show", many: true, climbs: true},
	"task":        {runner: "task", bare: "*", chdir: "-d --dir", valued: "-o --output -C", refused: "-t --taskfile -g -l -a --list-all --dry --summary", many: true, climbs: true},
	"mise":        {runner: "mise", verbs: "run r", bare: "*", chdir: "-C --cd", valued: "-j -E", climbs: true},
	"rake":        {runner: "rake", bare: "*", refused: "-f --rakefile -T --tasks -n", chdir: "-C", many: true, climbs: true},
	"npm":         {runner: "npm", verbs: "run run-script", bare: "test start stop restart", chdir: "--prefix -C", valued: "-w --workspace", spread: "-w --workspace --workspaces -ws", climbs: true},
	"pnpm":        {runner: "npm", verbs: "run run-script", bare: "*", chdir: "-C --dir", valued: "-F --filter", spread: "-r --recursive --parallel -F --filter", climbs: true},
	"yarn":        {runner: "npm", verbs: "run workspaces foreach", bare: "*", chdir: "--cwd", valued: "workspace", spread: "workspace workspaces", climbs: true},
	"bun":         {runner: "npm", verbs: "run", bare: "*", chdir: "--cwd", valued: "-F --filter", spread: "-F --filter", climbs: true},
	"turbo":       {runner: "npm", verbs: "run", bare: "*", valued: "-F --filter", spread: "*", many: true},
	"lerna":       {runner: "npm", verbs: "run", valued: "--scope", spread: "*"},
	"nx":          {runner: "npm", selects: "-t --target --targets", spread: "*"},
	"run-s":       {runner: "npm", bare: "*", many: true},
	"run-p":       {runner: "npm", bare: "*", many: true},
	"npm-run-all": {runner: "npm", bare: "*", many: true},
	"composer":    {runner: "composer", verbs: "run run-script", bare: "*", chdir: "-d --working-dir"},
	"fastlane":    {runner: "fastlane", verbs: "ios android mac", bare: "*"},
	"mix":         {runner: "mix", bare: "*"},
	"poe":         {runner: "poe", bare: "*", chdir: "-C", climbs: true},
	"pdm":         {runner: "pdm", verbs: "run", bare: "*", chdir: "-p", climbs: true},
	"hatch":       {runner: "hatch", verbs: "run", climbs: true},
	"pixi":        {runner: "pixi", verbs: "run r", valued: "-e --environment", climbs: true},
	"tox":         {runner: "tox", selects: "-e", climbs: true},
	"nox":         {runner: "nox", selects: "-s -e --session --sessions"},
	"pre-commit":  {runner: "pre-commit", verbs: "run", valued: "--files --from-ref --to-ref --hook-stage --color", climbs: true},
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// An invocation is what a launcher was asked to run.
type invocation struct {
	dir    string
	names  []string // none: the default tasks
	rest   []string // the first name and all after it
	spread bool
	only   []string // the packages that it is spread over; none: all
}

// parse reads a launcher's arguments. It fails if they ask for something other than tasks.
func (l launcher) parse(args []string, dir string) (invocation, bool) {
	in := invocation{dir: dir, spread: l.spread == "*"}
	verb := false
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		in.spread = in.spread || listed(l.spread, flag)
		if !joined && i+1 < len(args) && listed(l.chdir+" "+l.selects+" "+l.valued, flag) {
			i++
			value, joined = args[i], true
		}
		switch {
		case idle[flag] && flag[0] == '-' || flag == "--list" || listed(l.refused, flag):
			return in, false
		case listed(l.chdir, flag):
			in.dir = enter(in.dir, value)
		case joined && listed(l.spread, flag):
			in.only = append(in.only, value)
		case listed(l.selects, flag):
			in.names = append(in.names, strings.Split(value, ",")...)
		case joined, l.selects != "", strings.HasPrefix(flag, "-"), strings.Trim(flag, "0123456789") == "":
		case len(in.names) == 0 && listed(l.verbs, flag):
			verb = true
		case len(in.names) == 0:
			if !verb && l.bare != "*" && !listed(l.bare, flag) {
				return in, false
			}
			in.names, in.rest = []string{flag}, args[i:]
		case l.many:
			in.names = append(in.names, flag)
		}
	}
	return in, verb || len(in.names) > 0 || l.verbs == ""
}

// started returns the tasks that a command starts. If it names none, but its
// launcher also runs installed programs, it returns that program's command.
func (p *Project) started(words []string, dir string) (tasks []*Task, instead []string) {
	name := program(words[0])
	l, ok := launchers[name]
	if !ok || name == "bun" && len(does(words)) > 0 { // bun's own test and build hide scripts
		return nil, nil
	}
	in, ok := l.parse(words[1:], dir)
	if !ok {
		return nil, nil
	}
	for l.climbs && in.dir != "" && in.dir != "." && p.tasks[place{l.runner, in.dir, ""}] == nil {
		in.dir = path.Dir(in.dir)
	}
	if len(in.names) == 0 {
		return slices.DeleteFunc(slices.Clone(p.tasks[place{l.runner, in.dir, ""}]), func(t *Task) bool { return !t.first }), nil
	}
	for _, name := range in.names {
		if !in.spread {
			tasks = append(tasks, p.lookup(l.runner, in.dir, name)...)
			continue
		}
		for _, task := range p.named[place{l.runner, "", name}] {
			if p.reaches(in, task.Dir) {
				tasks = append(tasks, task)
			}
		}
	}
	if len(tasks) == 0 && listed("pnpm yarn bun pdm hatch pixi", name) {
		return nil, in.rest
	}
	return tasks, nil
}

// reaches reports whether a spread invocation takes in the package at dir.
// A selector that is not a plain name or folder may take in any.
func (p *Project) reaches(in invocation, dir string) bool {
	pkg := p.packages[place{kind: "javascript", dir: dir}]
	if len(in.only) == 0 {
		return dir != in.dir && (pkg.top != dir || in.dir == ".")
	}
	return slices.ContainsFunc(in.only, func(only string) bool {
		pattern := strings.ContainsAny(only, "*![{$") || strings.Contains(only, "...")
		return pattern || slices.Contains([]string{pkg.Name, path.Base(pkg.Name)}, only) || path.Join(in.dir, only) == dir
	})
}

// lookup returns the tasks that a name selects. The name may have a wildcard, and so may a task's.
func (p *Project) lookup(runner, dir, name string) []*Task {
	tasks := p.tasks[place{runner, dir, name}]
	if tasks != nil && name != "" {
		return tasks
	}
	tasks = nil
	if strings.Contains(name, "*") {
		for _, task := range p.tasks[place{runner, dir, ""}] {
			if fits(name, task.Name) {
				tasks = append(tasks, task)
			}
		}
	}
	for _, task := range p.patterns[place{runner, dir, ""}] {
		if task.Name != "%" && fits(task.Name, name) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func fits(pattern, name string) bool {
	before, after := pattern[:strings.IndexAny(pattern, "%*")], pattern[strings.LastIndexAny(pattern, "%*")+1:]
	rest, ok := strings.CutPrefix(name, before)
	return ok && strings.HasSuffix(rest, after)
}
