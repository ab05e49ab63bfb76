package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// maxBaselineBytes is the most that can be written to a baseline. It ends the reading of an endless file.
const maxBaselineBytes = 64 << 20

// ReadBaseline reads the baseline in a file that the user named.
func ReadBaseline(name string) (*Baseline, error) {
	b, _, err := readBaseline(name)
	return b, err
}

// DefaultBaseline reads the baseline that the configuration names. If it names none, the result accepts nothing.
func DefaultBaseline(repo *artefacts.Repo) (*Baseline, error) {
	config, _ := repo.Config() // Walk reports a damaged one
	name := config.Check.Baseline
	if name == "" {
		return &Baseline{}, nil
	}
	text, err := repo.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &artefacts.Error{Path: artefacts.ConfigPath, Cause: "its baseline, " + name + ", does not exist",
			Remedy: fmt.Sprintf(`make it with "cortexbuild check --write-baseline %s"`, name)}
	} else if err != nil {
		return nil, err
	}
	return parseBaseline(name, text)
}

// readBaseline also returns the file's text, if it could be read.
func readBaseline(name string) (b *Baseline, text string, err error) {
	content, err := artefacts.ReadUpTo(name, maxBaselineBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("%s: %w; make it with \"cortexbuild check --write-baseline %[1]s\"", name, fs.ErrNotExist)
	} else if err != nil {
		return nil, "", fmt.Errorf("%w; check the file and its permissions", err)
	} else if len(content) > maxBaselineBytes {
		return nil, "", fmt.Errorf("%s is larger than the limit of %d MiB; name another file", name, maxBaselineBytes>>20)
	}
	text = artefacts.Text(content)
	b, err = parseBaseline(name, text)
	return b, text, err
}

// Save writes b to a file that the user named. It replaces only an empty file or a baseline, even one
// that a merge left in conflict. Anything else is more likely a PATH that was taken for the flag's value.
func (b *Baseline) Save(name string) error {
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		_, text, err := readBaseline(name)
		conflicted := artefacts.ConflictLine(text) > 0 && strings.HasPrefix(text, "{") && strings.Contains(text, `"findings"`)
		if errors.Is(err, artefacts.ErrNewerFormat) {
			return err
		} else if err != nil && !conflicted {
			return fmt.Errorf("%s is not a baseline, so it was not replaced; name another file, or delete it", name)
		}
	}
	if _, err := os.Stat(filepath.Dir(name)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: its folder does not exist; make it, or name another file", name)
	}
	w, err := artefacts.OpenWriter(filepath.Dir(name))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	defer w.Close()
	return w.WriteJSON(filepath.Base(name), b)
}
