package diff

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// contextLines is how many unchanged lines surround a change.
const contextLines = 3

// Unified returns a patch from old to new, or "" if they are equal. The names
// are printed as given: "a/x" and "b/x" suit git apply and patch -p1, with
// "/dev/null" for a side that does not exist. A patch is for showing, so secrets
// are masked in it; a line whose secret alone has changed is still shown as changed.
func Unified(oldName, newName, old, new string) string {
	if old == new {
		return ""
	}
	split := func(text string) []string { return slices.Collect(strings.Lines(text)) }
	a, b := split(secret.Mask(old)), split(secret.Mask(new))
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line)
			if !strings.HasSuffix(line, "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", fileName(oldName), fileName(newName))
	for hunks := Lines(split(old), split(new)); len(hunks) > 0; {
		n := 1
		for n < len(hunks) && hunks[n].A0-hunks[n-1].A1 <= 2*contextLines {
			n++
		}
		first, last := hunks[0], hunks[n-1]
		before, after := min(contextLines, first.A0), min(contextLines, len(a)-last.A1)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", span(first.A0-before, last.A1+after), span(first.B0-before, last.B1+after))
		at := first.A0 - before
		for _, h := range hunks[:n] {
			write(" ", a[at:h.A0])
			write("-", a[h.A0:h.A1])
			write("+", b[h.B0:h.B1])
			at = h.A1
		}
		write(" ", a[at:at+after])
		hunks = hunks[n:]
	}
	return out.String()
}

// span counts from 1, except that an empty range names the line before it.
func span(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}

// fileName marks where a name ends, as git does, if it could be misread.
func fileName(name string) string {
	if escaped := nameEscapes.Replace(name); escaped != name {
		return `"` + escaped + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

var nameEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)
