package check

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// envFiles hold real values by convention, unlike .env.example.
var envFiles = []string{".env", ".env.development", ".env.local", ".env.production"}

// tokens are the credentials that their issuers give a shape of their own. Each
// pattern starts with literal text, which lets a search skip through a file,
// and captures the random part.
var tokens = []struct {
	what    string
	pattern lazy.Regexp
}{
	{"a GitHub token", lazy.Compile(`gh[pousr]_([A-Za-z0-9]{36,})`)},
	{"a GitHub token", lazy.Compile(`github_pat_(\w{50,})`)},
	{"a GitLab token", lazy.Compile(`glpat-([\w-]{20,})`)},
	{"an Anthropic key", lazy.Compile(`sk-ant-([\w-]{32,})`)},
	{"an OpenAI key", lazy.Compile(`sk-((?:proj|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{40,})`)},
	{"an AWS access key", lazy.Compile(`AKIA([A-Z0-9]{16})\b`)},
	{"a Google API key", lazy.Compile(`AIza([\w-]{35})`)},
	{"a Slack token", lazy.Compile(`xox[abprs]-(\d[A-Za-z0-9-]{20,})`)},
	{"a Stripe key", lazy.Compile(`sk_live_([A-Za-z0-9]{24,})`)},
	{"an npm token", lazy.Compile(`npm_([A-Za-z0-9]{36})\b`)},
	{"a PyPI token", lazy.Compile(`pypi-AgE([\w-]{50,})`)},
	{"a Hugging Face token", lazy.Compile(`hf_([A-Za-z0-9]{34})\b`)},
	{"a private key", lazy.Compile(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+([A-Za-z0-9+/]{40,})`)},
}

// settingSecrets find values that only their place marks as secret. They
// capture the name, then the value.
var settingSecrets = []lazy.Regexp{
	lazy.Compile(`(?i)([\w-]*(?:token|secret|password|passwd|(?:api|access|secret|private)[_-]?key|authorization))["']?[ \t]*[:=,][ \t]*["']?(?:(?:Bearer|Basic|token) )?([\w.+=!@#%^*-][\w.+/=!@#%^*-]{11,})`),
	lazy.Compile(`(\w+)://[^\s:/@"']+:([^\s/@"'$<{%]{8,})@`),
}

var (
	placeholderWords = lazy.Compile(`(?i)example|sample|placeholder|your|dummy|fake|redacted|change.?me|replace|insert|xxxx|\*\*\*|\.\.\.|000000|123456|abcdef|(?-i:(-[a-z]{3,}){3}\b)`)
	browserSetting   = lazy.Compile(`\b(VITE|NEXT_PUBLIC|EXPO_PUBLIC|REACT_APP|PUBLIC)_\w+=["']?$`) // every visitor is sent its value
	variableName     = lazy.Compile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
)

// placeholder reports whether a person made the value up to show where one goes.
func placeholder(value string) bool {
	distinct := map[rune]bool{}
	for _, c := range value {
		distinct[c] = true
	}
	return len(distinct) < 6 || placeholderWords.MatchString(value) || variableName.MatchString(value)
}

// lintSecrets names the kind of each secret, and never its text.
func lintSecrets(f *file, settings bool) {
	const suggestion = "revoke it if it was ever committed, and read it from an environment variable"
	f = f.under("secret")
	reported := map[int]bool{}
	find := func(pattern lazy.Regexp, report func(line int, m []int) bool) {
		line, at := 1, 0
		for _, m := range pattern.FindAllStringSubmatchIndex(f.text, -1) {
			line, at = line+strings.Count(f.text[at:m[0]], "\n"), m[0]
			if !placeholder(f.text[m[len(m)-2]:m[len(m)-1]]) && report(line, m) {
				reported[line] = true
			}
		}
	}
	for _, t := range tokens {
		find(t.pattern, func(line int, m []int) bool {
			if m[0] > 0 && alphanumeric(f.text[m[0]-1]) {
				return false // the tail of a longer word, such as task-…
			}
			public := browserSetting.MatchString(f.text[max(0, m[0]-reach):m[0]]) && t.what == "a Google API key"
			f.add(severityIf(true, !public), line, t.what, "the file holds what has the form of "+t.what, suggestion)
			return true
		})
	}
	if !settings {
		return
	}
	for _, pattern := range settingSecrets {
		find(pattern, func(line int, m []int) bool {
			name, value := f.text[m[2]:m[3]], f.text[m[4]:m[5]]
			// Words alone are a name or a default, not something generated.
			if reported[line] || !strings.ContainsAny(value, "0123456789") {
				return false
			}
			f.add(Warning, line, name, name+" is given a literal value that may be a secret", suggestion)
			return true
		})
	}
}

func alphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// redact keeps a token out of a finding that quotes the file for another reason.
func redact(text string) string {
	for _, t := range tokens {
		text = t.pattern.ReplaceAllLiteralString(text, "[secret]")
	}
	return text
}
