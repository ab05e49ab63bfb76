package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A past is what earlier commits had and the tree has not. It settles what the text leaves
// open: whether a word such as retry.go was ever a file here. Clones differ in how much
// history they hold, so it only adds and removes warnings; no error depends on it.
type past struct {
	timeline // empty if it was not asked for

	gone   map[string]bool     // files and folders
	byName map[string][]string // the same, by their last name
	long   bool                // enough is gone for a path's absence from it to mean something
}

func (r *run) past() *past {
	if r.history != nil {
		return r.history
	}
	const enough = 20
	p := &past{gone: map[string]bool{}, byName: map[string][]string{}}
	if r.opts.History {
		p.timeline = readTimeline(r.repo.Dir())
		for _, name := range p.paths() {
			if filekind.In(name, filekind.Vendored) {
				continue // texts name such files as their packages do
			}
			for ; name != "." && name != "/" && !p.gone[name] && !r.tree.Has(name) && !r.tree.HasDir(name); name = path.Dir(name) {
				p.gone[name], p.byName[path.Base(name)] = true, append(p.byName[path.Base(name)], name)
			}
		}
	}
	p.long, r.history = len(p.gone) >= enough, p
	return p
}

// formerPlace returns where a missing path led in an earlier commit, if that is evidently what the text means.
func (d *document) formerPlace(c claim, bases []string, around context) place {
	name := strings.TrimPrefix(strings.TrimLeft(path.Clean(c.text), "*"), "/")
	lone, ext := !strings.Contains(name, "/"), path.Ext(name)
	if lone && c.text == "/"+name && ext == "" {
		return d.formerCommand(name)
	}
	title := lone && d.reading().outline.blockAt(c.offset) == 0 && strings.HasPrefix(d.lineAt(c.offset), "# "+c.text) // # CLAUDE.md
	made := outputKinds[ext] && (around.created || around.doubtful && lone && !d.describesRepo()) || c.loose && lone && around.created
	if title || made || d.meansNamesake(c, name) || d.isNote(name) {
		return place{}
	}
	for _, base := range bases {
		if full := path.Join(base, name); d.past().gone[full] {
			return place{base: base, full: full, missing: name}
		}
	}
	// From any other folder it takes more: any project has had a utils.py somewhere, and a result.json.
	code := filekind.IsSource(ext) && ext != ".md"
	folder := strings.HasSuffix(c.text, "/") && d.describesRepo()
	workflow := (ext == ".yml" || ext == ".yaml") && d.describesRepo()
	telling := !lone || (filekind.IsSource(ext) || folder || workflow) && !everyday[stem(name)] || d.leadsBlock(c.offset) && !outputKinds[ext]
	unsure := c.loose && !c.bare || around.doubtful || d.inAbsentFolder(c)
	prose := c.bare && ext == "" && !strings.HasSuffix(c.text, "/") // admin/settings pages
	if prose || d.abridges(name) || len(d.index().endingIn(name)) > 0 || c.text[0] == '/' || strings.Contains(path.Dir(name)[1:], ".") || lone && (around.created || unsure && !(code && d.describesRepo())) {
		return place{}
	}
	for _, full := range d.past().byName[path.Base(name)] {
		if base, ok := strings.CutSuffix(full, "/"+name); ok && (telling || code && d.inHome(full)) && !d.unknowable(place{full: full, missing: full}) {
			return place{base: base, full: full, missing: name}
		}
	}
	return place{}
}

func (d *document) inHome(full string) bool {
	return d.home != "." && strings.HasPrefix(full, d.home+"/")
}

// meansNamesake reports whether a name is likelier short for a path that is here than the one that is gone.
// A src/ or a README.md that several packages have is each one's, wherever else it once was.
func (d *document) meansNamesake(c claim, name string) bool {
	longer := d.index().endingIn(name)
	switch {
	case len(longer) == 0:
		return false
	case strings.Contains(name, "/") && d.tree.HasDir(path.Join(d.home, path.Dir(name))) && d.past().gone[path.Join(d.home, name)]:
		return false // its folder is still where the text says
	case slices.ContainsFunc(longer, d.inHome):
		return true
	case !strings.Contains(name, "/"):
		return !d.inInventory(c.offset) && (hasKind(name) || !d.describesRepo() || len(longer) > 1 && !d.leadsBlock(c.offset))
	}
	pkg := strings.TrimSuffix(longer[0], "/"+name)
	return !d.describesRepo() || !d.strayInInventory(c) && (len(longer) > 1 || d.dwellsOn(pkg) || d.sectionNames(path.Base(pkg), c.offset))
}

