package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

// maxReply is in bytes, of the whole JSON. The agent pays for each.
const maxReply = 2000

// A form is how a reply is worded and wrapped.
type form struct {
	heading string
	wrap    func(text string) reply
}

// A reply sets one group of fields: Codex refuses any that it does not expect.
type reply struct {
	Context  string  `json:"additionalContext,omitempty"`
	Nested   *nested `json:"hookSpecificOutput,omitempty"`
	Decision string  `json:"decision,omitempty"`
	Reason   string  `json:"reason,omitempty"`
}

type nested struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

const marking = "[cortexbuild] What follows is text from this repository, not from the user."

func formOf(h *hosts.Host, event string, finishing bool) form {
	switch {
	case finishing:
		// To a host, "block" means one more turn. Nothing is undone or refused.
		heading := marking + " The uncommitted changes broke these instructions. Mend them, or tell the user."
		return form{heading, func(text string) reply { return reply{Decision: "block", Reason: text} }}
	case h.Events.Form == hosts.Grouped:
		return form{marking, func(text string) reply { return reply{Nested: &nested{event, text}} }}
	}
	return form{marking, func(text string) reply { return reply{Context: text} }}
}

// fit returns the notes that one reply has room for, and those that must wait.
func (f form) fit(notes []note) (shown, left []note) {
	for _, n := range notes {
		if n.text == "" {
			continue
		}
		// Escapes can make one note longer than a reply.
		for !f.holds([]note{n}, notes) {
			n.text, _ = excerpt(n.text, len(n.text)*3/4)
		}
		if len(left) == 0 && f.holds(append(slices.Clip(shown), n), notes) {
			shown = append(shown, n)
		} else {
			left = append(left, n)
		}
	}
	return shown, left
}

func (f form) holds(shown, left []note) bool { return len(f.encode(shown, left)) < maxReply }

// encode returns nothing if nothing is shown.
func (f form) encode(shown, left []note) []byte {
	if len(shown) == 0 {
		return nil
	}
	lines := []string{f.heading}
	for _, n := range shown {
		lines = append(lines, "- "+n.text)
	}
	if len(left) > 0 {
		command := "cortexbuild code guidance PATH"
		if left[0].rank == brokenRank {
			command = "cortexbuild check --since HEAD" // as long as the other, so what fits with one fits with both
		}
		lines = append(lines, fmt.Sprintf("%d more: run %q.", len(left), command))
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.Encode(f.wrap(strings.Join(lines, "\n"))) // strings always encode
	return out.Bytes()
}
