package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// TestMain stands in for a server that stops, since the handshake starts this same binary.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "mcp" {
		fmt.Fprintln(os.Stderr, "the folder does not exist")
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func noEnv(string) string { return "" }

func TestHandshakeNeedsEveryAnswer(t *testing.T) {
	replies := []string{
		`{"result":{"protocolVersion":"2025-11-25"}}`,
		`{"result":{"tools":[{"name":"surface"}]}}`,
		`{"result":{"structuredContent":{"analysis":{}}}}`,
	}
	if _, err := readHandshake(strings.Join(replies, "\n")); err != nil {
		t.Error(err)
	}
	for i := range replies {
		for _, wrong := range []string{`{"result":{}}`, `{"error":{"message":"no"}}`, "a banner"} {
			if _, err := readHandshake(strings.Join(slices.Replace(slices.Clone(replies), i, i+1, wrong), "\n")); err == nil {
				t.Errorf("%s passed as reply %d", wrong, i)
			}
		}
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := shakeHands(late, t.TempDir(), noEnv); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("out of time: %v", err)
	}
	if _, err := shakeHands(t.Context(), t.TempDir(), noEnv); err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Errorf("a server that stops: %v", err)
	}
}
