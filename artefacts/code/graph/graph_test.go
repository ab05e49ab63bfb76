package graph

import "testing"

// Ids are stored and given to agents, so their form may not change.
func TestAnIDIsThePathAndTheKey(t *testing.T) {
	if got, want := ID("src/store/db.go", "DB.Get"), "src/store/db.go#DB.Get"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
