package secret

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A form is one shape of secret. A plain search for its anchors skips through
// a file far faster than a regular expression could; the pattern is tried only there.
type form struct {
	kind    string
	anchors []string // in any case
	pattern func() *regexp.Regexp
	// fits, if set, says whether the text before an anchor allows the form.
	fits func(text string, at int) bool
	// judge makes a Match of the pattern's groups, which are offsets in text.
	judge func(text string, groups []int) (Match, bool)
}

const privateKey = "a private key"

const (
	// A quote may be escaped, for JSON or for HTML.
	quote = `(?:\\*["'` + "`" + `]|&#3[49];)`
	// keyword is the end of a name that makes its value secret.
	keyword = `(?i:token|secret|password|passwd|passphrase|key|authorization)` + quote + `?`
	// value is in quotes, or else has only the characters that a shell needs none for.
	value = `[ \t]*(?:` + quote + scheme + `([\w.+=!@#%^*-][^\s"'` + "`" + `\\<>]{7,})|` + scheme + `([\w.+!@#%^*-][\w.+/=!@#%^*-]{7,}))`
	// scheme is the word before the credential in an HTTP header.
	scheme = `(?:(?:Bearer|Basic|token) )?`
	// keyHeader is a line such as "DEK-Info: AES-128-CBC". It stops at a row of dashes, so that keys are read once each.
	keyHeader = `\w+(?:-\w+)*: [\w ,.]+(?:-[\w ,.]+)*`
	// keyGap is what lies between the lines of a private key, in a file of its own or in a string.
	keyGap = `(?:[\s"'+,#*]|\\+[nr"])`
)

var keywords = []string{"token", "secret", "pass", "key", "authorization"}

