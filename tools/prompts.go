package tools

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/artefacts/secret"
)

// A Prompt is a persona, as a host lists it. Each takes one optional argument, the task.
type Prompt struct{ Name, Title, Description string }

// ErrNoPrompt is wrapped by Prompt's error for a name that is no persona's.
var ErrNoPrompt = errors.New("unknown prompt")

var personaFiles = &source[[]*rules.Source]{load: rules.Personas}

func (r *Registry) personas() ([]*rules.Source, error) {
	personas, err := personaFiles.get(&Request{reg: r})
	if err != nil {
		err = maskedError{err}
	}
	return personas, err
}

// Prompts lists the personas. If a persona file is damaged, it returns the usable ones with the error.
func (r *Registry) Prompts() ([]Prompt, error) {
	personas, err := r.personas()
	prompts := make([]Prompt, len(personas))
	for i, p := range personas {
		prompts[i] = Prompt{p.Name, title(p.Name), secret.Mask(p.Description)}
	}
	return prompts, err
}

// Prompt returns a persona's description and its text, which ends with the task if there is one.
func (r *Registry) Prompt(name, task string) (description, text string, err error) {
	personas, damage := r.personas()
	var names []string
	for _, p := range personas {
		if p.Name == name {
			text = secret.Mask(strings.TrimSpace(p.Body)) + "\n"
			if task = strings.TrimSpace(task); task != "" {
				text += "\n## Task\n" + task + "\n"
			}
			return secret.Mask(p.Description), text, nil
		}
		names = append(names, p.Name)
	}
	// The damaged file may be the persona that was asked for.
	return "", "", errors.Join(fmt.Errorf("%w %s; the prompts are %s", ErrNoPrompt, unknown(name, names), strings.Join(names, ", ")), damage)
}

// title turns "security-reviewer" into "Security reviewer", and "pr-reviewer" into "PR reviewer".
func title(name string) string {
	if rest, ok := strings.CutPrefix(name, "pr-"); ok {
		name = "PR-" + rest
	}
	letters := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(name))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
