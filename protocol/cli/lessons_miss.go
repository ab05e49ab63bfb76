package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	classifierLimit = 5 * time.Second
	maxTagBytes     = 2048        // what lessons_miss takes
	maxExcerptBytes = 4*65536 + 4 // the most that its 65,536 characters take in any encoding
)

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
			fmt.Fprintf(c.stderr, "warning: CMA_FM_CLASSIFIER failed, so the miss has no failure mode: %v\n", err)
		}
		args["fm"] = tag
	}
	return c.askLessons("lessons_miss", args)
}

func readExcerpt(name string) (string, error) {
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxExcerptBytes+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxExcerptBytes {
		return "", fmt.Errorf("%s has more than 65536 characters; give the part that matters", name)
	}
	text, err := artefacts.Decode(name, data)
	return strings.TrimRight(text, "\n"), err
}

// classify returns the first line that the user's command prints. The description
// goes to its standard input, so the shell never reads it.
func classify(ctx context.Context, command, description string, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var out tagBuffer
	child := exec.CommandContext(ctx, "sh", "-c", command)
	child.Stdin, child.Stdout = strings.NewReader(description), &out
	child.WaitDelay = 200 * time.Millisecond // what the shell started may keep the pipe open
	switch err := child.Run(); {
	case err != nil && ctx.Err() != nil:
		return "", fmt.Errorf("it had not finished within %v", limit)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", err
	}
	tag, _, _ := strings.Cut(string(out), "\n")
	return strings.TrimSpace(tag), nil
}

// A tagBuffer keeps only the start of what is written to it.
type tagBuffer []byte

func (b *tagBuffer) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), maxTagBytes-len(*b))]...)
	return len(p), nil
}
