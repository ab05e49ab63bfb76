package check

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/history"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// Options narrows or sharpens a run.
type Options struct {
	Paths   []string         // report only on these files and folders, given from the root; none means all
	Strict  bool             // a hand edit of a rendered file is an error
	Ignored bool             // read always-on files that git ignores too: hosts load them, and some are committed
	Project *project.Project // if the caller has it already
}

// Result is what one run found.
type Result struct {
	Findings []Finding      // in order of place; never nil
	Files    int            // how many were read
	Checked  map[string]int // how many references each rule tested
	History  string         // how much there was to read: full, limited, shallow or none
	Unread   string         // the history that a limit left out, in words
}

// A run is one check of a repository.
type run struct {
	repo     *artefacts.Repo
	tree     *artefacts.Tree // what references may name, checked out or not
	onDisk   *artefacts.Tree
	files    []instructions.File
	reader   *instructions.Reader
	rendered map[string]rules.Rendition
	opts     Options
	since    bool // only what a branch did is wanted
	result   Result
	unread   []Finding // reported whichever paths were asked about

	skipVersions bool // they are the slowest references to extract

	lines    map[string][]string          // of the files that findings are in
	silenced map[string]map[int][]silence // use silences
}

// Run checks every instruction file. It writes nothing, and needs no set-up.
func Run(repo *artefacts.Repo, tree *artefacts.Tree, opts Options) *Result {
	result, _ := Since(repo, tree, "", opts) // only a revision can fail
	return result
}

// Since is Run for what was broken or wrongly added since the merge base with a revision, committed or not.
// With HEAD, that is the uncommitted changes; with "", everything.
func Since(repo *artefacts.Repo, tree *artefacts.Tree, revision string, opts Options) (*Result, error) {
	clone, index, _ := repo.Git() // Walk reports a damaged one
	if clone != nil {
		defer clone.Close()
	}
	today := snapshot.Working(repo, tree, clone, index, opts.Project)
	past := history.Open(repo, tree, clone, today)
	r := newRun(repo, tree, rules.Renditions(repo), opts)
	if r.since = revision != "" && !past.IsEmpty(revision); r.since {
		if err := past.ReadSince(revision); err != nil {
			return nil, err
		}
	}
	docs := r.documents()
	r.checkForm(docs)
	if r.since && len(r.result.Findings)+len(r.unread) > 0 {
		r.dropOlder(past.Base())
	}
	r.verify(docs, today, past)
	r.result.Findings = r.reportable()
	r.result.History, r.result.Unread = past.Extent(), past.Unread()
	return &r.result, nil
}

func newRun(repo *artefacts.Repo, tree *artefacts.Tree, rendered map[string]rules.Rendition, opts Options) *run {
	r := &run{repo: repo, tree: tree.Whole(), onDisk: tree, files: instructions.Find(tree), reader: instructions.NewReader(repo), rendered: rendered,
		opts: opts, lines: map[string][]string{}, silenced: map[string]map[int][]silence{}}
	r.result.Checked = map[string]int{}
	for _, f := range instructions.Find(&artefacts.Tree{Files: tree.Ignored}) {
		personal := strings.Contains(f.Path, ".local.") || strings.Contains(f.Path, ".override.")
		isSource := strings.HasPrefix(f.Path, artefacts.Dir+"/") // it is rendered, whatever git ignores
		if isSource || opts.Ignored && f.Kind == instructions.Always && !personal {
			r.files = append(r.files, f)
		}
	}
	if unused := rules.UnusedInPacks(repo); len(unused) > 0 {
		r.files = slices.DeleteFunc(r.files, func(f instructions.File) bool { return withinAny(unused, f.Path) })
	}
	// To ask about a rendered file is to ask about its sources.
	for name, rendition := range r.rendered {
		if len(opts.Paths) > 0 && withinAny(opts.Paths, name) {
			r.opts.Paths = slices.Concat(r.opts.Paths, rendition.Sources)
		}
	}
	return r
}

// checkForm finds what a host would not read as it was meant, whatever it says.
func (r *run) checkForm(docs map[string]*document) {
	for _, f := range slices.Concat(lintFiles(r.repo, r.onDisk, r.files), r.oversize()) {
		r.result.Findings = append(r.result.Findings, r.atSource(f))
	}
	for _, d := range docs {
		r.chains(d)
		r.silences(d.Path)
	}
	for _, f := range r.files {
		if f.Kind == instructions.MCPConfig || f.Kind == instructions.Settings {
			r.silences(f.Path)
		}
	}
	r.unloaded(docs)
	r.drift()
	r.layout()
}

