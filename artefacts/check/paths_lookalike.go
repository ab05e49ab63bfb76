package check

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// startsWithOwnName reports whether a path is found after what may be the repository's name, with or without
// its owner's. Only the tree decides, since a checkout's folder may have any name.
func (d *document) startsWithOwnName(name string) bool {
	for range 2 {
		first, rest, _ := strings.Cut(name, "/")
		if first == "" || first[0] == '.' || codeFolders[first] || d.tree.HasDir(first) || !strings.Contains(strings.Trim(rest, "/"), "/") {
			return false
		}
		if name = rest; d.present(path.Clean(rest)) {
			return true
		}
	}
	return false
}

// abridges reports whether a file's path leaves out only what goes without saying, as
// core/run.ts does of packages/core/src/run.ts and agent/tray.rs of crates/acme-agent/src/tray.rs.
func (d *document) abridges(name string) bool {
	pkg, rest, _ := strings.Cut(name, "/")
	same := d.index().endingIn(path.Base(name))
	return hasKind(rest) && len(same) <= mostCandidates && slices.ContainsFunc(same, func(full string) bool {
		dir, ok := strings.CutSuffix(full, "/src/"+rest)
		return ok && (path.Base(dir) == pkg || strings.HasSuffix(dir, "-"+pkg))
	})
}

// cutAtSpace reports whether a word is the start of a name that has a space in it.
func (d *document) cutAtSpace(c claim, p place) bool {
	return p.depth >= 0 && strings.HasPrefix(d.text[c.offset+len(c.text):], " ") && d.startsAName(p.full+" ")
}

// showsSpelling reports whether a lone name shows how names are to be spelt.
func (d *document) showsSpelling(c claim) bool {
	return !strings.Contains(c.text, "/") && spellings.in(plainWords(d.lineAt(c.offset)))
}

// inOtherRepo reports whether a path starts with an owner/repo that the document links to, or calls a repository.
func (d *document) inOtherRepo(c claim, p place) bool {
	owner, rest, _ := strings.Cut(c.text, "/")
	repo, _, nested := strings.Cut(rest, "/")
	return p.depth == 0 && nested && (strings.Contains(d.text, ".com/"+owner+"/"+repo) || strings.Contains(d.text, "`"+owner+"/"+repo+"` repo"))
}

// namesSymbol reports whether a path is a package's folder followed by a type or function in it: src/store/RowCache.
func (d *document) namesSymbol(c claim, p place) bool {
	if p.depth == 0 || strings.HasSuffix(c.text, "/") || strings.ContainsFunc(p.missing, notInName) {
		return false
	}
	files := d.tree.Under(path.Dir(p.full))
	return slices.ContainsFunc(files[:min(len(files), mostCandidates)], func(name string) bool {
		return path.Dir(name) == path.Dir(p.full) && (lowerCaseKinds[path.Ext(name)] && typeName.MatchString(p.missing) ||
			dialectOf(name) != nil && containsAny(d.sources().text(name), "def "+p.missing+"(", "func "+p.missing+"(", "fn "+p.missing+"(", "function "+p.missing+"(", "type "+p.missing+" ", "var "+p.missing+" "))
	})
}

// inAbsentFolder reports whether a lone file is named after a folder that is not here, and so is taken to be in it.
func (d *document) inAbsentFolder(c claim) bool {
	if strings.Contains(c.text, "/") || d.inInventory(c.offset) {
		return false
	}
	r := d.reading()
	i := r.outline.blockAt(c.offset)
	start := r.outline[i].start
	if intro := r.outline[i].intro; intro >= 0 && d.leadsBlock(c.offset) {
		start = r.outline[intro].start
		c.offset = max(start, blockEnd(d.blocks[intro]))
	}
	folders := quotedFolder.FindAllStringSubmatch(d.text[max(start, c.offset-reach):c.offset], -1)
	if len(folders) == 0 {
		return false
	}
	folder := folders[len(folders)-1][1]
	_, found := d.locate(folder, r.bases)
	return !found && len(d.index().endingIn(path.Clean(folder))) == 0
}

var quotedFolder = lazy.Compile("`([^`\\s]+/)`")

// listsAlternatives reports whether slashes stand for "or", as in lexer/parser/printer.go where there is a lexer.go.
func (d *document) listsAlternatives(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	return nested && hasKind(name) && first != "" && !codeFolders[first] && !everyday[first] && (strings.Count(name, "/") > 1 || capitalised(first)) && len(d.index().endingIn(first+path.Ext(name))) > 0
}

// importsTypeScript reports whether x.js may be how an import names the file to.
func importsTypeScript(name, to string) bool {
	return path.Ext(name) == ".js" && strings.HasPrefix(path.Ext(to), ".ts")
}
