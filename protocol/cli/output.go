package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// All that a command prints passes through this file. Names come from the repository and may hold
// anything, so the rule is kept here and not at each call: only our own format starts a line,
// and secrets are masked.

// printf prints to stdout. Each argument stays on its line.
func (c *call) printf(format string, args ...any) {
	if false {
		_ = fmt.Sprintf(format, args...) // has go vet check each caller's format
	}
	inline := make([]any, len(args))
	for i, arg := range args {
		inline[i] = inlineValue{arg}
	}
	for line := range strings.Lines(fmt.Sprintf(format, inline...)) {
		c.printLines(noCICommand(line))
	}
}

// printLines prints text that is meant to span lines, such as a diff or a script.
func (c *call) printLines(text string) { io.WriteString(c.stdout, text) }

// printJSON prints a command's result for --json.
func (c *call) printJSON(v any) error {
	_, err := c.stdout.Write(artefacts.EncodeJSON(v))
	return err
}

// printTable prints rows with their cells aligned.
func (c *call) printTable(rows [][]string) error {
	w := newTable(c.stdout)
	for _, cells := range artefacts.MapStrings(rows, artefacts.Printable) {
		fmt.Fprintln(w, noCICommand(strings.Join(cells, "\t")))
	}
	return w.Flush()
}

// newTable aligns the tab-separated cells that are written to it, once it is flushed. It is for our own text.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// warnf prints one line of warning to stderr.
func (c *call) warnf(format string, args ...any) {
	fmt.Fprintln(c.stderr, "warning:", fmt.Sprintf(format, args...))
}

func (c *call) warnEach(warnings []string) {
	for _, warning := range warnings {
		c.warnf("%s", warning)
	}
}

// printError prints err to stderr.
func (c *call) printError(err error) {
	for line := range strings.SplitSeq(artefacts.ErrorText(err), "\n") {
		fmt.Fprintln(c.stderr, line)
	}
}

// An inlineValue formats as its value does, on one line.
type inlineValue struct{ value any }

func (v inlineValue) Format(f fmt.State, verb rune) {
	io.WriteString(f, artefacts.Printable(fmt.Sprintf(fmt.FormatString(f, verb), v.value)))
}

// noCICommand puts a space into what a CI runner would obey in a log: "::" at the start
// of a line, even an indented one, and "##[" or "##vso[" anywhere.
func noCICommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, "::", ": :", 1)
	}
	return strings.ReplaceAll(strings.ReplaceAll(line, "##[", "## ["), "##vso[", "## vso[")
}

// A lineWriter is stderr. One write gives at most one line, whether it is a warning or a server's log.
type lineWriter struct{ io.Writer }

func (w lineWriter) Write(p []byte) (int, error) {
	text, ended := strings.CutSuffix(string(p), "\n")
	text = noCICommand(artefacts.Printable(secret.Mask(text)))
	if ended {
		text += "\n"
	}
	_, err := io.WriteString(w.Writer, text)
	return len(p), err
}

// An output is stdout. It keeps tabs and line ends, and spells any other control character or line
// separator as \uXXXX, which leaves the value of JSON unchanged.
type output struct {
	raw io.Writer
	err error // the first failed write, so that a result lost to a full disk is not a success
}

func (o *output) Write(p []byte) (int, error) {
	text := secret.Mask(string(p))
	var safe strings.Builder
	for i, r := range text {
		isLayout := r == '\t' || r == '\n' || strings.HasPrefix(text[i:], "\r\n")
		isControl := unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
		if isControl && !isLayout {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(o.raw, safe.String())
	if o.err == nil {
		o.err = err
	}
	return len(p), err
}
