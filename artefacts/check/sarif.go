package check

import (
	"fmt"
	"net/url"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
)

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
		FullDescription  sarifMessage `json:"fullDescription"`
		Help             sarifMessage `json:"help"`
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
	prefix := ClonePrefix(repo)
	described, seen := []sarifRule{}, map[key]int{}
	for i, e := range Excerpts(repo, findings) {
		f := findings[i]
		index := slices.IndexFunc(described, func(r sarifRule) bool { return r.ID == f.Rule })
		if index < 0 {
			r := ruleNamed(f.Rule)
			index = len(described)
			described = append(described, sarifRule{f.Rule, sarifMessage{r.title}, sarifMessage{r.title + ". " + r.help}, sarifMessage{r.help}})
		}
		seen[f.key()]++
		result := sarifResult{
			RuleID: f.Rule, RuleIndex: index, Level: f.Severity, Message: sarifMessage{f.Text()},
			PartialFingerprints: map[string]string{"cortexbuild/v1": artefacts.Digest(fmt.Sprintf("%q %d", f.key(), seen[f.key()]))},
		}
		at := &result.Locations[0].PhysicalLocation
		at.ArtifactLocation.URI, at.ArtifactLocation.URIBaseID = (&url.URL{Path: prefix + f.Path}).String(), "%SRCROOT%"
		at.Region = sarifRegion{max(f.Line, 1), e.Start, e.End}
		out.Results = append(out.Results, result)
	}
	out.Tool.Driver = sarifToolComponent{"cortexbuild", artefacts.Version, described}
	return artefacts.EncodeJSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{out}})
}

// ClonePrefix returns what to put before a finding's path to name it from the top of the clone, as GitHub does.
func ClonePrefix(repo *artefacts.Repo) string {
	clone, _, _ := repo.Git() // Walk reports a damaged one
	if clone == nil {
		return ""
	}
	defer clone.Close()
	return clone.Prefix
}

// Text returns the message with any commit and suggestion, for formats that have one place for all.
func (f Finding) Text() string {
	text := f.Message
	if f.Commit != "" {
		text += "\nsince commit " + f.Commit
	}
	if f.Suggestion != "" {
		text += "\nsuggestion: " + f.Suggestion
	}
	return text
}
