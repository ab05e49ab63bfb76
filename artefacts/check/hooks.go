package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

func lintSettings(f *file) {
	doc := f.settings()
	f.hooks(doc.Get("hooks"))
	f.hooks(doc.Get("statusLine"))
}

var (
	// With any of these, a command may run elsewhere, make its script, or expect it to be absent.
	uncertainWords = []string{"cd", "pushd", "test", "[", "[[", "exit", "command", "--directory", "--project"}
	conditional    = lazy.Compile(`\|\||(^|[;&(\n])\s*(if|case)\s`)
	windowsPath    = lazy.Compile(`\\[\w.]`)
	// Codex has no variable for the project's folder, so its hooks ask git.
	gitRoot = lazy.Compile(`\$\(git rev-parse --show-toplevel\)`)
)

// commandKeys hold a hook's command line. Copilot has one for each shell.
var commandKeys = []string{"command", "bash", "powershell"}

// hooks checks every command below n; hosts differ in how deep they keep it.
func (f *file) hooks(n *data.Node) {
	if n == nil {
		return
	}
	for _, item := range n.Items {
		if item.Kind == data.Scalar && slices.Contains(commandKeys, item.Key) {
			f.hook(item, n.Get("cwd").String())
		}
		f.hooks(item)
	}
}

func (f *file) hook(command *data.Node, cwd string) {
	calls := project.Trace(gitRoot.ReplaceAllLiteralString(command.Text, "${workspaceFolder}"), ".")
	isUncertain := func(call project.Call) bool {
		return slices.ContainsFunc(call.Words, func(word string) bool { return slices.Contains(uncertainWords, word) })
	}
	certain := !conditional.MatchString(command.Text) && !slices.ContainsFunc(calls, isUncertain)
	for _, call := range calls {
		if !windowsPath.MatchString(call.Text) {
			f.script(errorIf(certain), command.Line, cwd, call.Words)
		}
	}
}

var (
	// runners are the words that may come before a script's path.
	runners    = strings.Fields("bash sh zsh source . exec env node bun deno tsx npx python python3 uv run ruby perl php pwsh powershell -File -u -e -x")
	rootPrefix = lazy.Compile(`^\$\{?((CLAUDE|COPILOT|CURSOR|GEMINI)_PROJECT_DIR(:-\.)?|workspaceFolder)\}?/`)
	plainPath  = lazy.Compile(`^[\pL\pN_.][\pL\pN_. /-]*$`)
)

// script reports a command, run in cwd, whose program is a file of the repository that is not there.
func (f *file) script(severity string, line int, cwd string, words []string) {
	name, fromRoot := scriptOf(words)
	if name == "" || cwd != "" && !plainPath.MatchString(cwd) {
		return
	}
	bases := []string{path.Join(f.Home(), cwd)}
	if fromRoot {
		bases = []string{f.Home()}
	} else if f.host().Hooks.FromSettings || f.Nested {
		bases = append(bases, path.Dir(f.Path), ".")
	}
	if !slices.ContainsFunc(bases, func(base string) bool { return f.mayExist(path.Join(base, name)) }) {
		f.add(severity, line, name, "the command runs "+name+", which does not exist", "restore the script, or correct the path")
	}
}

// scriptOf returns the relative path that a command runs, or "", and whether it follows a variable for the project's folder.
func scriptOf(words []string) (name string, fromRoot bool) {
	i := slices.IndexFunc(words, func(w string) bool { return !slices.Contains(runners, w) })
	if i < 0 {
		return "", false
	}
	name = rootPrefix.ReplaceAllString(words[i], "")
	fromRoot = name != words[i]
	// A bare word is looked up on PATH; after a runner, it may be a package or inline code.
	isPath := strings.Contains(name, "/")
	if i > 0 {
		isPath = filekind.IsScript(name) || isPath && strings.HasPrefix(name, ".")
	}
	if plainPath.MatchString(name) && (fromRoot || isPath) {
		return name, fromRoot
	}
	return "", false
}

// mayExist also holds for what only some clones have: build output, a
// submodule's files, and anything outside the root.
func (f *file) mayExist(name string) bool {
	real, err := f.repo.Resolve(name)
	if err != nil || f.repo.Exists(name) || f.repo.Exists(name+".js") { // node adds the extension
		return true
	}
	first, _, _ := strings.Cut(real, "/")
	built := transient.MatchString(first) && !f.tree.HasDir(first)
	ignored := f.repo.Ignored(name, false) || f.repo.Ignored(real, false)
	inSubmodule := slices.ContainsFunc(f.tree.Submodules, func(dir string) bool { return strings.HasPrefix(real, dir+"/") })
	return built || ignored || inSubmodule
}
