package project

import (
	"path"
	"slices"
	"strings"
)

// A dialect says what else than a task a launcher takes a name for.
type dialect struct {
	builtins    string // its own subcommands
	abbreviates bool   // the start of a subcommand will do
	passes      bool   // the words after the name belong to the task
	// otherwise judges a name that no task has, given after "run" or not. It may
	// lower the verdict, and returns false if the name is something else.
	otherwise func(p *Project, a *Answer, run bool) bool
}

var dialects = map[string]dialect{
	"make": {otherwise: implicitRule},
	"just": {passes: true, otherwise: func(_ *Project, a *Answer, _ bool) bool { return !strings.Contains(a.Name, "/") }}, // another folder's
	"task": {},
	"poe":  {passes: true},
	"mise": {passes: true, otherwise: miseName, builtins: `activate alias backends bin-paths cache completion config deactivate doctor en env exec fmt generate
		help implode install i latest link lock ls list ls-remote outdated plugins prune registry reshim search self-update set settings shell
		sync tasks tool trust uninstall unset unuse upgrade up use u version watch w where which x`},
	"npm": {abbreviates: true, otherwise: npmDefault, builtins: `access add adduser approve-scripts audit bugs cache ci clean-install completion config create dedupe
		deny-scripts deprecate diff dist-tag docs doctor edit exec explain explore find-dupes fund get help home info init install install-ci-test
		install-test link list ll ln login logout ls org outdated owner pack ping pkg prefix profile prune publish query rb rebuild remove repo rm root
		sbom search set show shrinkwrap stage stars team token trust tst undeprecate uninstall unlink unpublish unstar update upgrade version view whoami why x`},
	"pnpm": {passes: true, otherwise: func(p *Project, a *Answer, run bool) bool {
		return npmDefault(p, a, run) && (run || installed(p, a, run))
	},
		builtins: `access add adduser approve-builds audit bin bugs c cache cat-file cat-index ci clean config create dedupe deploy deprecate dist-tag dlx docs doctor
		env exec fetch find-hash get help i ignored-builds import info init install install-test it licenses link list ll ln login logout ls m multi outdated owner pack
		patch patch-commit patch-remove peers ping pkg prune publish rb rebuild recursive remove repo rm root runtime sbom search self-update server set setup show store t
		token tst un uninstall unlink unpublish up update upgrade v version view whoami why with`},
	"yarn": {passes: true, otherwise: yarnName, builtins: `add audit autoclean bin cache check config constraints create dedupe dlx exec explain focus
		generate-lock-entry global help import info init install licenses link list login logout node npm outdated owner pack patch patch-commit plugin
		policies publish rebuild remove search set stage tag team unlink unplug up upgrade upgrade-interactive version versions why`},
	"bun": {passes: true, otherwise: installed, builtins: `a add audit build c ci completions create exec feedback help i info init install link outdated
		patch pm publish remove repl rm test uninstall unlink update upgrade why x`},
	"composer": {abbreviates: true, otherwise: composerPlugin, builtins: `about archive audit browse bump cc check-platform-reqs clear-cache clearcache completion config
		create-project depends diagnose dump-autoload dumpautoload exec fund global help home info init install licenses list outdated prohibits
		reinstall remove require rm search self-update selfupdate show status suggests uninstall update upgrade validate why why-not`},
}

// owns reports whether name is one of the program's own subcommands.
func (d dialect) owns(name string) bool {
	return slices.ContainsFunc(strings.Fields(d.builtins), func(builtin string) bool {
		return builtin == name || d.abbreviates && !Usual(name) && strings.HasPrefix(builtin, name)
	})
}

var usualTasks = set(`bench build check ci clean compile coverage deploy dev docs e2e fix fmt format generate install lint
	preview release run serve setup start test tests type-check typecheck validate verify watch`)

// Usual reports whether a task's name is one that projects of every kind use.
func Usual(name string) bool { return usualTasks[name] }

// taskLike reports whether a name is too plainly a task's to be a program's.
func taskLike(name string) bool { return strings.Contains(name, ":") || Usual(name) && name != "serve" }

