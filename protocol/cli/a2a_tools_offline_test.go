//go:build offline

package cli

import "testing"

func TestOfflineBuildHasNoA2ATools(t *testing.T) {
	if err := runScript(t, "! cortexbuild mcp serve --allow network\nexit 2\nstderr 'offline build has no a2a tools'\n"); err != nil {
		t.Fatal(err)
	}
}
