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
	hedges      = []string{"cd", "pushd", "test", "[", "[[", "exit", "command", "--directory", "--project"}
	conditional = lazy.Compile(`\|\||(^|[;&(\n])\s*(if|case)\s`)
	windowsPath = lazy.Compile(`\\[\w.]`)
)

// hooks checks every "command" below n; hosts differ in how deep they keep it.
func (f *file) hooks(n *data.Node) {
	if n == nil {
		return
	}
	for _, item := range n.Items {
		f.hooks(item)
	}
	if n.Key != "command" {
		return
	}
	calls, severity := project.Trace(n.Text, "."), Error
	hedged := func(call project.Call) bool {
		return slices.ContainsFunc(call.Words, func(word string) bool { return slices.Contains(hedges, word) })
	}
	if conditional.MatchString(n.Text) || slices.ContainsFunc(calls, hedged) {
		severity = Warning
	}
	for _, call := range calls {
		if !windowsPath.MatchString(call.Text) {
			f.script(severity, n.Line, call.Words)
		}
	}
}

var (
	// runners are the words that may come before a script's path.
	runners    = strings.Fields("bash sh zsh source . exec env node bun deno tsx npx python python3 uv run ruby perl php pwsh powershell -File -u -e -x")
	rootPrefix = lazy.Compile(`^\$\{?((CLAUDE|GEMINI|CURSOR)_PROJECT_DIR(:-\.)?|workspaceFolder)\}?/`)
	plainPath  = lazy.Compile(`^[\pL\pN_.][\pL\pN_. /-]*$`)
)

// script reports a command whose program is a file of the repository that is not there.
func (f *file) script(severity string, line int, words []string) {
	i := slices.IndexFunc(words, func(w string) bool { return !slices.Contains(runners, w) })
	if i < 0 {
		return
	}
	word := words[i]
	name := rootPrefix.ReplaceAllString(word, "")
	// A bare word is looked up on PATH; after a runner, it may be a package or inline code.
	explicit := name != word || strings.HasPrefix(name, ".") && strings.Contains(name, "/")
	isPath := explicit || i == 0 && strings.Contains(name, "/") || i > 0 && filekind.IsScript(name)
	if !isPath || !plainPath.MatchString(name) {
		return
	}
	for _, base := range []string{f.project(), path.Dir(f.Path), "."} {
		if f.mayExist(path.Join(base, name)) {
			return
		}
		if name != word || !f.host().Hooks.FromSettings && !f.Nested {
			break
		}
	}
	f.add(severity, line, name, "the command runs "+name+", which does not exist", "restore the script, or correct the path")
}

// mayExist also holds for what only some clones have: build output, a
// submodule's files, and anything outside the root.
func (f *file) mayExist(name string) bool {
	real, err := f.repo.Resolve(name)
	if err != nil || f.repo.Exists(name) || f.repo.Exists(name+".js") { // node adds the extension
		return true
	}
	first, _, _ := strings.Cut(real, "/")
	return transient.MatchString(first) && !f.tree.HasDir(first) || f.repo.Ignored(name, false) || f.repo.Ignored(real, false) ||
		slices.ContainsFunc(f.tree.Submodules, func(dir string) bool { return strings.HasPrefix(real, dir+"/") })
}
