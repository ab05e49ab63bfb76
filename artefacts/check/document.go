package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A document is one text that instructs an agent.
type document struct {
	*run
	instructions.File // Path is the file itself, behind any link

	text   string // the whole file with its front matter blanked, so that offsets hold
	matter string // what was blanked
	blocks []markdown.Block

	dir        string   // where its links start
	linkedFrom string   // where they start for one who opens it through a symbolic link
	importDir  string   // where its @imports start
	home       string   // the folder that it is about
	globs      []string // its scope, if it is a scoped rule
	hosts      []string // who reads it
	imported   bool     // they load it only through another's import

	read       *reading // use reading
	links      int      // how many were judged without the help of history
	strayLinks []string // the dead targets of which not even a folder is here
}

// documents returns each text once, whatever its names. A rendered file is
// left to its sources, unless lines were added to it by hand.
func (r *run) documents() []*document {
	var all []*document
	byPath := map[string]*document{}
	// An imported file has the kind and host of the rule that imports it, and is about that rule's folder.
	files, homes := slices.Clone(r.files), map[string]string{}
	for _, i := range r.reader.Imported(r.files) {
		if path.Ext(i.Path) == ".md" && i.Root.Kind != instructions.RuleSource {
			files, homes[i.Path] = append(files, instructions.File{Path: i.Path, Host: i.Root.Host, Kind: i.Root.Kind}), i.Root.Home()
		}
	}
	for _, f := range files {
		if within(r.opts.Paths, f.Path) {
			r.result.Files++
		}
		if f.Kind == instructions.MCPConfig || f.Kind == instructions.Settings {
			continue
		}
		t, err := rules.ReadText(r.repo, f)
		if homes[f.Path] != "" {
			r.unreadable(err) // an imported file has no linter
		}
		if rendition, ok := r.rendered[t.Real]; err != nil || ok && len(rendition.ByHand) == 0 {
			continue // lintFiles reports what cannot be read
		}
		if d := byPath[t.Real]; d != nil {
			d.hosts = append(d.hosts, t.Hosts...)
			continue
		}
		if !within(r.opts.Paths, f.Path) && !within(r.opts.Paths, t.Real) {
			continue
		}
		if len(r.opts.Paths) > 0 && t.Real != f.Path {
			r.opts.Paths = append(slices.Clip(r.opts.Paths), t.Real)
		}
		d := &document{run: r, File: f, text: t.Text, dir: t.LinkDir, linkedFrom: t.LinkDir, importDir: t.ImportDir, home: homes[f.Path], hosts: t.Hosts}
		if t.Real != f.Path {
			d.linkedFrom = path.Dir(f.Path)
		}
		if d.imported = d.home != ""; !d.imported {
			d.home = f.Home()
			d.globs, _ = rules.Scope(r.repo, f)
		}
		if doc, err := front.Parse(f.Path, t.Text); err == nil && doc.Present {
			d.matter = t.Text[:len(t.Text)-len(doc.Body)]
			d.text = blank(d.matter) + doc.Body
		}
		d.Path, d.blocks = t.Real, markdown.Blocks(mendFences(d.text))
		all, byPath[t.Real] = append(all, d), d
	}
	return all
}

// blank turns all but the line ends of a text into spaces.
func blank(text string) string {
	blanked := []byte(text)
	for i, c := range blanked {
		if c != '\n' {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}

// report adds a finding whose subject starts at an offset in the text.
func (d *document) report(f Finding, offset int) {
	f.Path, f.Line = d.Path, 1+strings.Count(d.text[:offset], "\n")
	f.Column = offset - strings.LastIndex(d.text[:offset], "\n")
	if rendition, ok := d.rendered[d.Path]; ok && !rendition.ByHand[f.Line] {
		return
	}
	if f.Replacement != "" {
		f.Suggestion = f.Replacement
	}
	f.Subject, f.Message, f.Suggestion = secret.Mask(f.Subject), secret.Mask(f.Message), secret.Mask(f.Suggestion)
	if f.Replacement != f.Suggestion {
		f.Replacement = ""
	}
	d.result.Findings = append(d.result.Findings, f)
}
