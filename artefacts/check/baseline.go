package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// A Baseline is the findings that a repository has accepted for now, as its file holds them.
type Baseline struct {
	Format   int   `json:"format"`
	Findings []key `json:"findings"`
}

// A key names a finding without its line, so that it survives edits elsewhere in the file.
type key struct {
	Rule    string `json:"rule"`
	Path    string `json:"path"`
	Subject string `json:"subject"`
}

func (f Finding) key() key { return key{f.Rule, f.Path, f.Subject} }

// counted reports whether each occurrence needs an entry of its own. A secret's
// subject is only its kind, and an old token must not excuse a new one.
func (k key) counted() bool { return k.Rule == "secret" }

// NewBaseline accepts the findings. Their order and their lines make no difference to it.
func NewBaseline(findings []Finding) *Baseline {
	keys := []key{}
	for _, f := range findings {
		keys = append(keys, f.key())
	}
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Subject, b.Subject))
	})
	return &Baseline{1, slices.CompactFunc(keys, func(a, b key) bool { return a == b && !a.counted() })}
}

// ParseBaseline reads a stored Baseline, or the check's own JSON output, which has no format.
func ParseBaseline(name, text string) (*Baseline, error) {
	const remedy = `make one with "cortexbuild check --write-baseline FILE"`
	b := &Baseline{}
	if json.Unmarshal([]byte(text), b) != nil || b.Format != 0 {
		if err := artefacts.DecodeJSON(name, text, remedy, b); err != nil {
			return nil, err
		}
	}
	if b.Findings == nil || slices.ContainsFunc(b.Findings, func(k key) bool { return k.Rule == "" || k.Path == "" }) {
		return nil, &artefacts.Error{Path: name, Line: 1, Cause: `is not a baseline, which lists "findings", each with a "rule" and a "path"`, Remedy: remedy}
	}
	return b, nil
}

// Filter returns the findings that b does not accept, and how many of its entries match none.
func (b *Baseline) Filter(findings []Finding) (fresh []Finding, unused int) {
	accepted, found := map[key]int{}, map[key]int{}
	for _, f := range findings {
		found[f.key()]++
	}
	for _, k := range b.Findings {
		if accepted[k]++; found[k] == 0 {
			unused++
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		k := f.key()
		return accepted[k] > 0 && (!k.counted() || found[k] <= accepted[k])
	}), unused
}
