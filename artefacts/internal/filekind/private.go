package filekind

import (
	"path"
	"slices"
	"strings"
)

// privateNames are patterns for the names of env files and key files, in lower case.
var privateNames = strings.Fields(`.env .env.* .env-* .env_* *.env .envrc .flaskenv .dev.vars .dev.vars.* .netrc _netrc .npmrc .pypirc .pgpass .htpasswd
	.git-credentials credentials *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.gpg *.asc id_rsa* id_dsa* id_ecdsa* id_ed25519*`)

// IsPrivate reports whether a file is named as an env file or a key file, whose text is never searched or shown.
func IsPrivate(name string) bool {
	base := strings.ToLower(path.Base(name))
	if Language(base) != "" && base[0] != '.' {
		return false // code about keys, such as id_rsa.go
	}
	return slices.ContainsFunc(privateNames, func(pattern string) bool {
		matched, _ := path.Match(pattern, base)
		return matched
	})
}
