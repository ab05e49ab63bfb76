// Package card makes the A2A Agent Card, which tells other agents what this one offers, and validates anyone's.
//
// Begin with New, which derives the card from the tool registry, or with Validate, which walks the tables in fields.go.
// Types and fields are named as A2A names them.
package card

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/tools"
)

const (
	agentName = "CortexBuild"
	binding   = "JSONRPC"
)

// A Card is one document for two versions of A2A: 0.3 reads URL and PreferredTransport,
// 1.0 reads SupportedInterfaces, and each ignores the other's fields.
type Card struct {
	Name                string           `json:"name"`
	Description         string           `json:"description"`
	Version             string           `json:"version"`
	ProtocolVersion     string           `json:"protocolVersion"`
	URL                 *string          `json:"url"` // null in a card that only advertises
	PreferredTransport  string           `json:"preferredTransport,omitempty"`
	SupportedInterfaces []agentInterface `json:"supportedInterfaces,omitempty"`
	Capabilities        capabilities     `json:"capabilities"`
	DefaultInputModes   []string         `json:"defaultInputModes"`
	DefaultOutputModes  []string         `json:"defaultOutputModes"`
	Skills              []skill          `json:"skills"`
}

type agentInterface struct {
	URL             string `json:"url"`
	ProtocolBinding string `json:"protocolBinding"`
	ProtocolVersion string `json:"protocolVersion"`
}

type capabilities struct {
	Streaming         bool `json:"streaming"`
	PushNotifications bool `json:"pushNotifications"`
}

type skill struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
}

// ErrURL is returned by New for an endpoint that no client could call, or that should not be published.
var ErrURL = errors.New("must be an absolute http or https URL with no user name or password, such as https://agents.example.com/a2a")

// New returns the card for a registry: a skill for each persona and for each tool that a reader may call.
// With an empty endpoint the card is an advertisement, which no client can call.
func New(reg *tools.Registry, endpoint string) (*Card, error) {
	c := &Card{
		Name: agentName,
		Description: "Keeps a repository's knowledge for AI coding agents true, and serves it: " +
			"engineering personas, and read-only answers that cite their evidence.",
		Version:            artefacts.Version,
		ProtocolVersion:    "0.3.0",
		DefaultInputModes:  []string{"text/plain", "application/json"},
		DefaultOutputModes: []string{"text/plain", "application/json"},
	}
	if endpoint != "" {
		if !publishable(endpoint) {
			return nil, ErrURL
		}
		// The 0.3 schema lets preferredTransport be left out, but the Go SDK then finds no transport.
		c.URL, c.PreferredTransport = &endpoint, binding
		c.SupportedInterfaces = []agentInterface{{endpoint, binding, "1.0"}, {endpoint, binding, "0.3"}}
	}
	personas, err := reg.Prompts()
	if err != nil {
		return nil, err
	}
	for _, p := range personas {
		c.Skills = append(c.Skills, skill{"agent-" + p.Name, p.Title, p.Description, []string{"engineering-agent"}})
	}
	for _, t := range reg.Tools() {
		if t.Needs() == tools.Read {
			id := "read-" + strings.ReplaceAll(t.Name, "_", "-")
			c.Skills = append(c.Skills, skill{id, t.Title, t.Description, []string{"read-only", "mcp"}})
		}
	}
	slices.SortFunc(c.Skills, func(a, b skill) int { return strings.Compare(a.ID, b.ID) })
	return c, nil
}

func publishable(endpoint string) bool {
	u, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	garbled := strings.ContainsFunc(endpoint, func(r rune) bool { return unicode.IsSpace(r) || r == unicode.ReplacementChar })
	return isHTTP && u.Hostname() != "" && u.User == nil && !garbled
}
