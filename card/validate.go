package card

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// MaxSize is the size, in bytes, of the largest card that Validate reads: room for thousands of skills.
const MaxSize = 1 << 20

// These keep the report on any card short enough to read.
const (
	maxListed = 20 // failures under one check, and warnings
	maxQuoted = 60 // bytes of a card's own text in a message
)

// A Report says whether a card is valid, and what it offers.
type Report struct {
	Valid            bool       `json:"valid"`
	Name             string     `json:"name"`
	Checks           []Check    `json:"checks"`
	Warnings         []string   `json:"warnings"`
	ProtocolVersions []string   `json:"protocol_versions"` // as Major.Minor
	Streaming        bool       `json:"streaming"`
	Endpoints        []Endpoint `json:"-"` // the preferred one first; a valid card may have none
	Obstacles        []string   `json:"-"` // those of Warnings that may keep CortexBuild from talking to the agent
}

// Obstruct adds a warning that is also an obstacle.
func (r *Report) Obstruct(warning string) {
	r.Warnings, r.Obstacles = append(r.Warnings, warning), append(r.Obstacles, warning)
}

// A Check is one part of a card that passed, or one fault in that part.
type Check struct {
	ID      string `json:"id"`     // "json", or a top-level field
	Status  string `json:"status"` // "pass" or "fail"
	Field   string `json:"field"`  // a path, such as skills[2].tags
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// An Endpoint is an address at which an agent speaks JSON-RPC.
type Endpoint struct {
	URL     string
	Version string // "0.3" or "1.0"
	Tenant  string
}

// An object is untyped because a struct would hide what is being checked:
// encoding/json matches keys in any case, and reads null as absent.
type object = map[string]any

// A validator holds the report on one card. A hybrid card has both shapes.
type validator struct {
	Report
	shape03, shape10 bool
	faults           []Check // of the field being checked
}

// Validate checks a card of A2A 0.3, of 1.0, or of both. It contacts nothing.
func Validate(text []byte) Report {
	v := &validator{Report: Report{Valid: true, Warnings: []string{}, ProtocolVersions: []string{}}}
	doc := v.parse(text)
	v.record("json", "(document)", "is a JSON object")
	if doc == nil {
		return v.Report
	}
	fields := v.chooseShape(doc)
	for _, f := range fields {
		if v.field(doc, "", f) {
			v.record(f.name, f.name, "is "+f.kind.String())
		}
	}
	v.Name, _ = doc["name"].(string)
	offered, _ := doc["capabilities"].(object)
	v.Streaming, _ = offered["streaming"].(bool)
	v.findEndpoints(doc)
	v.reviewSkills(doc)
	v.reviewExtensions(offered)
	v.reviewSecurity(doc)
	return v.Report
}

// parse returns nil after a fault.
func (v *validator) parse(content []byte) object {
	fail := func(message, fix string) object {
		v.fail("(document)", message, fix)
		return nil
	}
	if len(content) > MaxSize {
		return fail(fmt.Sprintf("is larger than %d MiB", MaxSize>>20), "check that this is the card, and shorten it")
	}
	text, err := artefacts.Decode("", content)
	if bad := (*artefacts.Error)(nil); errors.As(err, &bad) {
		return fail(fmt.Sprintf("%s, at line %d", bad.Cause, bad.Line), bad.Remedy)
	}
	switch start, conflict := strings.TrimSpace(text), artefacts.ConflictLine(text); {
	case start == "":
		return fail("is empty", `write a card; "cortexbuild a2a card --url URL" prints an example`)
	case conflict > 0:
		return fail(fmt.Sprintf("has a merge conflict marker at line %d", conflict), "resolve the conflict")
	case start[0] == '<':
		return fail("is HTML or XML, not JSON", "name the card itself, which is usually at /"+Path)
	}
	var value any
	// The only other error is a number too large for a float64, and no field of a card is a number.
	if bad := (*json.SyntaxError)(nil); errors.As(json.Unmarshal([]byte(text), &value), &bad) {
		line := 1 + strings.Count(text[:max(bad.Offset-1, 0)], "\n")
		return fail(fmt.Sprintf("is not JSON at line %d: %v", line, bad), "correct the syntax; JSON has no comments or trailing commas")
	}
	doc, ok := value.(object)
	if !ok {
		return fail("is "+describe(value)+", not an object", "give one card, as a JSON object")
	}
	return doc
}

// chooseShape returns the fields that the card must or may have.
func (v *validator) chooseShape(doc object) []field {
	hasURL := doc["url"] != nil && doc["url"] != ""
	interfaces, isList := doc["supportedInterfaces"].([]any)
	unusedList := isList && len(interfaces) == 0 && hasURL
	v.shape10 = doc["supportedInterfaces"] != nil && !unusedList
	v.shape03 = !v.shape10 || hasURL && doc["protocolVersion"] != nil
	_, mentionsURL := doc["url"]
	switch {
	case unusedList:
		v.warn("supportedInterfaces is empty, so 1.0 clients find no endpoint; list one, or remove the field")
	case mentionsURL && !v.shape03:
		v.warn("url is ignored: 0.3 clients need both url and protocolVersion; set both, or remove url")
	}
	if !mentionsURL && !v.shape10 && doc["protocolVersion"] == nil {
		// Nothing says which version was meant, so ask for the current one.
		v.shape03, v.shape10 = false, true
	}
	fields := slices.Clone(commonFields)
	if v.shape03 {
		fields = append(fields, fields03...)
	}
	if v.shape10 {
		fields = append(fields, fields10...)
	}
	return fields
}

func (v *validator) fail(path, message, fix string) {
	if len(v.faults) < maxListed {
		v.faults = append(v.faults, Check{Status: "fail", Field: path, Message: message, Fix: fix})
	}
}

func (v *validator) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); len(v.Warnings) < maxListed && !slices.Contains(v.Warnings, text) {
		v.Warnings = append(v.Warnings, text)
	}
}

// record ends one check, with the faults found since the last or else with a pass.
func (v *validator) record(id, path, passed string) {
	if len(v.faults) == 0 {
		v.Checks = append(v.Checks, Check{ID: id, Status: "pass", Field: path, Message: passed})
	}
	for _, fault := range v.faults {
		fault.ID, v.Valid = id, false
		v.Checks = append(v.Checks, fault)
	}
	v.faults = nil
}

// quote shows a card's text whole or not at all: a caller could not find half of an echoed secret to remove it.
func quote(text string) string {
	if len(text) > maxQuoted {
		return "(a long value)"
	}
	return strconv.Quote(text)
}
