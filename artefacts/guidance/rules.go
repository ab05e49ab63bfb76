package guidance

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

// A Rule is a scoped rule or a subfolder's instructions.
type Rule struct {
	scope
	Description string
	Text        string
}

// A scope is where a rule applies.
type scope struct {
	Path  string   `json:"path"`
	Globs []string `json:"globs"`
	Hosts []string `json:"hosts,omitempty"` // none: it is for every host
	Twins []string `json:"twins,omitempty"` // the host files that say the same
}

// Rules returns the rules for the files: the subfolders' own, the nearest first, and then the root's.
// One that cannot be read is left out, as check reports it; so is one that is not Quotable.
func (g Guide) Rules(paths []string) (found []Rule) {
	reader := instructions.NewReaderOfFew(g.Repo)
	add := func(home string, scopes []scope) {
		for _, s := range scopes {
			covers := func(name string) bool {
				rest, inside := strings.CutPrefix(name, home)
				return inside && instructions.Covers(s.Globs, rest)
			}
			if !slices.ContainsFunc(paths, covers) || !g.Quotable(s.Path) {
				continue
			}
			if r := ruleOf(s.under(home), reader.Text(s.Path)); r.Text != "" {
				found = append(found, r)
			}
		}
	}
	for _, dir := range g.foldersOf(paths) {
		nested := g.nestedFiles(reader, dir)
		nested.addHostRules(g.Repo, reader, dir, nil)
		add(dir+"/", nested.scopes)
	}
	add("", g.rootScopes())
	return found
}

// Quotable reports whether the caller may be told what an instruction file says. A link or an import may lead to an env file.
func (g Guide) Quotable(name string) bool {
	real, _ := g.Repo.Resolve(name)
	isSource := strings.HasPrefix(name, artefacts.Dir+"/")
	if g.Shared && !isSource && g.Repo.Untracked(real) {
		return false
	}
	return g.Repo.Quotable(name) && !filekind.IsPrivate(real)
}

// under spells the globs of a subfolder's rule from the root.
func (s scope) under(home string) scope {
	s.Globs = slices.Clone(s.Globs)
	for i, pattern := range s.Globs {
		rest := strings.TrimPrefix(pattern, "!")
		s.Globs[i] = pattern[:len(pattern)-len(rest)] + home + rest
	}
	return s
}

// foldersOf returns the subfolders that hold the paths and are the project's own, each after those below it.
func (g Guide) foldersOf(paths []string) []string {
	folders := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	sorted := slices.Sorted(maps.Keys(folders))
	slices.Reverse(sorted)
	return slices.DeleteFunc(sorted, func(dir string) bool {
		return filekind.In(dir, filekind.Vendored|filekind.Fixture|filekind.Asset) || !g.Repo.Exists(dir)
	})
}

// nestedFiles returns a folder's always-on files, and what they import.
func (g Guide) nestedFiles(reader *instructions.Reader, dir string) (all twins) {
	names := []string{hosts.SharedFile}
	for _, h := range hosts.All {
		names = append(names, h.Always.Nested...)
	}
	var files []instructions.File
	for _, name := range names {
		host, kind := instructions.Rendered(name)
		f := instructions.File{Path: path.Join(dir, name), Host: host, Kind: kind, Nested: true}
		if !slices.Contains(files, f) && g.Repo.Exists(f.Path) && !g.Repo.Ignored(f.Path, false) {
			files = append(files, f)
		}
	}
	for _, i := range reader.Imported(files) {
		files = append(files, instructions.File{Path: i.Path})
	}
	for _, f := range files {
		if f.Path != hosts.SharedFile && reader.Says(f.Path) {
			all.add(scope{Path: f.Path, Globs: []string{"**"}}, reader.Text(f.Path))
		}
	}
	return all
}

