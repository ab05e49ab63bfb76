package oracle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

func askPython(t *testing.T, question, dir string, requests []string) []string {
	cmd := exec.Command("python3", "python.py", question, dir)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(requests, "\n")), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}

func TestPythonDefinitions(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_PYTHON")
	files := index(t, dir, ".py")
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	got, want, valid := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, line := range askPython(t, "definitions", dir, paths) {
		if strings.Contains(line, "\t") {
			want[line] = true
		} else {
			valid[line] = true
		}
	}
	for _, f := range files {
		if valid[f.Path] && f.Warning != "" {
			t.Errorf("%s is valid, but has the warning %s", f.Path, f.Warning)
		}
		for _, s := range f.Symbols {
			if valid[f.Path] && (s.Kind == graph.Function || s.Kind == graph.Member || s.Kind == graph.Class) {
				got[fmt.Sprintf("%s\t%s\t%s\t%d\t%d", f.Path, s.Name, s.Kind, s.Line, s.EndLine)] = true
			}
		}
	}
	t.Logf("ast parses %d of %d files", len(valid), len(files))
	agree(t, "definitions", got, want, 99.5)
}

// TestPythonCalls asks jedi about a seeded sample of the lines that hold calls. An exact call is
// undecided if jedi finds nothing for a callee of that very name; any other answer but ours contradicts it.
func TestPythonCalls(t *testing.T) {
	const sample = 500
	dir := corpus(t, "CORTEXBUILD_ORACLE_PYTHON")
	places, names, ours := map[string]string{}, map[string]string{}, map[string][]graph.Relation{}
	var sites []string
	for _, f := range index(t, dir, ".py") {
		for _, s := range f.Symbols {
			id := graph.ID(f.Path, s.Key)
			places[id], names[id] = fmt.Sprintf("%s:%d", f.Path, s.Line), s.Name
		}
		for _, r := range f.Relations {
			if site := fmt.Sprintf("%s\t%d", f.Path, r.Line); r.Predicate == graph.Calls && f.Warning == "" {
				if ours[site] = append(ours[site], r); len(ours[site]) == 1 {
					sites = append(sites, site)
				}
			}
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
	sites = sites[:min(sample, len(sites))]
	symbols := map[string]bool{}
	for _, place := range places {
		symbols[place] = true
	}
	var confirmed, undecided, contradicted, inside, resolved int
	for i, answer := range askPython(t, "calls", dir, sites) {
		theirs := strings.Fields(answer)
		var linked []string
		for _, r := range ours[sites[i]] {
			linked = append(linked, places[r.To])
			switch {
			case r.Status != graph.Exact:
			case slices.Contains(theirs, places[r.To]):
				confirmed++
			case slices.Contains(theirs, "?"+names[r.To]):
				undecided++
				t.Logf("undecided: %s calls %s", sites[i], r.To)
			default:
				contradicted++
				t.Logf("contradicted: %s calls %s; jedi has %s", sites[i], r.To, theirs)
			}
		}
		if theirs = slices.DeleteFunc(theirs, func(place string) bool { return !symbols[place] }); len(theirs) > 0 {
			if inside++; slices.ContainsFunc(linked, func(place string) bool { return slices.Contains(theirs, place) }) {
				resolved++
			} else {
				t.Logf("missed: %s calls %s", sites[i], theirs)
			}
		}
	}
	t.Logf("exact calls: %d confirmed, %d contradicted, %d undecided; we resolve %d of the %d lines where jedi finds a callee in the corpus",
		confirmed, contradicted, undecided, resolved, inside)
	if confirmed == 0 || 100*confirmed < 98*(confirmed+contradicted) {
		t.Error("jedi confirms under 98% of the exact calls that it decides")
	}
	// Wrong edges could hide among the undecided, so those must stay few.
	if 100*undecided > 5*(confirmed+contradicted+undecided) {
		t.Error("jedi cannot decide over 5% of the exact calls")
	}
}
