package check

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A symbolRef is a code span that names a member of something.
type symbolRef struct {
	mention
	place string   // the file before "#" or ":", or the folder of pkg/store.Open
	names []string // its dotted parts
	call  bool     // brackets follow
	colon bool     // its parts are joined by "::"
}

// A verdict is what the source says of a member. The zero value means that its owner was not found.
type verdict struct {
	owner, member string
	absent        bool     // certainly; otherwise it is there, or may be
	known         []string // what the owner has, for a suggestion
}

func verifySymbols(d *document) {
	for _, b := range d.blocks {
		for _, m := range d.mentions(b) {
			if ref, ok := parseSymbol(m); ok && !d.index().sparse {
				d.judgeSymbol(ref)
			}
		}
	}
}

func (d *document) judgeSymbol(ref symbolRef) {
	around := d.contextAt(ref.offset)
	if around.negated || around.created || around.example || slices.ContainsFunc(ref.names, isStandIn) {
		return
	}
	// Skills and commands are often about other projects' code.
	if !d.describesRepo() && !d.reading().grounded() && ref.place == "" {
		return
	}
	v := d.lookUp(ref, slices.Concat(d.reading().bases, around.folders))
	if v.owner == "" || v.absent && (d.disowns(v.member) || d.sources().read > mostSource) {
		return
	}
	d.checked("symbol")
	if !v.absent {
		return
	}
	f := Finding{Rule: "symbol", Severity: Error, Subject: ref.text, Message: v.owner + " has no " + v.member}
	unsure := capitalised(ref.names[0]) && ref.place == "" && d.sources().skimmed() // the type may have a namesake
	// The test that a command names, a loose reference, is often an example.
	unsure = unsure || ref.place == "" && !d.brief() || ref.loose || d.beyondCues(ref.offset)
	if unsure || around.doubtful || !d.describesRepo() && !d.reading().grounded() {
		f.Severity = Warning
	}
	slices.Sort(v.known)
	if near := artefacts.Nearest(v.member, slices.Compact(v.known)); near != "" {
		head, _, _ := strings.Cut(ref.text, "(")
		at := strings.LastIndex(head, v.member)
		f.Suggestion = ref.text[:at] + near + ref.text[at+len(v.member):]
	}
	d.report(f, ref.offset)
}

// disowns reports whether the document somewhere says to write a member, or that it is gone.
func (d *document) disowns(member string) bool {
	const mostMentions = 20
	at := wordOffsets(d.text, member)
	return slices.ContainsFunc(at[:min(len(at), mostMentions)], func(offset int) bool {
		offset = strings.LastIndexAny(d.text[:offset], " \n") + 1
		around := d.contextAt(offset)
		before, _ := d.sentence(d.blocks[d.reading().outline.blockAt(offset)], offset)
		return around.created || around.negated || defining.in(lastWords(before, 3))
	})
}

func parseSymbol(m mention) (symbolRef, bool) {
	ref := symbolRef{mention: m}
	if m.bare || len(m.text) > maxPath {
		return ref, false
	}
	text, _, call := strings.Cut(m.text, "(")
	if at := strings.IndexAny(text, "#:"); at > 0 && dialectOf(text[:at]) != nil {
		ref.place, text = text[:at], strings.TrimLeft(text[at:], "#:")
	} else if slash := strings.LastIndexByte(text, '/'); slash > 0 {
		ref.place, text = text[:slash+1], text[slash+1:]
	}
	ref.call, ref.colon = call, strings.Contains(text, "::")
	ref.names = strings.Split(strings.NewReplacer("::", ".", "#", ".").Replace(text), ".")
	for _, name := range ref.names {
		if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, notInName) {
			return ref, false
		}
	}
	if dialectOf(ref.place) != nil {
		return ref, strings.Trim(text, "LC0123456789") != "" // not a line, as in #L12
	}
	return ref, len(ref.names) > 1 && (call || ref.colon || !hasKind(strings.ToLower(text))) && (!call || strings.HasSuffix(m.text, ")"))
}

