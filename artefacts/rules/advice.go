package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// formatters would reword the sources apart from their host files, or reject the reports.
var formatters = []struct {
	config string // a glob for the files that show it is in use
	file   string // where it is told to skip a folder; "" for the config itself
	line   string
}{
	{"{.prettierrc*,prettier.config.*,.prettierignore}", ".prettierignore", artefacts.Dir + "/"},
	{"{.markdownlint.*,.markdownlintrc,.markdownlintignore}", ".markdownlintignore", artefacts.Dir + "/"},
	{".markdownlint-cli2.*", "", `"` + artefacts.Dir + `/**" under "ignores"`},
	{"{dprint,.dprint}.json{,c}", "", `"` + artefacts.Dir + `" under "excludes"`},
	{"biome.json{,c}", "", `"!` + artefacts.Dir + `" under "files.includes"`},
	{".oxfmtrc.json{,c}", "", `"` + artefacts.Dir + `" under "ignorePatterns"`},
}

// advice returns the lines that the new folder needs in other tools' files.
func advice(repo *artefacts.Repo, tree *artefacts.Tree, imported []string) []string {
	lines := []string{}
	add := func(file, line, why string) {
		if text, _ := repo.ReadText(file); !strings.Contains(text, artefacts.Dir) {
			lines = append(lines, fmt.Sprintf("%s: add %s (%s)", file, line, why))
		}
	}
	for _, file := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		if text, err := repo.ReadText(file); err == nil {
			var owners []string
			for _, name := range imported {
				owners = union(owners, ownersOf(text, name))
			}
			if len(owners) > 0 && !slices.Equal(owners, ownersOf(text, instructions.RulesDir+"/rule.md")) {
				add(file, "/"+artefacts.Dir+"/ "+strings.Join(owners, " "), "they own the files that were imported")
			}
			break
		}
	}
	for _, f := range formatters {
		if i := slices.IndexFunc(tree.Files, func(name string) bool { return !strings.Contains(name, "/") && glob.Match(f.config, name) }); i >= 0 {
			if f.file == "" {
				f.file = tree.Files[i]
			}
			add(f.file, f.line, "the formatter need not check sources and reports")
		}
	}
	if repo.Ignored(artefacts.Dir, true) {
		lines = append(lines, ".gitignore: add !/"+artefacts.Dir+"/ (git ignores the folder, which is meant to be committed)")
	} else if slices.ContainsFunc([]string{artefacts.ConfigPath, LockPath, instructions.RulesDir + "/rule.md"}, func(name string) bool { return repo.Ignored(name, false) }) {
		lines = append(lines, ".gitignore: add !/"+artefacts.Dir+"/** (git ignores some files there that are meant to be committed)")
	}
	return lines
}

// ownersOf returns who a CODEOWNERS file gives a path to, sorted. The last line that matches decides.
func ownersOf(codeowners, name string) []string {
	var owners []string
	for line := range strings.Lines(codeowners) {
		line, _, _ = strings.Cut(line, "#")
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		pattern := strings.TrimSuffix(fields[0], "/")
		if !strings.Contains(pattern, "/") {
			pattern = path.Join("**", pattern)
		}
		if namedBy([]string{pattern}, name) {
			owners = fields[1:]
		}
	}
	return union(owners)
}
