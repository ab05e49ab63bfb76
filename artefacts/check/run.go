package check

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// Options narrows or sharpens a run.
type Options struct {
	Paths   []string         // report only on these files and folders, given from the root; none means all
	Strict  bool             // a hand edit of a rendered file is an error
	History bool             // consult .git for the paths of earlier commits; only warnings depend on it
	Ignored bool             // read always-on files that git ignores too: hosts load them, and some are committed
	Project *project.Project // if the caller has it already
}

// Result is what one run found.
type Result struct {
	Findings []Finding      // in order of place; never nil
	Files    int            // how many were read
	Checked  map[string]int // how many references each rule tested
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
	result   Result
	unread   []Finding           // reported whichever paths were asked about
	lines    map[string][]string // of the files that findings are in
	paths    *pathIndex          // use index
	history  *past               // use past
	lock     *skillsLock         // use installed
	source   *sources            // use sources

	sortedByName []string // the tree's files, on first use
}

// Run checks every instruction file. It writes nothing, and needs no set-up.
func Run(repo *artefacts.Repo, tree *artefacts.Tree, opts Options) *Result {
	r := &run{repo: repo, tree: tree.Whole(), onDisk: tree, files: instructions.Find(tree), reader: instructions.NewReader(repo), rendered: rules.Renditions(repo), opts: opts, lines: map[string][]string{}}
	r.result.Checked = map[string]int{}
	for _, f := range instructions.Find(&artefacts.Tree{Files: tree.Ignored}) {
		personal := containsAny(f.Path, ".local.", ".override.")
		isSource := strings.HasPrefix(f.Path, artefacts.Dir+"/") // it is rendered, whatever git ignores
		if isSource || opts.Ignored && f.Kind == instructions.Always && !personal {
			r.files = append(r.files, f)
		}
	}
	// To ask about a rendered file is to ask about its sources.
	for name, rendition := range r.rendered {
		if len(opts.Paths) > 0 && within(opts.Paths, name) {
			r.opts.Paths = slices.Concat(r.opts.Paths, rendition.Sources)
		}
	}
	for _, f := range slices.Concat(lintFiles(repo, tree, r.files), r.oversize()) {
		r.result.Findings = append(r.result.Findings, r.atSource(f))
	}
	r.verify(r.documents())
	if r.history != nil {
		r.history.close()
	}
	for i, f := range r.result.Findings {
		if mayBeSample(f.Path) && f.Rule != "secret" {
			r.result.Findings[i].Severity = Warning
		}
	}
	r.drift()
	r.layout()

	type identity struct {
		rule, path, subject string
		line, column        int
	}
	sortFindings(r.result.Findings)
	kept, seen := []Finding{}, map[identity]bool{}
	for _, f := range r.result.Findings {
		if f.Severity == Error && f.Rule == "path" && !r.silenced(f) {
			seen[identity{f.Rule, f.Path, f.Subject, 0, 0}] = true
		}
	}
	for _, f := range r.result.Findings {
		id := identity{f.Rule, f.Path, f.Subject, f.Line, f.Column}
		if f.Severity == Warning && f.Rule == "path" {
			id.line, id.column = 0, 0 // a doubt is worth raising once in a file, and not beside an error
		}
		if !seen[id] && within(r.opts.Paths, f.Path) && !r.silenced(f) {
			kept, seen[id] = append(kept, f), true
		}
	}
	sortFindings(r.unread)
	r.result.Findings = append(kept, slices.Compact(r.unread)...)
	sortFindings(r.result.Findings)
	p, _ := readPolicy(repo)
	r.result.Findings = p.apply(r.result.Findings)
	return &r.result
}

func sortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Rule, b.Rule))
	})
}

// within reports whether name is at or under one of paths, or there are none.
func within(paths []string, name string) bool {
	return len(paths) == 0 || slices.ContainsFunc(paths, func(p string) bool { return p == "." || strings.HasPrefix(name+"/", p+"/") })
}

func (r *run) project() *project.Project {
	if r.opts.Project == nil {
		r.opts.Project = project.Detect(r.repo, r.onDisk)
	}
	return r.opts.Project
}

// checked counts one reference that a rule tested, whatever the verdict.
func (r *run) checked(rule string) { r.result.Checked[rule]++ }

// unreadable reports a file that is needed to verify something, so that the run cannot pass without it.
func (r *run) unreadable(err error) {
	if e := new(artefacts.Error); errors.As(err, &e) && !errors.Is(err, fs.ErrNotExist) {
		r.unread = append(r.unread, Finding{Rule: "unreadable", Severity: Error, Path: e.Path, Line: max(e.Line, 1), Subject: e.Path,
			Message: secret.Mask(e.Cause) + ", so what depends on it was not checked", Suggestion: e.Remedy})
	}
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
