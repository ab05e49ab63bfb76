package artefacts

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// ConfigPath is the configuration file.
const ConfigPath = Dir + "/config.json"

// Config is what a repository's owners chose.
type Config struct {
	Format              int         `json:"format"`
	Hosts               []string    `json:"hosts,omitempty"`
	Personas            []string    `json:"personas,omitempty"`
	Ignore              []string    `json:"ignore,omitempty"` // as lines of a .gitignore, braces allowed
	Unmanaged           []string    `json:"unmanaged,omitempty"`
	DisabledChecks      []string    `json:"disabled_checks,omitempty"` // ids of assess's checks
	CopilotInstructions bool        `json:"copilot_instructions,omitempty"`
	Arrange             bool        `json:"arrange,omitempty"` // render may move imported text between host files
	LicenseRequired     bool        `json:"license_required,omitempty"`
	Check               CheckConfig `json:"check,omitzero"`

	Packs map[string]PackConfig `json:"packs,omitempty"`
}

// PackConfig is what a repository takes of one pack.
type PackConfig struct {
	Servers []string `json:"servers,omitempty"` // those that hosts may start
	Exclude []string `json:"exclude,omitempty"`
}

// CheckConfig is the policy of "cortexbuild check".
type CheckConfig struct {
	Rules    map[string]string `json:"rules,omitempty"`    // a severity, or "off", by rule
	Baseline string            `json:"baseline,omitempty"` // from the root
}

// Config reads the configuration, which is zero if the file is absent. People
// edit this file, so it may hold comments and trailing commas.
func (r *Repo) Config() (Config, error) {
	text, err := r.ReadText(ConfigPath)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil
	}
	if err != nil {
		return Config{}, err
	}
	return parseConfig(text)
}

func parseConfig(text string) (Config, error) {
	wrong := func(line int, cause, remedy string) (Config, error) {
		return Config{}, &Error{Path: ConfigPath, Line: line, Cause: cause, Remedy: remedy}
	}
	if line := ConflictLine(text); line > 0 {
		return wrong(line, conflictCause, "finish the merge")
	}
	doc, err := data.ParseJSON(text)
	if syntax := (*data.SyntaxError)(nil); errors.As(err, &syntax) {
		return wrong(syntax.Line, "is not valid JSON: "+syntax.Cause, "correct it by hand")
	}
	if doc == nil || doc.Kind != data.Map {
		return wrong(1, "is not a JSON object", `start from {"format": 1}`)
	}
	if n := doc.Get("format"); n != nil {
		if found, _ := strconv.Atoi(n.Text); found > format {
			return Config{}, newerFormat(ConfigPath, n.Line, found)
		}
	}
	c := Config{Format: format}
	fields := map[string]any{
		"format": &c.Format, "hosts": &c.Hosts, "personas": &c.Personas, "ignore": &c.Ignore, "unmanaged": &c.Unmanaged,
		"copilot_instructions": &c.CopilotInstructions, "arrange": &c.Arrange, "license_required": &c.LicenseRequired, "check": &c.Check,
		"disabled_checks": &c.DisabledChecks, "packs": &c.Packs,
	}
	seen := map[string]bool{}
	for _, n := range doc.Items {
		if seen[n.Key] {
			return wrong(n.Line, fmt.Sprintf("%q is given twice", n.Key), "keep one")
		}
		seen[n.Key] = true
		if field, known := fields[n.Key]; known {
			if want := assign(field, n); want != "" {
				return wrong(n.Line, fmt.Sprintf("%q has the wrong kind of value", n.Key), "write "+want)
			}
			continue
		}
		// Passing over a misspelt license_required would leave the guard off.
		for key := range fields {
			if distance(bareKey(n.Key), bareKey(key)) <= 1 {
				return wrong(n.Line, fmt.Sprintf("%q is not a setting", n.Key), fmt.Sprintf("write %q", key))
			}
		}
	}
	return c, nil
}

// bareKey drops the differences that people make without noticing.
func bareKey(key string) []rune {
	return []rune(strings.NewReplacer("-", "", "_", "", " ", "", "licence", "license").Replace(strings.ToLower(key)))
}

// assign stores n in a field of Config, or says what should have been written.
func assign(field any, n *data.Node) (want string) {
	bare := n.Kind == data.Scalar && !n.Quoted
	switch field := field.(type) {
	case *int:
		if !bare || n.Text != strconv.Itoa(format) {
			return fmt.Sprint("the number ", format)
		}
	case *bool:
		if *field = n.Text == "true"; !bare || !*field && n.Text != "false" {
			return "true or false, without quotes"
		}
	case *CheckConfig:
		return field.assign(n)
	case *map[string]PackConfig:
		*field = map[string]PackConfig{}
		return assignPacks(*field, n)
	case *[]string:
		const list = `a list of strings, such as ["a", "b"]`
		if n.Kind != data.List {
			return list
		}
		*field = []string{}
		for _, item := range n.Items {
			if item.Kind != data.Scalar || !item.Quoted {
				return list
			}
			*field = append(*field, item.Text)
		}
	}
	return ""
}

func (c *CheckConfig) assign(n *data.Node) (want string) {
	const form = `an object such as {"rules": {"symbol": "warning"}, "baseline": "check-baseline.json"}`
	if n.Kind != data.Map {
		return form
	}
	for _, member := range n.Items {
		switch {
		case member.Key == "baseline" && member.Quoted:
			c.Baseline = member.Text
		case member.Key == "rules" && member.Kind == data.Map:
			c.Rules = map[string]string{}
			for _, rule := range member.Items {
				c.Rules[rule.Key] = rule.Text
			}
		default:
			return form
		}
	}
	return ""
}

func assignPacks(packs map[string]PackConfig, n *data.Node) (want string) {
	const form = `an object such as {"acme": {"servers": ["tracker"], "exclude": ["go-style"]}}`
	if n.Kind != data.Map {
		return form
	}
	for _, pack := range n.Items {
		var c PackConfig
		lists := map[string]*[]string{"servers": &c.Servers, "exclude": &c.Exclude}
		for _, member := range pack.Items {
			if lists[member.Key] == nil || assign(lists[member.Key], member) != "" {
				return form
			}
		}
		if packs[pack.Key] = c; pack.Kind != data.Map {
			return form
		}
	}
	return ""
}
