package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// reading is what has been learnt of one document's paths.
type reading struct {
	outline     outline
	bases       []string        // the folders that any of its paths may start from
	misses      []claim         // its prose's paths that are not found from those
	loose       []claim         // the words of its code and prose that may be paths
	starts      []claim         // the folders with which its patterns and templates start
	hits, dead  int             // how many of its paths with a folder in them are found, and not
	strange     int             // how many of the dead do not even start in a folder that exists
	plainly     map[string]bool // the folders in which it names, without an extension, something that is found
	inventories map[list]int    // how many items of each list start with a path that is found
	exact       map[list]int    // how many of those are found just as written
	written     map[string]bool // the files that its commands make
	merges      bool            // it brings in the files of another branch
	notClaiming map[string]bool // the paths that it somewhere says to create, or calls absent
	denied      map[string]bool // the latter alone
	judged      map[int]bool    // the offsets of the paths that have had their verdict
}

// A claim is a mention that spells a path.
type claim struct {
	mention
	certain bool // it is known to be a path, whatever its shape
}

func (d *document) reading() *reading {
	if d.read != nil {
		return d.read
	}
	r := &reading{outline: newOutline(d.blocks), bases: d.bases(), plainly: map[string]bool{}, inventories: map[list]int{}, exact: map[list]int{}, written: map[string]bool{}, notClaiming: map[string]bool{}, denied: map[string]bool{}, judged: map[int]bool{}}
	d.read = r
	for _, b := range d.blocks {
		d.noteWrites(b)
		for _, m := range append(d.mentions(b), d.looseWords(b)...) {
			name, ok := pathOf(m.text)
			if folder, templated := fixedStart(m); templated {
				r.starts = append(r.starts, claim{mention: folder})
			}
			if m.text = name; !ok || !strings.Contains(name, "/") && !hasKind(name) {
				continue
			}
			// Such a word is too often no path to count for or against the document.
			if m.loose = m.loose || m.bare && !prosePath(name); m.loose {
				r.loose = append(r.loose, claim{mention: m})
				continue
			}
			p, found := d.locate(name, r.bases)
			if found {
				d.checked("path")
				if !hasKind(name) && !strings.HasSuffix(name, "/") {
					r.plainly[path.Dir(p.full)] = true
				}
			} else {
				r.misses = append(r.misses, claim{mention: m})
			}
			inner := strings.TrimPrefix(path.Clean(name), "/")
			if l, ok := d.listLedBy(m.offset); ok && found {
				r.exact[l]++
			}
			found = found || len(d.longerPaths(name, p)) > 0
			if l, ok := d.listLedBy(m.offset); ok && found {
				r.inventories[l]++
			}
			switch {
			case !strings.Contains(inner, "/"):
			case found:
				r.hits++
			case hasKind(name) || strings.HasSuffix(name, "/"):
				r.dead++
				if p.depth <= 0 {
					r.strange++
				}
			}
		}
	}
	for _, c := range r.misses {
		if around := d.contextAt(c.offset); around.created && !around.example || around.negated {
			name := path.Clean(c.text)
			r.notClaiming[name], r.denied[name] = true, r.denied[name] || around.negated
		}
	}
	return r
}

// prosePath reports whether a word of running prose is more like a path than like "and/or" or "Node.js".
func prosePath(word string) bool {
	return strings.Contains(word, "/") && (hasKind(word) || strings.HasSuffix(word, "/") || strings.Count(word, "/") > 1 || strings.HasPrefix(word, "./"))
}

// bases returns the document's package and those around it, its own folder, and the folders of its scope.
func (d *document) bases() []string {
	var bases []string
	for dir := d.home; dir != "."; dir = path.Dir(dir) {
		bases = append(bases, dir)
	}
	bases = append(bases, ".", d.dir)
	for _, g := range d.globs[:min(len(d.globs), maxFolders)] {
		for dir := fixedFolder(strings.TrimLeft(g, "/")); dir != "."; dir = path.Dir(dir) {
			bases = append(bases, dir)
		}
	}
	return slices.Compact(bases)
}

// describesRepo reports whether the document is of a kind that is about this
// repository. Skills and commands are often written for any, and so are the
// personas of plugins and of shared collections, which run to pages.
func (d *document) describesRepo() bool {
	own := d.Kind == instructions.PersonaSource || d.Kind == instructions.PersonaFile && inToolFolder(d.Path)
	return d.isRule() || own && d.brief()
}

func (d *document) isRule() bool {
	return d.Kind == instructions.Always || d.Kind == instructions.Scoped || d.Kind == instructions.RuleSource
}

// grounded reports whether most of the document's paths are found.
func (r *reading) grounded() bool { return r.hits >= 2 && r.hits >= 2*r.dead }

func verifyPaths(d *document) {
	for _, c := range d.reading().starts {
		d.recallStart(c)
	}
	for _, c := range slices.Concat(d.reading().misses, d.reading().loose) {
		d.judge(c, nil)
	}
}

// verifyPath checks a word that is known to be a path from the folder cwd, or "" if that is not known.
func (d *document) verifyPath(target, cwd string, offset int) {
	name, ok := pathOf(strings.TrimSuffix(target, "/..."))
	if !ok || strings.HasPrefix(name, "/") {
		return
	}
	var from []string
	if cwd != "" {
		if !d.tree.HasDir(cwd) {
			return
		}
		from = []string{cwd}
	}
	d.judge(claim{mention{text: name, offset: offset}, true}, from)
}

// inInventory reports whether the reference starts an item of a list of this repository's files.
func (d *document) inInventory(offset int) bool {
	l, ok := d.listLedBy(offset)
	return ok && d.reading().inventories[l] >= 2
}

// amongFolders reports whether an always-on file lists a folder beside one that is found.
func (d *document) amongFolders(c claim) bool {
	l, listed := d.listLedBy(c.offset)
	return listed && d.Kind == instructions.Always && strings.HasSuffix(c.text, "/") && d.reading().exact[l] > 0
}

// captions reports whether a folder stands in brackets after a heading or a bold label, as the place of its topic.
func (d *document) captions(c claim) bool {
	lead, bracketed := strings.CutSuffix(d.text[:c.offset], " (`")
	titled := strings.HasSuffix(lead, "**") || d.blocks[d.reading().outline.blockAt(c.offset)].Kind == markdown.Heading
	return bracketed && titled && strings.HasSuffix(c.text, "/") && d.describesRepo()
}
