package claims

import (
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// The kinds of claim.
const (
	kindDoc    = "doc"
	kindRaises = "raises"
	kindEnv    = "env"
	kindGuard  = "guard"
	kindAdded  = "added"
)

// guardVerbs start the names of functions that exist to refuse something.
var guardVerbs = []string{"authenticate", "authorise", "authorize", "enforce", "ensure", "require", "validate", "verify"}

// A subject is what claims are about: a symbol, or a file as one symbol with no key.
type subject struct {
	id     string
	file   *graph.File
	symbol *graph.Symbol
	facts  []graph.Relation // those of its relations that claims are mined from
}

// subjectsOf returns a file, and then each of its symbols.
func subjectsOf(file *graph.File) []subject {
	facts := factsOf(file)
	all := []subject{newSubject(file, nil, facts)}
	for i := range file.Symbols {
		all = append(all, newSubject(file, &file.Symbols[i], facts))
	}
	return all
}

func newSubject(file *graph.File, symbol *graph.Symbol, facts map[string][]graph.Relation) subject {
	if symbol == nil {
		return subject{file.Path, file, &graph.Symbol{Name: file.Path, Doc: file.Doc, Line: 1, EndLine: max(1, file.Lines)}, facts[""]}
	}
	return subject{graph.ID(file.Path, symbol.Key), file, symbol, facts[symbol.Key]}
}

// factsOf returns what each symbol of a file raises and reads, by its key.
func factsOf(file *graph.File) map[string][]graph.Relation {
	facts := map[string][]graph.Relation{}
	for _, r := range file.Relations {
		if r.Predicate == graph.Raises || r.Predicate == graph.Reads {
			facts[r.From] = append(facts[r.From], r)
		}
	}
	return facts
}

func (s subject) span() artefacts.Evidence {
	return artefacts.Evidence{Path: s.file.Path, Line: s.symbol.Line, EndLine: s.symbol.EndLine}
}

func (s subject) claim(id, kind, text string, evidence artefacts.Evidence) Claim {
	tier := stated
	if kind == kindGuard || kind == kindAdded {
		tier = interpreted
	}
	return Claim{ID: id, Claim: text, Kind: kind, Tier: tier, ReviewStatus: Proposed, LifecycleStatus: active,
		ReviewRequired: tier == interpreted, Symbols: []string{s.id}, Evidence: []artefacts.Evidence{evidence}}
}

// claimID depends on no line number and no other symbol, so decisions outlive edits and indexing.
func claimID(symbol, kind, fact string) string { return "c-" + digest.Of(symbol, kind, fact) }

// mine returns what the subject's records say of it. Each fact is cited where it first occurs.
func (s subject) mine() []Claim {
	var mined []Claim
	seen := map[string]bool{}
	add := func(kind, fact, text string, evidence artefacts.Evidence) {
		if id := claimID(s.id, kind, fact); fact != "" && !seen[id] {
			mined, seen[id] = append(mined, s.claim(id, kind, text, evidence)), true
		}
	}
	doc := oneLine(s.symbol.Doc)
	add(kindDoc, doc, doc, s.span())
	var raised []string
	for _, r := range s.facts {
		site := artefacts.Evidence{Path: s.file.Path, Line: r.Line}
		switch r.Predicate {
		case graph.Raises:
			// The last name is the same whether or not the error's type was resolved.
			name := r.To[strings.LastIndexAny(r.To, "#.:")+1:]
			name, _, _ = strings.Cut(name, "~")
			add(kindRaises, name, s.symbol.Name+" can raise "+name+".", site)
			raised = append(raised, name)
		case graph.Reads:
			name := strings.TrimPrefix(r.To, "env:")
			add(kindEnv, name, s.symbol.Name+" reads the environment variable "+name+".", site)
		}
	}
	if len(raised) > 0 && s.isGuard() {
		slices.Sort(raised)
		add(kindGuard, kindGuard, s.symbol.Name+" enforces a rule that its callers rely on, and refuses with "+
			strings.Join(slices.Compact(raised), " or ")+".", s.span())
	}
	return mined
}

func (s subject) isGuard() bool {
	if s.file.Test || s.symbol.Kind != graph.Function && s.symbol.Kind != graph.Member {
		return false
	}
	name := strings.TrimLeft(s.symbol.Name, "_#")
	return slices.ContainsFunc(guardVerbs, func(verb string) bool {
		n := len(verb)
		return len(name) >= n && strings.EqualFold(name[:n], verb) && (len(name) == n || !unicode.IsLower(rune(name[n])))
	})
}

// oneLine makes wrapping no change to a text, and keeps control characters off terminals.
func oneLine(text string) string { return artefacts.OneLine(strings.ToValidUTF8(text, "\uFFFD")) }
