package outline

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// maxAhead bounds, in bytes, how far the opening of a literal or the name of a method is looked for.
const maxAhead = 256

func (s *scanner) ahead() string { return s.text[s.pos:min(s.pos+maxAhead, len(s.text))] }

// backquoted scans a name such as `is empty`.
func (s *scanner) backquoted() bool {
	if s.text[s.pos] != '`' {
		return false
	}
	n := strings.IndexAny(s.ahead()[1:], "`\n")
	if n < 0 || s.text[s.pos+1+n] != '`' {
		return false
	}
	s.take(word, n+2)
	return true
}

// swiftSpecial scans #"raw strings"# and #/patterns/#, and passes over #if and its kin, whose branches are all read.
func (s *scanner) swiftSpecial() bool {
	if s.text[s.pos] != '#' {
		return s.backquoted()
	}
	body := strings.TrimLeft(s.ahead(), "#")
	hashes := s.ahead()[:len(s.ahead())-len(body)]
	for _, mark := range []string{`"""`, `"`, "/"} {
		if strings.HasPrefix(body, mark) && !strings.HasPrefix(body, `"""#`) {
			s.str(len(hashes+mark), quote{mark: mark + hashes, long: true, raw: true}, 0)
			return true
		}
	}
	if !lang.OneOf(body[:s.nameLength(body)], "if", "else", "elseif", "endif") {
		return false
	}
	s.pos += len(s.restOfLine())
	return true
}

var phpHeredoc = lazy.Compile(`^<<<[ \t]*["']?(\w+)["']?`)

// phpSpecial passes over the page around <?php ?>, and scans a heredoc and the start of an attribute.
func (s *scanner) phpSpecial() bool {
	switch rest := s.rest(); {
	case !s.inCode:
		s.skipPast("<?")
		if s.inCode = !strings.HasPrefix(s.rest(), "xml"); strings.HasPrefix(strings.ToLower(s.ahead()), "php") {
			s.pos += len("php")
		}
	case strings.HasPrefix(rest, "?>"):
		s.take(mark, 2)
		s.tokens[len(s.tokens)-1].text, s.inCode = ";", false
	case strings.HasPrefix(rest, "#["):
		s.take(mark, 1)
	case strings.HasPrefix(rest, "//"), rest[0] == '#':
		return s.phpComment()
	case strings.HasPrefix(rest, "<<<") && phpHeredoc.MatchString(s.ahead()):
		m := phpHeredoc.FindStringSubmatch(s.ahead())
		s.take(literal, len(m[0]))
		s.heredocs = append(s.heredocs, m[1])
	default:
		return false
	}
	return true
}

// phpComment passes over a comment that ?> ends before its line does.
func (s *scanner) phpComment() bool {
	for i := s.pos; i < len(s.text) && s.text[i] != '\n'; i++ {
		if strings.HasPrefix(s.text[i:], "?>") {
			s.pos = i
			return true
		}
	}
	return false
}

// skipHeredoc passes over lines up to the mark that ends them. In PHP, the statement goes on after the mark.
func (s *scanner) skipHeredoc(end string) {
	for s.pos < len(s.text) {
		line := s.restOfLine()
		after, ends := strings.CutPrefix(strings.TrimLeft(line, " \t"), end)
		if ends && (after == "" || !s.lineEnds && !lang.InName(after[0])) {
			s.pos += len(line) - len(after)
			s.tokens[len(s.tokens)-1].endLine = int32(s.line)
			return
		}
		s.skip(len(line) + 1)
	}
	s.warning.Note(int(s.token(len(s.tokens)-1).line), "a heredoc is not closed")
}

const rubyOperator = "\\[\\]=?|[-+!~]@|<=>|===?|[=!]~|!=|<<|>>|[<>]=|\\*\\*|[-+*/%<>!~^&|`]"

var (
	rubyHeredoc = lazy.Compile("^<<[-~]?(?:([A-Za-z_]\\w*)|\"([^\"\n]+)\"|'([^'\n]+)'|`(\\w+)`)")
	rubyPercent = lazy.Compile(`^%[qQwWiIrsx]?[^\w\s=]`)
	rubySymbol  = lazy.Compile(`^:(?:[\pL_@$][\pL\w@]*(?:[?!]|=\B)?|` + rubyOperator + ")")
	rubyChar    = lazy.Compile(`^\?\\?[^\w\s]`)
	rubyMethod  = lazy.Compile(`^(?:[\pL\w]+\.)?(?:[\pL\w]+[?!=]?|` + rubyOperator + ")")

	rubyBlocks     = lang.Set("class module def begin case for do")
	rubyConditions = lang.Set("if unless while until") // which open a block only where a value may stand
	rubyLeading    = lang.Set("if unless while until when in and or not then else elsif do begin case")
)

