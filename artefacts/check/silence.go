package check

import (
	"slices"
	"strings"
)

// silencer is the word, in a comment, that says a finding is known and wanted.
const silencer = "cortexbuild-ignore"

// silenced reports whether a comment on a finding's line, or alone above it, is about it.
func (r *run) silenced(f Finding) bool {
	above := r.line(f.Path, f.Line-1)
	if strings.TrimSpace(above) == "" { // formatters put a blank line under a comment
		above = r.line(f.Path, f.Line-2)
	}
	alone := strings.HasPrefix(strings.TrimLeft(above, " \t<!-#/>*"), silencer)
	return silences(r.line(f.Path, f.Line), f) || alone && silences(above, f)
}

// silences reports whether a line has the comment, naming nothing or the finding's rule or subject.
// A reason may follow " -- ".
func silences(line string, f Finding) bool {
	before, rest, found := strings.Cut(line, silencer)
	before = strings.TrimRight(before, " \t")
	if !found || !slices.ContainsFunc([]string{"<!--", "#", "//"}, func(opener string) bool { return strings.HasSuffix(before, opener) }) {
		return false
	}
	rest, _, _ = strings.Cut(rest, "-->")
	rest, _, _ = strings.Cut(rest, " -- ")
	if rest = strings.Trim(rest, ": \t`"); rest == "" || rest == f.Subject {
		return true
	}
	names := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" ,`", r) })
	return slices.Contains(names, f.Rule) || slices.Contains(names, f.Subject)
}
