package git

import (
	"fmt"
	"slices"
	"strings"
)

// A setting's key is section.name or section.subsection.name, in lower case but for the subsection.
type setting struct{ key, value string }

// A config is settings in the order read; the last of a key wins.
type config []setting

func (c config) lookup(key string) (string, bool) {
	for _, s := range slices.Backward(c) {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

func (c config) last(key string) string {
	value, _ := c.lookup(key)
	return value
}

func (c config) flag(key string, unset bool) bool {
	if value, ok := c.lookup(key); ok {
		return isTrue(value)
	}
	return unset
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

func (r *Repo) readConfig(name string) (config, error) {
	text, err := r.top.userText(name)
	if err != nil {
		return nil, err
	}
	settings, badLine := parseConfig(text)
	if badLine > 0 {
		return nil, fmt.Errorf(`%s:%d: not a git setting; mend the line, until "git config --list" works`, name, badLine)
	}
	return settings, nil
}

const (
	blanks    = " \t\r"
	nameChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

	maxSection = 1024 // bytes; each key repeats its section
)

// parseConfig returns the settings, or the number of the first line that git would refuse.
func parseConfig(text string) (settings config, badLine int) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	section := ""
	for rest := text; ; {
		rest = strings.TrimLeft(rest, blanks+"\n")
		if rest == "" {
			return settings, 0
		}
		start, ok := len(text)-len(rest), true
		switch rest[0] {
		case '#', ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case '[':
			section, rest, ok = cutSection(rest[1:])
		default:
			var s setting
			s, rest, ok = cutSetting(rest)
			settings = append(settings, setting{section + "." + s.key, s.value})
		}
		if !ok || len(section) > maxSection {
			return nil, 1 + strings.Count(text[:start], "\n")
		}
	}
}

func cutName(text, chars string) (name, rest string) {
	rest = strings.TrimLeft(text, chars)
	return strings.ToLower(text[:len(text)-len(rest)]), rest
}

// cutSection reads `name]` or `name "subsection"]`.
func cutSection(text string) (section, rest string, ok bool) {
	name, rest := cutName(text, nameChars+".")
	if rest, ok = strings.CutPrefix(rest, "]"); ok {
		return name, rest, name != ""
	}
	if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, blanks), `"`); !ok {
		return "", "", false
	}
	var sub []byte
	for i := 0; i < len(rest)-1 && rest[i] != '\n'; i++ {
		if rest[i] == '"' {
			return name + "." + string(sub), rest[i+2:], rest[i+1] == ']'
		}
		if rest[i] == '\\' {
			i++
		}
		sub = append(sub, rest[i])
	}
	return "", "", false
}

func cutSetting(text string) (s setting, rest string, ok bool) {
	s.key, rest = cutName(text, nameChars)
	rest = strings.TrimLeft(rest, blanks)
	if rest == "" || rest[0] == '\n' {
		return setting{s.key, "true"}, rest, s.key != ""
	}
	if s.key == "" || rest[0] != '=' {
		return s, "", false
	}
	s.value, rest, ok = cutValue(rest[1:])
	return s, rest, ok
}

// escapes gives the meaning of what may follow a backslash in a value.
var escapes = map[string]string{"": "", "\n": "", "n": "\n", "t": "\t", "b": "\b", `\`: `\`, `"`: `"`}

func cutValue(text string) (value, rest string, ok bool) {
	var out []byte
	kept, quoted := 0, false // kept is the length without trailing blanks
	for text != "" && text[0] != '\n' {
		c := text[0]
		text = text[1:]
		switch {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			next := text[:min(1, len(text))]
			meaning, known := escapes[next]
			if !known {
				return "", "", false
			}
			out, text = append(out, meaning...), text[len(next):]
		case quoted:
			out = append(out, c)
		case c == '#', c == ';':
			_, text, _ = strings.Cut(text, "\n")
			return string(out[:kept]), text, true
		case strings.IndexByte(blanks, c) >= 0:
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	return string(out[:kept]), text, !quoted
}
