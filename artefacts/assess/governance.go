package assess

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

var (
	setupHeading = regexp.MustCompile(`(?i)\b(install\w*|set ?up|get(ting)? started|quick ?start|usage|download|build(ing)?|running|develop\w+)\b`)
	setupCommand = regexp.MustCompile(`\b(go|npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|cargo|gem|bundle|composer|dotnet|mvnw?|gradlew?|brew|docker|make) (install|add|get|require|sync|ci|build|run|test|package|compose)\b|\b(npx|uvx) `)
	// designPath matches the lower-case path of an architecture document or a decision record.
	designPath = regexp.MustCompile(`architecture|(^|/)(arch|adrs?|decisions|designs?|rfcs?|internals)[/.]|design[-_]?doc`)
)

func readme(f *facts) Check {
	c := f.shown("README", readmeSigns, ".")
	if c.Status == Fail {
		return c
	}
	name := c.Evidence[0].Path
	blocks := markdown.Blocks(f.text(name))
	for i, block := range blocks {
		// A heading counts only if something stands under it.
		section := block.Kind == markdown.Heading && i+1 < len(blocks) && (blocks[i+1].Kind != markdown.Heading || blocks[i+1].Level > block.Level)
		for _, line := range block.Lines {
			if section && setupHeading.MatchString(line.Text) || block.Kind != markdown.Comment && setupCommand.MatchString(line.Text) {
				return passed(name+" says how to get started.", artefacts.Evidence{Path: name, Line: line.Number})
			}
		}
	}
	return failed(name+" has no section or command for installing, building or running the project.", firstLines(name)...)
}

func architecture(f *facts) Check {
	var found []string
	for _, name := range f.tree.Files {
		// Dot-folders hold agents' own files, such as an architect persona.
		if slices.Contains([]string{".md", ".mdx", ".rst", ".adoc", ".txt"}, path.Ext(name)) && name[0] != '.' &&
			designPath.MatchString(strings.ToLower(name)) && !hasWord(path.Dir(name), testWords) && lineHolding(f.peek(name), anything) > 0 {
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
	c := passed("There are issue and pull request templates.", slices.Concat(issue.Evidence, pull.Evidence)...)
	var missing []string
	for _, part := range []Check{issue, pull} {
		if part.Status == Fail {
			missing = append(missing, part.Message)
			c.Status, c.Message, c.LookedFor = Fail, strings.Join(missing, " "), append(c.LookedFor, part.LookedFor...)
		}
	}
	return c
}

func noSecrets(f *facts) Check {
	x := f.lintErrors("secret")
	for _, name := range f.tree.Files {
		if base := path.Base(name); (base == ".env" || base == ".env.local") && !isAside(path.Dir(name)) {
			if line := lineHolding(f.peek(name), `=\s*\S`); line > 0 {
				x.add(name+" is not ignored", artefacts.Evidence{Path: name, Line: line})
			}
		}
	}
	clean := skipped("There is no agent, MCP or env file.")
	for _, file := range f.files {
		if lineHolding(f.peek(file.Path), anything) > 0 {
			clean = passed("No agent or MCP file holds a literal token, and no .env is exposed.", append(clean.Evidence, firstLines(file.Path)...)...)
		}
	}
	return x.or("Secrets may be exposed", clean)
}
