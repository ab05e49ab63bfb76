package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
)

// Owners of a line, besides the index of a part.
const (
	nobody    = -1 // it is blank, or was added
	generated = -2 // it is text that we generate or a pack's, or was added next to such text
)

// divide shares an edited always-on file out among its parts, and returns each
// one's new text. A paragraph goes to the part that its lines came from. A new
// one goes to the part before it, unless it opens a new section after that
// part's end, or follows no rule's text: then it starts a new rule.
func (im *Import) divide(st *status, body string) []string {
	text, owners := st.ownedLines(body)
	all := instructions.Paragraphs(text)
	ownerOf := make([]int, len(all))
	for i, p := range all {
		lines := owners[p.Line-1 : min(len(owners), p.Line+strings.Count(p.Text, "\n"))]
		ownerOf[i] = slices.Min(append(slices.Clip(lines), nobody))
		if j := slices.IndexFunc(lines, func(o int) bool { return o >= 0 }); j >= 0 {
			ownerOf[i] = lines[j]
		}
	}
	bodies := make([]string, len(st.parts))
	var current *string
	last, adding := nobody, false
	for i, p := range all {
		switch inside := last != nobody && slices.Contains(ownerOf[i:], last); {
		case p.Text == "":
			continue
		case ownerOf[i] >= 0:
			last, current, adding = ownerOf[i], &bodies[ownerOf[i]], false
		case inside, adding, current != nil && ownerOf[i] != generated && !strings.HasPrefix(p.Text, "#"):
		default:
			current, adding = &im.newRule(st, last, p.Text).Body, true
		}
		if *current != "" {
			*current += "\n\n"
		}
		*current += p.Text
	}
	return bodies
}

// ownedLines returns the edited body without the lines that we generate, and
// for each of its lines the part that it is, or replaces, a line of.
func (st *status) ownedLines(body string) (string, []int) {
	var fresh []string
	var was []int
	for i, p := range st.parts {
		for _, line := range strings.Split(p.text+"\n", "\n") {
			if fresh, was = append(fresh, line), append(was, i); !p.editable() {
				was[len(was)-1] = generated
			}
		}
	}
	edited := strings.Split(body+"\n", "\n")
	var lines []string
	var owners []int
	last, gap := nobody, false // gap: generated lines were dropped here
	keep := func(line string, owner int) {
		switch blank := strings.TrimSpace(line) == ""; {
		case blank && (gap || len(lines) == 0):
			return
		case blank:
			owner = nobody
		case gap && owner == nobody:
			owner = generated
		}
		// However the edit left the space between two parts, they get one empty line.
		n := len(lines)
		for n > 0 && strings.TrimSpace(lines[n-1]) == "" {
			n--
		}
		startsPart := n > 0 && owner >= 0 && owner != last
		afterPartOrBlank := n > 0 && owners[n-1] >= 0 || n < len(lines)
		if n > 0 && gap || startsPart && afterPartOrBlank {
			lines, owners = append(lines[:n], ""), append(owners[:n], nobody)
		}
		if owner >= 0 {
			last = owner
		}
		lines, owners, gap = append(lines, line), append(owners, owner), false
	}
	done := 0
	for _, h := range append(diff.Lines(fresh, edited), diff.Hunk{A0: len(fresh), A1: len(fresh)}) {
		for i := done; i < h.A0; i++ {
			if was[i] == generated && fresh[i] != "" {
				gap = true
			} else {
				keep(fresh[i], was[i])
			}
		}
		owner := nobody
		if i := slices.IndexFunc(fresh[h.A0:h.A1], func(line string) bool { return line != "" }); i >= 0 {
			owner = was[h.A0+i]
		}
		for _, line := range edited[h.B0:h.B1] {
			keep(line, owner)
		}
		done = h.A1
	}
	return strings.Join(lines, "\n"), owners
}

// newRule adds an empty rule for text that follows the part numbered after, named so as to stay in that place.
// It is shared if AGENTS.md holds shared text; otherwise it is this file's alone.
func (im *Import) newRule(st *status, after int, text string) *Source {
	var before, next string
	for i, p := range st.parts {
		if p.source != nil && i <= after {
			before = p.source.Name
		} else if p.source != nil {
			next = cmp.Or(next, p.source.Name)
		}
	}
	name := title(text)
	names := []string{name, before + "-" + name}
	if n := numberOf(before); n > 0 {
		names = []string{fmt.Sprintf("%03d-%s", n+10, name), fmt.Sprintf("%03d-%s", n+1, name), names[1]}
	} else if before == "" {
		names[1] = "000-" + name
	}
	if i := slices.IndexFunc(names, func(n string) bool { return before < n && (next == "" || n < next) }); i >= 0 {
		name = names[i]
	}
	s := im.addRule(name, "")
	shared := slices.ContainsFunc(slices.Concat(st.sources, st.listed), func(s *Source) bool { return len(s.Hosts) == 0 })
	if !shared || !slices.Contains(st.names, agentsFile) {
		s.claim(st)
		// Once the host has a file of its own, only a hosts line says that it had these.
		for _, other := range st.sources {
			if len(other.Hosts) > 0 && len(other.from) > 0 && st.name != agentsFile && !slices.Contains(other.Hosts, st.layout.host) {
				other.Hosts, other.changed = union(other.Hosts, []string{st.layout.host}), true
			}
		}
	}
	return s
}
