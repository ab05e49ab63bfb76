package rules

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// breaksWords reports whether a file reaches a host that takes every @word for an import.
func (p *plan) breaksWords(o *output) bool {
	readers := []string{o.layout.host}
	if o == p.byName[agentsFile] || o.twin != nil {
		readers = p.usedHosts()
	}
	return o.layout.plain() && slices.ContainsFunc(readers, func(id string) bool { return hosts.Get(id).Imports.BreaksWords })
}

// guardWords sets as code each @word that is no import. Such a host reads a path up to the next space, so one follows each import.
func (p *plan) guardWords(text string, at base) string {
	return guardOutsideProse(respell(text, func(ref markdown.Ref) string {
		if ref.Kind != markdown.Import {
			return ""
		}
		if _, found := p.follow(ref, at); !found {
			return codeSpans("@" + ref.Text)
		}
		if ref.End < len(text) && !strings.ContainsRune(" \t\n", rune(text[ref.End])) {
			return "@" + ref.Text + " "
		}
		return ""
	}))
}

// ticksOrWord matches as such a host reads: only backticks make code, and any other @ after a space starts an import.
var ticksOrWord = lazy.Compile("(?s)`{6}.*?`{6}|`{5}.*?`{5}|`{4}.*?`{4}|```.*?```|``.*?``|`.*?`|" + `(?:^|\s)(@[A-Za-z./](?:-?[\w./])*)`)

// guardOutsideProse sets as code each @word where Markdown sees none: in an indented block, a fence of tildes or a comment.
func guardOutsideProse(text string) string {
	imports := map[int]bool{}
	for _, ref := range markdown.Refs(text) {
		imports[ref.Start-len("@")] = ref.Kind == markdown.Import
	}
	var out strings.Builder
	done := 0
	for _, m := range ticksOrWord.FindAllStringSubmatchIndex(text, -1) {
		if start, end := m[2], m[3]; start >= 0 && !imports[start] {
			out.WriteString(text[done:start] + codeSpans(text[start:end]))
			done = end
		}
	}
	return out.String() + text[done:]
}

// guardedWord matches what guardWords makes of a word.
var guardedWord = lazy.Compile("`@[^`\\s]+`")
