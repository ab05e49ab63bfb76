package check

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/history"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A document is one text that instructs an agent.
type document struct {
	*ref.Document
	asked     bool  // its findings are wanted
	installed bool  // it is a skill from another repository, so only its links are this one's
	hops      int   // how long a chain of its imports is followed; 0 if it is imported itself
	starts    []int // of its lines, on first use
}

// documents returns each text once, by its real path. A rendered file is
// left to its sources, unless lines were added to it by hand.
func (r *run) documents() map[string]*document {
	// An imported file has the kind and host of the rule that imports it, and is about that rule's folder.
	files, homes := slices.Clone(r.files), map[string]string{}
	for _, i := range r.reader.Imported(r.files) {
		if path.Ext(i.Path) == ".md" && i.Root.Kind != instructions.RuleSource {
			files, homes[i.Path] = append(files, instructions.File{Path: i.Path, Host: i.Root.Host, Kind: i.Root.Kind}), i.Root.Home()
		}
	}
	docs, installed := map[string]*document{}, r.installedSkills()
	for _, f := range files {
		asked := withinAny(r.opts.Paths, f.Path)
		if asked {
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
		if asked && len(r.opts.Paths) > 0 {
			r.opts.Paths = append(slices.Clip(r.opts.Paths), t.Real)
		}
		d := docs[t.Real]
		if d == nil {
			_, skill, _ := strings.Cut(path.Dir(t.Real), "/skills/")
			pack, _ := packs.Of(t.Real)
			d = &document{Document: ref.Parse(t.Text, r.settingOf(f, t, homes[f.Path])), installed: installed[skill] || pack != "" && f.Kind == instructions.Skill}
			docs[t.Real] = d
		}
		d.asked = withinAny(r.opts.Paths, t.Real)
		d.addName(f, t, homes[f.Path] != "")
	}
	return docs
}

// settingOf says where a text stands. home is "" unless the text is imported.
func (r *run) settingOf(f instructions.File, t rules.Text, home string) ref.Setting {
	in := ref.Setting{Path: t.Real, Home: home, Dirs: []string{t.LinkDir}, ImportDir: t.ImportDir}
	in.IsRule = f.Kind == instructions.Always || f.Kind == instructions.Scoped || f.Kind == instructions.RuleSource
	in.OwnsFolder = f.Kind == instructions.Skill
	if home != "" {
		return in
	}
	in.Home, in.Spellers = f.Home(), t.Spellers
	in.Globs, _ = rules.Scope(r.repo, f) // lintFiles reports a damaged one
	if f.Kind == instructions.RuleSource {
		// A source is about the folder of the file that it came from.
		above, _, _ := strings.Cut("/"+t.LinkDir, "/.")
		in.Home = path.Join(".", above)
	}
	return in
}

// addName takes in one of the names under which hosts read the document.
func (d *document) addName(f instructions.File, t rules.Text, imported bool) {
	if t.Real != f.Path {
		d.Dirs = append(d.Dirs, path.Dir(f.Path))
	}
	d.Hosts = append(d.Hosts, t.Hosts...)
	for _, host := range t.Hosts {
		hops := instructions.Hops(hosts.Get(host), f)
		d.Imports = d.Imports || hops > 0
		if hops > 0 && !imported && (d.hops == 0 || hops < d.hops) {
			d.hops = hops
		}
	}
}

// installedSkills returns the skills that "npx skills" fetched from other repositories.
func (r *run) installedSkills() map[string]bool {
	var lock struct {
		Skills map[string]struct{ SourceType string }
	}
	text, _ := r.repo.ReadText("skills-lock.json")
	_ = json.Unmarshal([]byte(text), &lock) // a lock that is absent or damaged excuses no skill
	installed := map[string]bool{}
	for name, skill := range lock.Skills {
		installed[name] = name != "" && skill.SourceType != "local"
	}
	return installed
}

// extract returns the references of the documents that were asked about, in order of path.
func extract(docs map[string]*document, kinds []func(*ref.Document) []ref.Reference) (cases []*history.Case) {
	for _, name := range slices.Sorted(maps.Keys(docs)) {
		d := docs[name]
		for i, kind := range kinds {
			if !d.asked || d.installed && i > 0 {
				break
			}
			for _, found := range kind(d.Document) {
				cases = append(cases, &history.Case{Reference: found, Doc: d.Document})
			}
		}
	}
	return cases
}

// report adds a finding whose subject starts at an offset in a document.
func (r *run) report(d *document, f Finding, offset int) {
	if d.starts == nil {
		d.starts = []int{0}
		for line := range strings.Lines(d.Text) {
			d.starts = append(d.starts, d.starts[len(d.starts)-1]+len(line))
		}
	}
	line, _ := slices.BinarySearch(d.starts, offset+1)
	f.Path, f.Line, f.Column = d.Path, line, offset-d.starts[line-1]+1
	if rendition, ok := r.rendered[d.Path]; ok && !rendition.ByHand[f.Line] {
		return
	}
	if f.Replacement != "" {
		f.Suggestion = f.Replacement
	}
	f.Subject, f.Message, f.Suggestion = secret.Mask(f.Subject), secret.Mask(f.Message), secret.Mask(f.Suggestion)
	if f.Replacement != f.Suggestion {
		f.Replacement = ""
	}
	r.result.Findings = append(r.result.Findings, f)
}
