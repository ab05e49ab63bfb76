package check

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// silencer is the word, in a comment, that says a finding is known and wanted.
const silencer = "cortexbuild-ignore"

// attempt matches a comment that starts with the silencer, or with a word that was meant for it.
var attempt = lazy.Compile("(`?)(<!--|#|//)[ \t]*((?i:cortexbuild[-_:] ?(?:ignore|disable)[\\w-]*|cortexbuild ignore))(.*)")

// A silence is such a comment.
type silence struct {
	word     string   // "" if the line has none
	names    string   // the rules and subjects that it is about; "" for all
	alone    bool     // nothing else is on its line, so it is about the next
	unclosed bool     // it opens an HTML comment that its line does not end
	list     []string // names, one by one
}

func parseSilence(line string) silence {
	at := attempt.FindStringSubmatchIndex(line)
	if at == nil || at[3] > at[2] { // in a code span, it is only spoken of
		return silence{}
	}
	rest, _, closed := strings.Cut(line[at[8]:], "-->")
	word := line[at[6]:at[7]]
	if strings.HasPrefix(line[at[8]:], ">") && strings.HasSuffix(word, "--") {
		word, rest, closed = strings.TrimSuffix(word, "--"), "", true
	}
	rest, _, _ = strings.Cut(rest, " -- ")
	s := silence{word: word, names: strings.Trim(rest, ": \t`"), alone: strings.Trim(line[:at[0]], " \t->*") == ""}
	s.unclosed = line[at[4]:at[5]] == "<!--" && !closed
	s.list = strings.FieldsFunc(s.names, func(r rune) bool { return strings.ContainsRune(" ,`", r) })
	return s
}

func (s silence) covers(f Finding) bool {
	named := s.names == "" || s.names == f.Subject || slices.Contains(s.list, f.Rule) || slices.Contains(s.list, f.Subject)
	return s.word == silencer && named
}

// silences returns a file's comments, by the lines that they are about.
func (r *run) silences(name string) map[int][]silence {
	if known, ok := r.silenced[name]; ok {
		return known
	}
	all, lines := map[int][]silence{}, r.linesOf(name)
	for i, line := range lines {
		if !strings.Contains(strings.ToLower(line), "cortexbuild") {
			continue
		}
		s, about := parseSilence(line), []int{i + 1}
		if s.word == "" {
			continue
		}
		if s.alone {
			about = append(about, i+2)
		}
		if s.alone && strings.TrimSpace(r.line(name, i+2)) == "" { // formatters put a blank line under a comment
			about = append(about, i+3)
		}
		for _, n := range about {
			all[n] = append(all[n], s)
		}
		if message, remedy := s.fault(line, r.line(name, about[len(about)-1])); message != "" {
			r.result.Findings = append(r.result.Findings, r.atSource(Finding{Rule: "silence", Severity: Warning, Path: name, Line: i + 1, Subject: s.word,
				Message: secret.Mask(message), Suggestion: remedy}))
		}
	}
	r.silenced[name] = all
	return all
}

// fault says why a comment does not silence what its writer meant it to, or "".
func (s silence) fault(own, target string) (message, remedy string) {
	if !s.alone {
		target, _, _ = strings.Cut(own, s.word)
	}
	// A finding on a file's form has a key or the file's name for its subject.
	unknown := slices.IndexFunc(s.list, func(name string) bool { return ruleNamed(name).id == "" && !strings.Contains(target, name) })
	switch {
	case s.word != silencer:
		return s.word + " silences nothing", "write " + silencer + " on the finding's line, or alone above it"
	case s.unclosed:
		return "the comment is not closed on its line", "end it with -->"
	case unknown >= 0 && target != "---":
		remedy = `put " -- " before a reason`
		if near := artefacts.Nearest(s.list[unknown], ruleIDs()); near != "" {
			remedy = near
		}
		return fmt.Sprintf("%q is neither a rule nor a text of the line that the comment is about", s.list[unknown]), remedy
	}
	return "", ""
}

func (r *run) isSilenced(f Finding) bool {
	return f.Rule != "silence" && slices.ContainsFunc(r.silences(f.Path)[f.Line], func(s silence) bool { return s.covers(f) })
}
