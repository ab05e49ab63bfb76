package check

import (
	"path"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/agents"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/history"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/links"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/names"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/paths"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/scopes"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/tasks"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/versions"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// kinds each extract one kind of reference. Versions stay last.
var kinds = []func(*ref.Document) []ref.Reference{
	links.Extract, scopes.Extract, paths.Extract, tasks.Extract, names.Extract, agents.Extract, versions.Extract,
}

// verify reports the references that do not resolve: it extracts, resolves, asks history, and decides.
func (r *run) verify(docs map[string]*document, today *snapshot.Snapshot, past *history.History) {
	texts := map[string]*ref.Document{}
	for name, d := range docs {
		texts[name] = d.Document
	}
	var reading sync.WaitGroup
	wanted := kinds
	if r.skipVersions {
		wanted = kinds[:len(kinds)-1]
	}
	cases := extract(docs, wanted)
	if r.since {
		cases = past.Touched(cases, texts)
	} else if len(cases) > 0 {
		reading.Go(past.Read)
	}
	cases = r.resolve(cases, today)
	reading.Wait()
	past.Trace(cases, texts)
	for _, c := range cases {
		if f, found := r.judge(c, today); found && (!r.since || past.IsNew(c)) {
			r.report(docs[c.Doc.Path], f, c.Offset)
		}
	}
}

// resolve returns the cases that do not fully hold today.
func (r *run) resolve(cases []*history.Case, today *snapshot.Snapshot) []*history.Case {
	var words []string
	for _, c := range cases {
		for _, clue := range c.Clues {
			if clue.Kind == ref.InCode {
				words = append(words, clue.Text)
			}
		}
	}
	today.Search(words)
	return slices.DeleteFunc(cases, func(c *history.Case) bool {
		c.Now = c.Resolve(today)
		if c.Now.State == ref.Found {
			r.result.Checked[c.Rule]++
		}
		return c.Now.State == ref.Found || c.Now.State == ref.Unknown
	})
}

// judge returns the finding that a case calls for, without its place.
func (r *run) judge(c *history.Case, today *snapshot.Snapshot) (Finding, bool) {
	e := evidence{Fault: c.Explain(today), inRule: c.Doc.IsRule, loose: c.Now.State == ref.Loose}
	if e.Unread != nil {
		r.unreadable(e.Unread)
		return Finding{}, false
	}
	if c.Loss != nil {
		e.named = c.Loss.Text != "" && !(e.loose && mayBeAnywhere(c))
		if c.Loss.Was.Path != "" {
			e.Places = []string{c.Loss.Was.Path}
		}
	}
	if decide(e).severity == "" {
		return Finding{}, false // what is left to find out can only excuse it
	}
	e.cue = c.Doc.CueOf(c.Reference)
	e.excused = e.named && e.cue != ref.NoCue && !c.Doc.SaidIn(c.Loss.Text, c.Reference)
	e.unseen = slices.ContainsFunc(e.Places, func(name string) bool { return r.unseen(name, today) && !r.onlyBeside(c, name) })
	e.unseen = e.unseen || c.Loss == nil && !e.Declared && r.underSubmodule(c.Doc.Text[:c.Offset])
	v := decide(e)
	if v.severity == "" {
		return Finding{}, false
	}
	r.result.Checked[c.Rule]++
	f := Finding{Rule: c.Rule, Severity: v.severity, Reason: v.reason, Subject: c.Subject, Message: e.Message, Suggestion: e.Suggestion, Replacement: e.Replacement}
	if c.Loss != nil {
		addHistory(&f, c)
	}
	return f, true
}

// mayBeAnywhere reports whether a subject does not say where it is, and so stays right of what is now found elsewhere.
func mayBeAnywhere(c *history.Case) bool {
	if strings.Contains(strings.TrimSuffix(c.Subject, "/"), "/") {
		return strings.HasPrefix(path.Ext(c.Subject), ".h") && filekind.Language(c.Subject) == "c" // a header starts from any include folder
	}
	_, kind := instructions.Rendered(c.Subject)
	return c.Loss.Replaced || strings.HasSuffix(c.Subject, "/") || kind == instructions.Always
}

// addHistory adds what history knows to a finding. The message names no commit, so that stored reports outlast a rebase.
func addHistory(f *Finding, c *history.Case) {
	f.Commit = c.Loss.Commit
	switch was, to := c.Loss.Was, c.Loss.RenamedTo; {
	case to != "":
		f.Message, f.Suggestion, f.Replacement = was.Path+" was renamed to "+to, to, ""
		if claim, ok := c.Claim.(ref.Respeller); ok {
			f.Replacement = claim.Respell(was, to)
		}
	case was.Path != "" && f.Rule != "glob":
		f.Message = was.Path + " was deleted"
	}
}

// underSubmodule reports whether a text ends in a section whose heading names a folder of a submodule.
func (r *run) underSubmodule(text string) bool {
	const maxSectionBytes = 4096
	text = "\n" + text[max(0, len(text)-maxSectionBytes):]
	at := strings.LastIndex(text, "\n#")
	heading, _, _ := strings.Cut(text[at+1:], "\n")
	return at >= 0 && slices.ContainsFunc(r.tree.Submodules, func(dir string) bool { return strings.Contains(heading, dir+"/") })
}

// transient matches what comes and goes with builds, tools and users, whether or not git ignores it.
var transient = lazy.Compile(`^(node_modules|dist|build|target|out|vendor|tmp|temp|coverage|\.git|\.?venv|__pycache__|\.next|\.cache|obj|\.env|\.?worktrees|.*\.(local|override)(\..*)?)$`)

// unseen reports whether something may be at a place in a working copy, though git does not have it.
func (r *run) unseen(name string, today *snapshot.Snapshot) bool {
	for at := name; at != "." && !today.Had(at); at = path.Dir(at) {
		if transient.MatchString(path.Base(at)) {
			return true
		}
	}
	inSubmodule := slices.ContainsFunc(r.tree.Submodules, func(dir string) bool { return artefacts.Within(name, dir) || artefacts.Within(dir, name) })
	ignored := r.repo.Ignored(name, false) || !ref.IsFileName(name) && r.repo.Ignored(name+"/any", false)
	return inSubmodule || ignored || !today.Exists(name) && r.repo.Exists(name)
}

// onlyBeside reports whether a place was tried only for lying beside an instruction that git tracks in an ignored
// folder. All there is ignored, which says nothing of this reference.
func (r *run) onlyBeside(c *history.Case, place string) bool {
	for dir := path.Dir(c.Doc.Path); dir != "."; dir = path.Dir(dir) {
		if place == path.Join(dir, c.Subject) && r.repo.Ignored(dir+"/any", false) {
			return !r.repo.Exists(place)
		}
	}
	return false
}
