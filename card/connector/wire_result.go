//go:build !offline

package connector

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// snapshot is what one reply or event says about a task, whatever the version.
type snapshot struct {
	TaskID, ContextID string
	State             string // one of taskStates, or "" if the event has none
	Message           *message
	Artifacts         []artifact
	Direct            bool // a bare Message, with no task
}

// message is the agent's words. Data and file parts appear in Text as JSON.
type message struct{ ID, Text string }

// artifact is something that a task made or, with Append, more of it.
type artifact struct {
	ID     string            `json:"id,omitempty"`
	Name   string            `json:"name,omitempty"`
	Text   string            `json:"text,omitempty"`
	Data   []json.RawMessage `json:"data,omitempty"`
	Files  []file            `json:"files,omitempty"`
	Append bool              `json:"-"`
}

// file describes a file part. A URL is never fetched, and inline content is kept only if it is text.
type file struct {
	Name      string `json:"name,omitempty"`
	MediaType string `json:"media_type,omitempty"`
	URL       string `json:"url,omitempty"`
	Size      int    `json:"size,omitempty"`
	Text      string `json:"text,omitempty"`
}

var taskStates = []string{"submitted", "working", "input-required", "auth-required", "completed", "canceled", "failed", "rejected", "unknown"}

// The wire types hold the fields of both versions, whose names never clash.
type (
	wireResponse struct {
		Version string          `json:"jsonrpc"`
		Result  json.RawMessage `json:"result"`
		Error   *rpcError       `json:"error"`
	}
	// wireResult is a task, a message, an update, or 1.0's wrapper around one.
	wireResult struct {
		wireMessage
		ID     string `json:"id"`
		Status *struct {
			State   string       `json:"state"`
			Message *wireMessage `json:"message"`
		} `json:"status"`
		Artifacts []wireArtifact `json:"artifacts"`
		Artifact  *wireArtifact  `json:"artifact"`
		Append    bool           `json:"append"`

		Task           *wireResult `json:"task"`
		Message        *wireResult `json:"message"`
		StatusUpdate   *wireResult `json:"statusUpdate"`
		ArtifactUpdate *wireResult `json:"artifactUpdate"`
	}
	wireMessage struct {
		Kind      string     `json:"kind,omitempty"`
		MessageID string     `json:"messageId"`
		Role      string     `json:"role"`
		TaskID    string     `json:"taskId,omitempty"`
		ContextID string     `json:"contextId,omitempty"`
		Parts     []wirePart `json:"parts"`
	}
	wireArtifact struct {
		ArtifactID string     `json:"artifactId"`
		Name       string     `json:"name"`
		Parts      []wirePart `json:"parts"`
	}
	wirePart struct {
		Kind      string                                      `json:"kind,omitempty"`
		Text      *string                                     `json:"text,omitempty"`
		Data      json.RawMessage                             `json:"data,omitempty"`
		File      struct{ Bytes, URI, MimeType, Name string } `json:"file,omitzero"`
		Raw       string                                      `json:"raw,omitempty"`
		URL       string                                      `json:"url,omitempty"`
		MediaType string                                      `json:"mediaType,omitempty"`
		Filename  string                                      `json:"filename,omitempty"`
	}
)

// isResponse tells a JSON-RPC response from a gateway's own JSON error page.
func isResponse(body []byte) bool {
	var response wireResponse
	return json.Unmarshal(body, &response) == nil && response.Version == "2.0" && (response.Result != nil || response.Error != nil)
}

