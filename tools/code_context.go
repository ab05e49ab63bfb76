package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

const (
	contextBytes   = 8000 // the default budget: half of maxAnswer
	testsPerSymbol = 2    // enough to show where its tests are
)

var scopedRules = &source[[]*rules.Source]{
	load: func(repo *artefacts.Repo) ([]*rules.Source, error) { return rules.ScopedRules(repo), nil },
}

type contextArgs struct {
	Task  string `json:"task" required:"true" doc:"In plain words"`
	Query string `json:"query" doc:"Names that you already know"`
	inLanguage
	Budget int `json:"budget" min:"1000" max:"12000" doc:"Bytes of results; default 8000"`
	detailed
}

// ContextResult is the answer of code_context.
type ContextResult struct {
	indexed
	Symbols []query.Symbol  `json:"symbols" doc:"best first; empty when nothing matches"`
	Files   []contextFile   `json:"files" doc:"where those are, in the same order"`
	Rules   []ContextRule   `json:"rules" doc:"those whose globs cover the files"`
	Lessons []ContextLesson `json:"lessons" doc:"those for the files, newest first"`
	Tests   []ContextTest   `json:"tests"`
	gated
	Cut     int `json:"cut" doc:"how many items the budget left out"`
	Damaged int `json:"damaged_lines,omitempty" doc:"lines of the lessons that were skipped"`
}

type contextFile struct {
	Path string `json:"path"`
}

// ContextRule is a rule that covers one of the files.
type ContextRule struct {
	Path        string   `json:"path"`
	Description string   `json:"description,omitempty"`
	Globs       []string `json:"globs"`
	Text        string   `json:"text,omitempty" doc:"only if it is short; otherwise read the file"`
}

// ContextLesson is the short form of a lesson.
type ContextLesson struct {
	ID          string `json:"id"`
	Type        string `json:"type" doc:"miss, decision, rejection or core (a learning)"`
	Description string `json:"description" doc:"cut if long, like the next two; lessons_surface gives whole records"`
	Corrected   string `json:"corrected,omitempty"`
	RevisitWhen string `json:"revisit_when,omitempty"`
}

// ContextTest is a test of one of the symbols.
type ContextTest struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Covers string `json:"covers" doc:"the id of a symbol above"`
}

// The most text of a rule, and of each field of a lesson, that is quoted, in bytes.
const (
	shortRule   = 400
	shortLesson = 300
)

// A budget is the bytes that an answer's lists may still use.
type budget struct{ room, cut int }

// spend keeps the first items that fit in one of so many equal shares of what is left.
func spend[T any](b *budget, shares int, items []T) []T {
	kept, used := take(b.room/shares, items)
	b.room, b.cut = b.room-used, b.cut+len(items)-len(kept)
	return kept
}

func codeContext(l *lookup, args contextArgs) (ContextResult, Guidance) {
	r := ContextResult{indexed: l.indexed}
	nodes := l.Context(strings.TrimSpace(args.Task+" "+args.Query), args.Language)
	for _, n := range nodes {
		r.Symbols = append(r.Symbols, l.Symbol(n))
	}
	b := &budget{room: cmp.Or(args.Budget, contextBytes)}
	r.Symbols = spend(b, 2, r.Symbols)
	var paths []string
	for i, s := range r.Symbols {
		if !slices.Contains(paths, s.Path) {
			paths, r.Files = append(paths, s.Path), append(r.Files, contextFile{s.Path})
		}
		for _, t := range l.Tests(nodes[i]).Page(0, testsPerSymbol) {
			if !slices.ContainsFunc(r.Tests, func(have ContextTest) bool { return have.ID == t.ID }) {
				r.Tests = append(r.Tests, ContextTest{t.ID, t.Name, t.Path, t.Line, s.ID})
			}
		}
	}
	r.gated = l.claimsOf(r.Symbols...)
	r.Files = spend(b, 1, r.Files)
	r.Rules = spend(b, 2, rulesCovering(l.req, paths))
	learnt, damaged, lessonsErr := lessonsFor(l.req, paths)
	r.Lessons, r.Damaged = spend(b, 2, learnt), damaged
	r.Tests = spend(b, 2, r.Tests)
	r.Claims = spend(b, 1, r.Claims)
	r.Cut = b.cut

	if len(nodes) == 0 {
		return r, l.guide("Nothing in the index matches the task", "Try the words that the code itself would use, or call code_repo_describe.")
	}
	next := append(r.advice(), "Read the symbols' lines before you edit them, and call code_change_impact on those that you change.")
	if len(r.Rules) > 0 {
		next = append(next, "Follow the rules; read those whose text is not given.")
	}
	switch {
	case lessonsErr != nil: // the code is still worth having
		next = append(next, "The lessons could not be read: "+lessonsErr.Error())
	case len(r.Lessons) < len(learnt):
		next = append(next, "These files have more lessons than fit; call lessons_surface with each file before you edit it.")
	case len(learnt) > 0:
		next = append(next, "Heed the lessons: they come from earlier work on these files.")
	}
	return r, l.guide(fmt.Sprintf("The task touches %s in %s", artefacts.Count(len(r.Symbols), "symbol"), artefacts.Count(len(r.Files), "file")), next...)
}

func rulesCovering(req *Request, paths []string) []ContextRule {
	all, _ := scopedRules.get(req) // its load cannot fail
	var covering []ContextRule
	for _, s := range all {
		if slices.ContainsFunc(paths, func(name string) bool { return instructions.Covers(s.Globs, name) }) {
			rule := ContextRule{Path: s.Path, Description: s.Description, Globs: s.Globs}
			if len(s.Body) <= shortRule {
				rule.Text = s.Body
			}
			covering = append(covering, rule)
		}
	}
	return covering
}

func lessonsFor(req *Request, paths []string) (found []ContextLesson, damaged int, err error) {
	log, err := req.lessons()
	if err != nil {
		return nil, 0, err
	}
	short := func(text string) string { return excerpt(text, shortLesson) }
	for _, r := range log.ForFiles(paths) {
		found = append(found, ContextLesson{r.ID, r.Type, short(r.Description), short(r.Corrected), short(r.RevisitWhen)})
	}
	return found, log.Damaged, nil
}
