package check

import (
	"strings"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// An Excerpt is the line that a finding is on.
type Excerpt struct {
	Text       string // "" if the line cannot be read, or may hold a secret
	Start, End int    // the subject's columns, in characters from 1, End being the one after it; 0 if unknown
}

// Excerpts returns the line of each finding. It judges secrecy from the text
// itself, since the secret's own finding may have been silenced or accepted.
func Excerpts(repo *artefacts.Repo, findings []Finding) []Excerpt {
	excerpts := make([]Excerpt, len(findings))
	var lines, masked []string
	var shown bool         // the line holds no secret
	var counted, runes int // how far along the line its characters have been counted, and how many they were
	for i, f := range findings {
		if i == 0 || f.Path != findings[i-1].Path {
			text, _ := repo.ReadText(f.Path) // a missing or unreadable file has a finding, but no line
			lines, masked = strings.Split(text, "\n"), strings.Split(secret.Mask(text), "\n")
		}
		if f.Line < 1 || f.Line > len(lines) {
			continue
		}
		line, e := lines[f.Line-1], &excerpts[i]
		if i == 0 || f.Path != findings[i-1].Path || f.Line != findings[i-1].Line {
			shown, counted, runes = line == masked[f.Line-1], 0, 0
		}
		if f.Rule != "secret" && shown {
			e.Text = line
		}
		at := f.Column - 1
		wholeFile := f.Subject == f.Path || f.Rule == "drift"
		if at < 0 && !wholeFile && strings.Count(line, f.Subject) == 1 {
			at = strings.Index(line, f.Subject)
		}
		if at >= 0 && at < len(line) {
			if at < counted {
				counted, runes = 0, 0
			}
			counted, runes = at, runes+utf8.RuneCountInString(line[counted:at])
			e.Start = runes + 1
			e.End = e.Start + 1
			if strings.HasPrefix(line[at:], f.Subject) {
				e.End = e.Start + max(utf8.RuneCountInString(f.Subject), 1)
			}
		}
	}
	return excerpts
}
