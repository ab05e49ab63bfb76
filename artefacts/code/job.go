package code

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A job is one language's share of a pass, and the graph.Tree that the language sees.
type job struct {
	*pass
	language language
	claimed  []string
	sources  []string // those that can be indexed
	edited   []string // sources that were there before, with other text
	moved    []string // files that appeared, went or changed shape
}

func (p *pass) plan(l language, own languageSet) *job {
	j := &job{pass: p, language: l}
	all := p.before.redo
	for _, name := range p.gone {
		if role := l.Claims(name); role != graph.None {
			j.moved, all = append(j.moved, name), all || role == graph.Config
		}
	}
	var changed []string
	for _, t := range p.files {
		if t.languages&own == 0 {
			continue
		}
		name := t.Path
		role, was, now := l.Claims(name), p.before.entries[name], t.fileState
		j.claimed = append(j.claimed, name)
		if role == graph.Source && now.Skipped == "" {
			j.sources = append(j.sources, name)
		}
		switch {
		case role == graph.Config:
			all = all || was == nil || was.content != now.content
			p.entries[name].source = nil // other front ends may have taken it for a source
		case p.entries[name].source != nil:
		case now.Skipped != "":
			j.moved = append(j.moved, name)
			p.entries[name].source = encodedSource(name, now.content, encode(record{&graph.File{Path: name}, now.content}))
		case was == nil || was.Shape == "":
			j.moved, changed = append(j.moved, name), append(changed, name)
		default:
			j.edited, changed = append(j.edited, name), append(changed, name)
		}
	}
	if all {
		j.want(j.sources)
	} else {
		j.want(append(changed, j.dependants()...))
	}
	return j
}

// run takes two rounds, since only indexing an edited file shows whether its shape changed.
func (j *job) run() {
	j.index(j.waiting(j.sources))
	for _, name := range j.edited {
		if j.entries[name].Shape != j.before.entries[name].Shape {
			j.moved = append(j.moved, name)
		}
	}
	j.want(j.dependants())
	j.index(j.waiting(j.sources))
}

func (j *job) want(names []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, name := range names {
		if _, already := j.wanted[name]; !already {
			j.wanted[name] = true
			j.total++
		}
	}
}

func (j *job) waiting(names []string) []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !j.wanted[name] })
}

// isKept reports whether a source's records are still those from before the pass.
func (j *job) isKept(name string) bool {
	_, redone := j.wanted[name]
	return !redone
}

// dependants returns the sources that need a moved file, by any route.
func (j *job) dependants() []string {
	if len(j.moved) == 0 || !slices.ContainsFunc(j.sources, j.isKept) {
		return nil
	}
	neededBy := map[string][]string{}
	for _, name := range j.sources {
		for need := range strings.SplitSeq(j.entries[name].Needs, "\x00") {
			neededBy[need] = append(neededBy[need], name)
		}
	}
	found := map[string]bool{}
	for todo := slices.Clone(j.moved); len(todo) > 0; todo = todo[1:] {
		folder, _ := path.Split(todo[0])
		needs := []string{todo[0], cmp.Or(folder, "./"), cmp.Or(folder, "/"), graph.Everything}
		for _, need := range needs {
			for _, name := range neededBy[need] {
				if !found[name] {
					found[name], todo = true, append(todo, name)
				}
			}
			delete(neededBy, need)
		}
	}
	return slices.Collect(maps.Keys(found))
}

// index gets records for each of names. If the language fails, it halves the rest until the file at fault stands alone.
func (j *job) index(names []string) {
	if len(names) == 0 {
		return
	}
	fault := j.try(names)
	if rest := j.waiting(names); len(names) > 1 {
		j.index(rest[:len(rest)/2])
		j.index(rest[len(rest)/2:])
	} else if len(rest) == 1 {
		warning := fmt.Sprintf("line 1: the scanner failed (%v); please report it", fault)
		if j.changedMidRead[rest[0]] {
			warning = "line 1: the file changed while it was read"
		}
		j.emit(&graph.File{Path: rest[0], Language: j.language.name, Needs: []string{graph.Everything}, Warning: warning})
	}
}

func (j *job) try(names []string) (fault any) {
	defer func() {
		if fault = recover(); fault == nil {
			fault = "no records"
		}
	}()
	resumer, resumes := j.language.Language.(graph.Resumer)
	if !resumes {
		j.language.Index(j, slices.Clone(names), j.emit)
		return nil
	}
	digests := make(map[string]string, len(j.claimed))
	for _, name := range j.claimed {
		digests[name] = cmp.Or(j.seen[name].Digest, j.seen[name].Skipped)
	}
	if j.sessions[j.language.name] == nil {
		j.sessions[j.language.name] = resumer.Start()
	}
	j.sessions[j.language.name].Index(j, digests, slices.Clone(names), j.emit)
	return nil
}

// emit encodes the records at once, so that only their text stays in memory.
func (j *job) emit(f *graph.File) {
	source := NewSource(f, j.seen[f.Path].Digest)
	needs := strings.Join(f.Needs, "\x00")
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.wanted[f.Path] {
		return
	}
	j.wanted[f.Path] = false
	j.entries[f.Path] = &entry{j.seen[f.Path], f.Shape, needs, f.Language, len(f.Symbols), len(f.Relations), f.Warning, source}
	if j.done++; j.progress != nil {
		j.progress(j.done, j.total)
	}
}

// Files is part of graph.Tree.
func (j *job) Files() []string { return slices.Clone(j.claimed) }

// Read is part of graph.Tree. No language sees a secret, so none can put one in a record.
func (j *job) Read(name string) (string, error) {
	if _, ours := slices.BinarySearch(j.claimed, name); !ours {
		return "", fs.ErrNotExist
	}
	was := j.seen[name]
	if was.Skipped != "" {
		return "", errors.New(was.Skipped)
	}
	text, skipped := readSource(j.repo, name)
	if (was.Stamp == "" || j.repo.Stamp(name).Text != was.Stamp) && contentOf(text, skipped) != was.content {
		j.mu.Lock()
		defer j.mu.Unlock()
		j.changedMidRead[name] = true
	}
	if skipped != "" {
		return "", errors.New(skipped)
	}
	return secret.MaskCode(text), nil
}
