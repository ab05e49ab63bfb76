package cli

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
	"cortexbuild.local/cortexbuild/artefacts/code/change"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
	"cortexbuild.local/cortexbuild/artefacts/code/find"
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/query"
	"cortexbuild.local/cortexbuild/tools"
)

func (c *call) printCodeAnswer(result tools.Result) {
	c.printf("%s\n", result.Guidance.Summary)
	if about, ok := result.Analysis.(aboutSymbol); ok {
		symbol, candidates := about.Subject()
		if symbol != nil {
			c.printf("  %s\n", symbolLine(*symbol))
		}
		section(c, "Candidates", candidates, symbolLine)
	}
	switch r := result.Analysis.(type) {
	case tools.ContextResult:
		section(c, "Files", r.Files, matchLine)
		section(c, "Symbols", r.Symbols, func(s tools.ContextSymbol) string { return symbolLine(s.Symbol) })
		for _, s := range r.Symbols {
			c.printSource("Source of "+s.ID, s.Source)
		}
		section(c, "Tests", r.Tests, func(t tools.ContextTest) string { return placeLine(t.Path, t.Line, graph.KeyOf(t.ID)) })
		c.printServedClaims(r.Claims, r.Closed)
		c.printGuidance(r.Rules, r.Lessons)
	case tools.DescribeResult:
		section(c, "Languages", r.Languages, shareLine)
		section(c, "Largest folders", r.Folders, shareLine)
	case tools.FilesResult:
		section(c, "Files", r.Files, func(f query.File) string { return f.Path })
	case tools.SymbolsResult:
		section(c, "Symbols", r.Symbols, symbolLine)
	case tools.SymbolResult:
		c.printSource("Source", r.Source)
		section(c, "Members", r.Members, symbolLine)
		firstOf(c, "Tests", r.Tests, r.TestsTotal, testLine)
		c.printServedClaims(r.Claims, r.Closed)
	case tools.RelationsResult:
		section(c, "Relations", r.Relations, relationLine)
	case tools.NeighborhoodResult:
		section(c, "Relations", r.Relations, func(call query.Call) string { return relationLine(call.Relation) })
	case tools.TestsResult:
		section(c, "Tests", r.Tests, testLine)
	case tools.ImpactResult:
		firstOf(c, "Changed", r.Changed, r.ChangedTotal, func(e change.Edit) string { return fmt.Sprintf("%-7s  %s", e.Change, e.ID) })
		section(c, "Dependants", r.Impacted, dependantLine)
		firstOf(c, "Tests", r.Tests, r.TestsTotal, testLine)
		firstOf(c, "Broken instructions", r.Broken, r.BrokenTotal, func(f check.Finding) string { return placeLine(f.Path, f.Line, f.Message) })
		c.printGuidance(r.Rules, r.Lessons)
	}
	if r, ok := result.Analysis.(interface{ ToRun() ([]find.TestFile, int) }); ok {
		files, total := r.ToRun()
		firstOf(c, "Test files", files, total, func(t find.TestFile) string { return strings.TrimSpace(t.Path + " (" + t.Reason + ")  " + t.Command) })
	}
	if r, ok := result.Analysis.(interface{ Mentioned() ([]query.Mention, int) }); ok {
		mentions, total := r.Mentioned()
		firstOf(c, "Mentions", mentions, total, func(m query.Mention) string { return strings.TrimSuffix(placeLine(m.Path, m.Line, m.In), ": ") })
	}
	c.printNextPage(result.Analysis)
}

// firstOf is section for a list that has no pages, and may have been cut.
func firstOf[T any](c *call, title string, items []T, total int, line func(T) string) {
	if len(items) < total {
		title += fmt.Sprintf(" (%d of %d)", len(items), total)
	}
	section(c, title, items, line)
}

func (c *call) printGuidance(rules []tools.ContextRule, lessons []tools.ContextLesson) {
	section(c, "Rules", rules, func(r tools.ContextRule) string { return r.Path + "  " + r.Description })
	section(c, "Lessons", lessons, lessonLine)
}

func (c *call) printSource(title, source string) {
	if source != "" {
		section(c, title, strings.Split(source, "\n"), func(line string) string { return strings.ReplaceAll(line, "\t", "    ") })
	}
}

func matchLine(f tools.ContextFile) string {
	if f.Line == 0 {
		return f.Path
	}
	return strings.TrimSuffix(placeLine(f.Path, f.Line, f.Text), ": ")
}

func (c *call) printServedClaims(served []claims.Claim, gateClosed string) {
	section(c, "Claims", served, func(claim claims.Claim) string { return graph.KeyOf(claim.Symbols[0]) + ": " + claim.Claim })
	if gateClosed != "" {
		c.warnf("no claim is shown: %v", gateClosed)
	}
}

func placeLine(path string, line int, text string) string {
	return fmt.Sprintf("%s:%d: %s", path, line, text)
}

func testLine(t query.Dependant) string { return placeLine(t.Path, t.Line, graph.KeyOf(t.ID)) }

func shareLine(s query.Share) string {
	return fmt.Sprintf("%-24s %s, %s", s.Name, artefacts.Count(s.Files, "file"), artefacts.Count(s.Symbols, "symbol"))
}

func relationLine(r query.Relation) string {
	return fmt.Sprintf("%s:%d: %s %s %s (%s)", r.Evidence.Path, r.Evidence.Line, graph.KeyOf(r.Subject), r.Predicate, r.Object, r.Status)
}

func dependantLine(d query.Dependant) string {
	return fmt.Sprintf("%d  %s:%d: %s %s %s (%s)", d.Distance, d.Evidence.Path, d.Evidence.Line, graph.KeyOf(d.ID), d.Predicate, graph.KeyOf(d.Via), d.Status)
}

func symbolLine(s query.Symbol) string {
	return fmt.Sprintf("%s:%d: %s %s  %s", s.Path, s.Line, s.Kind, graph.KeyOf(s.ID), s.Signature)
}

func lessonLine(l tools.ContextLesson) string {
	text := l.Description
	if l.Corrected != "" {
		text += " (instead: " + l.Corrected + ")"
	}
	return l.Type + " " + l.ID + "  " + strings.Join(strings.Fields(text), " ")
}
