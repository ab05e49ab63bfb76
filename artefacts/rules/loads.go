package rules

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/front"
)

// CodexCap is how many bytes of instructions Codex reads by default. It drops the rest without a word.
const CodexCap = 32768

// MaxImportHops is how far Claude follows @imports. No other host that has them stops sooner.
const MaxImportHops = 4

// minRepeat is in bytes. A shorter paragraph, such as a heading, may recur by chance.
const minRepeat = 40

// Load is what one host reads before any task.
type Load struct {
	Host  string   `json:"host"`
	Files []string `json:"files"`
	Bytes int      `json:"bytes"`
	Lines int      `json:"lines"`
	Twice []Repeat `json:"-"`
}

// Repeat is text that two files give one host, and where it starts in each.
type Repeat struct {
	First, Second artefacts.Evidence
	Lines         int
}

// Chain is what Codex reads when it starts in Dir.
type Chain struct {
	Dir   string
	Files []string
	Bytes int
	Lost  *artefacts.Evidence // the first line past the cap; nil if all of it fits
}

// A view is the repository as it will be once some files are written.
type view struct {
	repo    *artefacts.Repo
	pending map[string][]byte  // by real path; nil for a file that will be gone
	planned map[string]*output // by name: the files whose meaning is known without reading them
}

func (v view) text(name string) string {
	real, err := realPath(v.repo, name)
	if err != nil {
		return ""
	}
	var text string
	if content, ok := v.pending[real]; ok {
		text, _ = artefacts.Decode(real, content)
	} else {
		text, _ = v.repo.ReadText(real) // a host gets nothing from a file that cannot be read
	}
	return text
}

// Loads returns what each of the hosts reads before any task.
func Loads(repo *artefacts.Repo, tree *artefacts.Tree, ids []string) []Load {
	// A file that git ignores is one user's own.
	names := slices.DeleteFunc(hostFiles(repo), func(name string) bool { return repo.Ignored(name, false) })
	if tree.Has(overrideFile) {
		names = append(names, overrideFile)
	}
	var loads []Load
	for _, id := range ids {
		loads = append(loads, view{repo: repo}.load(findHost(id), names))
	}
	return loads
}

const overrideFile = "AGENTS.override.md"

// starts returns those of names that a host reads at its start.
func (v view) starts(h *host, names []string) []string {
	has := func(name string) bool { return slices.Contains(names, name) && strings.TrimSpace(v.text(name)) != "" }
	files := slices.DeleteFunc(slices.Concat(h.always, h.reads), func(name string) bool { return !has(name) })
	switch {
	case h.id == "codex" && has(overrideFile):
		files = []string{overrideFile}
	case h.id == "claude" && len(files) == 0 && has(agentsFile):
		files = []string{agentsFile}
	}
	l := layoutFor(h.id, Scoped)
	for _, name := range names {
		if l != nil && l.stem(name) != "" && v.alwaysOn(l, name) {
			files = append(files, name)
		}
	}
	return files
}

// alwaysOn reports whether a rule file of that layout has text, and no scope.
func (v view) alwaysOn(l *layout, name string) bool {
	if o := v.planned[name]; o != nil && o.layout == l {
		return l.model(o.doc).AlwaysOn()
	}
	doc, err := l.parse(name, v.text(name))
	return err == nil && doc.body != "" && l.model(doc).AlwaysOn()
}

func (v view) load(h *host, names []string) Load {
	load := Load{Host: h.id, Files: append([]string{}, v.starts(h, names)...)}
	hops := make([]int, len(load.Files))
	first := map[string]artefacts.Evidence{}
	for i := 0; i < len(load.Files); i++ {
		name := load.Files[i]
		text := v.text(name)
		load.Bytes += len(text)
		load.Lines += strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
		body, above := text, 0
		if doc, err := front.Parse(name, text); err == nil {
			body = strings.TrimLeft(doc.Body, "\n")
			above = strings.Count(text, "\n") - strings.Count(body, "\n")
		}
		for _, b := range paragraphs(body) {
			earlier, seen := first[b.text]
			switch here := (artefacts.Evidence{Path: name, Line: above + b.line}); {
			case len(b.text) < minRepeat || strings.Contains(b.text, bannerStart):
			case !seen:
				first[b.text] = here
			// Some Copilot surfaces read only its own file, so that copy is wanted.
			case earlier.Path != name && !(earlier.Path == copilotFile && name == agentsFile):
				load.repeat(earlier, here, strings.Count(b.text, "\n")+1)
			}
		}
		if !h.imports || hops[i] == MaxImportHops {
			continue
		}
		for _, imported := range importsOf(name, text) {
			if !slices.Contains(load.Files, imported) && !v.repo.Ignored(imported, false) && v.text(imported) != "" {
				load.Files, hops = append(load.Files, imported), append(hops, hops[i]+1)
			}
		}
	}
	return load
}

func (l *Load) repeat(first, second artefacts.Evidence, lines int) {
	i := slices.IndexFunc(l.Twice, func(r Repeat) bool { return r.First.Path == first.Path && r.Second.Path == second.Path })
	if i < 0 {
		i, l.Twice = len(l.Twice), append(l.Twice, Repeat{First: first, Second: second})
	}
	l.Twice[i].Lines += lines
}

// CodexChains returns one chain for each folder that has an AGENTS.md, the root first.
func CodexChains(repo *artefacts.Repo, tree *artefacts.Tree) []Chain {
	return view{repo: repo}.chains(Classify(tree))
}

func (v view) chains(files []File) []Chain {
	limit := CodexCap
	if settings, err := data.ParseTOML(v.text(".codex/config.toml")); err == nil {
		if n, err := strconv.Atoi(strings.ReplaceAll(settings.Get("project_doc_max_bytes").String(), "_", "")); err == nil && n > 0 {
			limit = n
		}
	}
	fileOf, texts := map[string]string{}, map[string]string{}
	var dirs []string
	for _, f := range files {
		dir := path.Dir(f.Path)
		if f.Host != "codex" || f.Kind != Always || path.Base(fileOf[dir]) == overrideFile {
			continue
		}
		if texts[f.Path] = v.text(f.Path); strings.TrimSpace(texts[f.Path]) != "" {
			fileOf[dir], dirs = f.Path, append(dirs, dir)
		}
	}
	var chains []Chain
	for _, dir := range union(dirs) {
		chain := Chain{Dir: dir}
		for d := dir; ; d = path.Dir(d) {
			if name, ok := fileOf[d]; ok {
				chain.Files = slices.Insert(chain.Files, 0, name)
			}
			if d == "." {
				break
			}
		}
		for _, name := range chain.Files {
			if room := limit - chain.Bytes; chain.Lost == nil && len(texts[name]) > room {
				chain.Lost = &artefacts.Evidence{Path: name, Line: 1 + strings.Count(texts[name][:room], "\n")}
			}
			chain.Bytes += len(texts[name])
		}
		chains = append(chains, chain)
	}
	return chains
}
