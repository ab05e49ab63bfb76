package assess

import (
	"slices"
	"strings"
	"testing"
)

func TestPackagesOf(t *testing.T) {
	dirs := []string{".", "apps/[id]", "libs", "libs/core", "libs/core-ui", "libs/net", "tools"}
	for pattern, want := range map[string]string{
		"libs/core/**":         "libs libs/core",
		"./libs/core/**":       "libs libs/core",
		"libs/core/src/*.ts":   "libs libs/core",
		"libs/core/index.ts":   "libs libs/core",
		"libs/core*/**":        "libs libs/core libs/core-ui",
		"libs/**/*.ts":         "libs libs/core libs/core-ui libs/net",
		"t?ols/**":             "tools",
		"apps/[id]/**":         "apps/[id]",
		"**/*.go":              "",
		"tools":                "",
		"libraries/core/**.ts": "",
	} {
		if got := strings.Join(slices.Sorted(slices.Values(packagesOf(pattern, dirs))), " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
