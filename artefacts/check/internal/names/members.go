package names

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// qualified is a whole span such as internal/store.Open, billing.tax.rate(x) or Ledger#post.
	qualified = lazy.Compile(`^((?:[\w./-]*(?:[./]|::))?(\w+)(?:\.|::|#)(\w+))(\(.*\))?$`)
	call      = lazy.Compile(`(?:^|[^\w.:])([A-Z]\w+)(?:\.|::)(\w+)\(`)
	// inFile is a file and a name in it, as in db.go#Open and test_tax.py::test_rate.
	inFile = lazy.Compile(`([\w./-]+\.\w+)(?:#|::?)(?:\w+::)?([A-Za-z_]\w{2,})`)
	// standsIn matches the names that stand for any test, and lines of a file.
	standsIn = lazy.Compile(`(?i)^(test_?(case|class|example|feature|func|function|method|name|x|y)_?(name)?|L\d+|line\w*)$`)
)

func members(span ref.Word) []ref.Reference {
	if found := inFiles(span); found != nil {
		return found
	}
	m := qualified.FindStringSubmatch(span.Text)
	if m == nil || ref.IsFileName(m[1]) {
		return nil
	}
	c := &member{owner: m[2], name: m[3], written: m[1], isCall: m[4] != "" || strings.Contains(m[1], "::")}
	return []ref.Reference{{Rule: "symbol", Subject: m[1], Offset: span.Offset, Clues: inCode(c.name, c.owner), Claim: c}}
}

// calls returns the calls of a type's members in a sample. A lower-case owner there is a variable.
func calls(sample ref.Word) (found []ref.Reference) {
	for _, at := range call.FindAllStringSubmatchIndex(sample.Text, -1) {
		written := sample.Text[at[2] : at[1]-1]
		c := &member{owner: sample.Text[at[2]:at[3]], name: sample.Text[at[4]:at[5]], written: written, isCall: true, inSample: true}
		found = append(found, ref.Reference{Rule: "symbol", Subject: written, Offset: sample.Offset + at[2], Clues: inCode(c.name, c.owner), Claim: c})
	}
	return found
}

func inFiles(text ref.Word) (found []ref.Reference) {
	if !strings.ContainsAny(text.Text, "#:") {
		return nil
	}
	for _, at := range inFile.FindAllStringSubmatchIndex(text.Text, -1) {
		c := &fileMember{path.Clean(text.Text[at[2]:at[3]]), text.Text[at[4]:at[5]]}
		if filekind.Language(c.file) != "" && !standsIn.MatchString(c.name) {
			clues := []ref.Clue{{Kind: ref.Edited, Text: path.Base(c.file)}}
			found = append(found, ref.Reference{Rule: "symbol", Subject: text.Text[at[0]:at[1]], Offset: text.Offset + at[0], Clues: clues, Claim: c})
		}
	}
	return found
}

// A fileMember is a name that a file is said to hold.
type fileMember struct{ file, name string }

func (c *fileMember) Resolve(s *snapshot.Snapshot) (m ref.Match) {
	for _, file := range s.Named(path.Base(c.file)) {
		if !strings.HasSuffix("/"+file, "/"+c.file) {
			continue
		}
		if m.State = ref.Absent; snapshot.HasWord(s.Text(file), c.name) {
			return ref.Match{State: ref.Found}
		}
	}
	return m
}

func (c *fileMember) Explain(s *snapshot.Snapshot) ref.Fault {
	unread := s.Unread(func(file string) bool { return path.Base(file) == path.Base(c.file) })
	return ref.Fault{Message: c.file + " does not hold " + c.name, Unlisted: true, Placeholder: ref.IsPlaceholder(c.name), Unread: unread}
}

// A member is a name that a type, a Go package, or a Python or Rust module is said to have.
type member struct {
	owner, name, written string
	isCall               bool // it is not the key of a setting
	inSample             bool // it may show code that is yet to be written
}

// A roster is what the repository's owners of one name define.
type roster struct {
	exists  bool
	open    bool // one of them may have members that its text does not show
	defined []string
}

