package cli

import (
	"cmp"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/lessons"
	"cortexbuild.local/cortexbuild/tools"
)

// askLessons calls the command's tool and prints its answer. The command line may always write.
func (c *call) askLessons(args map[string]any) error {
	if _, err := c.lessonStore(); err != nil {
		return err
	}
	c.flags["allow"] = []string{"write"}
	result, err := c.ask(args)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(result.Analysis)
	}
	// As in cma, a capture's first line ends with its id, which scripts cut out.
	clauses := result.Guidance.Clauses
	c.printf("%s\n", clauses[0])
	if len(clauses) > 1 {
		c.printf("Note: %s.\n", strings.Join(clauses[1:], "; "))
	}
	c.printLessonsAnswer(result.Analysis)
	c.printNextPage(result.Analysis)
	return nil
}

func (c *call) printLessonsAnswer(analysis any) {
	switch r := analysis.(type) {
	case tools.CaptureResult:
		if r.Record.Type == lessons.Miss && r.Repeat.Count > 0 {
			c.printf("Say what would stop it with \"cortexbuild lessons distill\", on the same surface.\n")
		}
	case tools.DistillResult:
		if r.Record != nil && c.lessonsDir() == "" {
			c.printf("\"cortexbuild remediate list\" has the plan that makes it a rule for every host.\n")
		}
		c.printLessons(r.Retired)
		section(c, "Recurring", r.Recurring, pairLine)
	case tools.SummaryStats:
		c.printf("  misses       %d\n  decisions    %d\n  rejections   %d\n  preventions  %d\n  core         %d (and %d retired)\n",
			r.Misses, r.Decisions, r.Rejections, r.Preventions, r.Core, r.Retired)
	case tools.EvidenceStats:
		c.printf("Preventions: %d, of which %d linked to a miss\n", r.Preventions, r.Linked)
		if r.LoopClosureRate != nil {
			c.printf("Loop closure rate: %.0f%%\n", 100**r.LoopClosureRate)
		}
		section(c, "Recurring", r.Recurring, func(p lessons.PairCount) string {
			return pairLine(lessons.Pair{Surface: p.Surface, FM: p.FM, Count: p.Count})
		})
	case tools.LeakStats:
		section(c, "Leaks", r.Leaks.Leaks, leakLine)
		section(c, "Weak signals", r.Weak, leakLine)
	case tools.RecurrenceStats:
		section(c, "Recurring", r.Recurring, pairLine)
	case tools.BehaviorStats:
		section(c, "Changes of course", r.Groups, func(p lessons.Pivot) string {
			return fmt.Sprintf("%dx  %s  intended: %s; corrected: %s", p.Count, pairLabel(p.Surface, p.FM), cmp.Or(p.Intended, "-"), cmp.Or(p.Corrected, "-"))
		})
	case tools.RecordStats:
		c.printLessons(r.Matched)
	}
}

func pairLine(p lessons.Pair) string {
	line := fmt.Sprintf("%dx  %s", p.Count, pairLabel(p.Surface, p.FM))
	if p.Caught > 0 {
		line += fmt.Sprintf("  caught %d (%.0f%%)", p.Caught, 100*p.CatchRate)
	}
	return line
}

func leakLine(l lessons.Leak) string {
	return fmt.Sprintf("%s  %s  %s  (warned by %s; caught %d)", l.MissID, pairLabel(l.Surface, l.FM), l.Description, l.WarningID, l.Caught)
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
		c.printf("%s\n", head)
		for _, line := range [][2]string{{"", r.Description}, {"corrected: ", r.Corrected}, {"revisit when: ", r.RevisitWhen}} {
			if line[1] != "" {
				c.printf("%11s%s%s\n", "", line[0], line[1])
			}
		}
	}
}