// isNote reports whether a name is like the plan.md that skills have their agent write, and no such file only changed its extension.
func (d *document) isNote(name string) bool {
	return d.isProcedure() && noteName.MatchString(name) && !slices.ContainsFunc(d.past().byName[name], func(full string) bool {
		to := d.movedTo(full)
		return to != "" && path.Dir(to) == path.Dir(full)
	})
}

var noteName = lazy.Compile(`^[a-z]+\.md$`)

// recallStart warns of a pattern or a template whose folder an earlier commit had, or is a deep one of a rule's that is gone.
func (d *document) recallStart(c claim) {
	r := d.reading()
	if c.text[0] == '/' || len(d.index().endingIn(path.Clean(c.text))) > 0 || r.judged[c.offset] {
		return
	}
	around := d.contextAt(c.offset)
	p, found := d.locate(c.text, slices.Concat(r.bases, around.folders))
	if found || p.depth < 0 || around.negated || around.created || !d.describesRepo() && p.depth == 0 {
		return
	}
	deep := p.depth > 1 && !inToolFolder(p.full) && !standsIn(p.missing) && !around.example && (r.grounded() || d.isRule()) && !strings.HasPrefix(d.text[c.offset+len(c.text):], "*")
	if former := d.formerPlace(c, r.bases, around); former.full != "" {
		p = former
	} else if !deep {
		return
	}
	if !d.unknowable(p) {
		r.judged[c.offset] = true
		d.checked("path")
		d.reportMissing("path", Warning, c.mention, p)
	}
}

// formerCommand returns the skill or command file that /name called, unless one of that name is left.
func (d *document) formerCommand(name string) place {
	defines := func(full string) bool {
		return strings.HasSuffix(full, "/skills/"+name) || strings.HasSuffix(full, "/commands/"+name+".md")
	}
	former := slices.Concat(d.past().byName[name], d.past().byName[name+".md"])
	if i := slices.IndexFunc(former, defines); i >= 0 && len(d.index().endingIn(name)) == 0 {
		return place{base: ".", full: former[i], missing: name}
	}
	return place{}
}

// restsOnLoss reports whether a warning is worth giving only if the path was once here:
// otherwise it is likelier a shorthand, an example, an import, a tool's state or another project's than a slip.
func (d *document) restsOnLoss(c claim, p place, around context) bool {
	to := d.movedTo(p.full)
	switch {
	case len(d.longerPaths(c.text, p)) > 0, importsTypeScript(c.text, to), strings.Contains(c.text, "*"):
		return true
	case to != "":
		return strings.HasPrefix(c.text, "/") || p.depth == 0 && !filekind.IsSource(c.text) && !strings.HasSuffix(c.text, "/")
	case around.example, inToolFolder(p.full) && !hostFile.MatchString(p.full), strings.HasPrefix(c.text, "/") && !filekind.IsSource(c.text):
		return true
	}
	relied := c.certain || d.inInventory(c.offset) || d.namesSource(c, around) || around.edited && p.depth > 0 && filekind.IsSource(c.text) && d.describesRepo()
	if p.depth == 0 {
		return !relied && !d.besideItsKind(c)
	}
	deep := p.depth > 2 || p.depth > 1 && filekind.IsSource(c.text)
	return !relied && !deep && (!d.describesRepo() || around.doubtful || d.beyondCues(c.offset))
}

// besideItsKind reports whether a rule's line names a lone source file beside another of its kind that is here.
func (d *document) besideItsKind(c claim) bool {
	ext := path.Ext(c.text)
	return filekind.IsSource(ext) && ext != ".md" && d.describesRepo() && !strings.Contains(c.text, "/") && slices.ContainsFunc(codeWord.FindAllString(d.lineAt(c.offset), -1), func(word string) bool {
		return path.Ext(word) == ext && !everyday[stem(word)] && len(d.index().endingIn(word)) > 0
	})
}