var (
	// universal are the members that a language gives to every type.
	universal = strings.Fields(`toString ToString equals Equals hashCode GetHashCode class prototype name length constructor call apply bind
		clone default from into try_from to_string values value`)
	// standard are the packages and modules of a standard library whose names repositories use too.
	standard = strings.Fields(`errors log http json time context strings sync io os fs fmt path url sql template testing exec bytes maps slices
		crypto net runtime flag hash logging types typing env process thread error iter mem`)
)

// maxOwners bounds the files that are outlined for one name. A type with more users is looked for only in files named after it.
const maxOwners = 50

func (c *member) roster(s *snapshot.Snapshot) (r roster) {
	holders := s.Holding(c.owner)
	for _, file := range holders {
		inPackage := path.Ext(file) == ".go" && path.Base(path.Dir(file)) == c.owner
		if !inPackage && (isLower(c.owner) || len(holders) > maxOwners && !strings.EqualFold(ref.Stem(file), c.owner)) {
			continue
		}
		r.add(s, file, c.owner, inPackage && !isLower(c.name))
	}
	r.open = r.open || len(holders) > maxOwners && !isLower(c.owner)
	for _, file := range slices.Concat(s.Named(c.owner+".py"), s.Named(c.owner+".rs")) {
		if text := s.Text(file); isLower(c.owner) && (c.isCall || !isLower(c.name)) {
			// A module's name is a variable's too, so only a name that no file holds is surely not one of its.
			r.exists, r.open = true, r.open || strings.Contains(text, "import *") || strings.Contains(text, "::*")
			r.defined = slices.AppendSeq(r.defined, snapshot.Words(text))
			r.open = r.open || len(s.Holding(c.name)) > 0
		}
	}
	return r
}

func isLower(name string) bool { return name[:1] == strings.ToLower(name[:1]) }

// add takes in what a file defines for an owner: its members, or all that is at the top of a package's file.
func (r *roster) add(s *snapshot.Snapshot, file, owner string, isPackage bool) {
	o := outlineOf(s, file)
	if o == nil {
		r.open = r.open || filekind.Language(file) != ""
		return
	}
	r.exists, r.open = r.exists || isPackage, r.open || o.Partial
	for _, d := range o.Definitions {
		if isPackage || d.Parent == owner {
			r.defined = append(r.defined, d.Name)
		}
		if d.Name == owner && d.Parent != owner && d.Kind != graph.TestCase {
			r.exists, r.open = true, r.open || !d.Closed
		}
	}
}

func (c *member) Resolve(s *snapshot.Snapshot) ref.Match {
	if slices.Contains(standard, c.owner) || slices.Contains(universal, c.name) {
		return ref.Match{}
	}
	// A file that holds both words may use the member, or get it in a way that no outline shows.
	together := slices.ContainsFunc(s.Holding(c.name), func(file string) bool {
		_, found := slices.BinarySearch(s.Holding(c.owner), file)
		return found
	})
	if together && !s.Past {
		return ref.Match{State: ref.Found}
	}
	switch r := c.roster(s); {
	case slices.Contains(r.defined, c.name):
		return ref.Match{State: ref.Found}
	case c.unread(s) != nil:
	case !r.exists, r.open && len(s.Holding(c.name)) > 0:
		return ref.Match{}
	}
	return ref.Match{State: ref.Absent}
}

func (c *member) unread(s *snapshot.Snapshot) *artefacts.Error {
	return s.Unread(func(file string) bool { return strings.EqualFold(ref.Stem(file), c.owner) })
}

func (c *member) Explain(s *snapshot.Snapshot) ref.Fault {
	r := c.roster(s)
	f := ref.Fault{Message: fmt.Sprintf("%s has no member %s", c.owner, c.name), Unlisted: !r.open && !c.inSample, Near: !isLower(c.owner), Placeholder: ref.IsPlaceholder(c.written)}
	f.Unread = c.unread(s)
	if near := artefacts.Nearest(c.name, r.defined); near != "" {
		f.Suggestion = strings.TrimSuffix(c.written, c.name) + near
	}
	return f
}
