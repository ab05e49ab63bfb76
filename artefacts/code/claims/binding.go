package claims

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/digest"
)

// A binding identifies the code that was approved, wherever in its file it now is.
type binding struct {
	First  string `json:"first"` // a digest of the first line
	Lines  int    `json:"lines"`
	Digest string `json:"digest"`
}

// sourceLines returns a file's lines without the trailing space that editors add and drop.
type sourceLines func() ([]string, error)

// linesOf reads a file once, and only if there is an approval to test.
func linesOf(repo *artefacts.Repo, file *graph.File) sourceLines {
	return sync.OnceValues(func() ([]string, error) {
		text, err := repo.ReadText(file.Path)
		lines := strings.Split(strings.TrimRight(text, " \t\r\n"), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimRight(line, " \t\r")
		}
		return lines, err
	})
}

// bind returns the binding of a subject whose line numbers are current.
func bind(lines []string, s subject) *binding {
	start := min(max(s.symbol.Line, 1), len(lines)) - 1
	b := &binding{First: digest.Of(lines[start]), Lines: max(1, min(s.symbol.EndLine, len(lines))-start)}
	b.Digest = b.digestAt(lines, start, s)
	return b
}

func (b *binding) holds(source sourceLines, s subject) bool {
	lines, err := source()
	at := s.symbol.Line - 1
	return err == nil && 0 <= at && at < len(lines) && b.digestAt(lines, at, s) == b.Digest
}

// digestAt covers the declaration that starts at a line, its decorators, and the
// headers of the blocks around it, which tell it from a twin in another class.
func (b *binding) digestAt(lines []string, at int, s subject) string {
	if s.symbol.Key == "" {
		return digest.Of(lines...)
	}
	end := at + min(b.Lines, len(lines)-at)
	// Where no brace ends a body, lines added after it belong to it.
	for i := end; i < len(lines); i++ {
		if isBlankOrComment(lines[i]) {
			continue
		}
		if indent(lines[i]) <= indent(lines[at]) {
			break
		}
		end = i + 1
	}
	return digest.Of(slices.Concat([]string{s.symbol.Signature}, headers(lines, at), lines[decorated(lines, at):end])...)
}

// decorated returns the first line of the decorators, annotations or attributes above a line.
func decorated(lines []string, at int) int {
	first := at
	for i := at - 1; i >= 0; i-- {
		text := strings.TrimSpace(lines[i])
		switch {
		case isBlankOrComment(lines[i]), indent(lines[i]) > indent(lines[at]), strings.Trim(text, "})]") == "" && text != "}":
			// Perhaps the arguments of one.
		case text[0] == '@', text[0] == '[', strings.HasPrefix(text, "#["):
			first = i
		default:
			return first
		}
	}
	return first
}

func headers(lines []string, at int) []string {
	var found []string
	for i, depth := at-1, indent(lines[at]); i >= 0 && depth > 0; i-- {
		if indent(lines[i]) < depth && !isBlankOrComment(lines[i]) && strings.ContainsFunc(lines[i], unicode.IsLetter) {
			found, depth = append(found, lines[i]), indent(lines[i])
		}
	}
	return found
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isBlankOrComment reports whether a line is blank or a comment, whose indentation means nothing.
func isBlankOrComment(line string) bool {
	text := strings.TrimSpace(line)
	begins := func(mark string) bool { return strings.HasPrefix(text, mark) }
	return text == "" || slices.ContainsFunc([]string{"*", "//", "/*", "#"}, begins) && !begins("#[")
}
