package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	classifierLimit = 5 * time.Second        // a capture must not keep its user waiting
	pipeLimit       = 200 * time.Millisecond // what the shell started may keep the pipe open after it ends
	maxTagBytes     = 2048                   // what lessons_miss takes
)

// classify returns the first line that the user's command prints. The description
// goes to its standard input, so the shell never reads it.
func classify(ctx context.Context, command, description string, limit time.Duration) (string, error) {
	// In a process group of its own, the command does not hear the terminal's Ctrl-C.
	ctx, stop := untilSignal(ctx)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var out tagBuffer
	child := exec.CommandContext(ctx, "sh", "-c", command)
	child.Stdin, child.Stdout = strings.NewReader(description), &out
	child.WaitDelay = pipeLimit
	cancelWhole(child)
	switch err := child.Run(); {
	case err != nil && ctx.Err() == context.DeadlineExceeded:
		return "", fmt.Errorf("it had not finished within %v", limit)
	case err != nil && ctx.Err() != nil:
		return "", errors.New("it was interrupted")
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
