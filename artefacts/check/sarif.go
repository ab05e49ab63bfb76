package check

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
)

// ruleTitles says what each rule asks for. Code scanning shows it as an alert's heading.
var ruleTitles = map[string]string{
	"command":         "A command that an instruction names must be defined",
	"drift":           "A rendered file must agree with its sources",
	"front-matter":    "Front matter must have the form that its host reads",
	"glob":            "A rule's glob must match a file, as its host reads it",
	"hook":            "A hook must have the form that its host reads",
	"import":          "An @import must lead to a file",
	"link":            "A link must lead to a file",
	"mcp-config":      "An MCP configuration must have the form that its host reads",
	"package-manager": "An instruction must name the package manager in use",
	"path":            "A path that an instruction names must exist",
	"persona":         "A persona must have the form that its host reads",
	"secret":          "An instruction or configuration file must hold no secret",
	"size":            "An instruction file must fit its host's size cap",
	"skill":           "A skill must have the form that its host reads",
	"symbol":          "A symbol that an instruction names must be defined",
	"unreadable":      "A file that a check needs must be readable",
}

// The parts of SARIF 2.1.0 that are written, under the standard's own names.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifToolComponent `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifToolComponent struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID              string            `json:"ruleId"`
		RuleIndex           int               `json:"ruleIndex"`
		Level               string            `json:"level"`
		Message             sarifMessage      `json:"message"`
		Locations           [1]sarifLocation  `json:"locations"`
		PartialFingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI       string `json:"uri"`
				URIBaseID string `json:"uriBaseId"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

// SARIF returns the findings as a SARIF 2.1.0 log. It quotes no line of any file.
func SARIF(repo *artefacts.Repo, findings []Finding) []byte {
	out := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	described, seen := []sarifRule{}, map[key]int{}
	for i, e := range Excerpts(repo, findings) {
		f := findings[i]
		index := slices.IndexFunc(described, func(r sarifRule) bool { return r.ID == f.Rule })
		if index < 0 {
			index, described = len(described), append(described, sarifRule{f.Rule, sarifMessage{cmp.Or(ruleTitles[f.Rule], f.Rule)}})
		}
		seen[f.key()]++
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: index, Level: f.Severity, Message: sarifMessage{f.Text()},
			PartialFingerprints: map[string]string{"cortexbuild/v1": artefacts.Digest(fmt.Sprintf("%q %d", f.key(), seen[f.key()]))},
		}
		at := &result.Locations[0].PhysicalLocation
		at.ArtifactLocation.URI, at.ArtifactLocation.URIBaseID = (&url.URL{Path: f.Path}).String(), "%SRCROOT%"
		at.Region = sarifRegion{max(f.Line, 1), e.Start, e.End}
		out.Results = append(out.Results, result)
	}
	out.Tool.Driver = sarifToolComponent{"cortexbuild", artefacts.Version, described}
	return artefacts.EncodeJSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{out}})
}

// Text returns the message with any suggestion, for formats that have one place for both.
func (f Finding) Text() string {
	if f.Suggestion == "" {
		return f.Message
	}
	return f.Message + "\nsuggestion: " + f.Suggestion
}
