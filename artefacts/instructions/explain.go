package instructions

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// A Question is where a host starts, and which files its agent then reads. Paths are from the root.
type Question struct {
	From     string
	Files    []string // they need not exist
	Personal bool     // files that git ignores count, as they do for this clone's user

	only map[string]bool // if set, the only rule files to read
}

// An Explanation is what one host is given.
type Explanation struct {
	Host      string      `json:"host"`
	Bytes     int         `json:"bytes"` // of the files that it loads without being asked
	Files     []Loaded    `json:"files"`
	Twice     []Repeat    `json:"twice"`
	Unreached []Unreached `json:"unreached"`
}

// Unreached is a file whose text, from Line on or in part, a host never gets.
type Unreached struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Why  string `json:"why"`
	// Paragraphs holds the words of each one that is lost. It is empty where a size cap cuts the file.
	Paragraphs []string `json:"-"`
}

// Explain says what a host loads. found is the repository's instruction files, as Find
// gives them; with nil, the answer is only about rules that it loads.
func (r *Reader) Explain(h *hosts.Host, found []File, q Question) Explanation {
	s := r.start(h, q)
	for _, name := range q.Files {
		s.read(name)
	}
	e := Explanation{Host: h.Name, Twice: r.repeats(s.loaded), Unreached: []Unreached{}}
	if limit := r.cap(h.Always.Cap); limit > 0 {
		e.Unreached = append(e.Unreached, s.cutOff(limit)...)
	}
	for _, l := range s.loaded {
		e.Bytes += l.Bytes
	}
	e.Files = slices.Concat([]Loaded{}, s.loaded, s.offered(found))
	if found == nil {
		return e
	}
	skills, twice := s.listSkills()
	for _, skill := range skills {
		e.Files = append(e.Files, Loaded{skill.File(), len(s.Text(skill.File())), OnRequest, ""})
	}
	e.Twice = append(e.Twice, twice...)
	e.Unreached = append(e.Unreached, s.unreached(found)...)
	return e
}

// cutOff shortens what is loaded to the host's cap, and returns what that drops.
func (s *session) cutOff(room int) (dropped []Unreached) {
	for i, l := range s.loaded {
		if l.Bytes > room {
			line := 1 + strings.Count(s.Text(l.Path)[:room], "\n")
			dropped = append(dropped, Unreached{l.Path, line, s.host.Title + " drops everything from this line on, which is past its size cap", nil})
			s.loaded[i].Bytes = room
		}
		room -= s.loaded[i].Bytes
	}
	return dropped
}

// offered returns what the host loads only on request: such rules, the rules
// that its instructions list, and its personas and commands.
func (s *session) offered(found []File) []Loaded {
	var files []Loaded
	add := func(name, via string) {
		if real, _ := s.paths.RealPath(name); !s.has[real] {
			files = append(files, Loaded{name, len(s.Text(name)), OnRequest, via})
		}
	}
	for _, r := range s.waiting {
		if len(r.globs) == 0 {
			add(r.path, "")
		}
	}
	listedIn := s.listed()
	for _, f := range found {
		if listedIn[f.Path] != "" && s.concerns(f.Path) {
			add(f.Path, listedIn[f.Path])
		}
	}
	if found == nil {
		return files
	}
	personas, commands := []hosts.Folder{s.host.Personas.Folder}, []hosts.Folder{s.host.Commands.Folder}
	for _, id := range s.host.Personas.Others {
		personas = append(personas, hosts.Get(id).Personas.Folder)
	}
	for _, id := range s.host.Skills.Commands {
		commands = append(commands, hosts.Get(id).Commands.Folder)
	}
	for _, name := range slices.Concat(s.byStem(personas), s.byStem(commands)) {
		add(name, "")
	}
	return files
}

// byStem returns the first file of each name in some folders, from the root down to where the host started.
func (s *session) byStem(folders []hosts.Folder) (names []string) {
	seen := map[string]bool{}
	for _, home := range foldersTo(s.From) {
		for _, folder := range folders {
			if folder.Dir != "" {
				folder.Dir = path.Join(home, folder.Dir)
			}
			for _, name := range filesIn(s.repo, folder) {
				if stem := folder.Stem(name); !seen[stem] && s.counts(name) {
					names, seen[stem] = append(names, name), true
				}
			}
		}
	}
	return names
}

// listed returns, for each source that the loaded text points to, the file that does.
func (s *session) listed() map[string]string {
	listedIn := map[string]string{}
	for _, l := range s.loaded {
		for _, m := range sourceSpan().FindAllStringSubmatch(s.Text(l.Path), -1) {
			listedIn[m[1]] = l.Path
		}
	}
	return listedIn
}

