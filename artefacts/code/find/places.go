package find

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/search"
)

// A place is a file that a task names, by any end of its path or any path that ends in it.
type place struct {
	path string
	line int // 0 if none is given
}

var (
	// A path, and a line as stack traces, compilers and links give it: `a.py", line 3`, a.go:3, a.cs:line 3, a.php(3), a.rs#L3.
	pathAndLine = lazy.Compile(`([\pL\pN_@+./\\-]+\.[A-Za-z]\w*)(?:(?:", line |:line | on line |:|\(|#L)(\d{1,7}))?`)
	hunkHeader  = lazy.Compile(`^@@ -(\d{1,7})`)
	codeName    = lazy.Compile("[`.:#]?[\\pL_$][\\pL\\pN_$]*[`(]?")
)

// hunkContext is the unchanged lines with which a hunk of a diff begins.
const hunkContext = 3

// placesIn returns what may be a path in a task, and the start of each hunk of a diff.
func placesIn(task string) (found []place) {
	patched := ""
	for line := range strings.Lines(task) {
		if m := hunkHeader.FindStringSubmatch(line); m != nil && patched != "" {
			start, _ := strconv.Atoi(m[1])
			found = append(found, place{patched, start + hunkContext})
		}
		for _, m := range pathAndLine.FindAllStringSubmatch(line, -1) {
			p := place{path: strings.ReplaceAll(m[1], `\`, "/")}
			p.line, _ = strconv.Atoi(m[2])
			found = append(found, p)
			if strings.HasPrefix(line, "--- ") {
				patched = p.path
			}
		}
	}
	return found
}

// A mention is what a task's places say of one file.
type mention struct {
	share float64 // 1 if a place can only mean this file, and less the more files it may mean
	lines []int
}

// mentions gives each place to the documents that share the most of its path's end.
func mentions(places []place, docs []*document) map[*document]mention {
	byName, byPath := map[string][]*document{}, map[string][]*document{}
	for _, p := range places {
		byName[path.Base(p.path)] = nil
	}
	for _, d := range docs {
		if namesakes, wanted := byName[path.Base(d.path)]; wanted {
			byName[path.Base(d.path)] = append(namesakes, d)
		}
	}
	found := map[*document]mention{}
	for _, p := range places {
		meant, known := byPath[p.path]
		if !known {
			meant = closest(p.path, byName[path.Base(p.path)])
			byPath[p.path] = meant
		}
		for _, d := range meant {
			m := found[d]
			m.share = max(m.share, 1/float64(len(meant)))
			if p.line > 0 {
				m.lines = append(m.lines, p.line)
			}
			found[d] = m
		}
	}
	return found
}

// closest returns the documents whose paths end most like name. Where each has a folder
// that the other lacks, and they share none, it is another project's file of the same name.
func closest(name string, namesakes []*document) (best []*document) {
	most, want := 1, strings.Split(strings.TrimLeft(name, "./"), "/")
	for _, d := range namesakes {
		have, shared := strings.Split(d.path, "/"), 0
		shorter := min(len(have), len(want))
		for shared < shorter && have[len(have)-1-shared] == want[len(want)-1-shared] {
			shared++
		}
		if shared == 1 && shorter > 1 {
			continue
		}
		if shared > most {
			most, best = shared, nil
		}
		if shared == most {
			best = append(best, d)
		}
	}
	return best
}

// codeNames returns the names that a task spells as code: of several words, quoted, qualified or called.
func codeNames(task string) (found []string) {
	for _, spelt := range codeName.FindAllString(task, -1) {
		name := strings.Trim(spelt, "`.:#(")
		if name != spelt || len(slices.Collect(search.Words(name))) > 1 || name == strings.TrimSpace(task) {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