var forms = [...]form{
	token("a GitHub token", `gh[pousr]_[A-Za-z0-9]{36,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_"),
	token("a GitHub token", `github_pat_\w{50,}`, "github_pat_"),
	token("a GitLab token", `glpat-[\w-]{20,}`, "glpat-"),
	token("an Anthropic key", `sk-ant-[\w-]{32,}`, "sk-ant-"),
	token("an OpenAI key", `sk-(?:(?:proj|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{40,})`, "sk-"),
	token("an AWS access key", `A[KS]IA[A-Z0-9]{16}\b`, "akia", "asia"),
	token("a Google API key", `AIza[\w-]{35}`, "aiza"),
	token("a Slack token", `xox[abprs]-\d[A-Za-z0-9-]{20,}`, "xox"),
	token("a Stripe key", `[sr]k_live_[A-Za-z0-9]{24,}`, "sk_live_", "rk_live_"),
	token("an npm token", `npm_[A-Za-z0-9]{36}\b`, "npm_"),
	token("a PyPI token", `pypi-AgE[\w-]{50,}`, "pypi-"),
	token("a Hugging Face token", `hf_[A-Za-z0-9]{34}\b`, "hf_"),
	{
		kind: privateKey, anchors: []string{"private key"}, judge: judgeToken,
		pattern: anchored(`PRIVATE KEY(?: BLOCK)?-----` + keyGap + `+(?:` + keyHeader + keyGap + `+)*` +
			`([A-Za-z0-9+/]{40,}=*(?:` + keyGap + `+[A-Za-z0-9+/]{16,}=*)*)`),
	},
	{anchors: []string{"://"}, pattern: anchored(`://[^\s:/@"'\\]*:([^\s/@"'\\$<{%][^\s/@"'\\<{]{3,})@`), judge: judgePassword},
	{anchors: keywords, pattern: anchored(keyword + `(?:[: ] ?[\w&]+ ?=|[ \t]*(?::=|=>|[:=]))` + value), fits: namesSecret, judge: judgeSetting},
	{anchors: keywords, pattern: anchored(keyword + `[ ,]` + value), fits: namesArgument, judge: judgeSetting},
}

// token is the form of a credential whose issuer gives it a prefix.
func token(kind, pattern string, anchors ...string) form {
	return form{kind, anchors, anchored("(" + pattern + ")"), startsWord, judgeToken}
}

// compile puts off the work, which would cost every server's start.
func compile(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func anchored(pattern string) func() *regexp.Regexp { return compile("^" + pattern) }

var (
	keyPiece     = compile(`\\+[nr]|[A-Za-z0-9+/=]+`)
	sampleWords  = compile(`(?i)example|sample|placeholder|your|dummy|fake|redacted|change.?me|replace|insert|xxxx|\*\*\*|\.\.\.|000000|123456|abcdef|(?-i:(-[a-z]{3,}){3}\b)`)
	variableName = compile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
	codeName     = compile(`[a-z\d](Key|Token|Secret|Password)$`) // such as testP256PrivateKey
	// codeDigits are the digits of ordinary names, such as Base64String, oauth2.Token and tokens2.
	codeDigits = compile(`(?i)(base|sha|oauth|utf|int|aes|rsa|md|ed|pkcs|x|v)\d+|^[a-z_.]+\d$`)
)

// match tries the form at one of its anchors, and says how far it read.
func (f *form) match(text string, at int) (m Match, end int, ok bool) {
	if f.fits != nil && !f.fits(text, at) {
		return m, at, false
	}
	groups := f.pattern().FindStringSubmatchIndex(text[at:])
	if groups == nil {
		return m, at, false
	}
	for i := range groups {
		groups[i] += at
	}
	m, ok = f.judge(text, groups)
	m.Kind = f.kind
	return m, groups[1], ok
}

func judgeToken(text string, groups []int) (Match, bool) {
	start, end := groups[2], groups[3]
	return Match{Start: start, End: end, Sample: sample(text[start:end])}, true
}

// maxWord is the longest password that passes for a default, such as "postgres", if it has only letters.
const maxWord = 11

func judgePassword(text string, groups []int) (Match, bool) {
	start, end := groups[2], groups[3]
	password := text[start:end]
	m := Match{Start: start, End: end, Name: nameAt(text, groups[0]), Sample: sample(password) || !hasDigit(password)}
	return m, hasDigit(password) || len(password) > maxWord
}

// leastSetting is the shortest value of a setting that is ground for a finding.
const leastSetting = 12

func judgeSetting(text string, groups []int) (Match, bool) {
	m := Match{Start: groups[2], End: groups[3], Name: nameAt(text, groups[0])}
	if m.bare = m.Start < groups[0]; m.bare {
		m.Start, m.End = groups[4], groups[5]
	}
	value := text[m.Start:m.End]
	m.Sample = len(value) < leastSetting || sample(value)
	isCall := strings.ContainsAny(text[m.End:min(m.End+1, len(text))], "([")
	isNumber := strings.Trim(value, "0123456789._+-e") == ""
	if m.bare && (isCall || isNumber || codeName().MatchString(value)) {
		return m, false
	}
	return m, generated(value)
}

// generated tells a password or key from a word, or a name in the code.
func generated(value string) bool {
	if variableName().MatchString(value) {
		return false
	}
	humps := 0
	for i := 1; i < len(value); i++ {
		if unicode.IsLower(rune(value[i-1])) && unicode.IsUpper(rune(value[i])) {
			humps++
		}
	}
	// Random letters have a capital after a small one about once in four.
	randomCase := humps > 3 && 5*humps >= len(value)
	return randomCase || hasDigit(codeDigits().ReplaceAllString(value, ""))
}

// sample reports whether a person made the value up to show where one goes.
func sample(value string) bool {
	distinct := map[rune]bool{}
	for _, c := range value[len(value)/4:] { // past any prefix
		distinct[c] = true
	}
	return len(distinct) < 6 || sampleWords().MatchString(value)
}

// startsWord leaves out the tail of a longer word, such as task-…, but not a word after \n.
func startsWord(text string, at int) bool {
	afterEscape := at >= 2 && text[at-2] == '\\'
	return at == 0 || afterEscape || !alphanumeric(text[at-1])
}

// secretKeys are the keys that are not a map's.
var secretKeys = []string{"api", "access", "secret", "private", "signing", "encryption", "master"}

func namesSecret(text string, at int) bool {
	if text[at]|0x20 != 'k' {
		return true
	}
	before := strings.TrimRight(text[max(0, at-maxName):at], "_-")
	for _, word := range secretKeys {
		if strings.EqualFold(before[max(0, len(before)-len(word)):], word) {
			return true
		}
	}
	return false
}

// namesArgument holds where the next argument is the value: after --token, or after "API_TOKEN" in a call.
func namesArgument(text string, at int) bool {
	start := nameStart(text, at)
	isFlag := strings.HasPrefix(text[start:], "--")
	isVariable := start > 0 && strings.Contains(`"'`, text[start-1:start]) && variableName().MatchString(nameAt(text, at))
	return (isFlag || isVariable) && namesSecret(text, at)
}

// maxName is how much of a name is read on each side of an anchor.
const maxName = 64

func nameStart(text string, at int) int {
	start := at
	for start > max(0, at-maxName) && inName(text[start-1]) {
		start--
	}
	return start
}

// nameAt returns the name around an offset.
func nameAt(text string, at int) string {
	end := at
	for end < min(len(text), at+maxName) && inName(text[end]) {
		end++
	}
	return text[nameStart(text, at):end]
}

func inName(c byte) bool       { return alphanumeric(c) || c == '_' || c == '-' }
func alphanumeric(c byte) bool { return c-'0' <= 9 || (c|0x20)-'a' <= 'z'-'a' }
func hasDigit(s string) bool   { return strings.ContainsAny(s, "0123456789") }
