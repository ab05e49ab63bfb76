package data

import (
	"fmt"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// notString matches unquoted text that some reader takes for another type.
	// It errs on the wide side, since YAML 1.1 readers are still common.
	notString = lazy.Compile(`(?i)^(~|null|true|false|y|n|yes|no|on|off|[-+]?\.?(inf|nan)` +
		`|0[xo][\da-f_]+|[-+]?\.?\d[-+\d_.:betz ]*)$`)
	// safePlain leaves out commas and brackets, so the text is safe inside [ ] too.
	safePlain = lazy.Compile(`^[\pL\pN_/][\pL\pN _/.()*'+;=-]*$`)
)

// QuoteYAML writes s on one line so that any YAML reader gets s back: plain if
// that is safe, and otherwise in double quotes.
func QuoteYAML(s string) string {
	if safePlain.MatchString(s) && !notString.MatchString(s) && !strings.HasSuffix(s, " ") {
		return s
	}
	return `"` + escaped(s, false) + `"`
}

// QuoteTOML writes s as a basic string, over several lines if it has several.
func QuoteTOML(s string) string {
	if strings.Contains(s, "\n") {
		return "\"\"\"\n" + escaped(s, true) + `"""`
	}
	return `"` + escaped(s, false) + `"`
}

// escaped uses only the escapes that YAML and TOML share. Long text keeps its
// line breaks and tabs, and any quote that cannot be part of a closing three.
func escaped(s string, long bool) string {
	var b strings.Builder
	for i, r := range s {
		loneQuote := r == '"' && i+1 < len(s) && s[i+1] != '"'
		switch {
		case long && (r == '\n' || r == '\t' || loneQuote):
			b.WriteRune(r)
		case r == '"', r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsControl(r), strings.ContainsRune("\u2028\u2029\uFEFF\uFFFE\uFFFF", r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
