package protocol

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io/fs"
	"path"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	tokenVariable         = "CORTEXBUILD_MCP_TOKEN"
	authorizationVariable = "CORTEXBUILD_MCP_AUTHORIZATION"
	markerPath            = artefacts.Dir + "/mcp/auth-required"

	// markerRecheck keeps the look for the marker out of the cost of a call.
	markerRecheck = time.Second
)

// Guard decides whether the host that started the server may use it. It keeps the verdict, never the token.
type Guard struct {
	repo     *artefacts.Repo
	tokenSet bool
	matches  bool
	marked   artefacts.Memo[bool]
}

// NewGuard reads the guard's settings from the environment. repo may be nil.
func NewGuard(repo *artefacts.Repo, getenv func(string) string) *Guard {
	token := getenv(tokenVariable)
	return &Guard{repo: repo, tokenSet: token != "", matches: bearerMatches(getenv(authorizationVariable), token)}
}

// On reports whether a token is demanded.
func (g *Guard) On() bool {
	if g.tokenSet || g.repo == nil {
		return g.tokenSet
	}
	marked, err := g.marked.Get(g.repo, markerRecheck, findMarker)
	return marked || err != nil
}

// findMarker returns false and nil only if the marker is certainly absent. It goes down one step at a time,
// because a dangling link or a file in place of a folder also makes all below it seem not to exist.
func findMarker(repo *artefacts.Repo) (bool, error) {
	var name string
	for step := range strings.SplitSeq(markerPath, "/") {
		name = path.Join(name, step)
		if _, err := repo.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		if info, err := repo.Stat(name); err != nil || !info.IsDir() {
			return true, err
		}
	}
	return true, nil
}

// Allows reports whether the host that started the server may use it.
func (g *Guard) Allows() bool { return g.matches || !g.On() }

// Refusal tells the operator why the guard is closed. The peer is told only "unauthorized".
func (g *Guard) Refusal() string {
	if !g.tokenSet {
		return markerPath + " exists or cannot be checked, and no token is configured; set " + tokenVariable + " and " + authorizationVariable
	}
	return authorizationVariable + ` does not hold "Bearer", a space and the value of ` + tokenVariable
}

func bearerMatches(authorization, token string) bool {
	scheme, offered, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	token = strings.TrimSpace(token)
	// Hash both sides first, so that the comparison does not reveal the token's length.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(offered))), sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && token != "" && strings.EqualFold(scheme, "Bearer")
}
