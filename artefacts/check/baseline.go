package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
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

// parseBaseline reads a stored Baseline, or the check's own JSON output, which has no format.
func parseBaseline(name, text string) (*Baseline, error) {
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
// An entry follows its text to another file, as when that is renamed or init makes a source of it.
func (b *Baseline) Filter(repo *artefacts.Repo, findings []Finding) (fresh []Finding, unused int) {
	accepted, found, inAnyFile := map[key]int{}, map[key]int{}, map[key][]key{}
	for _, f := range findings {
		if found[f.key()]++; found[f.key()] == 1 {
			inAnyFile[f.key().placeless()] = append(inAnyFile[f.key().placeless()], f.key())
		}
	}
	rendered := sync.OnceValue(func() map[string][]string { return rules.Rendered(repo) })
	for _, k := range b.Findings {
		matches := []key{k}
		if found[k] == 0 {
			matches = inAnyFile[k.placeless()]
		}
		if found[k] == 0 && len(matches) > 0 {
			text, err := repo.ReadText(k.Path)
			isGone := err != nil || rendered()[k.Path] != nil
			// The subject of a fault of form is a key or a kind, which any file may have.
			isReference := slices.Contains(referenceRules, k.Rule)
			if !isGone && (!isReference || strings.Contains(text, k.Subject)) {
				matches = nil
			}
		}
		if len(matches) == 0 {
			unused++
		}
		for _, match := range matches {
			accepted[match]++
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		k := f.key()
		return accepted[k] > 0 && (!k.counted() || found[k] <= accepted[k])
	}), unused
}

// referenceRules are those whose subject is a piece of an instruction's text.
var referenceRules = strings.Fields("agent command glob import link package-manager path symbol version")

// placeless returns what is left of a key when its file has another name.
func (k key) placeless() key {
	if k.Subject == k.Path {
		k.Subject = ""
	}
	return key{Rule: k.Rule, Subject: k.Subject}
}
