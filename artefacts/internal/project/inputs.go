package project

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// interpreters run the file that their first argument names; the rest is the file's own.
	interpreters = set("python node bash sh zsh source . ruby php perl pwsh tsx ts-node deno bun")
	// readers take only files and folders that must exist.
	readers = set(`cat head tail less wc chmod pytest py.test ruff mypy pyright ty black isort flake8 pylint eslint oxlint prettier biome
		jest vitest mocha playwright rspec rubocop phpunit pest phpstan bats shellcheck go gofmt golangci-lint ginkgo dotnet`)
	// inputFlags name a file to read, whichever program they are given to.
	inputFlags = set("--config --manifest-path --project --prefix --cwd --directory --requirement --taskfile --justfile")
	// shortInputFlags do so for one program.
	shortInputFlags = map[string]string{"docker": "-f", "docker-compose": "-f", "podman": "-f", "kubectl": "-f", "make": "-f -C", "pip": "-r -e", "uv": "-r -e",
		"tsc": "-p", "task": "-d -t --dir", "pnpm": "-C --dir", "go": "-C", "vitest": "-c", "jest": "-c", "eslint": "-c", "phpunit": "-c"}
	// switches take no value, so a path after one is an argument.
	switches = set("-- -v -vv -x -q -s -l -la -u -w -race -short -cover --run --fix --check --write --watch --verbose --no-build")
	// filterers run the tests whose path holds their argument.
	filterers = set("jest vitest playwright bun")
)

// An Input is a word of a call that names a file or folder which must exist.
type Input struct {
	Word    int    // its place in the call
	Path    string // the part of the word that is the path
	Partial bool   // the start of a name will do
}

// Inputs returns the paths that a call runs, reads or enters. What it writes,
// and the arguments of programs that the tables do not know, are left out.
func (c Call) Inputs() []Input {
	inputs := c.gitInputs()
	words, _ := unwrap(c.Words, c.Dir)
	skipped := len(c.Words) - len(words)
	if words[0] != c.Words[skipped] {
		return nil
	}
	add := func(i int, word string) {
		word, _, _ = strings.Cut(word, "::")
		if word = strings.TrimSuffix(word, "/..."); strings.Trim(word, "./") != "" && !strings.Contains(word, "@v") && !strings.HasSuffix(word, "@latest") {
			inputs = append(inputs, Input{skipped + i, word, filterers[program(words[0])]})
		}
	}
	name := program(words[0])
	// A module or an import path is no file.
	imported := func(word string) bool {
		return program(c.Words[0]) == "go" && !strings.HasPrefix(word, ".") && path.Ext(word) != ".go"
	}
	isFile := strings.Contains(words[0], "/") || skipped > 0 && filekind.IsScript(words[0])
	inline := skipped > 0 && c.Words[skipped-1] == "-c"
	if isFile && !inline && !imported(words[0]) {
		add(0, words[0])
	}
	_, launches := dialects[name]
	if (name == "docker" || name == "podman") && len(words) > 1 && listed("run exec", words[1]) {
		return inputs // its paths are the container's
	}
	for i := 1; i < len(words); i++ {
		word, before := words[i], words[i-1]
		flag, value, joined := strings.Cut(word, "=")
		pathLike := strings.Contains(word, "/") || filekind.IsScript(word)
		afterFlag := strings.HasPrefix(before, "-")
		flagValue := afterFlag && !switches[before] && !strings.Contains(before, "=")
		afterName := i > 1 && !afterFlag && before != "run" && !interpreters[before]
		switch {
		case joined && inputFlags[flag] && strings.Contains(value, "/"):
			add(i, value)
		case joined || strings.HasPrefix(word, "-"):
		case c.Moves(), inputFlags[before] && pathLike, listed(shortInputFlags[name], before) && (pathLike || launches || path.Ext(word) != ""):
			if add(i, word); launches || before == "-C" {
				return inputs // what follows starts from there
			}
		case !pathLike || imported(word) || flagValue:
		case name == "bun" && strings.HasPrefix(words[1], "test"):
			add(i, word)
		case name == "bun" && afterName && words[1] != "build":
			return inputs // a script's own argument
		case interpreters[name], launches && i == 2 && interpreters[before]:
			add(i, word)
			return inputs
		case readers[name] && !slices.Contains(words, "new"), name == "cp" && i < len(words)-1:
			add(i, word)
		case launches && slices.ContainsFunc(words[1:i], takesFiles) && path.Ext(word) != "" && strings.Contains(word, "/"): // a lone name is a filter
			add(i, word)
		}
	}
	return inputs
}

// takesFiles reports whether a task of that name is likely to be given files.
func takesFiles(task string) bool { return strings.HasPrefix(task, "test") || readers[task] }

// gitInputs returns the paths whose history a call reads. A branch has a slash too, so only the shape tells.
func (c Call) gitInputs() (inputs []Input) {
	if len(c.Words) < 3 || c.Words[0] != "git" || c.Words[1] != "diff" && c.Words[1] != "blame" {
		return nil
	}
	for i, word := range c.Words {
		if strings.Contains(word, "/") && !strings.Contains(word, "..") && fileOrFolder.MatchString(word) {
			inputs = append(inputs, Input{Word: i, Path: word})
		}
	}
	return inputs
}

// fileOrFolder matches an extension or a final slash, but not the end of release/1.x.
var fileOrFolder = lazy.Compile(`(\D\.[a-z]+|/)$`)
