//go:build !offline

package connector

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cortexbuild.local/cortexbuild/card"
)

const (
	redacted = "[redacted]"
	// minEncoded is the shortest base64 that is looked for. Anything shorter turns up in ordinary text.
	minEncoded = 8
	// maxAliasBytes bounds the ids that are remembered for realID, as an agent may send a new one in every event.
	maxAliasBytes = 1 << 20
)

// secret holds the bearer, and removes it from whatever the agent says.
type secret struct {
	bearer string
	echo   *regexp.Regexp // nil without a bearer
	seed   maphash.Seed

	mu         sync.Mutex        // guards the rest
	realIDs    map[string]string // alias to id, for task and context ids that hold the bearer
	aliasBytes int               // the size of those keys and values
}

func newSecret(bearer string) (*secret, error) {
	s := &secret{bearer: strings.TrimPrefix(strings.TrimSpace(bearer), "Bearer "), seed: maphash.MakeSeed(), realIDs: map[string]string{}}
	if len(s.bearer) > maxBearerBytes {
		return nil, fmt.Errorf("the bearer is longer than the limit of %d bytes; give the token alone", maxBearerBytes)
	}
	if strings.ContainsFunc(s.bearer, func(c rune) bool { return c < ' ' || c > '~' }) {
		return nil, errors.New("the bearer holds a line break or a character outside ASCII; give the token alone")
	}
	if s.bearer != "" {
		var patterns []string
		for _, form := range append([]string{s.bearer}, base64Forms(s.bearer)...) {
			patterns = append(patterns, spellings(form))
		}
		s.echo = regexp.MustCompile(strings.Join(patterns, "|"))
	}
	return s, nil
}

// spellings returns a pattern for text, in which each character may be as it is or escaped for
// JSON (to any depth) or a URL, with white space between where text was wrapped or joined.
func spellings(text string) string {
	var each []string
	for _, c := range text {
		escapes := ""
		if strings.ContainsRune(`"\/`, c) {
			escapes = `\\*`
		}
		each = append(each, fmt.Sprintf(`(?:\\+u00(?i:%02x)|%%(?i:%02[1]x)|%s\x%02[1]x)`, c, escapes))
	}
	return strings.Join(each, `\s*`)
}

// base64Forms returns what the base64 of any text that holds the bearer must hold. That depends on the alphabet,
// and on where in a group of three bytes the bearer begins. A character shared with a neighbour is left out.
func base64Forms(bearer string) (forms []string) {
	for before := range 3 {
		text := append(make([]byte, before), bearer...)
		first, end := (8*before+5)/6, 8*len(text)/6
		for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			if form := alphabet.EncodeToString(text)[first:end]; len(form) >= minEncoded {
				forms = append(forms, form)
			}
		}
	}
	return slices.Compact(forms)
}

// scrub returns text without the bearer.
func (s *secret) scrub(text string) string {
	s.scrubAcross(&text)
	return text
}

// scrubAcross removes the bearer from texts, even where it runs from one into the next.
func (s *secret) scrubAcross(texts ...*string) {
	if s.echo == nil {
		return
	}
	var joined strings.Builder
	for _, text := range texts {
		joined.WriteString(*text)
	}
	all := joined.String()
	matches := s.echo.FindAllStringIndex(all, -1)
	at := 0
	for _, text := range texts {
		var clean strings.Builder
		end := at + len(*text)
		for at < end && len(matches) > 0 && matches[0][0] < end {
			clean.WriteString(all[at:max(at, matches[0][0])] + redacted)
			if at = min(end, matches[0][1]); at == matches[0][1] {
				matches = matches[1:]
			}
		}
		*text, at = clean.String()+all[at:end], end
	}
}

// scrubJSON returns valid JSON on one line, without the bearer. If cutting the
// bearer out breaks the syntax, the result is a string holding what is left.
func (s *secret) scrubJSON(value json.RawMessage) json.RawMessage {
	var compact bytes.Buffer
	json.Compact(&compact, value) // the decoder has already checked it
	clean := s.scrub(compact.String())
	if json.Valid([]byte(clean)) {
		return json.RawMessage(clean)
	}
	quoted, _ := json.Marshal(clean)
	return quoted
}

// scrubError drops an error's chain only if its text holds the bearer.
func (s *secret) scrubError(err error) error {
	var refusal *rpcError // scrubbed when it was read
	if err == nil || errors.As(err, &refusal) {
		return err
	}
	if clean := s.scrub(err.Error()); clean != err.Error() {
		return errors.New(clean)
	}
	return err
}

// scrubReport leaves Endpoints alone: they are for dialling, and never shown.
func (s *secret) scrubReport(report *card.Report) {
	report.Name = s.scrub(report.Name)
	for i, c := range report.Checks {
		c.Field, c.Message, c.Fix = s.scrub(c.Field), s.scrub(c.Message), s.scrub(c.Fix)
		report.Checks[i] = c
	}
	for _, list := range [][]string{report.Warnings, report.Obstacles, report.ProtocolVersions} {
		for i := range list {
			list[i] = s.scrub(list[i])
		}
	}
}

// alias scrubs an id, and keeps distinct ids distinct.
func (s *secret) alias(id string) string {
	if clean := s.scrub(id); clean != id {
		return fmt.Sprintf("%s-%x", clean, maphash.String(s.seed, id))
	}
	return id
}

// safeID is alias for an id that must go back to the agent, by way of realID.
func (s *secret) safeID(id string) (string, error) {
	alias := s.alias(id)
	s.mu.Lock()
	defer s.mu.Unlock()
	if alias == id || s.realIDs[alias] == id {
		return alias, nil
	}
	size := s.aliasBytes + len(alias) + len(id)
	if size > maxAliasBytes {
		return "", tooLarge("set of ids that hold the bearer", maxAliasBytes)
	}
	s.realIDs[alias], s.aliasBytes = id, size
	return alias, nil
}

func (s *secret) realID(alias string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.realIDs[alias], alias)
}
