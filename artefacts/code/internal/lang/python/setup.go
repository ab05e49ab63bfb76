package python

import (
	"path"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// setUpNames are the functions that unittest, pytest and Django run around tests.
var setUpNames = lang.Set(`setUp tearDown asyncSetUp asyncTearDown setUpClass tearDownClass setUpModule tearDownModule setUpTestData
	setup_method teardown_method setup_class teardown_class setup_function teardown_function setup_module teardown_module`)

// readMarks notes what a decorator, or the value of pytestmark, says of fixtures.
func (p *parser) readMarks(ts []token) {
	for i, t := range ts {
		switch rest := ts[i+1:]; {
		case t.text == "autouse" && starts(rest, "=") && starts(rest[1:], "True"):
			p.autouse = true
		case t.text == "usefixtures" && starts(rest, "("):
			for item := range split(inside(rest), ",") {
				if item[0].kind == tString && len(p.marked) < lang.MaxSetUps {
					p.marked = append(p.marked, p.words.Of(item[0].content()))
				}
			}
		}
	}
}

// setUpLinks returns the references of a file's tests to the set-up code of their classes, their module and its conftest.py files.
func (r *resolver) setUpLinks(p *parser) (links []graph.Relation) {
	if !slices.ContainsFunc(p.file.Symbols, func(s graph.Symbol) bool { return s.Test }) {
		return nil
	}
	module := &lang.Suite{}
	r.addSetUps(module, p.module.top)
	for dir := p.module.path; dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if conftest := r.open(path.Join(dir, "conftest.py")); conftest != nil {
			r.addSetUps(module, conftest.top)
		}
	}
	// A test runs with the set-up of every class that inherits it, as those of a mixin do.
	suites := map[*binding]*lang.Suite{nil: module}
	for _, b := range p.bindings {
		if r.fuel = maxSteps; b.kind != class {
			continue
		}
		own, order := &lang.Suite{Outer: module}, r.order(b)
		for _, a := range order {
			if a.class != nil {
				r.addSetUps(own, a.class.body)
			}
		}
		suites[b] = own
		for _, a := range order[1:] {
			if base := suites[a.class]; a.class != nil && base != nil {
				addOnce(base, own.SetUps...)
			}
		}
	}
	for i := range p.file.Symbols {
		if s := &p.file.Symbols[i]; s.Test {
			links = append(links, suites[p.methods[i]].Link(s)...)
		}
	}
	return links
}

func (r *resolver) addSetUps(suite *lang.Suite, s *scope) {
	for _, b := range s.setUps[:min(len(s.setUps), lang.MaxSetUps)] {
		addOnce(suite, b.id())
	}
	for _, name := range s.fixtures {
		r.fuel = maxSteps
		if values := r.fixture(name, s); values != nil {
			addOnce(suite, values[0].symbol.id())
		}
	}
}

func addOnce(suite *lang.Suite, ids ...string) {
	for _, id := range ids {
		if len(suite.SetUps) < lang.MaxSetUps && !slices.Contains(suite.SetUps, id) {
			suite.SetUps = append(suite.SetUps, id)
		}
	}
}
