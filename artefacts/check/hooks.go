package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

func lintSettings(f *file) {
	doc := f.settings()
	f.hooks(doc.Get("hooks"))
	f.hooks(doc.Get("statusLine"))
}

var (
	shellToken = lazy.Compile(`(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()])+|[;&|\n()]+|[<>]`)
	// With any of these, a command may run elsewhere, make its script, or expect it to be absent.
	hedges = []string{"cd", "pushd", "test", "[", "[[", "if", "case", "||", "exit", "command", "--directory", "--project"}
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
	tokens, severity := shellToken.FindAllString(n.Text, -1), Error
	if slices.ContainsFunc(tokens, func(t string) bool { return slices.Contains(hedges, t) }) {
		severity = Warning
	}
	var words []string
	for _, token := range append(tokens, ";") {
		if strings.Trim(token, ";&|\n()") == "" {
			f.script(severity, n.Line, words)
			words = nil
		} else if len(words) > 0 || !strings.Contains(token, "=") {
			words = append(words, strings.NewReplacer(`"`, "", `'`, "", `\ `, " ").Replace(token))
		}
	}
}

var (
	// runners are the words that may come before a script's path.
	runners    = strings.Fields("bash sh zsh source . exec env node bun deno tsx npx python python3 uv run ruby perl php pwsh powershell -File -u -e -x")
	rootPrefix = lazy.Compile(`^\$\{?((CLAUDE|GEMINI|CURSOR)_PROJECT_DIR(:-\.)?|workspaceFolder)\}?/`)
	plainPath  = lazy.Compile(`^[\pL\pN_.][\pL\pN_. /-]*$`)
	scriptExts = strings.Fields(".sh .bash .py .js .mjs .cjs .ts .rb .pl .php .ps1")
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
	isPath := explicit || i == 0 && strings.Contains(name, "/") || i > 0 && slices.Contains(scriptExts, path.Ext(name))
	if !isPath || !plainPath.MatchString(name) {
		return
	}
	for _, base := range []string{f.project(), path.Dir(f.Path), "."} {
		if f.mayExist(path.Join(base, name)) {
			return
		}
		if name != word || f.Host != "cursor" && !f.Nested {
			break // only Cursor has run hooks from the folder of its settings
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
	return transient[first] && !f.tree.HasDir(first) || f.repo.Ignored(name, false) || f.repo.Ignored(real, false) ||
		slices.ContainsFunc(f.tree.Submodules, func(dir string) bool { return strings.HasPrefix(real, dir+"/") })
}