// rootScopes returns the sources that have globs, and such host files as no source makes.
func (g Guide) rootScopes() []scope {
	k := g.Memory.recall()
	if !g.Repo.Unchanged(k.Reads) {
		k.Reads = g.Repo.Watch(func(repo *artefacts.Repo) { k.Scopes = readScopes(repo) })
		g.Memory.learn(func(stored *known) { stored.Scopes, stored.Reads = k.Scopes, k.Reads })
	}
	return k.Scopes
}

func readScopes(repo *artefacts.Repo) []scope {
	rendered, copies := rules.Rendered(repo), map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if _, kind := instructions.Rendered(name); kind == instructions.Scoped {
			copies[rendered[name][0]] = append(copies[rendered[name][0]], name)
		}
	}
	var all twins
	sources, _ := rules.ReadSources(repo)
	for _, s := range sources.Rules {
		if len(s.Globs) > 0 {
			all.add(scope{s.Path, s.Globs, s.Hosts, copies[s.Path]}, s.Body)
		}
	}
	all.addHostRules(repo, instructions.NewReader(repo), ".", rendered)
	return all.scopes
}

// twins gathers scopes, and makes one of those that say the same of the same files.
type twins struct {
	scopes []scope
	byText map[string]int
}

func (t *twins) add(s scope, text string) {
	key := ruleOf(s, text).Text
	if i, ok := t.byText[key]; ok && instructions.SameGlobs(t.scopes[i].Globs, s.Globs) && slices.Equal(t.scopes[i].Hosts, s.Hosts) {
		t.scopes[i].Twins = append(append(t.scopes[i].Twins, s.Path), s.Twins...)
		return
	}
	if t.byText == nil {
		t.byText = map[string]int{}
	}
	t.byText[key], t.scopes = len(t.scopes), append(t.scopes, s)
}

// addHostRules adds the rule files in a folder's host folders. One that is always on is scoped only in a subfolder.
func (t *twins) addHostRules(repo *artefacts.Repo, reader *instructions.Reader, home string, rendered map[string][]string) {
	for _, h := range hosts.All {
		folder := hosts.Folder{Dir: path.Join(home, h.Rules.Dir), Suffixes: h.Rules.Suffixes}
		if h.Rules.Dir == "" || !repo.Exists(folder.Dir) {
			continue
		}
		names, _ := instructions.ListFiles(repo, folder.Dir)
		for _, name := range names {
			if folder.Stem(name) == "" || rendered[name] != nil {
				continue
			}
			doc, err := front.Parse(name, reader.Text(name))
			if err != nil {
				continue
			}
			globs, always := instructions.Scope(h.Rules, doc)
			if always && home != "." {
				globs = []string{"**"}
			}
			if len(globs) > 0 {
				t.add(scope{Path: name, Globs: globs}, reader.Text(name))
			}
		}
	}
}

var banner = lazy.Compile(`(?m)^<!-- ` + instructions.BannerStart + `.*$`)

func ruleOf(s scope, text string) Rule {
	r := Rule{scope: s}
	if doc, err := front.Parse(s.Path, text); err == nil {
		text = doc.Body
		if e := doc.Get("description"); e != nil {
			r.Description = strings.TrimSpace(e.Value.String())
		}
	}
	r.Text = strings.TrimSpace(banner.ReplaceAllString(text, ""))
	return r
}

// SplitByLoaded parts the rules that are for a host into those that it lacks and those that it loads by itself.
func (g Guide) SplitByLoaded(all []Rule, h *hosts.Host, q instructions.Question) (lacks, loads []Rule) {
	all = slices.DeleteFunc(slices.Clone(all), func(r Rule) bool { return len(r.Hosts) > 0 && !slices.Contains(r.Hosts, h.Name) })
	if len(all) == 0 {
		return nil, nil
	}
	var files []string
	for _, r := range all {
		files = append(append(files, r.Path), r.Twins...)
	}
	loaded := instructions.NewReaderOfFew(g.Repo).Gets(h, q, files)
	for _, r := range all {
		if loaded(r.Path) || slices.ContainsFunc(r.Twins, loaded) {
			loads = append(loads, r)
		} else {
			lacks = append(lacks, r)
		}
	}
	return lacks, loads
}
