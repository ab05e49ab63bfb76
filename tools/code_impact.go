package tools

import (
	"cmp"
	"fmt"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

const (
	defaultDepth   = 2
	dependantBytes = 650 // of a short answer: about fewestItems of them
)

type impactArgs struct {
	ID    string `json:"symbol_id" doc:"None: the diff"`
	Since string `json:"since" doc:"Git ref"`
	Depth int    `json:"depth" min:"1" max:"10" doc:"Default 2"`
	paging
}

// ImpactResult is the answer of code_change_impact.
type ImpactResult struct {
	about
	diffed
	ByDistance []int             `json:"by_distance" doc:"how many dependants are at distance 1, 2 and so on"`
	Impacted   []query.Dependant `json:"impacted" doc:"in order of distance, without tests; the paged list"`
	Tests      []query.Dependant `json:"tests" doc:"the tests that reach it, nearest first"`
	TestsTotal int               `json:"tests_total"`
	toRun
	Rules   []ContextRule   `json:"rules" usual:"[]" doc:"those that cover the changed files"`
	Lessons []ContextLesson `json:"lessons" usual:"[]" doc:"those for the changed files"`
	mentioned
	page
}

func changeImpact(req *Request, args impactArgs) (ImpactResult, Guidance, error) {
	if args.ID != "" && args.Since != "" {
		return ImpactResult{}, Guidance{}, &ArgumentError{"give symbol_id or since, not both"}
	}
	l, err := newLookup(req)
	if err != nil {
		return ImpactResult{}, Guidance{}, err
	}
	depth := cmp.Or(args.Depth, defaultDepth)
	if args.ID == "" {
		return l.impactOfDiff(args.Since, depth)
	}
	n, a, g := l.find(args.ID)
	r := ImpactResult{about: a, ByDistance: []int{}, Impacted: []query.Dependant{}, Tests: []query.Dependant{}, mentioned: noMentions()}
	if a.Symbol == nil {
		r.TestFiles = []find.TestFile{}
		return r, g, nil
	}
	r.mentioned = l.mentionsOf(n)
	next := l.addImpact(&r, l.Impact(depth, n), changeTo(*a.Symbol))
	return r, l.guide("A change to "+a.name()+" reaches "+r.reach()+r.qualify(r.Total), next...), nil
}

// addImpact completes an answer, and returns what to do next.
func (l *lookup) addImpact(r *ImpactResult, impact query.Impact, c find.Change) (next []string) {
	r.ByDistance = []int{}
	for start := 0; start < impact.Impacted.Len(); {
		end := sort.Search(impact.Impacted.Len(), func(i int) bool { return impact.Impacted.Page(i, 1)[0].Distance > len(r.ByDistance)+1 })
		r.ByDistance, start = append(r.ByDistance, end-start), end
	}
	r.Tests, r.TestsTotal, r.toRun = side(l, impact.Tests.Page(0, maxItems)), impact.Tests.Len(), l.testFiles(impact, c)
	found := guidanceFor(l.req, c.Paths, 0)
	r.Rules, r.Lessons = side(l, found.rules), side(l, found.lessons)
	shorten(l, r, &r.Tests, 1)
	shorten(l, r, &r.Mentions, 2)
	shorten(l, r, &r.Changed, 3)
	r.Impacted, r.page = pageOf(l, impact.Impacted, maxItems, r)
	next = append(found.advice(r.Rules, r.Lessons), r.more("code_change_impact")...)
	wasCut := len(r.TestFiles) < r.TestFilesTotal || len(r.Tests) < r.TestsTotal || len(r.Mentions) < r.MentionsTotal
	if wasCut || r.diffed.wasCut() {
		next = append(next, "detail: true gives the whole lists.")
	}
	return next
}

// shorten drops the end of one of a short answer's lists, down to so many items, until the first dependants have room.
func shorten[T any](l *lookup, r *ImpactResult, list *[]T, least int) {
	for l.short && len(*list) > least && sizeOf(l.short, r) > shortPage-dependantBytes {
		*list = (*list)[:len(*list)-1]
	}
}

func (r ImpactResult) reach() string {
	return fmt.Sprintf("%s and %s%s", artefacts.Count(r.Total, "dependant"), artefacts.Count(r.TestsTotal, "test"), r.beyondGraph(r.TestsTotal))
}
