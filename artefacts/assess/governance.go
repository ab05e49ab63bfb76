package assess

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

const (
	setupHeading = `(?i)\b(install\w*|set ?up|get(ting)? started|quick ?start|usage|download|build(ing)?|running|develop\w+|how to \w+|examples?)\b`
	setupCommand = `\b(go|npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|cargo|gem|bundle|composer|dotnet|mvnw?|gradlew?|brew|docker|make) (install|add|get|require|sync|ci|build|run|test|package|compose)\b|\b(npx|uvx) |(?i:(\[|\(|/)(usage|install\w*|setup|building|getting.started|quick.?start)\b)|^(?i:run|clone|install) `
)

// designPath matches the lower-case path of an architecture document or a decision record.
var designPath = lazy.Compile(`architecture|(^|/)(arch|adrs?|decisions|designs?|rfcs?|internals)[/.]|design[-_]?doc`)

func readme(f *facts) Check {
	c := f.shown("README", readmeSigns, ".")
	if c.Status == Fail {
		return c
	}
	name := c.Evidence[0].Path
	line := cmp.Or(f.section(name, setupHeading), lineHolding(f.text(name), setupCommand))
	for _, block := range markdown.Blocks(f.text(name)) {
		if block.IsShell() {
			line = cmp.Or(line, block.Line)
		}
	}
	if line == 0 {
		return failed(name+" has no section or command for installing, building or running the project.", firstLines(name)...)
	}
	return passed(name+" says how to get started.", artefacts.Evidence{Path: name, Line: line})
}

// section returns the line of the first heading that matches and has something under it, or 0.
func (f *facts) section(name, title string) int {
	matches, blocks := lazy.Compile(title), markdown.Blocks(f.text(name))
	for i, block := range blocks {
		filled := i+1 < len(blocks) && (blocks[i+1].Kind != markdown.Heading || blocks[i+1].Level > block.Level)
		if block.Kind == markdown.Heading && filled && len(block.Lines) > 0 && matches.MatchString(block.Lines[0].Text) {
			return block.Line
		}
	}
	return 0
}

// orReadme lets a section of the README stand in for a document of its own.
func orReadme(title string, run func(*facts) Check) func(*facts) Check {
	return func(f *facts) Check {
		c := run(f)
		if at, ok := f.find(readmeSigns, "."); ok && c.Status == Fail {
			if at.Line = f.section(at.Path, title); at.Line > 0 {
				return passed(at.Path+" has a section on it.", at)
			}
		}
		return c
	}
}

func architecture(f *facts) Check {
	var found []string
	for _, name := range f.tree.Files {
		// Dot-folders hold agents' own files, such as an architect persona.
		document := slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".txt"}, path.Ext(name)) && name[0] != '.'
		if document && designPath.MatchString(strings.ToLower(name)) && !filekind.In(path.Dir(name), filekind.Tests|filekind.Fixture|filekind.Vendored) && lineHolding(f.read(name), anything) > 0 {
			found = append(found, name)
		}
	}
	if len(found) > 0 {
		name := slices.MinFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		return passed(name+" records the design.", firstLines(name)...)
	}
	c := failed("Found no architecture document or decision record.")
	c.LookedFor = []string{"ARCHITECTURE.md", "DESIGN.md", "docs/architecture.md", "docs/adr/"}
	return c
}

func templates(f *facts) Check {
	issue, pull := f.shown("issue template", issueSigns, "."), f.shown("pull request template", pullSigns, ".")
	switch {
	case issue.Status == Pass && pull.Status == Pass:
		return passed("There are issue and pull request templates.", issue.Evidence[0], pull.Evidence[0])
	case issue.Status == Pass:
		return pull
	case pull.Status == Fail:
		issue.Message, issue.LookedFor = "Found no issue or pull request template.", append(issue.LookedFor, pull.LookedFor...)
	}
	return issue
}

func noSecrets(f *facts) Check {
	x := f.checkErrors("secret")
	for _, name := range f.tree.Files {
		if base := path.Base(name); (base == ".env" || base == ".env.local") && !isAside(path.Dir(name)) {
			if line := lineHolding(f.read(name), `=\s*\S`); line > 0 {
				x.add(name+" is not ignored", artefacts.Evidence{Path: name, Line: line})
			}
		}
	}
	clean := skipped("There is no agent, MCP or env file.")
	for _, file := range f.files {
		if lineHolding(f.read(file.Path), anything) > 0 {
			clean = passed("No agent or MCP file holds a literal token, and no .env is exposed.", append(clean.Evidence, firstLines(file.Path)...)...)
		}
	}
	return x.or("Secrets may be exposed", clean)
}
