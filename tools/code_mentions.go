package tools

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
)

// mentioned is embedded in an answer that rests on a symbol's callers. It holds what the resolved relations may miss.
type mentioned struct {
	Unresolved    int             `json:"unresolved_namesakes" usual:"0" doc:"unresolved calls that have its name: callers that it may have, unseen"`
	Mentions      []query.Mention `json:"mentions" doc:"lines of any file that hold its name where no relation was resolved; likeliest uses first"`
	MentionsTotal int             `json:"mentions_total" usual:"0" doc:"counting stops at 200"`

	outside  string // why something else may call it
	outlined string // its language, if no call in that is resolved
}

// Mentioned returns the mentions that the answer lists, and how many there are.
func (m mentioned) Mentioned() ([]query.Mention, int) { return m.Mentions, m.MentionsTotal }

func noMentions() mentioned { return mentioned{Mentions: []query.Mention{}} }

func (l *lookup) mentionsOf(n query.Node) mentioned {
	all := l.Mentions(l.req.Repo(), n)
	m := mentioned{Unresolved: l.Unresolved(n), Mentions: side(l, all), MentionsTotal: len(all), outside: l.CalledFromOutside(n)}
	if s := l.Symbol(n); !code.ResolvesCalls(s.Path) {
		m.outlined = s.Language
		if l.short { // they are then the answer's main list
			m.Mentions, _ = fit(l.short, shortPage/2, all)
		}
	}
	return m
}

// qualify ends a summary that counted some callers, so that a low count is not taken for the whole truth.
func (m mentioned) qualify(callers int) (text string) {
	if m.outlined != "" {
		text = "; calls in " + m.outlined + " are not resolved"
	}
	switch {
	case m.MentionsTotal > 0:
		text += "; its name is on " + m.lines()
	case m.Unresolved > 0:
		text += namesakes(m.Unresolved)
	case callers == 0:
		text += "; no unresolved line holds its name"
	}
	if callers == 0 && m.outside != "" {
		text += "; " + m.outside
	}
	return text
}

// lines counts the mentions, for a summary.
func (m mentioned) lines() string {
	text := artefacts.Count(m.MentionsTotal, "unresolved line") + " (mentions)"
	if m.MentionsTotal == query.MaxMentions {
		return "at least " + text
	}
	return text
}

// moreMentions tells an agent how to get the mentions that were cut.
func (m mentioned) moreMentions() []string {
	if len(m.Mentions) == m.MentionsTotal {
		return nil
	}
	return []string{"detail: true lists more mentions."}
}

// namesakes qualifies a count of callers by those that may have been missed.
func namesakes(unresolved int) string {
	if unresolved == 0 {
		return ""
	}
	return "; its name is shared by " + artefacts.Count(unresolved, "unresolved call")
}
