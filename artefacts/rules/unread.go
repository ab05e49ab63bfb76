package rules

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// What makes a file in our folder look like a source: its suffix, or with any of the second kind its place.
var (
	textSuffixes    = []string{".md", ".mdc", ".mdx", ".markdown"}
	settingSuffixes = []string{".txt", ".toml", ".yaml", ".yml", ".json", ".jsonc", ""}
	sourceWords     = []string{"rules", "personas", "agents", "subagents", "skills", "commands", "prompts", "hooks", "mcp", "servers"}
)

// readElsewhere is the files and folders that other commands read.
var readElsewhere = []string{"mcp/servers.json", "mcp/auth-required", "packs", "lessons"}

// warnOfUnread names the files in our folder that look like sources, and that no host gets.
func (p *plan) warnOfUnread() {
	tree, err := p.walk()
	if err != nil {
		return
	}
	sources := p.sources.all()
	read := p.sourceFiles()
	for _, s := range p.reader.Skills(".", instructions.SkillsDir) {
		read = append(read, tree.Under(s.Dir)...)
		if !tree.Has(s.File()) && p.repo.Ignored(s.File(), false) {
			p.warn("%s is not rendered, as git ignores it", s.Dir)
		}
	}
	slices.Sort(read)
	for _, name := range tree.Under(artefacts.Dir) {
		if _, isRead := slices.BinarySearch(read, name); isRead || !looksLikeSource(name) || instructions.IsFolder(p.repo, name) {
			continue
		}
		if !slices.ContainsFunc(sources, func(s *Source) bool { return strings.Contains(s.Body, path.Base(name)) }) {
			p.warn("%s is not read; the sources in %s/ are rules/NAME.md, personas/NAME.md, skills/NAME/SKILL.md and mcp/servers.json", name, artefacts.Dir)
		}
	}
}

func looksLikeSource(name string) bool {
	name = strings.ToLower(strings.TrimPrefix(name, artefacts.Dir+"/"))
	if namedBy(readElsewhere, name) || firstStem(name) == "readme" {
		return false
	}
	top, _, _ := strings.Cut(name, "/")
	word := firstStem(strings.TrimPrefix(top, "."))
	inPlace := slices.Contains(sourceWords, word) || slices.Contains(sourceWords, word+"s")
	return slices.Contains(textSuffixes, path.Ext(name)) || inPlace && slices.Contains(settingSuffixes, path.Ext(name))
}
