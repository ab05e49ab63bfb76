package cli

import (
	"cmp"
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/card"
)

const bearerVariable = "CORTEXBUILD_A2A_BEARER"

var validateCardCommand = &command{
	name:    "validate",
	summary: "Check an Agent Card of A2A 0.3 or 1.0, and say how to fix each fault",
	details: `URL is the card's own address or the agent's base URL; only that origin is
contacted. The exit code is 1 if the card is not valid or cannot be read.`,
	args: "URL|FILE",
	options: []option{
		{"bearer", "TOKEN", "a token to send to URL (default: " + bearerVariable + ", which process lists do not show)"},
		jsonOption,
	},
	examples: []string{
		"cortexbuild a2a validate " + card.Path,
		"cortexbuild a2a validate https://agents.example.com --json",
	},
	run: validateCard,
}

func validateCard(c *call) error {
	var r card.Report
	var err error
	if target := c.args[0]; strings.Contains(target, "://") {
		r, err = c.validateCardURL(target, strings.TrimSpace(cmp.Or(c.flag("bearer"), c.getenv(bearerVariable))))
	} else {
		r, err = validateCardFile(target)
	}
	if err != nil {
		return err
	}
	// JSON keeps the characters that reorder text. The rest of the report quotes what it takes from the card.
	r.Name = artefacts.Printable(r.Name)
	if c.on("json") {
		c.printJSON(r)
	} else {
		printCardReport(c, r)
	}
	return findingsIf(!r.Valid)
}

func validateCardFile(name string) (card.Report, error) {
	text, err := artefacts.ReadUpTo(name, card.MaxSize+1)
	if err != nil {
		return card.Report{}, fmt.Errorf("%w; name a card's file, or a URL that starts with https:// or http://", err)
	}
	return card.Validate(text), nil
}

func printCardReport(c *call, r card.Report) {
	for _, check := range r.Checks {
		c.printf("%s  %s %s\n", check.Status, check.Field, check.Message)
		if check.Fix != "" {
			c.printf("      fix: %s\n", check.Fix)
		}
	}
	for _, warning := range r.Warnings {
		c.printf("warn  %s\n", warning)
	}
	if !r.Valid {
		c.printf("\nThe card is not valid.\n")
		return
	}
	streams := "does not stream"
	if r.Streaming {
		streams = "streams"
	}
	versions := cmp.Or(strings.Join(r.ProtocolVersions, " and "), "of no known version")
	c.printf("\nThe card is valid: %q speaks A2A %s, and %s.\n", r.Name, versions, streams)
}
