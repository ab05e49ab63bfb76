package remediate

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestUndoPassesOverARecordThatGitTracks(t *testing.T) {
	planted := `{"format": 1, "files": [{"path": "CLAUDE.md", "before": "eA=="}]}`
	w := open(t, "-- AGENTS.md --\n"+stale+"-- "+recordPath(1)+" --\n"+planted)
	fixture.Git(t, w.Dir(), "init -q")
	fixture.Git(t, w.Dir(), "add .")
	must(Apply(w, planIDs(w)))
	must(Undo(w))
	if _, err := Undo(w); err == nil || !strings.Contains(err.Error(), "nothing to undo") || w.Exists("CLAUDE.md") {
		t.Errorf("got %v", err)
	}
	if text := must(w.ReadText("AGENTS.md")); text != stale {
		t.Errorf("our own apply was not undone: %q", text)
	}
}

func TestAMaskedPlanLeavesTheSecretInItsFile(t *testing.T) {
	const password = "Xk29" + "fLq0zzPw"
	const line = "Connect to postgres://admin:" + password + "@db/app.\n"
	w := open(t, "-- AGENTS.md --\n"+line+stale)
	if plans := string(artefacts.EncodeJSON(must(List(w.Repo)))); strings.Contains(plans, password) || !strings.Contains(plans, "admin:[secret]@") {
		t.Errorf("the plans are %s", plans)
	}
	must(Apply(w, planIDs(w)))
	if text := must(w.ReadText("AGENTS.md")); text != line+mended {
		t.Errorf("got %q", text)
	}
}