// rubySpecial scans Ruby's many literals, and makes a group of each block that "end" closes.
func (s *scanner) rubySpecial() bool {
	previous := len(s.tokens) - 1
	switch c := s.text[s.pos]; {
	case s.at(previous) == "def" && !s.is(previous-1, ".", "::") && !s.newline && s.takeMatch(word, rubyMethod):
	case c == '$' && len(s.rest()) > 1 && strings.IndexByte("'\"`/;", s.text[s.pos+1]) >= 0:
		s.take(word, 2)
	case s.nameLength(s.rest()) > 0:
		s.rubyWord()
	case c == ':' && s.takeMatch(literal, rubySymbol):
	case c == '=':
		return s.rubyEquals()
	case strings.IndexByte("/%?<", c) >= 0 && s.expectsOperand():
		return s.rubyLiteral()
	default:
		return false
	}
	return true
}

func (s *scanner) takeMatch(kind tokenKind, pattern lazy.Regexp) bool {
	text := pattern.FindString(s.ahead())
	if text != "" {
		s.take(kind, len(text))
	}
	return text != ""
}

// afterOperator reports whether the tokens so far cannot end an expression.
func (s *scanner) afterOperator() bool {
	t := s.token(len(s.tokens) - 1)
	if t.kind == mark {
		return s.newline || !lang.OneOf(t.text, ")", "]", "}")
	}
	return s.newline || rubyLeading[t.text] && s.at(len(s.tokens)-2) != "."
}

// expectsOperand tells "split /,/" from "a / b" as Ruby does, by the blanks.
func (s *scanner) expectsOperand() bool {
	if s.is(len(s.tokens)-1, ".", "class") && !s.newline {
		return false
	}
	if s.afterOperator() {
		return true
	}
	after := strings.TrimPrefix(s.rest()[1:], "<")
	return s.isWord(len(s.tokens)-1) && s.text[s.pos-1] == ' ' && !strings.HasPrefix(after, " ") && !strings.HasPrefix(after, "=")
}

func (s *scanner) rubyLiteral() bool {
	if s.text[s.pos] == '/' {
		s.str(1, quote{mark: "/", hole: "#{", long: true}, 0)
	} else if opening := rubyPercent.FindString(s.ahead()); opening != "" {
		q, nested := quote{mark: opening[len(opening)-1:], long: true}, byte(0)
		if i := strings.Index("([{<", q.mark); i >= 0 {
			q.mark, nested = ")]}>"[i:i+1], q.mark[0]
		}
		s.str(len(opening), q, nested)
	} else if m := rubyHeredoc.FindStringSubmatch(s.ahead()); m != nil {
		s.take(literal, len(m[0]))
		s.heredocs = append(s.heredocs, strings.Join(m[1:], ""))
	} else {
		return s.takeMatch(literal, rubyChar)
	}
	return true
}

// rubyEquals passes over a =begin comment, and sees that "def f(x) = x" has no end.
func (s *scanner) rubyEquals() bool {
	if strings.HasPrefix(s.rest(), "=begin") && (s.pos == 0 || s.text[s.pos-1] == '\n') {
		s.skipPast("\n=end")
		s.pos += len(s.restOfLine())
		return true
	}
	if top := s.innermost(); top.text == "def" {
		after := int(top.last) + 2
		if after == len(s.tokens) || s.at(after) == "(" && s.next(after) == len(s.tokens) {
			s.open = s.open[:len(s.open)-1]
		}
	}
	return false
}

func (s *scanner) rubyWord() {
	rest := s.rest()
	n := s.nameLength(rest)
	if n < len(rest) && lang.OneOf(rest[n], '?', '!') && !strings.HasPrefix(rest[n+1:], "=") {
		n++
	}
	if strings.HasPrefix(rest[n:], ":") && !strings.HasPrefix(rest[n:], "::") {
		s.take(word, n)
		s.take(mark, 1) // a label, which may be spelt like a keyword
		return
	}
	text, top := rest[:n], s.innermost()
	isMethod := s.is(len(s.tokens)-1, ".", "::")
	opens := rubyBlocks[text] || rubyConditions[text] && s.afterOperator()
	endsCondition := text == "do" && lang.OneOf(top.text, "while", "until", "for") && int(top.line) == s.line
	switch s.take(word, n); {
	case isMethod, endsCondition:
	case opens:
		s.openGroup()
	case text == "end":
		s.closeGroup("")
	case text == "__END__":
		s.pos = len(s.text)
	}
}
