package tools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// The default budgets. The short one keeps an answer under 6,000 bytes.
const (
	shortContext = 5100
	wholeContext = 8000
)

const (
	maxLikely   = 4   // symbols that come with their source, a test and their claims
	leastSource = 250 // bytes; less would show nothing
	shownLine   = 120 // bytes of a line that matched
)

type contextArgs struct {
	Task  string `json:"task" required:"true" doc:"Words, an issue, an error or a diff"`
	Query string `json:"query" doc:"Names you know"`
	inLanguage
	Budget int `json:"budget" min:"1000" max:"12000" doc:"Bytes of results"`
	detailed
}

// ContextResult is the answer of code_context.
type ContextResult struct {
	indexed
	Weak    bool            `json:"weak,omitempty" doc:"even the best file has little of the task"`
	Files   []ContextFile   `json:"files" doc:"any text file; best first, but tests and samples last. Empty when nothing matches"`
	Symbols []ContextSymbol `json:"symbols" doc:"the best in those files, ordered likewise"`
	Rules   []ContextRule   `json:"rules" usual:"[]" doc:"those whose globs cover the files"`
	Lessons []ContextLesson `json:"lessons" usual:"[]" doc:"those for the files, newest first"`
	Tests   []ContextTest   `json:"tests" usual:"[]"`
	gated
	Cut        int `json:"cut" usual:"0" doc:"how many items the budget left out"`
	Unsearched int `json:"unsearched_files,omitempty" doc:"files that there was no time to read yet"`
	Damaged    int `json:"damaged_lines,omitempty" doc:"lines of the lessons that were skipped"`
}

// ContextFile is a file that fits the task.
type ContextFile struct {
	find.File
	Text string `json:"text,omitempty" doc:"that line, for the likeliest files, unless a source below has it"`
}

// ContextSymbol is a symbol that fits the task.
type ContextSymbol struct {
	query.Symbol
	Source string `json:"source,omitempty" doc:"the text of the best few; of a long one, the part that matches"`

	node  query.Node
	match find.Symbol
}

// ContextTest is a test of one of the symbols.
type ContextTest struct {
	ID     string `json:"id"`
	Name   string `json:"name" detail:"only"`
	Path   string `json:"path" detail:"only"`
	Line   int    `json:"line"`
	Covers string `json:"covers" detail:"only" doc:"the id of a symbol above"`
}

// A budget is the bytes that an answer's lists may still use.
type budget struct {
	room, cut int
	short     bool // items take what their short form does
}

// spend keeps the first items that fit in one of so many equal shares of what is left.
func spend[T any](b *budget, shares int, items []T) []T {
	kept, used := fit(b.short, b.room/shares, items)
	b.room, b.cut = b.room-used, b.cut+len(items)-len(kept)
	return kept
}

func codeContext(l *lookup, args contextArgs) (ContextResult, Guidance) {
	match := l.req.reg.code.text.Context(l.scope(), strings.TrimSpace(args.Task+" "+args.Query), args.Language)
	r := ContextResult{indexed: l.indexed, Weak: match.Weak, Unsearched: match.Unread}
	b := &budget{room: cmp.Or(args.Budget, wholeContext), short: l.short}
	if l.short {
		b.room = cmp.Or(args.Budget, shortContext)
	}
	r.Files, r.Symbols = l.matched(match)
	r.Files = spend(b, 2, r.Files)
	r.Symbols = spend(b, 2, r.Symbols)
	var paths []string
	for _, f := range r.Files {
		paths = append(paths, f.Path)
	}
	found := guidanceFor(l.req, paths, shortRule)
	r.Rules = spend(b, 3, found.rules)
	r.Lessons, r.Damaged = spend(b, 3, found.lessons), found.damaged
	likely := likelySymbols(r)
	r.Tests = spend(b, 8, l.nearestTests(likely))
	var symbols []query.Symbol
	for _, s := range likely {
		symbols = append(symbols, s.Symbol)
	}
	r.gated = l.claimsOf(symbols...)
	r.Claims = spend(b, 4, r.Claims)
	r.Cut = b.cut + found.moreLessons
	l.addSources(r.Files, likely, b.room)
	return r, l.contextGuidance(r, found.advice(r.Rules, r.Lessons))
}

// matched returns the records of a match.
func (l *lookup) matched(m find.Match) (files []ContextFile, symbols []ContextSymbol) {
	for _, f := range m.Files {
		file := ContextFile{File: f}
		if f.Likely && f.Line > 0 {
			file.Text = excerpt(lineAt(l.text(f.Path), f.Line), shownLine)
		}
		files = append(files, file)
	}
	for _, s := range m.Symbols {
		if n, ok := l.Node(s.ID); ok {
			symbols = append(symbols, ContextSymbol{Symbol: l.Symbol(n), node: n, match: s})
		}
	}
	return files, symbols
}

func lineAt(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// likelySymbols returns the start of an answer's symbols: those that are worth more bytes than a signature.
func likelySymbols(r ContextResult) []ContextSymbol {
	n, most := 0, min(len(r.Symbols), maxLikely)
	if r.Weak {
		most = min(most, 1)
	}
	for n < most && r.Symbols[n].match.Likely {
		n++
	}
	return r.Symbols[:n]
}

func (l *lookup) nearestTests(symbols []ContextSymbol) (tests []ContextTest) {
	for _, s := range symbols {
		for _, t := range l.Tests(s.node).Page(0, 1) {
			if !slices.ContainsFunc(tests, func(have ContextTest) bool { return have.ID == t.ID }) {
				tests = append(tests, ContextTest{t.ID, t.Name, t.Path, t.Line, s.ID})
			}
		}
	}
	return tests
}

// addSources gives each of the likely symbols up to two thirds of the room that is left, and the last all of it.
func (l *lookup) addSources(files []ContextFile, best []ContextSymbol, room int) {
	l.req.window.wholeStrings = true
	for i := range best {
		s, share := &best[i], room*2/3
		if i == len(best)-1 {
			share = room
		}
		isShown := func(other ContextSymbol) bool {
			return encloses(other.Symbol, s.Symbol) && strings.Contains(other.Source, s.Signature)
		}
		if share < leastSource || slices.ContainsFunc(best[:i], isShown) {
			continue
		}
		s.Source = l.source(s.Symbol, s.match.Line, share-len(`,"source":""`))
		room -= len(`,"source":`) + len(encode(s.Source))
		for j, f := range files {
			if f.Path == s.Path && strings.Contains(s.Source, f.Text) {
				files[j].Text = ""
			}
		}
	}
}

func (l *lookup) contextGuidance(r ContextResult, advice []string) Guidance {
	summary := fmt.Sprintf("The task touches %s in %s", artefacts.Count(len(r.Symbols), "symbol"), artefacts.Count(len(r.Files), "file"))
	next := []string{"After editing, call code_change_impact with no arguments for the tests to run."}
	switch {
	case len(r.Files) == 0:
		summary, next = "No file matches the task", []string{"Try the words that the code itself would use, or call code_repo_describe."}
	case r.Weak:
		summary, next = "The match is weak: no file has much of the task", []string{"Do not rely on these; try a name, a message or the words that the code itself would use."}
	}
	if r.Unsearched > 0 {
		summary += fmt.Sprintf("; %s had yet to be read", artefacts.Count(r.Unsearched, "file"))
		next = append(next, "Call again to search them.")
	}
	return l.guide(summary, slices.Concat(r.advice(), next, advice)...)
}
