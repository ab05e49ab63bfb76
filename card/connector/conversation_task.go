//go:build !offline

package connector

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// What is kept of one task's artifacts, so that a server full of conversations stays small.
const (
	maxArtifacts     = 32
	maxArtifactBytes = 1 << 20
	keptLabel        = maxLabel + 2*sha256.Size // an artifact's id or name
	partBytes        = 72                       // the memory that a part takes even if it holds no text
)

// What is kept of the messages of one turn. An agent may stream its answer a word at a time.
const (
	maxMessages     = 4096
	maxMessageBytes = 256 << 10
)

// A task is what the agent's replies have told us so far.
type task struct {
	id, contextID string
	state         string
	said          message // the latest status message
	artifacts     []artifact
	overflow      bool // some artifact's text was not kept

	heard    bool     // the agent has sent something since our last message
	answered *message // the question that our last message answered, until the task is seen to move on
	aside    string   // a bare message since our last; it says nothing of the task's state
	checked  bool     // the state has been read since that message

	messages     []message // all that the agent has said since our last message, oldest first
	messageBytes int
	lostMessages bool // the oldest were dropped
}

// expect notes that a message is on its way.
func (t *task) expect() {
	t.heard, t.aside, t.checked = false, "", false
	t.messages, t.messageBytes, t.lostMessages = nil, 0, false
	if question := t.said; phaseAfter[t.state] == phaseTurn {
		t.answered = &question
	}
}

// phase says what the task means for the conversation.
func (t *task) phase() phase {
	if t.stale() && !t.checked {
		return phaseWaiting
	}
	return cmp.Or(phaseAfter[t.state], phaseWaiting)
}

// stale reports a question that has been answered. Some servers repeat the stored task before they take up
// a reply, so a question is new only if it differs from the answered one, or the task ran in between.
func (t *task) stale() bool {
	return phaseAfter[t.state] == phaseTurn && t.answered != nil && (t.said == *t.answered || t.said == message{})
}

// latestText returns the agent's latest message, unless that is the answered question.
func (t *task) latestText() string {
	if t.stale() {
		return t.aside
	}
	return cmp.Or(t.said.Text, t.aside)
}

// apply takes in one reply or event, and reports whether it moved us to another task.
func (t *task) apply(s snapshot) (moved bool) {
	t.heard, t.contextID = true, cmp.Or(s.ContextID, t.contextID)
	t.record(s.Message)
	if s.Direct {
		t.aside, t.checked = s.Message.Text, false
		if t.id == "" {
			t.state = "completed" // an agent that keeps no task answers with a bare message
		}
		return false
	}
	moved = t.id != "" && s.TaskID != "" && s.TaskID != t.id
	if moved {
		t.state, t.said, t.answered = "", message{}, nil
	}
	t.id = cmp.Or(s.TaskID, t.id)
	if s.State != "" {
		t.state, t.said, t.checked = s.State, *cmp.Or(s.Message, &message{}), t.aside != ""
	}
	if t.state == "submitted" || t.state == "working" {
		t.answered = nil
	}
	for _, a := range s.Artifacts {
		t.keep(a)
	}
	return moved
}

// record keeps a message, unless it is one that the agent repeats with the task's state.
func (t *task) record(m *message) {
	if m == nil || m.Text == "" || *m == t.said {
		return
	}
	t.messages, t.messageBytes = append(t.messages, *m), t.messageBytes+len(m.ID)+len(m.Text)
	for len(t.messages) > maxMessages || t.messageBytes > maxMessageBytes {
		t.messageBytes -= len(t.messages[0].ID) + len(t.messages[0].Text)
		t.messages, t.lostMessages = t.messages[1:], true
	}
}

// texts returns what the agent has said in this turn.
func (t *task) texts() (texts []string) {
	for _, m := range t.messages {
		texts = append(texts, m.Text)
	}
	return texts
}

// keep adds, replaces or extends an artifact, within the limits.
func (t *task) keep(a artifact) {
	a.ID, a.Name = shorten(a.ID), shorten(a.Name)
	i := slices.IndexFunc(t.artifacts, func(old artifact) bool {
		// Without ids, only its content tells an artifact that each poll repeats from a new one.
		return old.ID == a.ID && (a.ID != "" || a.Append || old.asText() == a.asText())
	})
	if i < 0 && len(t.artifacts) == maxArtifacts {
		t.overflow = true
		return
	} else if i < 0 {
		i, t.artifacts = len(t.artifacts), append(t.artifacts, artifact{})
	}
	old := t.artifacts[i]
	if a.Append {
		a.Name, a.Text = cmp.Or(old.Name, a.Name), old.Text+a.Text
		a.Data, a.Files = append(old.Data, a.Data...), append(old.Files, a.Files...)
	}
	// Room is set aside for every id and name, so that an artifact is listed even if its parts are dropped.
	room := maxArtifactBytes - maxArtifacts*2*keptLabel + old.size()
	for _, other := range t.artifacts {
		room -= other.size()
	}
	if a.size() > room {
		text := a.asText()
		a, t.overflow = artifact{ID: a.ID, Name: a.Name, Text: text[:min(room, len(text))]}, true
	}
	a.Text = strings.Clone(a.Text) // a slice of a longer text would keep all of that in memory
	t.artifacts[i] = a
}

// shorten keeps as much of a label as is ever shown, and keeps distinct labels distinct.
func shorten(label string) string {
	if len(label) <= keptLabel {
		return label
	}
	return fmt.Sprintf("%s%x", label[:maxLabel], sha256.Sum256([]byte(label)))
}

// size counts the bytes of an artifact's parts.
func (a artifact) size() int {
	n := len(a.Text) + partBytes*(len(a.Data)+len(a.Files))
	for _, data := range a.Data {
		n += len(data)
	}
	for _, f := range a.Files {
		n += len(f.Name) + len(f.MediaType) + len(f.URL) + len(f.Text)
	}
	return n
}
