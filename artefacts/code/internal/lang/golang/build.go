package golang

import (
	"slices"
	"strings"
)

// build is files of one folder that are compiled together.
type build struct {
	target   target
	files    []*source
	subjects []*source // the wanted files whose records come from this build
}

// builds gives each wanted file the most usual build that holds it. Test files join only the builds of test files.
func (p *program) builds(f *folder, wanted map[*source]*parsed) []*build {
	if len(wanted) == 0 {
		return nil
	}
	var builds []*build
	byTarget := map[[5]string]*build{}
	for _, s := range f.sources() {
		if wanted[s] == nil {
			continue
		}
		key := [5]string{s.pkg, s.target.os, s.target.arch, strings.Join(s.target.flipped, " ")}
		if s.test {
			key[4] = "test"
		}
		if !s.ignored && byTarget[key] == nil {
			byTarget[key] = &build{target: s.target, files: p.members(f, s.pkg, s.target, s.test)}
			builds = append(builds, byTarget[key])
		}
		if b := byTarget[key]; b != nil && slices.Contains(b.files, s) {
			b.subjects = append(b.subjects, s)
		} else {
			builds = append(builds, &build{s.target, []*source{s}, []*source{s}})
		}
	}
	return slices.DeleteFunc(builds, func(b *build) bool { return b.subjects == nil })
}

// members returns the files of a package for a target. It leaves out a file that declares a name again,
// as in a folder of scripts: the checker would take that file's uses to mean the other's declaration.
func (p *program) members(f *folder, pkg string, t target, tests bool) []*source {
	var files []*source
	taken := map[string]bool{}
	add := func(s *source) {
		names := p.outline(s).names
		if !slices.ContainsFunc(names, func(n named) bool { return taken[n.name] }) {
			files = append(files, s)
			for _, n := range names {
				taken[n.name] = n.name != "init" && n.name != "_" && !strings.HasSuffix(n.name, "._")
			}
		}
	}
	for _, test := range slices.Compact([]bool{false, tests}) {
		for _, s := range f.sources() {
			if s.test == test && s.pkg == pkg && !s.ignored && t.meets(s.condition) {
				add(s)
			}
		}
	}
	return files
}
