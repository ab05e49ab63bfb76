package assess

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/diff"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// The actions of an Edit.
const (
	Create = "create"
	Modify = "modify"
)

// Edit is a plan's change to one file.
type Edit struct {
	Path    string   `json:"path"`
	Action  string   `json:"action"`
	SHA256  string   `json:"sha256,omitempty"` // of the decoded text when the plan was made; absent for create
	Diff    string   `json:"diff,omitzero"`    // unified, from the root, with any secret masked
	Splices []Splice `json:"splices,omitzero"` // the same change, exact enough to merge with another on its line
	Lines   []string `json:"lines,omitzero"`   // in a stored plan, in place of those three: the diff's lines that start with - or +
}

// Splice replaces the bytes from Start up to End of a file's decoded text.
type Splice struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Spliced returns text with all the splices made. Equal splices count once.
func Spliced(text string, splices []Splice) (string, error) {
	splices = slices.SortedStableFunc(slices.Values(splices), func(a, b Splice) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var out strings.Builder
	at := 0
	for _, s := range slices.Compact(splices) {
		if s.Start < at || s.End < s.Start || s.End > len(text) {
			return "", errors.New("the changes overlap, or lie outside the text")
		}
		out.WriteString(text[at:s.Start] + s.Text)
		at = s.End
	}
	return out.String() + text[at:], nil
}

// NewEdit returns the edit that makes the splices in a file that holds old.
func NewEdit(name, action, old string, splices []Splice) (Edit, error) {
	text, err := Spliced(old, splices)
	// A plan is stored and shown masked, so what it writes must need no mask.
	if len(secret.Find(text)) > len(secret.Find(old)) || slices.ContainsFunc(splices, func(s Splice) bool { return secret.In(s.Text) }) {
		err = errors.New("the change holds a secret")
	}
	if action == Create {
		return Edit{name, Create, "", diff.Unified("/dev/null", "b/"+name, "", text), splices, nil}, err
	}
	return Edit{name, Modify, artefacts.Digest(old), diff.Unified("a/"+name, "b/"+name, old, text), splices, nil}, err
}

// edit returns the edit that makes the splices, or none if the file is not a plan's to change.
func (f *facts) edit(name string, splices ...Splice) []Edit {
	action := Create
	if !f.vacant(name) {
		action = Modify
		// A file that cannot be read must not pass for an empty one.
		if _, err := f.repo.ReadToRewrite(name); err != nil {
			return nil
		}
	}
	e, err := NewEdit(name, action, f.text(name), splices)
	if err != nil || f.owners.Editable(name) != nil {
		return nil
	}
	return []Edit{e}
}

// real returns the file that name leads to, since git applies no diff through a link; "" if there is none.
func (f *facts) real(name string) string {
	real, _ := f.repo.Resolve(name)
	return real
}

// insertion returns the splice that makes text of old, to which it adds in one place.
func insertion(old, text string) Splice {
	at := 0
	for at < len(old) && old[at] == text[at] {
		at++
	}
	return Splice{at, at, text[at : at+len(text)-len(old)]}
}

// vacant reports whether nothing, not even a broken link, has that name.
func (f *facts) vacant(name string) bool {
	_, err := f.repo.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}
