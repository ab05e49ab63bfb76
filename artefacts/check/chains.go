package check

import (
	"fmt"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// chains warns of each import that leads back to its document, or farther than its hosts go.
func (r *run) chains(d *document) {
	self := path.Join(d.ImportDir, path.Base(d.Path))
	for _, b := range d.Blocks {
		for _, at := range b.Refs {
			target := path.Join(d.ImportDir, instructions.ImportedName(at.Text))
			if at.Kind != markdown.Import || d.hops == 0 || !r.tree.Has(target) {
				continue
			}
			chain := r.reader.Follow([]instructions.File{{Path: target}}, func(instructions.File) int { return d.hops })
			f := Finding{Rule: "import", Severity: Warning, Subject: at.Text}
			if target == self || slices.ContainsFunc(chain, func(i instructions.Import) bool { return i.Path == self }) {
				f.Message = fmt.Sprintf("importing %s leads back to this file; remove one import of the cycle", at.Text)
			} else if far := slices.IndexFunc(chain, func(i instructions.Import) bool { return i.Hops == d.hops && i.Path != target }); far >= 0 {
				f.Message = fmt.Sprintf("%s is %d imports away, and only %d are followed; import it from here", chain[far].Path, d.hops+1, d.hops)
			}
			if f.Message != "" {
				r.report(d, f, at.Start)
			}
		}
	}
}
