// Package glob matches slash paths against patterns. Begin with Match, for the
// globs that hosts accept; Git is the dialect of .gitignore.
//
// Matching only ever returns to the latest star, so its time is bounded by the
// pattern's length times the name's.
package glob

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Match reports whether the whole of name matches pattern, which may hold **,
// *, ?, [a-z], {a,b} and backslash escapes. "dir/" means all that is in dir.
func Match(pattern, name string) bool {
	return slices.ContainsFunc(Expand(pattern), func(p string) bool {
		p = strings.TrimPrefix(strings.TrimPrefix(p, "./"), "/")
		if strings.HasSuffix(p, "/") {
			p += "**"
		}
		return compile(p, false).Match(name)
	})
}

// Pattern is a compiled pattern without braces.
type Pattern struct {
	segments []string
	suffix   string // literal text that every match ends in; rejects most names at once
	held     string // the longest literal text that every match holds; likewise
	git      bool
}

// Git compiles a pattern as git reads it: braces are plain text, ? is one byte
// rather than one character, and a malformed pattern matches nothing.
func Git(pattern string) *Pattern { return compile(pattern, true) }

func compile(pattern string, git bool) *Pattern {
	p := &Pattern{git: git}
	p.split(pattern)
	for i, s := range p.segments {
		if len(s) > 2 && strings.Trim(s, "*") == "" {
			p.segments[i] = "**"
		}
	}
	if last := len(p.segments) - 1; p.segments[last] == "**" {
		p.segments = slices.Insert(p.segments, last, "*") // "dir/**" is not dir itself
	}
	p.suffix = pattern[strings.LastIndexAny(pattern, `*?]\/`)+1:]
	beforeSets, _, _ := strings.Cut(pattern, "[")
	for text := range strings.FieldsFuncSeq(beforeSets, func(c rune) bool { return strings.ContainsRune(`*?\/`, c) }) {
		if len(text) > len(p.held) {
			p.held = text
		}
	}
	return p
}

// split cuts a pattern at its slashes, except those in a set such as [^/].
func (p *Pattern) split(pattern string) {
	start, closed := 0, true
	for i := 0; i < len(pattern); i++ {
		switch {
		case pattern[i] == '[' && closed: // after one unclosed set, searching again would be quadratic
			var rest string
			if rest, _, closed = p.class(pattern[i+1:], 0); closed {
				i = len(pattern) - len(rest) - 1
			}
		case pattern[i] == '/':
			p.segments, start = append(p.segments, pattern[start:i]), i+1
		case strings.HasPrefix(pattern[i:], `\/`):
			p.segments, start = append(p.segments, pattern[start:i]), i+2
			i++
		case pattern[i] == '\\':
			i++
		}
	}
	p.segments = append(p.segments, pattern[start:])
}

// Match reports whether the whole of name matches.
func (p *Pattern) Match(name string) bool {
	if !strings.HasSuffix(name, p.suffix) || !strings.Contains(name, p.held) {
		return false
	}
	i, star, retry := 0, -1, 0
	for at := 0; at <= len(name); {
		part, _, _ := strings.Cut(name[at:], "/")
		switch {
		case i < len(p.segments) && p.segments[i] == "**":
			i++
			star, retry = i, at
		case i < len(p.segments) && p.segment(p.segments[i], part):
			i++
			at += len(part) + 1
		case star >= 0:
			skipped, _, _ := strings.Cut(name[retry:], "/")
			retry += len(skipped) + 1
			i, at = star, retry
		default:
			return false
		}
	}
	return !slices.ContainsFunc(p.segments[i:], func(s string) bool { return s != "**" })
}

func (p *Pattern) segment(pattern, name string) bool {
	if !p.git && pattern == name {
		return true // web frameworks name folders "[id]"
	}
	starred, afterStar, retry := false, "", ""
	for name != "" {
		if strings.HasPrefix(pattern, "*") {
			pattern = pattern[1:]
			starred, afterStar, retry = true, pattern, name
			continue
		}
		c, rest := p.next(name)
		if after, ok := p.one(pattern, c); ok {
			pattern, name = after, rest
		} else if starred {
			_, retry = p.next(retry)
			pattern, name = afterStar, retry
		} else {
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// next cuts the first character from s; it is -1 when s is empty.
func (p *Pattern) next(s string) (rune, string) {
	if s == "" {
		return -1, ""
	}
	if p.git {
		return rune(s[0]), s[1:]
	}
	c, size := utf8.DecodeRuneInString(s)
	return c, s[size:]
}

// literal is next, reading past a backslash.
func (p *Pattern) literal(s string) (rune, string) { return p.next(strings.TrimPrefix(s, `\`)) }

// one matches c against the first element of pattern.
func (p *Pattern) one(pattern string, c rune) (rest string, ok bool) {
	switch {
	case strings.HasPrefix(pattern, "?"):
		return pattern[1:], true
	case strings.HasPrefix(pattern, "["):
		if rest, ok, closed := p.class(pattern[1:], c); closed || p.git {
			return rest, ok
		}
	}
	want, rest := p.literal(pattern)
	return rest, want == c
}

// namedClasses gives each POSIX class as pairs of first and last character.
var namedClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}

// class matches c against the set that s holds up to its closing bracket.
func (p *Pattern) class(s string, c rune) (rest string, ok, closed bool) {
	negated := strings.HasPrefix(s, "!") || strings.HasPrefix(s, "^")
	if negated {
		s = s[1:]
	}
	for first := true; s != ""; first = false {
		if s[0] == ']' && !first {
			return s[1:], ok != negated, true
		}
		if inner, opens := strings.CutPrefix(s, "[:"); opens {
			if name, after, found := strings.Cut(inner, ":]"); found && namedClasses[name] != "" {
				for r := namedClasses[name]; r != ""; r = r[2:] {
					ok = ok || rune(r[0]) <= c && c <= rune(r[1])
				}
				s = after
				continue
			}
		}
		var low, high rune
		low, s = p.literal(s)
		if len(s) > 1 && s[0] == '-' && s[1] != ']' {
			high, s = p.literal(s[1:])
		}
		ok = ok || c == low || low < c && c <= high
	}
	return "", false, false
}
