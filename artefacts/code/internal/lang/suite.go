package lang

import "cortexbuild.local/cortexbuild/artefacts/code/graph"

// MaxSetUps bounds the set-up code that one test is linked to, so that the links grow with the tests alone.
const MaxSetUps = 32

// A Suite is a group of tests: a package, a file, a class or a describe block. Its
// runner starts the set-up and tear-down code for each test in it, however deep.
type Suite struct {
	Outer  *Suite
	SetUps []string // their ids
}

// Link returns a test's references to the set-up code of s and of the suites around it, nearest first.
// They are inferred, as a runner's convention joins the two, and no text does.
func (s *Suite) Link(test *graph.Symbol) (relations []graph.Relation) {
	for ; s != nil; s = s.Outer {
		for _, id := range s.SetUps[:min(len(s.SetUps), MaxSetUps-len(relations))] {
			relations = append(relations, graph.Relation{From: test.Key, Predicate: graph.References, To: id, Status: graph.Inferred, Line: test.Line})
		}
	}
	return relations
}
