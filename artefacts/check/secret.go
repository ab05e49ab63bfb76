package check

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// envFiles hold real values by convention, unlike .env.example.
var envFiles = []string{".env", ".env.development", ".env.local", ".env.production"}

// browserSetting starts a setting whose value every visitor is sent.
var browserSetting = lazy.Compile(`\b(VITE|NEXT_PUBLIC|EXPO_PUBLIC|REACT_APP|PUBLIC)_\w+=["']?$`)

// lintSecrets names the kind of each secret, and never its text. Values that
// only their place marks as secret count in a file of settings.
func lintSecrets(f *file, settings bool) {
	const suggestion = "revoke it if it was ever committed, and read it from an environment variable"
	f = f.under("secret")
	line, at := 1, 0
	for _, m := range secret.Find(f.text) {
		line, at = line+strings.Count(f.text[at:m.Start], "\n"), m.Start
		switch {
		case m.Sample:
		case m.Kind != "":
			const reach = 240 // bytes of the setting before its value
			public := m.Kind == "a Google API key" && browserSetting.MatchString(f.text[max(0, at-reach):at])
			f.add(errorIf(!public), line, m.Kind, "the file holds what has the form of "+m.Kind, suggestion)
		case settings:
			f.add(Warning, line, m.Name, m.Name+" is given a literal value that may be a secret", suggestion)
		}
	}
}
