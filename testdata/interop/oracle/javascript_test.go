package oracle

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// TestJavaScript compares all definitions with the TypeScript parser's, and with its checker's
// the calls of the files whose paths begin with CORTEXBUILD_ORACLE_JAVASCRIPT_CALLS.
func TestJavaScript(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_JAVASCRIPT")
	var files, checked []string
	definitions, places, edges := map[string]bool{}, map[string]string{}, map[string][]string{}
	for _, f := range index(t, dir, ".js") {
		if isComponent(f.Path) {
			continue
		}
		if files = append(files, f.Path); f.Warning != "" {
			t.Log("warning:", f.Path, f.Warning)
		}
		for _, s := range f.Symbols {
			if s.Test {
				s.Name = "(test)"
			}
			definitions[fmt.Sprintf("%s %s %d-%d", f.Path, s.Name, s.Line, s.EndLine)] = true
			places[graph.ID(f.Path, s.Key)] = fmt.Sprintf("%s:%d", f.Path, s.Line)
		}
		if strings.HasPrefix(f.Path, os.Getenv("CORTEXBUILD_ORACLE_JAVASCRIPT_CALLS")) {
			checked = append(checked, f.Path)
			for _, r := range f.Relations {
				if site := fmt.Sprintf("%s:%d", f.Path, r.Line); r.Predicate == graph.Calls && r.Status == graph.Exact {
					edges[site] = append(edges[site], r.To)
				}
			}
		}
	}

	calls := agreeWithTypeScript(t, dir, files, checked, definitions)
	targets, blind, missed := map[string][]string{}, map[string]bool{}, map[string]int{}
	var inside, resolved, right, wrong, undecided float64
	for _, call := range calls {
		targets[call.Site] = append(targets[call.Site], call.Targets...)
		blind[call.Site] = blind[call.Site] || !call.Known
		if len(call.Targets) > 0 {
			inside++
		}
		if slices.ContainsFunc(edges[call.Site], func(id string) bool { return slices.Contains(call.Targets, places[id]) }) {
			resolved++
		} else if len(call.Targets) > 0 {
			missed[call.Targets[0]]++
		}
	}
	mostMissed := slices.SortedFunc(maps.Keys(missed), func(a, b string) int { return missed[b] - missed[a] })
	for _, target := range mostMissed[:min(20, len(mostMissed))] {
		t.Logf("missed: %d calls of %s", missed[target], target)
	}
	for site, ids := range edges {
		for _, id := range ids {
			switch {
			case slices.Contains(targets[site], places[id]):
				right++
			case blind[site]: // the checker has no type for a callee on that line
				undecided++
			default:
				if wrong++; wrong <= 20 {
					t.Log("wrong:", site, id, targets[site])
				}
			}
		}
	}
	precision := 100 * right / (right + wrong)
	t.Logf("exact calls: %.2f%% of %.0f right, %.0f more that the checker cannot decide; %.2f%% of %.0f calls within the repository resolved",
		precision, right+wrong, undecided, 100*resolved/inside, inside)
	if !(precision >= 98) {
		t.Error("exact calls: under 98%")
	}
}

func isComponent(name string) bool {
	return slices.Contains([]string{".vue", ".svelte", ".astro"}, path.Ext(name))
}

// TestComponents compares the definitions in the scripts that each framework's own compiler finds.
func TestComponents(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_COMPONENTS")
	var files []string
	definitions := map[string]bool{}
	for _, f := range index(t, dir, ".js") {
		if !isComponent(f.Path) {
			continue
		}
		files = append(files, f.Path)
		for _, s := range f.Symbols[1:] { // the first stands for the file
			definitions[fmt.Sprintf("%s %s %d-%d", f.Path, s.Name, s.Line, s.EndLine)] = true
		}
	}
	agreeWithTypeScript(t, dir, files, nil, definitions)
}

type checkedCall struct {
	Site    string
	Known   bool
	Targets []string
}

// agreeWithTypeScript compares the definitions of the files, and returns the calls of those that are checked.
func agreeWithTypeScript(t *testing.T, dir string, files, checked []string, definitions map[string]bool) []checkedCall {
	input, _ := json.Marshal(map[string]any{"dir": dir, "files": files, "checked": checked})
	var oracle struct {
		Definitions []string
		Calls       []checkedCall
	}
	if err := output(t, ".", string(input), "node", "javascript.js").Decode(&oracle); err != nil {
		t.Fatal(err)
	}
	want := map[string]bool{}
	for _, definition := range oracle.Definitions {
		want[definition] = true
	}
	agree(t, "definitions", definitions, want, 99.5)
	return oracle.Calls
}
