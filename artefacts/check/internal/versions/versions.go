// Package versions compares the versions that an instruction states, of a language or a dependency, with those
// in the manifests (manifests.go).
package versions

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// number is a version with what says that it is a floor, and the start of what follows it.
	number = lazy.Compile(`(?:(>=|≥)|\^|~>?)? ?\bv?(\d{1,4}(?:\.\d+){0,3})(?:\.x)?(\+| or (?:later|newer|higher|above)| and (?:later|above))?(-\d|[,.]? ?(?:[\w%/–]|$)|)`)
	// label is the one or two words before a number, and the markup between.
	label = lazy.Compile("(?:([A-Za-z][\\w.-]*) )?([@.]?[A-Za-z][\\w./@#+-]*?)(?i: version| sdk)?[*`\"]*(?::[*`]* | \\| | \\(| |@)[*`]*$")
	// counts matches what follows a number that is an amount, a range or one of several.
	counts = lazy.Compile(`^(-\d|[\w%/–]|, ?\d)`)
)

// dating are the words before a version that tells when something changed, and not what is used.
var dating = strings.Fields("in since from to before until than")

// Extract returns the versions that a rule's prose states. A skill or a sample may be about any project.
func Extract(d *ref.Document) (found []ref.Reference) {
	const maxLabel = 80
	for _, b := range d.Blocks {
		text := d.Text[b.Start:b.End]
		if !d.IsRule || b.IsCode() || !strings.ContainsAny(text, "0123456789") {
			continue
		}
		for _, at := range number.FindAllStringSubmatchIndex(text, -1) {
			start := at[0] + len(text[at[0]:]) - len(strings.TrimLeft(text[at[0]:], " "))
			words := label.FindStringSubmatch(text[max(0, start-maxLabel):start])
			if words == nil || slices.Contains(dating, words[1]) || counts.MatchString(text[at[8]:at[9]]) {
				continue
			}
			c := &statement{home: d.Home, name: words[2], keys: []string{keyOf(words[1] + words[2]), keyOf(words[2])}, text: text[at[4]:at[5]]}
			c.version, c.orLater = parse(c.text), at[2] >= 0 || at[6] >= 0
			mention := strings.TrimSpace(text[start-len(words[0])+len(words[1]) : at[5]])
			found = append(found, ref.Reference{Rule: "version", Subject: c.text, Offset: b.Start + at[4], Mention: mention, Clues: clues, Claim: c})
		}
	}
	return found
}

// A version is its numbers, the major one first.
type version []int

func parse(text string) (v version) {
	for part := range strings.SplitSeq(text, ".") {
		n, _ := strconv.Atoi(part) // they are digits
		v = append(v, n)
	}
	return v
}

// compare looks only at the numbers that both have, so 3.1 is the same as 3.1.4.
func (v version) compare(other version) int {
	n := min(len(v), len(other))
	return slices.Compare(v[:n], other[:n])
}

// A statement is a name and a version.
type statement struct {
	home, name, text string
	keys             []string // the name with the word before it, and alone
	version          version
	orLater          bool
}

// pins returns what the manifests say of the statement's name.
func (c *statement) pins(s *snapshot.Snapshot) []pin {
	for _, key := range c.keys {
		pins := pinsOf(s, cmp.Or(otherNames[key], key))
		if c.orLater && slices.ContainsFunc(pins, func(p pin) bool { return p.required }) {
			return slices.DeleteFunc(slices.Clone(pins), func(p pin) bool { return !p.required }) // the others are what one team happens to run
		}
		if len(pins) > 0 {
			return pins
		}
	}
	return nil
}

// allows reports whether the statement can be true beside a manifest's line.
func (c *statement) allows(p pin) bool {
	switch order := c.version.compare(p.version); {
	case order < 0:
		// "React 18+" is true of React 19, but "Python 3.9+" says that 3.9 will do.
		return c.orLater && !p.required
	case order > 0:
		return p.orLater && (p.required || c.version[0] == p.version[0])
	}
	return true
}

func (c *statement) Resolve(s *snapshot.Snapshot) ref.Match {
	pins := c.pins(s)
	switch {
	case len(pins) == 0:
		return ref.Match{}
	case slices.ContainsFunc(pins, c.allows):
		return ref.Match{State: ref.Found}
	}
	return ref.Match{State: ref.Absent}
}

func (c *statement) Explain(s *snapshot.Snapshot) ref.Fault {
	pins := c.pins(s)
	p := pins[max(0, slices.IndexFunc(pins, func(p pin) bool { return strings.HasPrefix(p.file, c.home+"/") }))]
	// A lone number after a package's name may be a count, or the version of what the package is for.
	sure := p.language || len(c.version) > 1
	return ref.Fault{Message: fmt.Sprintf("%s is %s in %s, not %s", c.name, p.text, p.file, c.text), Suggestion: p.text, Unlisted: sure}
}
