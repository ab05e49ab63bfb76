package guidance

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A Touch is a file that an agent's tool read or wrote.
type Touch struct {
	Path    string
	By      string // the tool; or the program, if a shell did nothing but print this file
	Written bool
}

var (
	// printingCommands show the files that they are given.
	printingCommands = strings.Fields("cat bat head tail nl less more sed awk Get-Content")
	// readOnlyCommands are the other commands after which no instruction can have broken.
	readOnlyCommands = strings.Fields("cd pwd echo ls tree rg grep wc sort uniq cut diff git:status git:diff git:log git:show git:grep git:blame git:ls-files")
)

// Touched returns the files that a shell script, started in dir, names to print or to write, and whether it may
// have changed any file. It expands nothing, so it takes only the words that name a file of the repository.
func (g Guide) Touched(script, dir string) (touches []Touch, mayChange bool) {
	entered, calls := dir, project.Trace(script, ".")
	for _, call := range calls {
		program, args := path.Base(call.Words[0]), call.Words[1:]
		if call.Moves() && len(args) > 0 && filepath.IsAbs(args[0]) {
			entered = args[0]
		}
		add := func(names []string, written bool) {
			for _, name := range names {
				// A host may give the folder in which the script ended.
				file := cmp.Or(g.file(path.Join(entered, call.Dir), name), g.file(dir, name))
				if file != "" {
					touches, mayChange = append(touches, Touch{Path: file, Written: written}), mayChange || written
				}
			}
		}
		add(call.Outputs, true)
		inPlace := (program == "sed" || program == "perl") && slices.ContainsFunc(args, isInPlaceFlag)
		switch {
		case inPlace, program == "tee":
			add(args, true)
		case slices.Contains(printingCommands, program):
			add(args, false)
		case program == "git" && len(args) > 0:
			mayChange = mayChange || !slices.Contains(readOnlyCommands, "git:"+args[0])
		default:
			mayChange = mayChange || !slices.Contains(readOnlyCommands, program)
		}
	}
	if len(calls) == 1 && len(touches) == 1 && !mayChange {
		touches[0].By = calls[0].Words[0]
	}
	return touches, mayChange
}

func isInPlaceFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-Enpr0"), "i")
}

// file returns the path of the regular file that a word names, or "".
func (g Guide) file(dir, word string) string {
	name := g.PathOf(dir, word)
	if info, err := g.Repo.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return name
}
