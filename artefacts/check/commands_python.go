package check

import (
	"path"
	"slices"
	"strings"
)

// verifyModule warns of python -m with a module that one of the repository's packages lacks.
func (s *session) verifyModule(st step) {
	i := slices.Index(st.Words, "-m") + 1
	if i < 2 || i == len(st.Words) || !strings.HasPrefix(path.Base(st.Words[i-2]), "python") {
		return
	}
	module := st.Words[i]
	name := strings.ReplaceAll(module, ".", "/")
	top, rest, _ := strings.Cut(name, "/")
	if rest == "" || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "" || strings.ContainsFunc(part, notInName) }) {
		return
	}
	var parents []string
	ours := false
	for _, dir := range s.index().endingIn(top) {
		parents = append(parents, path.Dir(dir))
		ours = ours || s.tree.Has(dir+"/__init__.py") && !s.tree.Has(path.Dir(dir)+"/__init__.py")
	}
	p, found := s.locate(name, parents[:min(len(parents), mostCandidates)])
	offset, literal := s.offsetOf(st, i, module)
	if !ours || !literal || standsIn(p.missing) || s.unknowable(place{full: p.full + ".py", missing: p.missing}) {
		return
	}
	s.checked("path")
	if around := s.commandContext(st); !found && !around.negated && !around.created && !around.example {
		s.report(Finding{Rule: "path", Severity: Warning, Subject: module, Message: "there is no module " + module + " in " + path.Join(p.base, top)}, offset)
	}
}

// verifyTestID warns of an argument such as test_tax.py::test_rate whose file has no such test.
func (s *session) verifyTestID(st step) {
	for i, word := range st.Words[1:] {
		offset, literal := s.offsetOf(st, i+1, word)
		if ref, ok := parseSymbol(mention{text: word, offset: offset, loose: true}); ok && literal && strings.Contains(word, ".py::") && !slices.ContainsFunc(ref.names, sampleTestName.MatchString) {
			s.judgeSymbol(ref)
		}
	}
}
