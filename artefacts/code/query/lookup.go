package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Lookup returns what ref may mean, with test code last. It takes an id, a file's path or its end, a name, or a
// name with any of its qualifiers: "Get", "Store.Get", "store.Store.Get", "db.go#Get". It also takes
// a place as answers print it, "db.go:12", "db.go:12:5" or "db.go:12-20". Case matters.
func (g *Graph) Lookup(ref string) []Node {
	ref = strings.TrimPrefix(strings.TrimSpace(ref), "./")
	if n := g.byID(ref); n != none {
		return []Node{n}
	}
	found := g.withName(ref)
	if found == nil {
		found = g.qualified("", ref)
	}
	ref = strings.TrimPrefix(strings.ReplaceAll(ref, `\`, "/"), "./")
	if path, name, ok := strings.Cut(ref, "#"); ok && found == nil {
		found = g.qualified(path, name)
	}
	if found == nil {
		found = g.filesEnding(ref)
	}
	if found == nil {
		found = g.atPlace(ref)
	}
	slices.SortStableFunc(found, func(a, b Node) int { return falseFirst(g.forTests(a), g.forTests(b)) })
	return found
}

func (g *Graph) filesEnding(end string) (found []Node) {
	for i, f := range g.files {
		if endsWith(f.Path, end, "/") {
			found = append(found, g.first[i])
		}
	}
	return found
}

// placeForm is a path and a line, and then perhaps a column or a last line.
var placeForm = regexp.MustCompile(`^(.+?):([1-9]\d{0,8})(?::\d+|-(\d{1,9}))?:?$`)

// atPlace returns what is at a place in the file of that path, or else in each whose path ends so.
func (g *Graph) atPlace(place string) (found []Node) {
	parts := placeForm.FindStringSubmatch(place)
	if parts == nil {
		return nil
	}
	line, _ := strconv.Atoi(parts[2])
	last, _ := strconv.Atoi(parts[3]) // 0 if there is none
	files := g.filesEnding(parts[1])
	if i, ok := g.byPath(parts[1]); ok {
		files = []Node{g.first[i]}
	}
	for _, file := range files {
		switch {
		case line > g.file(file).Lines:
		case last > line:
			found = append(found, g.inLines(file, line, last)...)
		default:
			found = append(found, g.atLine(file, line))
		}
	}
	return found
}

// inLines returns the outermost symbols that a range of lines touches. A symbol that has all of the range inside it
// counts only if nothing in it is touched; if no symbol is, the file does.
func (g *Graph) inLines(file Node, first, last int) (found []Node) {
	around, covered := file, 0
	for _, n := range g.within(file)[1:] {
		switch s := g.symbol(n); {
		case s.EndLine < first || s.Line > last || s.EndLine <= covered:
		case s.Line < first && last <= s.EndLine:
			around = n
		default:
			found, covered = append(found, n), s.EndLine
		}
	}
	if found == nil {
		return []Node{around}
	}
	return found
}

// atLine returns the first symbol that begins at a line of a file; or else the innermost around it, or the file.
func (g *Graph) atLine(file Node, line int) Node {
	innermost := file
	for _, n := range g.within(file)[1:] {
		if s := g.symbol(n); s.Line == line {
			return n
		} else if s.Line < line && line <= s.EndLine {
			innermost = n
		}
	}
	return innermost
}

// qualified returns the symbols whose qualified name ends in name and, if a path is given, whose file's path ends in that.
func (g *Graph) qualified(path, name string) (found []Node) {
	name = dotted(strings.TrimSuffix(name, "()"))
	for _, n := range g.withName(lastName(bare(name))) {
		f, key := g.file(n), g.symbol(n).Key
		if path != "" && !endsWith(f.Path, path, "/") {
			continue
		}
		if full := dotted(f.Package + "."); endsWith(full+dotted(key), name, "./") || endsWith(full+dotted(bare(key)), name, "./") {
			found = append(found, n)
		}
	}
	return found
}

// endsWith reports whether end is all of text, or all that follows one of the separators.
func endsWith(text, end, separators string) bool {
	rest, ok := strings.CutSuffix(text, end)
	return ok && (rest == "" || strings.IndexByte(separators, rest[len(rest)-1]) >= 0)
}

// bare returns a key without what tells it from its namesakes: parameter types or a number.
func bare(key string) string {
	if i := strings.LastIndexByte(key, '~'); i > 0 && strings.Trim(key[i+1:], "0123456789") == "" {
		key = key[:i]
	}
	if i := strings.LastIndexByte(key, '('); i > 0 && strings.HasSuffix(key, ")") {
		key = key[:i]
	}
	return key
}

func dotted(name string) string { return strings.ReplaceAll(name, "::", ".") }

// lastName returns a name without its qualifiers.
func lastName(name string) string { return name[strings.LastIndexAny(name, ".:")+1:] }

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
