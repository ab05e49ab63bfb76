package project

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// Call is one simple command of a shell script.
type Call struct {
	Words  []string // unquoted, without assignments and redirections; substitutions stay as written
	Text   string   // as written, on one line, with assignments and without redirections
	Dir    string   // where it runs, after any cd; "" if that cannot be known
	Line   int      // from 0, within the script
	Starts []int    // the offset of each word in the script

	Outputs []string // the files that its output is redirected to
}

var (
	assignment = lazy.Compile(`^[A-Za-z_]\w*\+?=`)
	redirect   = lazy.Compile(`^(\d?(<<<|<<-?|>>|[<>]&|>\||[<>])|&>>?)[ \t]*`)
	keywords   = set("if then elif else fi while until do done esac ! { } time")
	headers    = set("for case select function")
	// substitutions open text that stays one word, whatever it holds.
	substitutions = []string{"$(", "${", "{{", "=("}
)

type splitter struct {
	text      string
	pos, line int
	open      int      // parentheses
	dirs      []string // a stack: subshells and pushd restore the folder
	calls     []Call
	call      Call
	raw       []string
	heredocs  []string // the end markers of here-documents that begin on the next line
}

// split is Trace without the changes of folder.
func split(script, dir string) []Call {
	return slices.DeleteFunc(Trace(script, dir), func(c Call) bool { return c.Moves() || c.Words[0] == "popd" })
}

// Moves reports whether the call enters another folder.
func (c Call) Moves() bool { return c.Words[0] == "cd" || c.Words[0] == "pushd" }

// Trace returns the simple commands of a POSIX shell script that starts in dir.
// It accepts any text, expands nothing, and follows cd.
func Trace(script, dir string) []Call {
	s := &splitter{text: script, dirs: []string{dir}}
	for s.pos < len(s.text) {
		rest := s.text[s.pos:]
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			s.pos++
		case strings.HasPrefix(rest, "\\\n"):
			s.pos += 2
			s.line++
		case c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			s.pos += len(comment)
		case strings.IndexByte("0123456789<>&", c) >= 0 && redirect.MatchString(rest):
			op := redirect.FindString(rest)
			s.pos += len(op)
			if target, _ := s.word(); strings.Count(op, "<") == 2 {
				s.heredocs = append(s.heredocs, target)
			} else if strings.Contains(op, ">") && !strings.Contains(op, ">&") {
				s.call.Outputs = append(s.call.Outputs, target)
			}
		case strings.IndexByte("\n;&|()", c) >= 0:
			s.pos++
			s.separator(c)
		default:
			s.add()
		}
	}
	s.end()
	return s.calls
}

func (s *splitter) separator(c byte) {
	if c == '(' && len(s.raw) == 1 && strings.HasPrefix(s.text[s.pos:], ")") {
		s.call.Words = nil // a function's name
	}
	if c == ')' && s.open == 0 {
		s.call, s.raw = Call{}, nil // a pattern of a case statement
		return
	}
	s.end()
	switch c {
	case '(':
		s.open++
		s.dirs = append(s.dirs, s.dirs[len(s.dirs)-1])
	case ')':
		s.open--
		s.dirs = s.dirs[:max(len(s.dirs)-1, 1)]
	case '\n':
		s.line++
		for len(s.heredocs) > 0 && s.pos < len(s.text) {
			line, _, _ := strings.Cut(s.text[s.pos:], "\n")
			s.pos += len(line) + 1
			s.line++
			if strings.TrimSpace(line) == s.heredocs[0] {
				s.heredocs = s.heredocs[1:]
			}
		}
	}
}

func (s *splitter) add() {
	if len(s.raw) == 0 {
		s.call.Line = s.line
	}
	start := s.pos
	word, raw := s.word()
	if len(s.raw) == 0 && keywords[raw] {
		return
	}
	s.raw = append(s.raw, raw)
	if len(s.call.Words) > 0 || !assignment.MatchString(raw) {
		s.call.Words, s.call.Starts = append(s.call.Words, word), append(s.call.Starts, start)
	}
}

// word reads one word, and returns it unquoted and as written.
func (s *splitter) word() (word, raw string) {
	var b strings.Builder
	var quote byte
	start := s.pos
	for ; s.pos < len(s.text); s.pos++ {
		c, next := s.text[s.pos], byte(0)
		if s.pos+1 < len(s.text) {
			next = s.text[s.pos+1]
		}
		if quote == 0 && strings.IndexByte(" \t\r\n;&|()<>", c) >= 0 {
			break
		}
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == '\'':
			b.WriteByte(c)
		case c == '\\' && next != 0 && (quote == 0 || strings.IndexByte("\"\\$`\n", next) >= 0):
			if s.pos++; next != '\n' {
				b.WriteByte(next)
			}
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '`', slices.Contains(substitutions, string([]byte{c, next})):
			n := closing(s.text[s.pos:])
			b.WriteString(s.text[s.pos : s.pos+n])
			s.pos += n - 1
		default:
			b.WriteByte(c)
		}
	}
	raw = s.text[start:s.pos]
	s.line += strings.Count(raw, "\n")
	return b.String(), strings.ReplaceAll(raw, "\\\n", "")
}

// closing returns the length of the substitution that text begins with: `…`, $(…), ${…}, {{…}} or =(…).
func closing(text string) int {
	if text[0] == '`' {
		inside, _, _ := strings.Cut(text[1:], "`")
		return min(len(inside)+2, len(text))
	}
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (s *splitter) end() {
	call, top := s.call, len(s.dirs)-1
	call.Text, call.Dir = strings.Join(s.raw, " "), s.dirs[top]
	s.call, s.raw = Call{}, nil
	if len(call.Words) == 0 || headers[call.Words[0]] {
		return
	}
	to := "~"
	if len(call.Words) > 1 {
		to = call.Words[len(call.Words)-1]
	}
	switch call.Words[0] {
	case "cd":
		s.dirs[top] = enter(call.Dir, to)
	case "pushd":
		s.dirs = append(s.dirs, enter(call.Dir, to))
	case "popd":
		s.dirs = s.dirs[:max(top, 1)]
	}
	s.calls = append(s.calls, call)
}

var plainWord = lazy.Compile(`^[\w@%+=:,./-]+$`)

// quote writes a name from the repository as one shell word.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
