package instructions

import (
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

	skip func(name string) bool // if set, the rule files not to read
}

// An Explanation is what one host is given.
type Explanation struct {
	Host      string      `json:"host"`
	Bytes     int         `json:"bytes"` // of the files that it loads without being asked
	Files     []Loaded    `json:"files"`
	Twice     []Repeat    `json:"twice"`
	Unreached []Unreached `json:"unreached"`
}

// Explain says what a host loads. found is the repository's instruction files, as Find gives them.
func (r *Reader) Explain(h *hosts.Host, found []File, q Question) Explanation {
	s := r.start(h, q)
	e := Explanation{Host: h.Name, Twice: r.repeats(s.loaded), Unreached: []Unreached{}}
	if limit := r.cap(h.Always.Cap); limit > 0 {
		e.Unreached = append(e.Unreached, s.cutOff(limit)...)
	}
	for _, l := range s.loaded {
		e.Bytes += l.Bytes
	}
	e.Files = slices.Concat([]Loaded{}, s.loaded, s.offered(found))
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
		if real, _ := s.RealPath(name); !s.has[real] {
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

// Load is the short form of an Explanation: what a host loads when it starts at the root.
type Load struct {
	Host  string   `json:"host"`
	Files []string `json:"files"`
	Bytes int      `json:"bytes"`
	Lines int      `json:"lines"`
	Twice []Repeat `json:"-"`
}

// Loads returns a Load for each of the named hosts. If skip is set, it names the rule files that are known to add nothing.
func (r *Reader) Loads(names []string, skip func(name string) bool) []Load {
	var loads []Load
	for _, name := range names {
		loaded := r.start(hosts.Get(name), Question{skip: skip}).loaded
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

// Gets returns a test of whether a host loads a file unasked. It is quick among many rule
// files, since it reads only those among files, and so answers only for those.
func (r *Reader) Gets(h *hosts.Host, q Question, files []string) func(name string) bool {
	asked := map[string]bool{}
	for _, name := range files {
		asked[name] = true
	}
	q.skip = func(name string) bool { return !asked[name] }
	s := r.start(h, q)
	for _, l := range s.loaded { // imports too
		real, _ := r.RealPath(l.Path)
		s.has[real] = true
	}
	return func(name string) bool {
		real, err := r.RealPath(name)
		return err == nil && s.has[real]
	}
}
