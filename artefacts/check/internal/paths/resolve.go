package paths

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A claim is a path in prose, code or a listing, where people write more loosely than in a link.
type claim struct {
	Path
	doc     *ref.Document
	written string
	form    form
	step    *ref.Step // the command that it is given to
	prefix  bool      // the start of a name will do
	made    bool
	under   string // in a listing, the entries above it; "." at the top
}

// readings returns the ways to read the claim. A listing may start with the checkout's own folder, under any name.
func (c *claim) readings(s *snapshot.Snapshot) []Path {
	p := c.Path
	if p.Bases = c.doc.Bases; c.step != nil {
		p.Bases = c.doc.DirsOf(*c.step, s)
	}
	if len(p.Bases) == 0 {
		return nil
	}
	top, rest, nested := strings.Cut(p.Name, "/")
	if c.under == "" || !nested || slices.ContainsFunc(p.Bases, func(base string) bool { return s.HasDir(path.Join(base, top)) }) {
		return []Path{p}
	}
	return []Path{p, {rest, p.Bases, p.Folder, true}}
}

func (c *claim) Resolve(s *snapshot.Snapshot) (best ref.Match) {
	readings := c.readings(s)
	for _, p := range readings {
		if m := p.Find(s); m.State > best.State {
			best = m
		}
	}
	if best.State == ref.Loose && !c.doc.IsRule && !s.Has(best.Path) {
		return ref.Match{} // a procedure means any folder of that name
	}
	if best.State == ref.Absent && !c.isRoute() {
		if full, base := c.completed(s, readings[0]); full != "" {
			return ref.Match{State: ref.Loose, Path: full, Base: base}
		}
	}
	return best
}

// isRoute reports whether the claim may as well be an address or a slash command.
func (c *claim) isRoute() bool { return strings.HasPrefix(c.written, "/") && !hasExtension(c.Name) }

func (c *claim) isLoneName() bool {
	return c.under == "" && !strings.ContainsAny(strings.TrimSuffix(c.written, "/"), `/\`)
}

// completed finds a file whose name the text only starts: a module without its extension (store/db),
// one with a member (store/db.Open), or x.ts, which TypeScript imports as x.js.
func (c *claim) completed(s *snapshot.Snapshot, p Path) (full, base string) {
	start := path.Join(path.Dir(p.Name), ref.Stem(p.Name)) + "."
	switch {
	case c.prefix:
		start = p.Name
	case strings.HasSuffix(p.Name, ".js") && strings.HasPrefix(c.written, "."):
		start = strings.TrimSuffix(p.Name, "js") + "ts"
	case p.Folder, hasExtension(p.Name), c.isLoneName():
		return "", ""
	}
	for _, base := range p.Bases {
		start := path.Join(base, start)
		files := s.Listed.Files
		if i, _ := slices.BinarySearch(files, start); i < len(files) && strings.HasPrefix(files[i], start) {
			return files[i], base
		}
		if dir := strings.TrimSuffix(start, "."); s.HasDir(dir) {
			return dir, base
		}
	}
	return "", ""
}

func (c *claim) Respell(was ref.Match, to string) string {
	base := was.Base
	if c.under != "" {
		base = path.Clean(strings.TrimSuffix(was.Path, path.Clean(c.written)))
	} else if c.isLoneName() && path.Base(to) != path.Base(was.Path) && path.Dir(to) != base {
		return Relative(c.written, ".", to)
	}
	if was.State == ref.Loose && !strings.HasSuffix(was.Path, path.Base(c.Name)) {
		return "" // the text spelt only the start of the name
	}
	spelt := Relative(c.written, base, to)
	switch leaves := strings.HasPrefix(spelt, "..") && !strings.HasPrefix(c.written, ".."); {
	case leaves && c.under != "":
		return "" // the entry belongs under another
	case leaves:
		return Relative(c.written, ".", to)
	}
	return spelt
}

func (c *claim) Explain(s *snapshot.Snapshot) ref.Fault {
	readings := c.readings(s)
	f := ref.Fault{Message: c.written + " does not exist", Made: c.made}
	if c.under != "" && c.under != "." {
		f.Message += " in " + c.under
	}
	var nearest Path
	depth, base := -1, ""
	for _, p := range readings {
		f.Places = append(f.Places, p.Places()...)
		for _, from := range p.Bases {
			if n := knownFolders(s, from, p.Name); n > depth {
				nearest, depth, base = p, n, from
			}
		}
	}
	parts := strings.Split(nearest.Name, "/")
	f.Placeholder = ref.IsPlaceholder(strings.Join(parts[min(depth, len(parts)-1):], "/"))
	if c.form == inSample || c.isRoute() {
		return f
	}
	// Without one of these signs a word with a slash is as likely a route, a method or a package.
	shaped := hasExtension(c.Name) || c.Folder || c.form == asInput || strings.HasPrefix(c.Name, ".")
	firm := shaped && c.form >= asCode && len(parts) > 1
	f.InParent = firm && depth == len(parts)-1
	// A procedure may be written for any project, and the folders that it names are mostly ones to fill.
	meant := c.doc.IsRule && shaped || firm && hasExtension(c.Name)
	f.Near = meant && depth > 0 && c.under == "" // in a listing, a missing folder stands for all that is drawn in it
	if !hasExtension(c.Name) {
		return f
	}
	to, present := nearest.Namesake(s)
	_, gone := nearest.Namesake(s.Former())
	onlyGone := present == 0 && gone > 0
	isSystems := depth == 0 && outsideStart.MatchString(c.written)
	hasOne := to != "" || onlyGone
	f.Namesake = hasOne && firm && !isSystems && c.under == ""
	f.Suggestion = to
	// A file of that name in a folder above is more often another one, as a second README is.
	was := path.Join(base, nearest.Name)
	above := path.Dir(to) == "." || strings.HasPrefix(was, path.Dir(to)+"/")
	if to != "" && (!above || path.Dir(was) == path.Dir(to)) {
		f.Replacement = c.Respell(ref.Match{Path: was, Base: base}, to)
	}
	return f
}

// outsideStart matches the start of a path of the system's, or of a tool's.
var outsideStart = lazy.Compile(`^(/|\.\w)`)

// knownFolders counts the leading folders of name that exist under base, or did.
func knownFolders(s *snapshot.Snapshot, base, name string) (n int) {
	for i, c := range name {
		if c != '/' {
			continue
		}
		dir := path.Join(base, name[:i])
		if !s.HasDir(dir) && !s.Former().HasDir(dir) {
			break
		}
		n++
	}
	return n
}