// concerns reports whether a source is about one of the question's files, or about any.
func (s *session) concerns(source string) bool {
	doc, err := front.Parse(source, s.Text(source))
	if err != nil || len(s.Files) == 0 {
		return true
	}
	globs := Globs(doc.Get("globs"))
	return len(globs) == 0 || slices.ContainsFunc(s.Files, func(name string) bool { return Covers(globs, name) })
}

// unreached returns the files with text that the host does not get, whatever it
// reads below the folder that it started in. It leaves the session having read all of that.
func (s *session) unreached(found []File) (lost []Unreached) {
	found = slices.DeleteFunc(slices.Clone(found), func(f File) bool {
		return InSkill(f.Home()) || !within(f.Home(), s.From) && !within(s.From, f.Home())
	})
	for _, f := range found {
		s.enter(f.Home(), OnFile)
	}
	reached := s.reachable(found)
	for _, i := range s.Imported(found) {
		if path.Ext(i.Path) == ".md" {
			found = append(found, File{Path: i.Path, Nested: i.Root.Nested})
		}
	}
	for _, f := range found {
		isCopy := f.Nested && strings.Contains(s.Text(f.Path), BannerStart) // the file beside it is named
		if isCopy || slices.Contains([]Kind{MCPConfig, Settings, RuleSource, PersonaSource, Skill}, f.Kind) {
			continue
		}
		u := Unreached{Path: f.Path}
		for _, p := range s.passages(f.Path) {
			if !reached[p.key] {
				u.Line, u.Paragraphs = cmp.Or(u.Line, p.line), append(u.Paragraphs, p.key)
			}
		}
		if u.Line > 0 {
			u.Why = s.whyNot(f)
			lost = append(lost, u)
		}
	}
	return append(lost, s.unlistedSkills(found)...)
}

// reachable returns the passages that the host has, or gets once a rule matches or something is asked for.
func (s *session) reachable(found []File) map[string]bool {
	reached := map[string]bool{}
	s.Files = nil
	all := slices.Concat(s.loaded, s.offered(found))
	for _, r := range s.waiting {
		if slices.ContainsFunc(r.globs, func(g string) bool { return !NeverMatches(s.host.Rules.Globs, g) }) {
			all = append(all, Loaded{Path: r.path})
		}
	}
	for _, l := range all {
		for _, p := range s.passages(l.Path) {
			reached[p.key] = true
		}
	}
	return reached
}

// whyNot says why the host does not load a file. One with no kind is imported by another.
func (s *session) whyNot(f File) string {
	h, name := s.host, path.Base(f.Path)
	why := "does not read this file"
	switch {
	case slices.ContainsFunc(s.waiting, func(r rule) bool { return r.path == f.Path }):
		why = "matches no file with these globs, as they are spelled"
	case f.Kind == 0 && h.Imports.BelowStart && !within(s.From, f.Path):
		why = "imports nothing from outside the folder that it starts in"
	case f.Kind == 0:
		why = "does not follow the import that leads here"
	case f.Kind == Command:
		why = "does not read this slash command; a skill can reach every host"
	case f.Kind != Always:
	case h.Always.OnlyAtStart && !within(f.Home(), s.From):
		why = "loads a folder's instructions only if it starts there, or below"
	case h.Imports.BelowStart && s.isImported(f.Path):
		why = "imports nothing from outside the folder that it starts in"
	case name == h.Always.Fallback:
		why = "reads " + name + " only if it has no file of its own"
	case f.Host == h.Name && h.Always.Override != "":
		why = "reads " + h.Always.Override + " in its place"
	case f.Host == h.Name && h.Always.MaxFileBytes > 0:
		why = fmt.Sprintf("skips a file over %d MiB", h.Always.MaxFileBytes>>20)
	}
	return h.Title + " " + why
}

func (s *session) isImported(name string) bool {
	return slices.ContainsFunc(s.loaded, func(l Loaded) bool { return slices.Contains(s.imported(l.Path), name) })
}

// Load is the short form of an Explanation: what a host loads when it starts at the root.
type Load struct {
	Host  string   `json:"host"`
	Files []string `json:"files"`
	Bytes int      `json:"bytes"`
	Lines int      `json:"lines"`
	Twice []Repeat `json:"-"`
}

// Loads returns a Load for each of the named hosts.
func (r *Reader) Loads(names []string) []Load {
	var loads []Load
	for _, name := range names {
		loaded := r.start(hosts.Get(name), Question{}).loaded
		load := Load{Host: name, Files: []string{}, Twice: r.repeats(loaded)}
		for _, l := range loaded {
			load.Bytes += l.Bytes
			load.Lines += strings.Count(strings.TrimSuffix(r.Text(l.Path), "\n"), "\n") + 1
			if !slices.Contains(load.Files, l.Path) {
				load.Files = append(load.Files, l.Path)
			}
		}
		loads = append(loads, load)
	}
	return loads
}
