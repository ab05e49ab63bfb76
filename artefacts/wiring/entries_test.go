package wiring

import (
	"slices"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

func TestEitherFormOfCodexEnvVars(t *testing.T) {
	n, err := data.ParseTOML(`env_vars = ["A", { name = "B" }, { name = "C", source = "local" }, { name = "D", source = "remote" }]`)
	if err != nil {
		t.Fatal(err)
	}
	if got := host("codex").entryOf(n).EnvVars; !slices.Equal(got, []string{"A", "B", "C"}) {
		t.Errorf("got %q", got)
	}
}
