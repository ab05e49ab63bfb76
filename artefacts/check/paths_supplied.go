package check

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

var (
	// writeTarget finds the file that a redirection, -o, tee, mkdir, touch, cp or mv makes.
	writeTarget = lazy.Compile(`(?:[\w"'] +>>? *| -o +|\b(?:tee|mkdir|touch) +(?:-\w +)?|\b(?:cp|mv) +(?:-\w+ +)*[^\s-]\S* +)["']?([\w./-]+)`)
	// takenBranch finds the branch of a remote whose files are brought into the checkout.
	takenBranch = lazy.Compile(`\bgit (?:merge|checkout) +(?:--[\w-]+ +)*\w[\w-]*/([\w/-]+)(?:\s|$)`)
	trunks      = setOf(`main master develop dev trunk HEAD`)
)

// noteWrites records what the commands of a block make.
func (d *document) noteWrites(b markdown.Block) {
	var code []string
	if b.IsCode() {
		for _, line := range b.Lines {
			code = append(code, line.Text)
		}
	}
	for _, m := range d.mentions(b) {
		code = append(code, m.text)
	}
	for _, line := range code {
		if containsAny(line, ">", " -o ", "tee ", "mkdir ", "touch ", "cp ", "mv ") {
			for _, target := range writeTarget.FindAllStringSubmatch(line, -1) {
				d.read.written[path.Clean(target[1])] = true
			}
		}
		if branch := takenBranch.FindStringSubmatch(line); branch != nil && !trunks[branch[1]] && d.Kind == instructions.Skill {
			d.read.merges = true
		}
	}
}

// supplied reports whether following the document makes the missing file, so that it need not be there yet.
func (d *document) supplied(name string, p place) bool {
	r := d.reading()
	return r.written[path.Clean(name)] || r.written[p.full] || r.merges && !strings.HasPrefix(p.full, d.dir+"/")
}

// strayInInventory reports whether an always-on file lists a path among others that are found just as written.
// Such a list uses no shorthand, so a namesake deeper in the tree does not excuse it.
func (d *document) strayInInventory(c claim) bool {
	l, listed := d.listLedBy(c.offset)
	r := d.reading()
	return listed && d.Kind == instructions.Always && strings.Contains(c.text, "/") && r.exact[l] >= 2 && 2*r.exact[l] > r.inventories[l]
}
