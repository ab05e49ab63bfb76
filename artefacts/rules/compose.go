package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// compose makes an output's text from its sources.
func (o *output) compose(p *plan) error {
	if o.pointer != "" {
		o.parts = append(o.parts, part{text: o.pointer})
	}
	for _, s := range o.sources {
		o.parts = append(o.parts, p.newPart(o, s))
	}
	if len(o.listed) > 0 {
		o.parts = append(o.parts, part{text: o.list()})
	}
	var first *Source
	source := cmp.Or(o.origin, instructions.RulesDir+"/")
	if !o.layout.plain() {
		first = o.sources[0]
		source = first.origin()
	}
	doc, err := o.layout.build(first, joinParts(o.parts))
	if err != nil {
		return &artefacts.Error{Path: source, Cause: fmt.Sprintf("its %q block cannot be read: %v", o.layout.host, err), Remedy: "correct it"}
	}
	// An imported file stays as its authors had it.
	if !slices.ContainsFunc(o.sources, o.imported) && !slices.ContainsFunc(o.sources, cmp.Or(o.twin, o).imported) {
		doc.banner = o.layout.bannerLine(source)
	}
	// Reading the text back makes both sides of every comparison come from one parser.
	o.text = o.layout.encode(doc)
	o.doc, err = o.layout.parse(o.name, o.text)
	return err
}

func joinParts(parts []part) string {
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.text)
	}
	return strings.Join(texts, "\n\n")
}

// imported reports whether s was imported from this file.
func (o *output) imported(s *Source) bool { return slices.Contains(s.from, o.nameFor(s)) }

// nameFor returns the name by which s knows this file.
func (o *output) nameFor(s *Source) string {
	if i := slices.IndexFunc(o.names, func(name string) bool { return slices.Contains(s.from, name) }); i >= 0 {
		return o.names[i]
	}
	return o.name
}

// codeSpans quotes texts for Markdown, so that stars stay stars.
func codeSpans(texts ...string) string {
	var spans []string
	for _, text := range texts {
		ticks := "`"
		for strings.Contains(text, ticks) {
			ticks += "`"
		}
		if len(ticks) > 1 {
			text = " " + text + " "
		}
		spans = append(spans, ticks+text+ticks)
	}
	return strings.Join(spans, ", ")
}

// sourcePaths returns the files that an output is made from.
func (o *output) sourcePaths() []string {
	paths := []string{}
	for _, s := range slices.Concat(o.sources, o.listed) {
		paths = append(paths, s.Path)
	}
	if len(paths) == 0 || paths[0] == "" { // only a pointer, or a built-in persona
		return []string{cmp.Or(o.origin, artefacts.ConfigPath)}
	}
	return paths
}
