package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/guidance"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

const (
	maxInput   = 32 << 20 // bytes; an event holds the tool's whole result
	maxTouched = 50       // files of one tool call; a reply has room for fewer
)

// An event is what any host says of a tool call, or of finishing.
type event struct {
	conversation string // "" if the host named none
	dir          string // that the agent is in
	files        []guidance.Touch
	script       string // what a shell ran,
	scriptDir    string // and where, from dir
	continued    bool   // the agent has already been kept from finishing once
}

// input has the keys of every host. Copilot's are in camel case.
type input struct {
	Session      string          `json:"session_id"`
	CamelSession string          `json:"sessionId"`
	Agent        string          `json:"agent_id"` // a subagent, which sees none of its parent's conversation
	Dir          string          `json:"cwd"`
	Tool         string          `json:"tool_name"`
	CamelTool    string          `json:"toolName"`
	Args         json.RawMessage `json:"tool_input"`
	CamelArgs    json.RawMessage `json:"toolArgs"`
	Continued    bool            `json:"stop_hook_active"`
}

// The names of a tool's arguments, in any host.
var (
	pathKeys = []string{"file_path", "filePath", "path", "notebook_path"}
	textKeys = []string{"command", "patchText", "patch", "input"}
	dirKeys  = []string{"workdir", "dir_path"}
)

func readEvent(r io.Reader) (event, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxInput+1))
	switch {
	case err != nil:
		return event{}, err
	case len(content) > maxInput:
		return event{}, fmt.Errorf("the event is over %d MiB", maxInput>>20)
	}
	var in input
	if json.Unmarshal([]byte(artefacts.RawText(content)), &in) != nil {
		return event{}, errors.New("the event is not the JSON that a host sends")
	}
	e := event{conversation: cmp.Or(in.Session, in.CamelSession) + in.Agent, dir: in.Dir, continued: in.Continued}
	if in.Args == nil {
		in.Args = in.CamelArgs
	}
	tool, args := cmp.Or(in.Tool, in.CamelTool), argumentsOf(in.Args)
	ability := hosts.AbilitiesOf([]string{strings.ToLower(tool)})
	if name := args.first(pathKeys); name != "" {
		e.files = append(e.files, guidance.Touch{Path: name, By: tool, Written: ability == hosts.Edit})
	}
	if ability == hosts.Shell {
		e.script, e.scriptDir = args.first(textKeys), args.first(dirKeys)
	}
	e.files = append(e.files, patched(args.first(textKeys))...)
	return e, nil
}

type arguments map[string]json.RawMessage

// argumentsOf reads an object, a string that holds one, or any other string as the tool's text.
func argumentsOf(raw json.RawMessage) (args arguments) {
	var text string
	if json.Unmarshal(raw, &args) == nil || json.Unmarshal(raw, &text) != nil || json.Unmarshal([]byte(text), &args) == nil {
		return args
	}
	return arguments{textKeys[0]: raw}
}

// first returns the first of the keys that holds some text.
func (a arguments) first(keys []string) (text string) {
	for _, key := range keys {
		if json.Unmarshal(a[key], &text); text != "" {
			break
		}
	}
	return text
}

// patched returns the files in a text for apply_patch, which a shell may have been given too.
func patched(text string) (files []guidance.Touch) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		action, name, _ := strings.Cut(line[len("*** "):], ":")
		name = strings.TrimSpace(name)
		if name != "" && slices.Contains([]string{"Add File", "Update File", "Delete File", "Move to"}, action) {
			files = append(files, guidance.Touch{Path: name, By: "apply_patch", Written: true})
		}
	}
	return files
}
