package wiring

import (
	"bytes"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/hosts"
)

var hookFiles = []string{
	"", "{}", "{\n}\n", "// mine\n", `{"hooks":{}}`, "\uFEFF{\r\n\t\"model\": \"a\", // why\r\n\t\"hooks\": {\r\n\t}\r\n}\r\n",
	`{"hooks": {"Stop": [], "PostToolUse": [ /* none */ ]}}`, "{\"hooks\": {\"Stop\": [ // none\n]}}",
	"{\n  \"hooks\": {\n    \"PostToolUse\": [\n      {\"hooks\": [{\"command\": \"fmt\"}]} // mine\n    ],\n    \"Stop\": [{}, {},]\n  }\n}\n",
}

// hookRoundTrip installs and uninstalls, which must give back every byte. It reports whether the file could be edited.
func hookRoundTrip(t *testing.T, h Hook, content []byte) bool {
	c, err := h.file().Decode("f", content)
	if err != nil || runsHook(c.tree) {
		return false
	}
	with, err := h.with(c)
	if err != nil {
		return false
	}
	for _, event := range h.events() {
		if list := with.Servers().Get(event).Each(); h.Events.Form != hosts.Plugin && !runsHook(list[len(list)-1]) {
			t.Errorf("%s is not last for %s in:\n%s", hookRun, event, with.text)
		}
	}
	if again, _ := h.with(with); again.text != with.text {
		t.Errorf("a second install changed:\n%s", with.text)
	}
	without, err := h.without(with)
	if err != nil || !bytes.Equal(without.Bytes(), content) || without.exists != c.exists {
		t.Errorf("%q became %q and then %q: %v", content, with.text, without.text, err)
	}
	return true
}

func TestHookKeepsEveryOtherByte(t *testing.T) {
	for _, host := range hosts.Hooked() {
		h := Hook{host}
		if !hookRoundTrip(t, h, nil) {
			t.Errorf("%s: no new file", h.Name)
		}
		for _, text := range hookFiles {
			if edited := hookRoundTrip(t, h, []byte(text)); edited == (h.Events.Form == hosts.Plugin) {
				t.Errorf("%s: edited is %v for %q", h.Name, edited, text)
			}
		}
	}
}

func FuzzHookRoundTrip(f *testing.F) {
	for _, text := range hookFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { hookRoundTrip(t, Hook{hosts.Get("codex")}, []byte(text)) })
}

func TestUninstallLeavesWhatPeopleAdded(t *testing.T) {
	const ours, theirs = `{"command": "cortexbuild hook run --host claude"}`, `{"command": "fmt"}`
	h := Hook{hosts.Get("claude")}
	for _, list := range []string{`[{"hooks": [OURS, THEIRS]}]`, `[{"hooks": [THEIRS, OURS]}]`, `[{"hooks": [OURS]}, {"hooks": [THEIRS]}]`} {
		c, _ := h.file().Decode("f", []byte(`{"hooks": {"Stop": `+strings.NewReplacer("OURS", ours, "THEIRS", theirs).Replace(list)+"}}"))
		c, err := h.without(c)
		if got := strings.ReplaceAll(c.text, " ", ""); err != nil || got != `{"hooks":{"Stop":[{"hooks":[{"command":"fmt"}]}]}}` {
			t.Errorf("%s left %s: %v", list, c.text, err)
		}
	}
}
