package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
)

// pathIndex finds files and folders by the end of their path. It is built on the first miss.
type pathIndex struct {
	byStem   map[string][]string
	kinds    map[string]int      // how many files have each extension
	ending   map[string][]string // the answers of endingIn
	moves    map[string]string   // and of movedTo
	globs    map[string]bool     // and of globMatches
	capitals map[string]bool     // the extensions of files whose name starts with a capital
	sparse   bool
}

func (r *run) index() *pathIndex {
	if r.paths != nil {
		return r.paths
	}
	x := &pathIndex{byStem: map[string][]string{}, kinds: map[string]int{}, ending: map[string][]string{}, moves: map[string]string{}, globs: map[string]bool{}, capitals: map[string]bool{}}
	previous := ""
	for _, name := range r.tree.Files {
		x.kinds[path.Ext(name)]++
		if capitalised(path.Base(name)) {
			x.capitals[path.Ext(name)] = true
		}
		// The files are sorted, so a folder is new unless the previous file lay in it.
		for end := len(name); end > 0 && !strings.HasPrefix(previous, name[:end]+"/"); end = strings.LastIndexByte(name[:end], '/') {
			key := stem(name[:end])
			x.byStem[key] = append(x.byStem[key], name[:end])
		}
		previous = name
	}
	x.sparse = len(r.tree.NotCheckedOut) > 0
	r.paths = x
	return x
}

// endingIn returns the files and folders whose path ends in name, which may leave out the extension.
func (x *pathIndex) endingIn(name string) []string {
	found, known := x.ending[name]
	if !known {
		for _, p := range x.byStem[stem(name)] {
			if strings.HasSuffix("/"+p, "/"+name) || !hasKind(name) && strings.HasSuffix("/"+strings.TrimSuffix(p, path.Ext(p)), "/"+name) {
				found = append(found, p)
			}
		}
		x.ending[name] = found
	}
	return found
}

// recased returns the path that differs from name only in case, or "".
func (x *pathIndex) recased(name string) string {
	for _, p := range x.byStem[stem(name)] {
		if p != name && strings.EqualFold(p, name) {
			return p
		}
	}
	return ""
}

// everyday names are shared by unrelated files, so finding one elsewhere says nothing.
var everyday = setOf(`index main mod lib init __init__ readme skill agents claude package config settings types utils util helpers constants
	common core base api app client server test tests src docs setup models errors page route layout`)

// mostCandidates bounds the work per missing path; among more namesakes, none wins clearly.
const mostCandidates = 200

// movedTo returns where the missing file or folder now is, or "" unless one candidate clearly wins.
func (d *document) movedTo(name string) string {
	if to := d.likeliest(name); to != d.Path {
		return to
	}
	return "" // a text does not send its reader to itself
}

func (r *run) likeliest(name string) string {
	x := r.index()
	winner, known := x.moves[name]
	if known {
		return winner
	}
	if winner = x.recased(name); winner != "" {
		return winner
	}
	best, second := 0, 0
	candidates := x.byStem[stem(name)]
	if len(candidates) > mostCandidates {
		return ""
	}
	for _, p := range candidates {
		score := likeness(name, p)
		if score > best {
			winner, best, second = p, score, best
		} else {
			second = max(second, score)
		}
	}
	if best == 0 && !r.tree.HasDir(path.Dir(name)) && path.Dir(name) != "." {
		winner = x.soleNamesake(name)
	}
	// A tool's folder does not become one of the sources.
	if strings.Contains("/"+path.Dir(name)+"/", "/.") && path.Dir(name) != "." && !hasKind(name) && !strings.Contains("/"+winner, "/.") || second > 0 && best < second+2 {
		winner = ""
	}
	if winner != "" && unrelated(name, winner) {
		winner = ""
	}
	x.moves[name] = winner
	return winner
}