func isStandIn(name string) bool {
	return len(name) == 1 || strings.HasSuffix(name, "_") && !strings.HasPrefix(name, "_") ||
		slices.Contains([]string{"method", "methodname", "member", "func", "function", "symbol", "field", "fieldname", "variant"}, fold(name)) ||
		slices.ContainsFunc(nameParts.FindAllString(name, -1), func(part string) bool { return standIns[strings.ToLower(part)] || part == "X" })
}

// lookUp finds the reference's owner, and asks it for the member.
func (d *document) lookUp(ref symbolRef, bases []string) verdict {
	s := d.sources()
	if dialectOf(ref.place) != nil {
		longer := d.index().endingIn(path.Clean(ref.place))
		if p, found := d.locate(ref.place, bases); found {
			// A path that does not start at the root may be meant of another package.
			if p.base != "." && slices.ContainsFunc(longer[:min(len(longer), mostNamesakes)], func(name string) bool { return !s.inFile(name, ref.names).absent }) {
				return verdict{owner: p.full}
			}
			return s.inFile(p.full, ref.names)
		}
		if len(longer) == 1 && strings.Contains(ref.place, "/") {
			return s.inFile(longer[0], ref.names)
		}
		return verdict{}
	}
	// One reading in which the member may exist clears the reference.
	var worst verdict
	var lacking *dialect
	for i := range dialects {
		l := &dialects[i]
		if len(s.files[l]) == 0 || ref.colon && !l.colons {
			continue
		}
		if ref.place == "" && hasWord(l.outside, ref.names[0]) && s.speaks(l, d.home) {
			return verdict{} // errors.Is, whatever an errors.py holds
		}
		v := s.inDialect(l, ref)
		if v.absent && (!s.speaks(l, d.home) || s.excused(l, ref, v.member)) {
			return verdict{}
		}
		if v.owner != "" && !v.absent {
			return v
		}
		if v.absent {
			worst, lacking = v, l
		}
	}
	if worst.absent && capitalised(ref.names[0]) && s.hasTwin(lacking, ref.names[0], worst.member) {
		return verdict{}
	}
	return worst
}

// hasTwin reports whether a file of another language holds both a type's name and the member's,
// as when a server's type is mirrored in its client.
func (s *sources) hasTwin(besides *dialect, owner, member string) bool {
	for i := range dialects {
		if l := &dialects[i]; l != besides && slices.ContainsFunc(s.sample(l), func(name string) bool { return hasWord(s.text(name), owner) && hasWord(s.text(name), member) }) {
			return true
		}
	}
	return false
}

// inFile looks for a name among a file's words. A member of it may be inherited, so its type is asked.
func (s *sources) inFile(name string, names []string) verdict {
	text := s.text(name)
	if text == "" || containsAny(strings.ReplaceAll(text, "use super::*", ""), "export *", "import *", "::*", "include!(", "__getattr__") {
		return verdict{}
	}
	if !hasWord(text, names[0]) {
		return verdict{name, names[0], true, declaredWords(text)}
	}
	if len(names) > 1 && capitalised(names[0]) && !hasWord(text, names[1]) {
		return s.inDialect(dialectOf(name), symbolRef{names: names})
	}
	return verdict{owner: name}
}

// excused reports whether the code uses the reference as written, in which case it
// is an outside namesake's or is added from elsewhere; or extends types by its name.
func (s *sources) excused(l *dialect, ref symbolRef, member string) bool {
	at := slices.Index(ref.names[1:], member)
	owner := ref.names[at]
	// A plain word may as well be a variable, or a library's type, that has the member.
	plain := at == 0 && !typeName.MatchString(owner) && (capitalised(owner) || l.exts[0] != ".go")
	return slices.ContainsFunc(s.sample(l), func(name string) bool {
		text := s.text(name)
		return hasWord(text, member) && (plain || hasWord(text, owner+"."+member) || hasWord(text, owner+"::"+member) || containsAny(text, l.extenders...))
	})
}

func (s *sources) inDialect(l *dialect, ref symbolRef) verdict {
	switch l.exts[0] {
	case ".go":
		return s.inGo(l, ref)
	case ".py":
		return s.inPython(l, ref)
	case ".rs":
		return s.inRust(l, ref)
	}
	return s.inTypes(l, ref)
}
