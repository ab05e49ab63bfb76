package instructions

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// When a host loads a file.
const (
	AtStart   = "start"
	OnFile    = "file"    // on reading a file that it is about
	OnRequest = "request" // when the agent or its user asks for it
)

// ViaFallback is how a file is loaded for want of the host's own.
const ViaFallback = "fallback"

// Loaded is one file that a host loads.
type Loaded struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
	When  string `json:"when"`
	// Via is the file that imports or lists it, the glob or folder that a file matched, or
	// ViaFallback. It is "" for a file that the host looks for by name.
	Via string `json:"via"`
}

// A session is one host, started in one folder, and what it has loaded so far.
type session struct {
	*Reader
	Question
	host   *hosts.Host
	loaded []Loaded

	renamed   []string        // the names that a setting gives its always-on files
	fallsBack bool            // it has no file of its own from the root down to where it started
	waiting   []rule          // the rules that it has found, and not loaded
	entered   map[string]bool // the folders that it has looked in
	has       map[string]bool // the real paths of what is loaded
}

// A rule is a rule file, whose globs start from home.
type rule struct {
	path, home string
	globs      []string
}

// start returns a host's session once it has started, and its agent has read the question's files.
func (r *Reader) start(h *hosts.Host, q Question) *session {
	q.From = path.Clean(q.From)
	s := &session{Reader: r, Question: q, host: h, entered: map[string]bool{}, has: map[string]bool{}}
	if q.From == "." {
		s.renamed = r.setting(h.Always.Renamed).Strings()
	}
	folders := foldersTo(q.From)
	s.fallsBack = !slices.ContainsFunc(folders, func(dir string) bool { return len(s.alwaysIn(dir)) > 0 })
	for _, dir := range folders {
		s.enter(dir, AtStart)
	}
	for _, name := range q.Files {
		s.read(name)
	}
	return s
}

// read adds what the host loads when an agent reads a file.
func (s *session) read(name string) {
	for _, dir := range foldersTo(path.Dir(name)) {
		if holds(s.From, dir) {
			s.enter(dir, OnFile)
		}
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(r rule) bool {
		if !holds(r.home, name) {
			return false
		}
		by := matchingPattern(s.host.Rules.Globs, r.globs, strings.TrimPrefix(name, r.home+"/"))
		if by != "" {
			s.load(File{Path: r.path, Kind: Scoped}, OnFile, by)
		}
		return by != ""
	})
}

// holds reports whether dir is name, or a folder above it.
func holds(dir, name string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }

// enter loads a folder's instructions.
func (s *session) enter(dir, when string) {
	always := s.host.Always
	if s.entered[dir] || when == OnFile && always.OnlyAtStart {
		return
	}
	s.entered[dir] = true
	via := ""
	if when == OnFile {
		via = dir + "/"
	}
	names := s.alwaysIn(dir)
	if mayFallBack := s.fallsBack || when == OnFile && always.FallbackPerFolder; mayFallBack && len(names) == 0 {
		names, via = s.present(dir, always.Fallback), ViaFallback
	}
	for _, name := range names {
		isCopy := func(l Loaded) bool { return s.Text(l.Path) == s.Text(name) }
		if merged := when == AtStart && always.MergesCopies; !merged || !slices.ContainsFunc(s.loaded, isCopy) {
			s.load(File{Path: name, Kind: Always}, when, via)
		}
	}
	rules := s.host.Rules
	if when == AtStart || rules.Nested {
		s.findRules(dir, when, rules)
	}
	for _, other := range rules.Others {
		if when == OnFile || dir == "." {
			s.findRules(dir, when, hosts.Get(other).Rules)
		}
	}
}

// alwaysIn returns the always-on files that the host finds in a folder, its fallback aside.
func (s *session) alwaysIn(dir string) []string {
	always := s.host.Always
	if override := path.Join(dir, always.Override); always.Override != "" && s.counts(override) && s.repo.Exists(override) {
		return []string{override}
	}
	names := always.Nested
	switch {
	case len(s.renamed) > 0:
		names = s.renamed
	case dir == ".":
		names = slices.Concat(always.Own, always.Others)
	}
	found := s.present(dir, append(slices.Clip(names), always.Personal)...)
	if len(found) == 0 {
		more := s.present(dir, s.setting(always.MoreNames).Strings()...)
		return more[:min(1, len(more))]
	}
	return found
}

// present returns those of the names that have text in a folder.
func (s *session) present(dir string, names ...string) []string {
	var found []string
	for _, name := range names {
		if full := path.Join(dir, name); name != "" && strings.TrimSpace(s.Text(full)) != "" && s.counts(full) {
			found = append(found, full)
		}
	}
	return found
}

// counts reports whether a file is part of the question. One that git ignores is one user's own.
func (s *session) counts(name string) bool { return s.Personal || !s.repo.Ignored(name, false) }

// findRules loads a folder's always-on rule files, and notes the others.
func (s *session) findRules(home, when string, format hosts.Rules) {
	if format.Dir == "" {
		return
	}
	reader := s.host.Rules
	format.Dir = path.Join(home, format.Dir)
	for _, name := range filesIn(s.repo, format.Folder) {
		if s.skip != nil && s.skip(name) {
			continue
		}
		doc, err := front.Parse(name, s.Text(name))
		if err != nil {
			doc = &front.Doc{Body: s.Text(name)}
		}
		if strings.TrimSpace(doc.Body) == "" || !s.counts(name) {
			continue
		}
		globs, always := Scope(format, doc)
		if len(globs) == 0 && !always {
			globs = Globs(doc.Get(reader.OtherScope))
			always = len(globs) == 0 && reader.UnscopedAtStart
		}
		f := File{Path: name, Kind: Scoped}
		if always || reader.Globs.AlwaysOn(globs) {
			s.load(f, when, "")
		} else {
			s.waiting = append(s.waiting, rule{name, home, globs})
			s.loadImports(f, when)
		}
	}
}

// load adds a file and its imports, unless the host already has it or skips it.
func (s *session) load(f File, when, via string) {
	always := s.host.Always
	real, _ := s.RealPath(f.Path)
	tooLarge := always.MaxFileBytes > 0 && int64(len(s.Text(f.Path))) > always.MaxFileBytes
	if tooLarge || s.has[real] && !always.LinksTwice {
		return
	}
	s.has[real] = true
	s.loaded = append(s.loaded, Loaded{f.Path, len(s.Text(f.Path)), when, via})
	s.loadImports(f, when)
}

func (s *session) loadImports(f File, when string) {
	imports, cut := s.host.Imports, map[string]bool{}
	for _, i := range s.Follow([]File{f}, func(f File) int { return Hops(s.host, f) }) {
		real, _ := s.RealPath(i.Path)
		cut[i.Path] = cut[i.Via] || imports.BelowStart && !holds(s.From, real)
		if again := imports.Once && s.has[real] || i.Path == f.Path; again || cut[i.Path] {
			continue
		}
		s.has[real] = s.has[real] || imports.Once
		s.loaded = append(s.loaded, Loaded{i.Path, len(s.Text(i.Path)), when, i.Via})
	}
}
