package check

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

func verifyLinks(d *document) {
	for _, b := range d.blocks {
		for _, ref := range b.Refs(d.text) {
			switch m := (mention{text: ref.Text, offset: ref.Start}); ref.Kind {
			case markdown.Link:
				d.verifyLink(m)
			case markdown.Import:
				d.verifyImport(m)
			}
		}
	}
}

func (d *document) verifyLink(m mention) {
	// An agent also finds a target that was written from the root.
	bases := append([]string{d.dir, d.linkedFrom}, d.reading().bases...)
	if rest, ok := strings.CutPrefix(m.text, "mdc:"); ok {
		m, bases = mention{text: rest, offset: m.offset + len("mdc:")}, []string{d.home, ".", d.dir}
	}
	if end := strings.IndexAny(m.text, "#?"); end >= 0 {
		m.text = m.text[:end]
	}
	decoded, err := url.PathUnescape(strings.ReplaceAll(m.text, `\`, ""))
	name, ok := pathOf(strings.ReplaceAll(decoded, " ", "_"))
	if err != nil || !ok {
		return
	}
	m.text, name = strings.TrimSuffix(m.text, decoded[len(name):]), decoded[:len(name)]
	rooted := strings.HasPrefix(name, "/")
	if rooted {
		bases = []string{".", d.home}
	}
	// What leads out of the repository is a sibling checkout, or a page of its host: ../../issues.
	if outside(path.Join(bases[0], name)) {
		return
	}
	p, found := d.locate(name, bases)
	if found {
		d.links++
		d.checked("link")
		return
	}
	first, _, nested := strings.Cut(name, "/")
	switch around := d.contextAt(m.offset); {
	case rooted && p.depth == 0 && hasKind(name) && !d.unknowable(p) && d.past().gone[p.full]:
		d.checked("link")
		d.reportMissing("link", Warning, m, p)
	case p.depth == 0 && !hasKind(name) && !strings.HasPrefix(name, "."), rooted && (p.depth == 0 || !hasKind(name)):
		// A stand-in such as "url", or a page of a web site.
	case nested && strings.Contains(strings.TrimLeft(first, "."), ".") && p.depth == 0:
		// A web address without its scheme.
	case rooted && len(d.index().endingIn("public"+name))+len(d.index().endingIn("static"+name)) > 0:
		// A site serves it at that address.
	case d.supplied(name, p):
	case standsIn(p.missing), d.unknowable(p):
		if p = d.outlived(claim{mention: m}, bases, around); p.full != "" {
			d.checked("link")
			d.reportMissing("link", Warning, m, p)
		}
	default:
		sample := around.example || around.doubtful && !d.describesRepo() && p.depth == 0 && !strings.HasPrefix(name, ".") && !nested
		sure := !around.negated && (d.movedTo(p.full) != "" || !sample && !around.created)
		meant := sure || p.depth > 0 || strings.HasPrefix(name, ".") || !sample
		if meant || d.past().gone[p.full] {
			d.checked("link")
			d.reportMissing("link", severityIf(true, sure && d.vouchedForLink(m, p, around)), m, p)
		}
		if meant {
			d.links++
			tail := strings.TrimLeft(name, "./")
			if deeper := strings.Contains(tail, "/") && len(d.index().endingIn(tail)) > 0; p.depth == 0 && !deeper && d.movedTo(p.full) == "" {
				d.strayLinks = append(d.strayLinks, name)
			}
		}
	}
}

// hops returns how long a chain of imports all of the document's hosts follow, or 0 if none follows any.
func (d *document) hops() (fewest int) {
	for _, host := range d.hosts {
		if n := instructions.Hops(hosts.Get(host), d.File); n > 0 && (fewest == 0 || n < fewest) {
			fewest = n
		}
	}
	return fewest
}

func (d *document) verifyImport(m mention) {
	name := instructions.ImportedName(m.text)
	if _, ok := pathOf(strings.ReplaceAll(name, " ", "_")); !ok || strings.HasPrefix(name, "/") || outside(path.Join(d.importDir, name)) {
		return
	}
	m.text, _, _ = strings.Cut(m.text, "#")
	p, found := d.locate(name, []string{d.importDir})
	switch {
	case found:
		d.checked("import")
		d.followImports(m, p.full)
	case !hasKind(name) && (p.depth == 0 || !strings.HasSuffix(name, "/")):
		// A person, a package or a decorator.
	case d.hops() == 0 && d.present(name):
		// Nothing is loaded, and the reader finds it from the root.
	case d.hops() == 0 || path.Ext(name) != ".md" && !strings.HasPrefix(name, ".") && p.depth == 0:
		// Nothing is loaded, so it only points the reader to a file.
		if path.Ext(name) == ".md" && d.leadsBlock(m.offset-1) && d.describesRepo() && len(d.index().endingIn(path.Clean(name))) == 0 {
			d.missingImport(m, p)
		} else if path.Ext(name) != ".js" || p.depth > 0 {
			d.judge(claim{mention: m}, nil)
		}
	case d.present(path.Join(d.home, name)) || d.present(name):
		meant, _ := d.locate(name, []string{d.home, "."})
		to := respell(m.text, d.importDir, meant.full)
		d.checked("import")
		d.report(Finding{Rule: "import", Severity: severityIf(true, d.leadsBlock(m.offset-1)), Subject: m.text, Suggestion: to, Replacement: to,
			Message: m.text + " is not loaded: an import starts from the folder of its own file"}, m.offset)
	default:
		d.missingImport(m, p)
	}
}

func (d *document) missingImport(m mention, p place) {
	if around := d.contextAt(m.offset); !around.negated && !d.unknowable(p) {
		if sure := !standsIn(p.missing) && !around.example; sure || d.past().gone[p.full] {
			d.checked("import")
			d.reportMissing("import", severityIf(true, sure), m, p)
		}
	}
}

// followImports warns of a chain that leads back to the document, or farther than its hosts go.
func (d *document) followImports(m mention, target string) {
	limit := d.hops()
	if limit == 0 || d.imported {
		return // a chain is judged where it starts
	}
	self := path.Join(d.importDir, path.Base(d.Path))
	chain := d.reader.Follow([]instructions.File{{Path: target}}, func(instructions.File) int { return limit })
	f := Finding{Rule: "import", Severity: Warning, Subject: m.text}
	if target == self || slices.ContainsFunc(chain, func(i instructions.Import) bool { return i.Path == self }) {
		f.Message = fmt.Sprintf("importing %s leads back to this file; remove one import of the cycle", m.text)
	} else if far := slices.IndexFunc(chain, func(i instructions.Import) bool { return i.Hops == limit && i.Path != target }); far >= 0 {
		f.Message = fmt.Sprintf("%s is %d imports away, and only %d are followed; import it from here", chain[far].Path, limit+1, limit)
	}
	if f.Message != "" {
		d.report(f, m.offset)
	}
}
