package query

import (
	"cmp"
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/parallel"
)

const (
	// MaxMentions is where the search for mentions stops.
	MaxMentions = 200
	// maxMentionNames is how many of the names that a file defines are looked for.
	maxMentionNames = 32
	// mentionBatch is how many files are searched between two looks at whether that is enough.
	mentionBatch = 32
)

// Mention is a line that holds a name where no relation was resolved.
type Mention struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	In   string `json:"in,omitempty" doc:"the key of the symbol around it"`
	Name string `json:"name,omitempty" doc:"for a diff: which name it holds"`

	rank   int
	inTest bool
}

// The ranks of a mention, likeliest to be a use first.
const (
	inUnresolved = iota
	inCode
	inOtherFile
	inComment
)

// Mentions returns up to MaxMentions places that hold a node's name.
// For a file, the names are its own and those that it defines.
func (g *Graph) Mentions(repo *artefacts.Repo, n Node) []Mention {
	found := g.mentions(repo, g.namesOf(n), g.set(g.within(n)), g.textsNear(g.file(n).Path))
	for i := range found {
		found[i].Name = "" // the question implies it
	}
	return found
}

// MentionsOfNames is Mentions for the first of some names, which need not be defined any more. It starts beside a path.
func (g *Graph) MentionsOfNames(repo *artefacts.Repo, names []string, path string) []Mention {
	return g.mentions(repo, names[:min(len(names), maxMentionNames)], g.set(nil), g.textsNear(path))
}

func (g *Graph) mentions(repo *artefacts.Repo, names []string, own []bool, all []*code.Text) (found []Mention) {
	for texts := range slices.Chunk(code.Holding(repo, all, names), mentionBatch) {
		byFile := make([][]Mention, len(texts))
		parallel.Range(len(texts), func(i int) { byFile[i] = g.unexplained(texts[i], texts[i].Find(repo, names), own) })
		if found = append(found, slices.Concat(byFile...)...); len(found) >= MaxMentions {
			found = found[:MaxMentions]
			break
		}
	}
	slices.SortStableFunc(found, func(a, b Mention) int { return cmp.Or(a.rank-b.rank, falseFirst(a.inTest, b.inTest)) })
	return found
}

func (g *Graph) namesOf(n Node) []string {
	if s := g.symbol(n); s != nil {
		return []string{s.Name}
	}
	names := []string{path.Base(g.file(n).Path)}
	for _, s := range g.file(n).Symbols {
		if s.Parent == "" && !s.Test && !slices.Contains(names, s.Name) && len(names) < maxMentionNames {
			names = append(names, s.Name)
		}
	}
	return names
}

// textsNear returns the code in a file's folder, then the other code, and then the rest.
func (g *Graph) textsNear(file string) []*code.Text {
	var near, far, rest []*code.Text
	folder, _ := path.Split(file)
	for _, t := range g.bundle.Texts {
		switch dir, _ := path.Split(t.Path); {
		case !t.Code:
			rest = append(rest, t)
		case dir == folder:
			near = append(near, t)
		default:
			far = append(far, t)
		}
	}
	return slices.Concat(near, far, rest)
}

// unexplained returns the hits in a file that its records do not account for. own marks what was asked about.
func (g *Graph) unexplained(t *code.Text, hits []code.Hit, own []bool) (found []Mention) {
	if len(hits) == 0 {
		return nil
	}
	known := g.explain(t.Path, hits)
	slices.SortStableFunc(hits, byLine)
	for _, h := range hits {
		m, in := Mention{Path: t.Path, Line: h.Line, Name: h.Name, rank: inCode}, known.around(h.Line)
		switch {
		case in != none && own[in], len(found) > 0 && found[len(found)-1].Line == h.Line:
			continue
		case known.unresolved[nameAt{h.Name, h.Line}]:
			m.rank = inUnresolved
		case known.resolved[nameAt{h.Name, h.Line}], known.imports[h.Line], known.defined[nameAt{h.Name, h.Below}], known.referred[nameIn{h.Name, in}]:
			continue
		case !t.Code:
			m.rank = inOtherFile
		case h.Below > h.Line:
			m.rank = inComment
		}
		if in != none && !g.isFile(in) {
			m.In = g.symbol(in).Key
		}
		m.inTest = in != none && g.forTests(in)
		found = append(found, m)
	}
	return found
}

type nameAt struct {
	name string
	line int
}

type nameIn struct {
	name string
	node Node
}

// explained is what one file's records say of some names.
type explained struct {
	resolved, unresolved, defined map[nameAt]bool
	referred                      map[nameIn]bool // a reference is recorded only once for each symbol that makes it
	imports                       map[int]bool    // the lines of those that are resolved
	innermost                     []Node          // by line
}

func (e explained) around(line int) Node {
	if line < len(e.innermost) {
		return e.innermost[line]
	}
	return none
}

func (g *Graph) explain(path string, hits []code.Hit) explained {
	file, indexed := g.byPath(path)
	if !indexed {
		return explained{}
	}
	names, first := map[string]bool{}, g.first[file]
	for _, h := range hits {
		names[h.Name] = true
	}
	e := explained{map[nameAt]bool{}, map[nameAt]bool{}, map[nameAt]bool{}, map[nameIn]bool{}, map[int]bool{},
		slices.Repeat([]Node{first}, min(max(g.files[file].Lines, 0), slices.MaxFunc(hits, byLine).Line)+1)}
	for i, s := range g.files[file].Symbols {
		if names[s.Name] {
			e.defined[nameAt{s.Name, s.Line}] = true
		}
		for line := max(s.Line, 0); line <= s.EndLine && line < len(e.innermost); line++ {
			e.innermost[line] = first + 1 + Node(i)
		}
	}
	for _, l := range g.sources[file].linked().all {
		at := nameAt{lastName(bare(graph.KeyOf(l.to))), int(l.line)}
		switch {
		case l.predicate == imports && l.status != unresolved:
			e.imports[at.line] = true
		case !names[at.name]:
		case l.status == unresolved:
			e.unresolved[at] = true
		case l.predicate == references:
			e.resolved[at], e.referred[nameIn{at.name, first + l.from}] = true, true
		default:
			e.resolved[at] = true
		}
	}
	return e
}

func byLine(a, b code.Hit) int { return a.Line - b.Line }
