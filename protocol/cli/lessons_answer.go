package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

// askLessons calls the command's tool and prints its answer. The command line may always write.
func (c *call) askLessons(args map[string]any) error {
	if _, err := c.lessonStore(); err != nil {
		return err
	}
	c.flags["allow"] = []string{"write"}
	analysis, guidance, err := c.ask(args)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(analysis)
	}
	var a lessonsAnswer
	// Another program's record may give a field another type. The rest is still decoded.
	if err := json.Unmarshal(analysis, &a); err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
		return err
	}
	// As in cma, a capture's first line ends with its id, which scripts cut out.
	first, rest, _ := strings.Cut(strings.TrimSuffix(guidance.Summary, "."), "; ")
	c.printf("%s\n", first)
	if rest != "" {
		c.printf("Note: %s.\n", rest)
	}
	a.print(c)
	return nil
}

// A lessonsAnswer is the parts of any lessons tool's answer that people want to read.
type lessonsAnswer struct {
	lessons.Summary
	View       string
	Record     lessons.Record
	Repeat     lessons.Repeat
	Matched    []lessons.Record
	Recurring  []lessons.Pair
	Groups     []lessons.Pivot
	Retired    json.RawMessage `json:"retired"` // a count in one answer, and a list in another
	Leaks      json.RawMessage // likewise
	Weak       []lessons.Leak  `json:"weak_signals"`
	Linked     int             `json:"preventions_linked_to_miss"`
	Closure    *float64        `json:"loop_closure_rate"`
	NextOffset int             `json:"next_offset"`
}

func (a lessonsAnswer) print(c *call) {
	switch {
	case a.View == "default":
		c.printf("  misses       %d\n  decisions    %d\n  rejections   %d\n  preventions  %d\n  core         %d (and %s retired)\n",
			a.Misses, a.Decisions, a.Rejections, a.Preventions, a.Core, a.Retired)
	case a.View == "evidence":
		c.printf("Preventions: %d, of which %d linked to a miss\n", a.Preventions, a.Linked)
		if a.Closure != nil {
			c.printf("Loop closure rate: %.0f%%\n", 100**a.Closure)
		}
	case a.Record.Type == lessons.Miss && a.Repeat.Count > 0:
		c.printf("Say what would stop it with \"cortexbuild lessons distill\", on the same surface.\n")
	case a.Record.Type == lessons.Core && c.lessonsDir() == "":
		c.printf("\"cortexbuild remediate list\" has the plan that makes it a rule for every host.\n")
	}
	c.printLessons(append(a.Matched, listOf[lessons.Record](a.Retired)...))
	section(c, "Recurring", a.Recurring, func(p lessons.Pair) string {
		line := fmt.Sprintf("%dx  %s", p.Count, pairLabel(p.Surface, p.FM))
		if p.Caught > 0 {
			line += fmt.Sprintf("  caught %d (%.0f%%)", p.Caught, 100*p.CatchRate)
		}
		return line
	})
	leak := func(l lessons.Leak) string {
		return fmt.Sprintf("%s  %s  %s  (warned by %s; caught %d)", l.MissID, pairLabel(l.Surface, l.FM), l.Description, l.WarningID, l.Caught)
	}
	section(c, "Leaks", listOf[lessons.Leak](a.Leaks), leak)
	section(c, "Weak signals", a.Weak, leak)
	section(c, "Changes of course", a.Groups, func(p lessons.Pivot) string {
		return fmt.Sprintf("%dx  %s  intended: %s; corrected: %s", p.Count, pairLabel(p.Surface, p.FM), cmp.Or(p.Intended, "-"), cmp.Or(p.Corrected, "-"))
	})
	if a.NextOffset > 0 {
		c.printf("\nFor more, add --offset %d.\n", a.NextOffset)
	}
}

func pairLabel(surface, fm string) string {
	return "surface=" + cmp.Or(surface, "(no surface)") + "  fm=" + cmp.Or(fm, "(no fm)")
}

func (c *call) printLessons(records []lessons.Record) {
	for _, r := range records {
		head := fmt.Sprintf("%-10s %s", r.Type, r.ID)
		if r.Surface != "" {
			head += " [" + r.Surface + "]"
		}
		c.printf("%s\n", printable(head))
		for _, line := range [][2]string{{"", r.Description}, {"corrected: ", r.Corrected}, {"revisit when: ", r.RevisitWhen}} {
			if line[1] != "" {
				c.printf("%11s%s%s\n", "", line[0], printable(line[1]))
			}
		}
	}
}