// miscounted returns the path beside a missing one whose name is its singular or its plural, or "".
func (r *run) miscounted(p place) string {
	ext := path.Ext(p.full)
	name := strings.TrimSuffix(p.full, ext)
	for _, other := range []string{name + "s" + ext, strings.TrimSuffix(name, "s") + ext} {
		if p.depth > 0 && (r.tree.Has(other) || r.tree.HasDir(other)) {
			return other
		}
	}
	return ""
}

// unrelated reports whether a namesake belongs to something else: it is a skill's own folder,
// or has a name of one word and none of the several folders that set the missing path apart.
func unrelated(missing, candidate string) bool {
	if !hasKind(missing) && inToolFolder(candidate) && strings.Contains(candidate, "/skills/") && !strings.Contains(missing, "skills/") {
		return path.Base(path.Dir(candidate)) != "skills"
	}
	telling := slices.DeleteFunc(strings.Split(path.Dir(missing), "/"), func(folder string) bool { return codeFolders[folder] })
	oneWord := len(nameParts.FindAllString(strings.TrimSuffix(path.Base(missing), path.Ext(missing)), 2)) == 1
	return oneWord && len(telling) > 1 && !slices.ContainsFunc(strings.Split(candidate, "/"), func(folder string) bool { return slices.Contains(telling, folder) })
}

// soleNamesake returns the only source file that has name's own name, if that is a telling one, or "".
func (x *pathIndex) soleNamesake(name string) string {
	same := x.endingIn(path.Base(name))
	if len(same) != 1 || !filekind.IsSource(name) || path.Ext(name) == ".md" || everyday[stem(name)] || inToolFolder(name) ||
		slices.ContainsFunc(strings.Split(same[0], "/"), func(folder string) bool { return asides[folder] }) {
		return ""
	}
	return same[0]
}

// asides hold copies and imitations of a project's files.
var asides = setOf(`test tests __tests__ testdata fixtures __fixtures__ examples templates archive vendor images assets`)

// likeness scores the evidence that the missing path became the candidate; 0 is none.
func likeness(missing, candidate string) int {
	folders, base := strings.Split(path.Dir(missing), "/"), path.Base(missing)
	if outputKinds[path.Ext(missing)] && path.Ext(candidate) == "" {
		return 0 // code grows into a folder, data does not
	}
	if path.Ext(missing) != "" && strings.TrimSuffix(candidate, path.Ext(candidate)) == strings.TrimSuffix(missing, path.Ext(missing)) {
		return len(folders) + 4 // another extension, or a file that became a folder
	}
	if path.Base(candidate) != base {
		return 0
	}
	score, wasAside := 0, strings.Contains(strings.ToLower(base), "test") || slices.ContainsFunc(folders, func(f string) bool { return asides[f] })
	for folder := range strings.SplitSeq(path.Dir(candidate), "/") {
		if slices.Contains(folders, folder) {
			score++
		} else if asides[folder] && !wasAside {
			return 0
		}
	}
	if path.Base(path.Dir(candidate)) == folders[len(folders)-1] || !hasKind(base) && strings.HasSuffix(candidate, "/"+missing) {
		score += 2
	} else if everyday[stem(missing)] {
		return 0
	}
	// A name of several words, or one that only went into a folder, needs no other support.
	if score > 0 || len(nameParts.FindAllString(strings.TrimSuffix(base, path.Ext(base)), 2)) > 1 || len(folders) == 1 && hasKind(base) && strings.Count(candidate, "/") == 1 {
		score++
	}
	return score
}

// respell writes the path to as written wrote its own: from the folder base, with the same ends.
func respell(written, base, to string) string {
	up := ""
	for ; base != "." && !strings.HasPrefix(to, base+"/"); base = path.Dir(base) {
		up += "../"
	}
	to = up + strings.TrimPrefix(to, base+"/")
	for _, start := range []string{"./", "/"} {
		if up == "" && strings.HasPrefix(written, start) {
			to = start + to
		}
	}
	if strings.HasSuffix(written, "/") {
		to += "/"
	}
	return to
}
