package rules

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
)

// Owners tells instruction files from other files, and says who writes each.
// Its methods take paths with their links resolved.
type Owners struct {
	repo     *artefacts.Repo
	names    map[string][]string // the instruction files that lead to each file
	rendered map[string][]string
	tools    []generator
}

// ReadOwners reads who writes the repository's instruction files.
func ReadOwners(repo *artefacts.Repo, tree *artefacts.Tree) *Owners {
	o := &Owners{repo, map[string][]string{}, Rendered(repo), generatorsIn(repo)}
	// The tree does not enter linked folders. One that cannot be listed has nothing to edit.
	rules, _ := instructions.ListFiles(repo, instructions.RulesDir)
	personas, _ := instructions.ListFiles(repo, instructions.PersonasDir)
	names := slices.Concat(instructions.HostFiles(repo), rules, personas)
	for _, f := range instructions.Find(tree) {
		names = append(names, f.Path)
	}
	for _, name := range names {
		if real, err := instructions.RealPath(repo, name); err == nil && instructs(name) {
			o.names[real] = append(o.names[real], name)
		}
	}
	return o
}

// instructs goes by the name alone. Settings and MCP files start programs, so they do not count.
func instructs(name string) bool {
	kind := instructions.FileAt(name).Kind
	return kind != 0 && kind != instructions.MCPConfig && kind != instructions.Settings
}

// Instructs reports whether real, which need not exist, is an instruction file
// or a source, or a Markdown file that one of those is a link to.
func (o *Owners) Instructs(real string) bool {
	resolved, err := instructions.RealPath(o.repo, real)
	linkedTo := o.names[real] != nil && isMarkdown(real)
	return err == nil && resolved == real && (instructs(real) || linkedTo)
}

// IsSource reports whether real holds text that is rendered.
func (o *Owners) IsSource(real string) bool {
	for _, sources := range o.rendered {
		if slices.Contains(sources, real) && outputLayout(real) != nil {
			return true // a nested file or a skill that has copies
		}
	}
	return slices.ContainsFunc(append(o.names[real], real), inOurFolder)
}

// Editable returns why a fix may not change or create real, or nil if it may.
func (o *Owners) Editable(real string) error {
	if !o.Instructs(real) {
		return &artefacts.Error{Path: real, Cause: "is not an instruction file or a source"}
	}
	if pack, _ := packs.Of(real); pack != "" {
		return &artefacts.Error{Path: real, Cause: "is part of the pack " + pack}
	}
	if o.IsSource(real) {
		return nil
	}
	for _, name := range append(o.names[real], real) {
		if o.rendered[name] != nil {
			return &artefacts.Error{Path: real, Cause: "is rendered from a source"}
		}
		if tool := writerOf(name, o.tools); tool != "" {
			return &artefacts.Error{Path: real, Cause: "is written by " + tool}
		}
	}
	text, _ := o.repo.ReadText(real) // a file that is not there yet has no banner
	doc, err := sourceLayout.parse(real, text)
	if err != nil {
		doc = &document{body: text}
	}
	if doc.banner != "" || foreignBanner(doc) {
		return &artefacts.Error{Path: real, Cause: "says that a program writes it"}
	}
	return nil
}
