//go:build offline

package cli

import "testing"

func TestOfflineBuildRefusesACardURL(t *testing.T) {
	if err := runScript(t, "! cortexbuild a2a validate offline://card\nexit 2\nstderr 'save the card and name the file'\n"); err != nil {
		t.Fatal(err)
	}
}
