package query

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// The size of an answer of Context.
const (
	contextFiles   = 6
	symbolsPerFile = 3
	maxTask        = 2000 // bytes of a task that are read
)

// Words that say nothing of where in the code a task lies. The second kind may yet be a symbol's name.
const (
	fillers = " a about after also an and any are as at be been but by can could do does for from has have how i if in into is it its " +
		"me more my no not of on only or our please s should so some t than that the their them then there these they this to us " +
		"via was we were what when where which while who why will with would you "
	chores = " add added adds allow bug change chore code ensure feat feature fix fixed fixes implement improve issue make " +
		"new refactor remove support update use "
)

func among(list, word string) bool { return strings.Contains(list, " "+strings.ToLower(word)+" ") }

// weigh returns the weight of each known term of a task, by number. It is empty if no word that says anything is known.
func (t *terms) weigh(task string) bag {
	weights := bag{}
	var telling []string
	for word := range words(task) {
		if !among(fillers, word) && !among(chores, word) {
			telling = append(telling, stem(word))
		}
	}
	matched := false
	eachTerm(task, func(term string, joined bool) {
		if number, ok := t.numbers[term]; ok && joined {
			weights[number] = max(weights[number], P["pair"])
		} else if ok && slices.Contains(telling, term) {
			weights[number], matched = 1, true
		}
	})
	for word := range words(task) {
		if number, ok := t.numbers[stem(word)]; ok && among(chores, word) {
			weights[number] = max(weights[number], P["weak"])
		}
	}
	if !matched && telling != nil {
		return nil
	}
	return weights
}

// scored is a node and how well it fits a task.
type scored struct {
	node  Node
	score float64
}

func best(all []scored, n int) []scored {
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.node-b.node)) })
	return all[:min(n, len(all))]
}

// Context returns the few symbols that matter most for a task in plain words, or none if nothing matches. The best
// of each file come first, best file first, and then the runners-up, so that a caller may cut the list anywhere.
// A file stands for itself when none of its symbols matches. An empty language allows any.
func (g *Graph) Context(task, language string) []Node {
	task = task[:min(len(task), maxTask)]
	t := g.terms()
	scores := make([]float32, len(g.fileOf))
	weights := t.weigh(task)
	for _, number := range slices.Sorted(maps.Keys(weights)) { // as the order of a sum can decide a tie
		rarity := weights[number] * math.Log(1+(float64(len(g.files)-int(t.files[number]))+.5)/(float64(t.files[number])+.5))
		for _, p := range t.postings[number] {
			scores[p.node] += float32(rarity) * p.weight
		}
	}
	var files []scored
	for i, n := range g.first {
		if scores[n] == 0 || !g.isIn(n, language) {
			continue
		}
		f := g.files[i]
		top := float32(0)
		if len(f.Symbols) > 0 {
			top = slices.Max(scores[n+1:][:len(f.Symbols)])
		}
		score := (float64(scores[n]) + P["sym"]*float64(top)) * math.Pow(float64(f.Lines+1), P["size"])
		if f.Test {
			score *= P["test"]
		}
		files = append(files, scored{n, score})
	}
	var rounds [symbolsPerFile][]Node
	files = best(files, contextFiles)
	for _, f := range files {
		for i, s := range g.bestSymbols(f.node, scores) {
			rounds[i] = append(rounds[i], s.node)
		}
	}
	return slices.Concat(rounds[:]...)
}

func (g *Graph) bestSymbols(file Node, scores []float32) []scored {
	var all []scored
	for _, n := range g.within(file)[1:] {
		if scores[n] > 0 {
			all = append(all, scored{n, float64(scores[n])})
		}
	}
	if all == nil {
		return []scored{{node: file}}
	}
	return best(all, symbolsPerFile)
}