// dropOlder leaves out the faults of form that the repository had where the branch began.
func (r *run) dropOlder(repo *artefacts.Repo, tree *artefacts.Tree) {
	base := newRun(repo, tree, rules.Renditions(repo), Options{Strict: r.opts.Strict, Ignored: r.opts.Ignored})
	base.checkForm(base.documents())
	old := NewBaseline(slices.Concat(base.result.Findings, base.unread))
	r.result.Findings, _ = old.Filter(r.repo, r.result.Findings)
	r.unread, _ = old.Filter(r.repo, r.unread)
}

// reportable returns the findings that were asked for and are not silenced, each once, in order.
func (r *run) reportable() []Finding {
	type identity struct {
		key
		line, column int
	}
	all := slices.DeleteFunc(slices.Clone(r.result.Findings), func(f Finding) bool { return !withinAny(r.opts.Paths, f.Path) || r.isSilenced(f) })
	// A pack's globs are written for many repositories, and each has only some of those files.
	all = slices.DeleteFunc(all, func(f Finding) bool { return f.Rule == "glob" && strings.HasPrefix(f.Path, packs.Dir+"/") })
	all = append(all, r.unread...)
	sortFindings(all)
	kept, seen := []Finding{}, map[identity]bool{}
	for _, f := range all {
		id := identity{f.key(), f.Line, f.Column}
		if f.Reason == "doubtful" {
			// A doubt is worth raising once in a file, and once for the copies of a skill.
			id.line, id.column = 0, 0
			id.Path = f.Path[max(0, strings.Index(f.Path, "/skills/")):]
		} else if f.Rule == "symbol" {
			id.Subject, id.column = "", f.Column+len(f.Subject) // a member and its last name are one fault
		}
		if !seen[id] {
			kept, seen[id] = append(kept, f), true
		}
	}
	p, err := readPolicy(r.repo)
	if fault := new(artefacts.Error); errors.As(err, &fault) && !slices.ContainsFunc(kept, func(f Finding) bool { return f.Path == fault.Path }) {
		kept = append(kept, unreadableFinding(fault))
	}
	return append([]Finding{}, p.apply(r.foldForeign(kept))...)
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Rule, b.Rule))
	})
}

// withinAny reports whether name is at or under one of paths, or there are none.
func withinAny(paths []string, name string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool { return p == "." || artefacts.Within(name, p) })
}

// unreadable reports a file that is needed to verify something, so that the run cannot pass without it.
func (r *run) unreadable(err error) {
	if e := new(artefacts.Error); errors.As(err, &e) && !errors.Is(err, fs.ErrNotExist) {
		r.unread = append(r.unread, unreadableFinding(e))
	}
}

func unreadableFinding(e *artefacts.Error) Finding {
	return Finding{Rule: "unreadable", Severity: Error, Path: e.Path, Line: max(e.Line, 1), Subject: e.Path,
		Message: secret.Mask(e.Cause) + ", so what depends on it was not checked", Suggestion: e.Remedy}
}

// linesOf returns a file's lines; none if it cannot be read.
func (r *run) linesOf(name string) []string {
	if _, ok := r.lines[name]; !ok {
		text, _ := r.repo.ReadText(name)
		r.lines[name] = strings.Split(text, "\n")
	}
	return r.lines[name]
}

// line returns the text of a line, counted from 1; "" if there is none.
func (r *run) line(name string, n int) string {
	if lines := r.linesOf(name); 1 <= n && n <= len(lines) {
		return lines[n-1]
	}
	return ""
}

// atSource moves a finding in a rendered file to where it can be mended.
// The spelling of front matter stays: that is the host file's own.
func (r *run) atSource(f Finding) Finding {
	real, _ := r.repo.Resolve(f.Path)
	rendition := r.rendered[real]
	if len(rendition.Sources) == 0 || rendition.ByHand[f.Line] || f.Rule == "front-matter" {
		return f
	}
	text := strings.TrimSpace(r.line(f.Path, f.Line))
	for _, source := range rendition.Sources {
		if i := slices.IndexFunc(r.linesOf(source), func(line string) bool { return strings.TrimSpace(line) == text }); i >= 0 && text != "" {
			f.Path, f.Line = source, i+1
			return f
		}
	}
	if len(rendition.Sources) == 1 {
		f.Path, f.Line = rendition.Sources[0], 1
	}
	return f
}
