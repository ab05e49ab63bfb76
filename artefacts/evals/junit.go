package evals

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// maxSuiteDepth bounds nested suites, since each adds to the names of its cases.
const maxSuiteDepth = 64

type junitCase struct {
	Name   string `xml:"name,attr"`
	Class  string `xml:"classname,attr"`
	File   string `xml:"file,attr"`
	Line   string `xml:"line,attr"`
	Status string `xml:"status,attr"`
	Marks  []struct {
		XMLName xml.Name
		Type    string `xml:"type,attr"`
	} `xml:",any"`
}

// junitWords are the child elements and the statuses that decide a case. With none of them it passed.
var junitWords = map[string]outcome{
	"failure": failed, "error": failed, "fail": failed, "failed": failed,
	"flakyfailure": failed, "flakyerror": failed, "rerunfailure": failed, "rerunerror": failed, // earlier attempts
	"skipped": skipped, "notrun": skipped, "disabled": skipped, "pending": skipped,
}

// outcome also says whether the case records a failure, as one that is expected to fail may.
func (c junitCase) outcome() (o outcome, hasFailure bool) {
	o, todo := junitWords[strings.ToLower(c.Status)], false
	for _, mark := range c.Marks {
		o = max(o, junitWords[strings.ToLower(mark.XMLName.Local)])
		todo = todo || mark.Type == "todo"
	}
	switch {
	case todo:
		return skipped, o == failed
	case o == 0:
		return passed, false
	}
	return o, o == failed
}

// A junitSuite is an open testsuite or testsuites element.
type junitSuite struct {
	name        string
	saysFailed  bool // by its own totals
	showsFailed bool // by something inside it
}

type junitReader struct {
	cases  *cases
	suites []junitSuite
	// Node.js reports each test once, and often without its file, so its namesakes are not attempts.
	node bool
}

// nodeFailures matches one of the totals that Node.js writes as comments.
var nodeFailures = lazy.Compile(`^ (fail|cancelled) [1-9]\d* $`)

// readJUnit counts the cases from offset on, since suites' own totals are often
// wrong. Several documents may follow one another.
func (c *cases) readJUnit(text string, offset int) *artefacts.Error {
	c.source = "junit"
	decoder := xml.NewDecoder(strings.NewReader(mendXML(asDeclared(text[offset:]))))
	decoder.Entity = xml.HTMLEntity
	reader := junitReader{cases: c, node: strings.Contains(text, "<!-- duration_ms ")}
	var err error
	for err == nil {
		err = reader.next(decoder)
	}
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

func (r *junitReader) next(decoder *xml.Decoder) error {
	token, err := decoder.Token()
	switch token := token.(type) {
	case xml.StartElement:
		return r.start(decoder, token)
	case xml.EndElement:
		if token.Name.Local == "testsuite" || token.Name.Local == "testsuites" {
			r.endSuite()
		}
	case xml.Comment:
		if nodeFailures().Match(token) {
			r.cases.saysFailed = true
		}
	}
	return err
}

func (r *junitReader) start(decoder *xml.Decoder, element xml.StartElement) error {
	switch element.Name.Local {
	case "testsuite", "testsuites":
		if r.suites = append(r.suites, newSuite(element)); len(r.suites) > maxSuiteDepth {
			return fmt.Errorf("suites are nested more than %d deep", maxSuiteDepth)
		}
	case "testcase":
		var c junitCase
		if err := decoder.DecodeElement(&c, &element); err != nil {
			return err
		}
		place := c.File + ":" + c.Line
		if r.node || c.Name == "" {
			place = strconv.FormatInt(decoder.InputOffset(), 10)
		}
		o, hasFailure := c.outcome()
		// Node.js escapes quotes twice.
		r.add(o, hasFailure, place, c.Class, strings.ReplaceAll(c.Name, "&quot;", `"`))
	case "error", "failure":
		r.add(failed, true, "", "(suite)")
	}
	return nil
}

func newSuite(element xml.StartElement) (suite junitSuite) {
	for _, attribute := range element.Attr {
		switch key := attribute.Name.Local; {
		case key == "name" && element.Name.Local == "testsuite":
			suite.name = caseName([]string{attribute.Value})
		case key == "failures" || key == "errors":
			count, _ := strconv.Atoi(attribute.Value)
			suite.saysFailed = suite.saysFailed || count > 0
		}
	}
	return suite
}

func (r *junitReader) endSuite() {
	last := len(r.suites) - 1
	if suite := r.suites[last]; suite.saysFailed && !suite.showsFailed {
		r.add(failed, true, "", "(suite)")
	}
	r.suites = r.suites[:last]
}

func (r *junitReader) add(o outcome, hasFailure bool, place string, name ...string) {
	var outer []string
	for i, suite := range r.suites {
		r.suites[i].showsFailed = suite.showsFailed || hasFailure
		outer = append(outer, suite.name)
	}
	r.cases.add(o, place, slices.Concat(outer, name)...)
}

var xmlDeclaration = lazy.Compile(`<\?xml [^<>\n]*\?>`)

// asDeclared applies a declaration of Latin-1, and drops all declarations: encoding/xml takes only version 1.0 in UTF-8.
func asDeclared(text string) string {
	if strings.Contains(strings.ToUpper(xmlDeclaration().FindString(text)), "ISO-8859-1") {
		runes := make([]rune, len(text))
		for i := range runes {
			runes[i] = rune(text[i])
		}
		text = string(runes)
	}
	return xmlDeclaration().ReplaceAllString(text, "")
}

// forbiddenReference matches a reference to a control character other than a tab, LF or CR, or to U+FFFE or U+FFFF.
var forbiddenReference = lazy.Compile(`(?i)&#(0*([0-8]|1[124-9]|2\d|3[01]|6553[45])|x0*([0-8bcef]|1[\da-f]|fff[ef]));`)

// mendXML repairs what runners copy into their reports though XML forbids it: the
// control characters of colour codes, stray bytes, and "]]>" outside a CDATA section.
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
	text = forbiddenReference().ReplaceAllString(b.String(), " ")
	return strings.Map(func(c rune) rune {
		if c < ' ' && c != '\n' || c == 0xFFFE || c == 0xFFFF {
			return ' '
		}
		return c
	}, text)
}
