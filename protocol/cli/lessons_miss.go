package cli

import (
	"fmt"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// maxExcerptBytes is the most that the 65,536 characters of an excerpt take in any encoding.
const maxExcerptBytes = 4*65536 + 4

func recordMiss(c *call) error {
	args := c.arguments("description")
	if name := c.flag("excerpt-from"); name != "" {
		if c.on("excerpt") {
			return usagef("give --excerpt or --excerpt-from, not both")
		}
		text, err := readExcerpt(name)
		if err != nil {
			return fmt.Errorf("--excerpt-from: %w", err)
		}
		args["excerpt"] = text
		delete(args, "excerpt_from")
	}
	if command := c.getenv("CMA_FM_CLASSIFIER"); command != "" && !c.on("fm") {
		tag, err := classify(c.ctx, command, c.args[0], classifierLimit)
		if err != nil {
			c.warnf("CMA_FM_CLASSIFIER failed, so the miss has no failure mode: %v", err)
		}
		args["fm"] = tag
	}
	return c.askLessons(args)
}

func readExcerpt(name string) (string, error) {
	data, err := artefacts.ReadUpTo(name, maxExcerptBytes+1)
	if err != nil {
		return "", err
	}
	if len(data) > maxExcerptBytes {
		return "", fmt.Errorf("%s has more than 65536 characters; give the part that matters", name)
	}
	return strings.TrimRight(artefacts.Text(data), "\n"), nil
}
