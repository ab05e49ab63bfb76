package evals

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// maxSuiteDepth bounds nested suites, since each adds to the names of its cases.
const maxSuiteDepth = 64

type junitCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	Status  string    `xml:"status,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct {
		Type string `xml:"type,attr"`
	} `xml:"skipped"`
}

func (c junitCase) outcome() outcome {
	switch {
	case c.Skipped != nil && c.Skipped.Type == "todo": // Node.js expects these to fail
		return skipped
	case c.Failure != nil, c.Error != nil:
		return failed
	case c.Skipped != nil, c.Status == "notrun", c.Status == "disabled":
		return skipped
	}
	return passed
}

// readJUnit counts the cases from offset on, since suites' own totals are often
// wrong. Several documents may follow one another.
func (r *Run) readJUnit(text string, offset int) *artefacts.Error {
	r.Source = "junit"
	decoder := xml.NewDecoder(strings.NewReader(mendXML(text[offset:])))
	// Whatever encoding the header names, the text has been decoded already.
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	err := r.readSuites(decoder)
	if errors.Is(err, io.EOF) {
		return nil
	}
	cause := err.Error()
	if syntax := new(xml.SyntaxError); errors.As(err, &syntax) {
		cause = syntax.Msg
	}
	line, _ := decoder.InputPos()
	return &artefacts.Error{Line: line + strings.Count(text[:offset], "\n"), Cause: "is not valid JUnit XML: " + cause, Remedy: runAgain}
}

// readSuites returns io.EOF if all went well.
func (r *Run) readSuites(decoder *xml.Decoder) error {
	var suites []string
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "testsuite" {
			suites = suites[:len(suites)-1]
		}
		start, _ := token.(xml.StartElement)
		switch start.Name.Local {
		case "testsuite":
			name := ""
			if i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" }); i >= 0 {
				name = caseName([]string{start.Attr[i].Value})
			}
			if suites = append(suites, name); len(suites) > maxSuiteDepth {
				return fmt.Errorf("suites are nested more than %d deep", maxSuiteDepth)
			}
		case "testcase":
			var c junitCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return err
			}
			// Node.js escapes quotes twice.
			r.add(c.outcome(), append(suites, c.Class, strings.ReplaceAll(c.Name, "&quot;", `"`))...)
		case "error", "failure":
			if len(suites) > 0 {
				r.add(failed, append(suites, "(suite)")...)
			}
		}
	}
}

// mendXML repairs what runners copy into their reports though XML forbids it:
// the control characters of colour codes, and "]]>" outside a CDATA section.
func mendXML(text string) string {
	var b strings.Builder
	for text != "" {
		outside, rest, _ := strings.Cut(text, "<![CDATA[")
		b.WriteString(strings.ReplaceAll(outside, "]]>", "]]&gt;"))
		// A section holds only output, which is not kept. Its lines still count.
		section, rest, _ := strings.Cut(rest, "]]>")
		b.WriteString(strings.Repeat("\n", strings.Count(section, "\n")))
		text = rest
	}
	return strings.Map(func(c rune) rune {
		if c < ' ' && c != '\n' {
			return ' '
		}
		return c
	}, b.String())
}