// readResult turns one JSON-RPC response into a snapshot that is free of the bearer.
func (s *secret) readResult(body []byte) (snapshot, error) {
	var response wireResponse
	if json.Unmarshal(body, &response) != nil || response.Result == nil && response.Error == nil {
		return snapshot{}, errors.New("the agent's reply is not a JSON-RPC response")
	}
	if response.Error != nil {
		return snapshot{}, &rpcError{response.Error.Code, s.scrub(response.Error.Message)}
	}
	var outer wireResult
	if err := json.Unmarshal(response.Result, &outer); err != nil {
		return snapshot{}, fmt.Errorf("the agent's result is not valid A2A: %w", err)
	}
	result := cmp.Or(outer.Task, outer.Message, outer.StatusUpdate, outer.ArtifactUpdate, &outer)
	taskID, taskErr := s.safeID(cmp.Or(result.TaskID, result.ID))
	contextID, contextErr := s.safeID(result.ContextID)
	if err := cmp.Or(taskErr, contextErr); err != nil {
		return snapshot{}, err
	}
	snap := snapshot{TaskID: taskID, ContextID: contextID}
	var texts []*string
	said := &result.wireMessage
	switch {
	case result.Status != nil:
		snap.State, said = stateName(result.Status.State), result.Status.Message
	case result.Artifact != nil:
		result.Artifacts, said = []wireArtifact{*result.Artifact}, nil
	case result.Parts != nil || result.MessageID != "":
		snap.Direct = true
	default:
		return snapshot{}, errors.New("the agent's result is not a task, a message or an update")
	}
	if said != nil {
		snap.Message = &message{ID: s.alias(said.MessageID), Text: s.readParts(said.Parts, "\n").asText()}
		texts = append(texts, &snap.Message.Text)
	}
	snap.Artifacts = slices.Grow(snap.Artifacts, len(result.Artifacts)) // so that the pointers in texts stay good
	for i, made := range result.Artifacts {
		// An artifact's parts are often the chunks of a stream, so nothing goes between them.
		a := s.readParts(made.Parts, "")
		a.ID, a.Name, a.Append = s.alias(made.ArtifactID), s.scrub(made.Name), result.Append
		snap.Artifacts = append(snap.Artifacts, a)
		texts = append(texts, &snap.Artifacts[i].Text)
	}
	s.scrubAcross(texts...)
	return snap, nil
}

// stateName gives either version's state its 0.3 spelling.
func stateName(state string) string {
	state = strings.ToLower(strings.TrimPrefix(state, "TASK_STATE_"))
	state = strings.NewReplacer("_", "-", "cancelled", "canceled").Replace(state)
	if !slices.Contains(taskStates, state) {
		return "unknown"
	}
	return state
}

// readParts sorts parts by kind. The caller scrubs Text, together with its neighbours.
func (s *secret) readParts(parts []wirePart, separator string) (a artifact) {
	var texts []string
	for _, p := range parts {
		switch {
		case p.Text != nil:
			texts = append(texts, *p.Text)
		case p.Data != nil && string(p.Data) != "null":
			a.Data = append(a.Data, s.scrubJSON(p.Data))
		default:
			content := decodeBytes(cmp.Or(p.Raw, p.File.Bytes))
			f := file{
				Name: s.scrub(cmp.Or(p.Filename, p.File.Name)), MediaType: s.scrub(cmp.Or(p.MediaType, p.File.MimeType)),
				URL: s.scrub(cmp.Or(p.URL, p.File.URI)), Size: len(content),
			}
			if utf8.Valid(content) && !bytes.ContainsRune(content, 0) {
				f.Text = s.scrub(string(content))
			}
			if f != (file{}) {
				a.Files = append(a.Files, f)
			}
		}
	}
	a.Text = strings.Join(texts, separator)
	return a
}

// decodeBytes reads base64 in either alphabet, padded or not, as ProtoJSON allows.
func decodeBytes(text string) []byte {
	content, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
	if err != nil {
		return nil
	}
	return content
}

// asText is the text, then a line of JSON for each other part.
func (a artifact) asText() string {
	var lines []string
	if a.Text != "" {
		lines = append(lines, a.Text)
	}
	for _, data := range a.Data {
		lines = append(lines, string(data))
	}
	for _, f := range a.Files {
		line, _ := json.Marshal(f) // strings and a number cannot fail
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}
