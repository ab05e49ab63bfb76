package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// The size of an answer of Context.
const (
	contextFiles   = 6
	symbolsPerFile = 3
	weakestFile    = 0.35 // of the best file's score; anything less is padding
	weakestSymbol  = 0.6  // of the best score in its file
	maxTask        = 2000 // bytes of a task that are read
	maxNamed       = 8    // names in a task that are looked up, as each may scan every path
	maxNamesakes   = 3    // a name that more symbols share points nowhere
)

// What goes into a score, beside the weights in terms.go.
const (
	joinedWeight = 0.5  // two words of the task, found side by side
	namedBonus   = 4    // the task spells out its name
	symbolShare  = 0.5  // a file gains this much of its best symbol's score: the words meet in one place
	sizeExponent = 0.15 // a longer file is likelier to be the one
	sideShare    = 0.6  // what a test file keeps of its score; and within a file, a test or a mere value
)

// chores are words that say nothing of where in the code a task lies, but may be a symbol's name.
const chores = " add added adds allow bug change chore code ensure feat feature fix fixed fixes implement improve issue make " +
	"new refactor remove support update use "

// Context returns the few symbols that matter most for a task in plain words, or none if nothing matches. The best
// of each file come first, best file first, and then the runners-up, so that a caller may cut the list anywhere.
// A file stands for itself when none of its symbols matches. An empty language allows any.
func (g *Graph) Context(task, language string) []Node {
	scores := g.score(task[:min(len(task), maxTask)])
	var files []scored
	for i, n := range g.first {
		if f := g.files[i]; scores[n] > 0 && g.isIn(n, language) {
			score := scores[n]
			if len(f.Symbols) > 0 {
				score += symbolShare * slices.Max(scores[n+1:][:len(f.Symbols)])
			}
			files = append(files, demoteIf(f.Test, scored{n, float64(score) * math.Pow(float64(f.Lines+1), sizeExponent)}))
		}
	}
	var rounds [symbolsPerFile][]Node
	for _, file := range best(files, contextFiles, weakestFile) {
		var symbols []scored
		for _, n := range g.within(file.node)[1:] {
			if s := g.symbol(n); scores[n] > 0 {
				symbols = append(symbols, demoteIf(minor(s) || s.Test && !g.file(n).Test, scored{n, float64(scores[n])}))
			}
		}
		if symbols == nil {
			symbols = []scored{file}
		}
		for i, s := range best(symbols, symbolsPerFile, weakestSymbol) {
			rounds[i] = append(rounds[i], s.node)
		}
	}
	return slices.Concat(rounds[:]...)
}

// scored is a node and how well it fits a task.
type scored struct {
	node  Node
	score float64
}

func demoteIf(is bool, s scored) scored {
	if is {
		s.score *= sideShare
	}
	return s
}

// best returns up to n of the best, without those that score under a share of the first.
func best(all []scored, n int, share float64) []scored {
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.node-b.node)) })
	all = all[:min(n, len(all))]
	for len(all) > 0 && all[len(all)-1].score < share*all[0].score {
		all = all[:len(all)-1]
	}
	return all
}

// score returns, by node, how well its own words fit a task.
func (g *Graph) score(task string) []float32 {
	scores := make([]float32, len(g.fileOf))
	g.terms().Score(queryTerms(g.terms(), task), scores)
	for _, n := range g.named(task) {
		scores[n] += namedBonus
		scores[g.first[g.fileOf[n]]] += namedBonus
	}
	return scores
}

// queryTerms returns the weight of each known term of a task. It is empty if the code has
// under a third of the words that say anything: the task is then about something else.
func queryTerms(t *search.Index, task string) search.Bag {
	var telling, vague []string
	for word := range search.Words(task) {
		if strings.Contains(chores, " "+strings.ToLower(word)+" ") {
			vague = append(vague, search.Stem(word))
		} else if !search.IsFiller(word) {
			telling = append(telling, search.Stem(word))
		}
	}
	if telling == nil {
		telling = vague
	}
	weights, known := search.Bag{}, 0
	eachTerm(task, func(term string, joined bool) {
		if number, ok := t.Find(term); ok && joined {
			weights[number] = max(weights[number], joinedWeight)
		} else if ok && slices.Contains(telling, term) {
			weights[number], known = 1, known+1
		}
	})
	if known == 0 || 3*known < len(telling) {
		return nil
	}
	return weights
}

// named returns the symbols and files that a task spells out as code, such as Store.Get, `close` or db.go.
func (g *Graph) named(task string) (found []Node) {
	names := strings.FieldsFunc(task, func(r rune) bool { return !search.InWord(r) && !strings.ContainsRune("_.:#/`", r) })
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] != '`' && len(slices.Collect(search.Words(name))) < 2 })
	for _, name := range names[:min(len(names), maxNamed)] {
		if nodes := g.Lookup(strings.Trim(name, ".:`")); len(nodes) <= maxNamesakes {
			found = append(found, nodes...)
		}
	}
	return found
}
