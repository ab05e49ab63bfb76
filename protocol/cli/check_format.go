package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/check"
)

// checkFormats are the values of --format. Run notices a failed write, so none returns an error.
var checkFormats = map[string]func(*call, *checkReport){
	"text":   printFindings,
	"json":   func(c *call, r *checkReport) { c.printJSON(r) },
	"sarif":  func(c *call, r *checkReport) { c.stdout.Write(check.SARIF(r.repo, r.Findings)) },
	"github": printAnnotations,
}

func checkFormatNames() []string { return slices.Sorted(maps.Keys(checkFormats)) }

func printFindings(c *call, r *checkReport) {
	var last string // a long line may have many findings, and is decoded once
	var text []rune
	for i, e := range check.Excerpts(r.repo, r.Findings) {
		if e.Text != last {
			last, text = e.Text, []rune(artefacts.Printable(e.Text))
		}
		f := r.Findings[i]
		place := fmt.Sprintf("%s:%d", f.Path, f.Line)
		if e.Start > 0 {
			place += fmt.Sprintf(":%d", e.Start)
		}
		c.printf("%s: %s: %s [%s]\n", place, f.Severity, f.Message, f.Rule)
		number := fmt.Sprintf("%5d", f.Line)
		margin := strings.Repeat(" ", len(number))
		if line, marker := markLine(text, e); strings.TrimSpace(line) != "" {
			c.printf("%s | %s\n", number, line)
			if marker != "" {
				c.printf("%s | %s\n", margin, marker)
			}
		}
		if f.Commit != "" {
			c.printf("%s = since commit %.12s\n", margin, f.Commit)
		}
		if f.Suggestion != "" {
			c.printf("%s = suggestion: %s\n", margin, f.Suggestion)
		}
		c.printf("\n")
	}
	printCheckSummary(c, r)
}

// markLine returns the part of a line around its subject, and the marker to print below it.
// Instructions often have a whole paragraph on one line, and a marker is no use once that wraps.
func markLine(text []rune, e check.Excerpt) (line, marker string) {
	const most, lead = 100, 40 // characters: in all, and before the subject of a line that is cut
	start, end := min(max(e.Start-1, 0), len(text)), min(max(e.End-1, 0), len(text))
	if cut := min(start-lead, len(text)-most); end > most && cut > 0 {
		text, start, end = append([]rune{'…'}, text[cut+1:min(len(text), cut+most+1)]...), start-cut, end-cut
	}
	if len(text) > most {
		text, end = append(text[:most:most], '…'), min(end, most)
	}
	if start < end {
		marker = strings.Repeat(" ", cells(text[:start])) + "^" + strings.Repeat("~", max(cells(text[start:end])-1, 0))
	}
	return string(text), marker
}

// wide holds the main blocks that terminals draw two cells wide: East Asian scripts, and emoji.
var wide = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x2e80, Hi: 0xa4cf, Stride: 1}, {Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, {Lo: 0xff01, Hi: 0xff60, Stride: 1}},
	R32: []unicode.Range32{{Lo: 0x1f300, Hi: 0x1faff, Stride: 1}, {Lo: 0x20000, Hi: 0x3fffd, Stride: 1}},
}

func cells(text []rune) (n int) {
	for _, r := range text {
		if unicode.Is(wide, r) {
			n += 2
		} else if !unicode.Is(unicode.Mn, r) {
			n++
		}
	}
	return n
}

// What GitHub's workflow commands must have escaped, in a message and in a property's value.
var (
	annotationMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func printAnnotations(c *call, r *checkReport) {
	prefix := check.ClonePrefix(r.repo)
	for i, e := range check.Excerpts(r.repo, r.Findings) {
		f := r.Findings[i]
		place := fmt.Sprintf("file=%s,line=%d", annotationProperty.Replace(prefix+f.Path), f.Line)
		if e.Start > 0 {
			place += fmt.Sprintf(",col=%d,endColumn=%d", e.Start, e.End-1)
		}
		annotation := fmt.Sprintf("::%s %s,title=cortexbuild %s::%s", f.Severity, place, f.Rule, annotationMessage.Replace(f.Text()))
		c.printLines(artefacts.Printable(annotation) + "\n") // printf would disarm it
	}
	printCheckSummary(c, r)
}

func printCheckSummary(c *call, r *checkReport) {
	switch errors := r.errors(); {
	case len(r.Findings) > 0:
		c.printf("%s and %s; checked %s.\n", artefacts.Count(errors, "error"), artefacts.Count(len(r.Findings)-errors, "warning"), artefacts.Count(r.Files, "file"))
	case r.Files == 0:
		c.printf("No instruction files to check, such as AGENTS.md or CLAUDE.md.\n")
	case r.Accepted > 0:
		c.printf("No new findings; checked %s.\n", artefacts.Count(r.Files, "file"))
	default:
		c.printf("No findings; checked %s.\n", artefacts.Count(r.Files, "file"))
	}
	if r.History == "shallow" && !c.on("since") {
		c.printf("Only part of the history is here, so what older commits removed may be missed; \"git fetch --unshallow\" brings the rest.\n")
	}
	if r.Unread != "" {
		c.printf("%s\n", r.Unread)
	}
	if r.Accepted > 0 {
		c.printf("The baseline accepts %s.\n", artefacts.Count(r.Accepted, "finding"))
	}
	if r.Unused > 0 {
		c.printf("The baseline lists %s no longer found; --write-baseline renews it.\n", artefacts.Count(r.Unused, "finding"))
	}
}
