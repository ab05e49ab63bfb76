package scopes

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
)

// Which of the programs that read a pattern look for it below the root too.
const (
	noClient = iota
	someClients
	everyClient
)

func (c *scope) depth() int {
	bare := !strings.Contains(c.pattern, "/")
	if len(c.doc.Spellers) == 0 && !bare {
		return noClient
	}
	depth := everyClient // render spells a source's bare name so that every host does
	for _, name := range c.doc.Spellers {
		switch dialect := hosts.Get(name).Rules.Globs; {
		case dialect.Gitignore && !strings.Contains(strings.TrimSuffix(strings.TrimSuffix(c.pattern, "**"), "/"), "/"):
		case dialect.DepthUnknown && bare, dialect.InVSCode:
			depth = min(depth, someClients)
		default:
			depth = noClient
		}
	}
	return depth
}

// misspelt says why a host does not match the files that the pattern plainly means; nil if each does.
func (c *scope) misspelt(s *snapshot.Snapshot) *ref.Fault {
	for _, name := range c.doc.Spellers {
		h := hosts.Get(name)
		dialect, reader := h.Rules.Globs, h.Title
		meant := c.pattern
		if !dialect.Gitignore && s.HasDir(path.Join(c.doc.Home, c.pattern)) {
			meant = strings.TrimSuffix(c.pattern, "/") + "/" // a folder's name is no file's
		}
		never := instructions.NeverMatches(dialect, meant)
		if !never && dialect.InVSCode && strings.HasPrefix(c.pattern, "./") {
			reader = "VS Code"
		} else if !never {
			continue
		}
		right, _ := instructions.Translate(dialect, []string{meant})
		f := &ref.Fault{Message: reader + " matches no file with " + c.pattern + ", as it is spelled", Replacement: right[len(right)-1], Near: true}
		f.Declared = never && h.Seen != "" // of a host that cannot be run, it is only likely
		return f
	}
	return nil
}
