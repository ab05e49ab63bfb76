package card

import (
	"encoding/json"
	"errors"
	"io/fs"
	"reflect"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Path is where A2A clients look for a card, from the root of the repository or of a site.
const Path = ".well-known/agent-card.json"

// Write stores the card at Path. It replaces an earlier card of ours, but not another
// agent's, nor one to which someone has added fields.
func (c *Card) Write(w *artefacts.Writer) error {
	text, err := w.ReadText(Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var old Card
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	ours := json.Valid([]byte(text)) && decoder.Decode(&old) == nil && old.Name == agentName
	switch {
	case ours && reflect.DeepEqual(&old, c):
		return nil // so that a formatter's work is not undone
	case ours, strings.TrimSpace(text) == "", artefacts.ConflictLine(text) > 0 && strings.Contains(text, `"name": "`+agentName+`"`):
		return w.Replace(Path, artefacts.EncodeJSON(c))
	}
	return &artefacts.Error{
		Path:   Path,
		Cause:  "holds another agent's card, fields that were added by hand, or damaged JSON",
		Remedy: `move it away, or leave out --write and merge what "cortexbuild a2a card" prints`,
	}
}
