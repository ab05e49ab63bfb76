package golang

import (
	"go/types"
	"maps"
	"path"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// maxKeptBytes is the most source that a session may have parsed and still keep. Its outlines take about twice that.
const maxKeptBytes = 48 << 20

// session keeps the outlines of folders that have not changed, since parsing imports is most of a small run.
type session struct {
	program *program
	digests map[string]string // of each source in the last run
}

// Start is part of graph.Resumer.
func (Language) Start() graph.Session { return &session{} }

func (s *session) Index(tree graph.Tree, digests map[string]string, want []string, emit func(*graph.File)) {
	p := s.program
	s.program = nil // a run that panics leaves nothing
	if p == nil {
		p = newProgram(tree)
	} else {
		for _, changes := range []map[string]string{s.digests, digests} {
			for name := range changes {
				if s.digests[name] != digests[name] {
					delete(p.folders, path.Dir(name))
				}
			}
		}
		p.survey(tree)
	}
	p.index(want, emit)
	if p.fset.Base() <= maxKeptBytes {
		s.program, s.digests, p.worlds = p, digests, nil
	}
}

// survey takes in the folders of a tree that the program does not have. What rests on several folders is made anew.
func (p *program) survey(tree graph.Tree) {
	p.tree, p.worlds = tree, map[string]*world{}
	added := map[string]*folder{}
	for _, name := range tree.Files() {
		dir := path.Dir(name)
		if path.Ext(name) != ".go" || p.folders[dir] != nil {
			continue
		}
		if added[dir] == nil {
			added[dir] = p.newFolder(dir)
		}
		added[dir].paths = append(added[dir].paths, name)
	}
	maps.Copy(p.folders, added)
	p.layout = newLayout(tree, p.folders)
	for _, system := range systems {
		p.worlds[system] = &world{program: p, target: target{os: system, arch: defaultArch(system)}, packages: map[*folder]*types.Package{}}
	}
}