// implicitRule passes over a file, and what Make's built-in rules make from one.
func implicitRule(p *Project, a *Answer, _ bool) bool {
	stem := path.Join(a.Dir, strings.TrimSuffix(a.Name, ".o"))
	respelt := slices.ContainsFunc(a.Known, func(name string) bool { return path.Clean(name) == path.Clean(a.Name) }) // ./bin/x
	return !respelt && !slices.ContainsFunc([]string{"", ".c", ".cc", ".cpp", ".f", ".s", ".S", ".sh", ".y", ".l"}, func(ext string) bool { return p.tree.Has(stem + ext) })
}

// npmDefault passes over the scripts that need no definition, and pnpm's /patterns/.
func npmDefault(p *Project, a *Answer, _ bool) bool {
	builtIn := listed("env restart", a.Name) || a.Name == "start" && p.first(a.Dir, "server.js") != ""
	return !builtIn && !strings.HasPrefix(a.Name, "/")
}

// miseName passes over newer subcommands, a task given with its extension, and another project's task.
func miseName(_ *Project, a *Answer, run bool) bool {
	return (run || taskLike(a.Name)) && !strings.ContainsAny(a.Name, "/.") && !strings.HasPrefix(a.Name, ":")
}

// yarnName is installed, and passes over a script with a colon, which Yarn 2 and later find in any workspace.
func yarnName(p *Project, a *Answer, run bool) bool {
	global := strings.Contains(a.Name, ":") && p.above(a.Dir, ".yarnrc.yml") != "" && len(p.Defining("npm", a.Name)) == 1
	return !global && installed(p, a, run)
}

// composerPlugin passes over the start of a script's name, and a plugin's command.
func composerPlugin(p *Project, a *Answer, run bool) bool {
	if longer := slices.DeleteFunc(slices.Clone(a.Known), func(name string) bool { return !strings.HasPrefix(name, a.Name) }); !run && len(longer) == 1 {
		return false
	}
	if run || Usual(a.Name) {
		return true
	}
	for _, plugin := range p.doc(a.File).Get("config", "allow-plugins").Members() {
		if first, _, _ := strings.Cut(a.Name, ":"); strings.Contains(plugin.Key, first) {
			return false
		}
		a.Verdict = Doubtful // a plugin may add the command
	}
	return true
}

// otherPrograms are programs whose name is not part of their package's, or that every machine has.
var otherPrograms = set("tsc tsserver tsgo node npm npx pnpm yarn bun bunx git sh bash env ng sb run-s run-p svelte-kit vsce cap rw blitz attw ncu depcruise")

// nameBreaks part a package's name, so that "ios" is not taken for a program of axios.
var nameBreaks = strings.NewReplacer("@", "-", "/", "-", ".", "-", "_", "-")

// installed passes over a file or an installed program, which pnpm, Yarn and Bun run as they do a script.
func installed(p *Project, a *Answer, _ bool) bool {
	isFile := slices.ContainsFunc(strings.Fields(".ts .tsx .mts .cts .js .jsx .mjs .cjs"), func(ext string) bool {
		return p.first(a.Dir, a.Name+ext+" "+a.Name+"/index"+ext) != ""
	})
	if strings.ContainsAny(a.Name, "/.") || otherPrograms[a.Name] || isFile {
		return false
	}
	if taskLike(a.Name) {
		return true
	}
	for _, dir := range p.folders("npm") {
		doc := p.doc(path.Join(dir, "package.json"))
		for _, n := range slices.Concat(doc.Get("dependencies").Members(), doc.Get("devDependencies").Members(), doc.Get("bin").Members()) {
			if strings.Contains(nameBreaks.Replace("-"+n.Key), "-"+a.Name) {
				return false
			}
		}
		for _, script := range doc.Get("scripts").Members() {
			if strings.HasPrefix(script.String()+" ", a.Name+" ") {
				return false
			}
		}
	}
	// Storybook's programs are named as tasks are: build-storybook.
	if verb, rest, _ := strings.Cut(a.Name, "-"); !Usual(verb) || rest == "storybook" {
		a.Verdict = Doubtful // a dependency may install a program of that name
	}
	return true
}
