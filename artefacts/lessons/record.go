package lessons

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/artefacts"
)

// The types of record.
const (
	Miss       = "miss"
	Decision   = "decision"
	Rejection  = "rejection"
	Prevention = "prevention"
	Core       = "core" // a distilled learning

	retirement = "retirement"
)

const (
	schemaVersion = "1.0"
	// cma compares times as text, so there are always six decimals.
	timeLayout = "2006-01-02T15:04:05.000000Z"
)

// Record is one line of a store. It encodes to JSON as it was stored, with any
// fields unknown here, and without Path and Line.
type Record struct {
	SchemaVersion string `json:"schema_version,omitempty"`
	Type          string `json:"type,omitempty"`
	ID            string `json:"id,omitempty"`
	Timestamp     string `json:"timestamp,omitempty"`
	Description   string `json:"description,omitempty"`
	Scope         string `json:"scope,omitempty"`
	Surface       string `json:"surface,omitempty"` // the area of work
	FM            string `json:"fm,omitempty"`      // the failure mode, an opaque tag
	Files         string `json:"files,omitempty"`   // separated by commas
	Excerpt       string `json:"excerpt,omitempty"`
	Intended      string `json:"intended,omitempty"`
	Corrected     string `json:"corrected,omitempty"`
	AppliesWhen   string `json:"applies_when,omitempty"`
	RevisitWhen   string `json:"revisit_when,omitempty"`
	MissID        string `json:"miss_id,omitempty"`
	WarningID     string `json:"warning_id,omitempty"`
	Retires       string `json:"retires,omitempty"`
	Pattern       string `json:"pattern,omitempty"`

	Path string `json:"-"` // from the repository's root, or under the folder given to For
	Line int    `json:"-"`

	at       time.Time                  // zero if Timestamp is not a time
	keywords []string                   // of a decision's AppliesWhen
	shown    []shown                    // of a surface event
	extra    map[string]json.RawMessage // what the fields above cannot give back
}

type field struct {
	key   string
	value *string
}

// fields lists the known fields in the order that cma writes them.
func (r *Record) fields() []field {
	return []field{
		{"schema_version", &r.SchemaVersion}, {"type", &r.Type}, {"id", &r.ID}, {"timestamp", &r.Timestamp},
		{"description", &r.Description}, {"scope", &r.Scope}, {"surface", &r.Surface}, {"fm", &r.FM},
		{"files", &r.Files}, {"excerpt", &r.Excerpt}, {"intended", &r.Intended}, {"corrected", &r.Corrected},
		{"applies_when", &r.AppliesWhen}, {"revisit_when", &r.RevisitWhen}, {"miss_id", &r.MissID},
		{"warning_id", &r.WarningID}, {"retires", &r.Retires}, {"pattern", &r.Pattern},
	}
}

// parseRecord returns nil for a damaged line. It goes through a map because a
// struct would take an unknown "Type" for "type".
func parseRecord(line []byte) *Record {
	var members map[string]json.RawMessage
	if !utf8.Valid(line) || json.Unmarshal(line, &members) != nil || len(members) == 0 {
		return nil
	}
	r := &Record{}
	for _, f := range r.fields() {
		if raw, ok := members[f.key]; ok && json.Unmarshal(raw, f.value) == nil && *f.value != "" {
			delete(members, f.key)
		}
	}
	if len(members) > 0 {
		r.extra = members
		var files []string
		if json.Unmarshal(members["files"], &files) == nil {
			r.Files = strings.Join(files, ",")
		}
		json.Unmarshal(members["matched"], &r.shown) // entries of another shape show nothing
	}
	r.Type = strings.ToLower(strings.TrimSpace(r.Type))
	r.at = parseTime(r.Timestamp)
	if r.Type == Decision {
		r.keywords = keywordsOf(r.AppliesWhen)
	}
	return r
}

func keywordsOf(appliesWhen string) []string {
	return strings.Fields(strings.ReplaceAll(strings.ToLower(appliesWhen), ",", " "))
}

// isNewer reports whether a later release wrote the record, in a form that this one may misread.
func (r *Record) isNewer() bool {
	major, _, _ := strings.Cut(r.SchemaVersion, ".")
	v, _ := strconv.Atoi(major)
	return v > 1
}

// parseTime also takes the forms of ISO 8601 that scripts write. No zone means UTC.
func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return at
		}
	}
	return time.Time{}
}

// MarshalJSON gives the known fields in cma's order, then the others by name.
func (r Record) MarshalJSON() ([]byte, error) {
	var members []string
	for _, f := range r.fields() {
		if *f.value != "" && r.extra[f.key] == nil {
			members = append(members, quote(f.key)+": "+quote(*f.value))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.extra)) {
		members = append(members, quote(key)+": "+string(r.extra[key]))
	}
	return []byte("{" + strings.Join(members, ", ") + "}"), nil
}

// MapHiddenStrings does for the fields unknown here what artefacts.MapStrings does for the others.
func (r *Record) MapHiddenStrings(f func(string) string) {
	r.extra = maps.Clone(r.extra)
	for key, raw := range r.extra {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		decoder.Decode(&value) // it was checked when its line was read
		if mapped := artefacts.MapStrings(value, f); !reflect.DeepEqual(mapped, value) {
			r.extra[key] = artefacts.EncodeJSON(mapped)
		}
	}
}

// quote writes a JSON string in ASCII, which cma can read in any locale.
func quote(text string) string {
	var out []byte
	for _, c := range strings.TrimSpace(string(artefacts.EncodeJSON(text))) {
		if c < 0x7f {
			out = append(out, byte(c))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return string(out)
}
