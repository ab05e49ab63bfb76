// Package auth holds what decides who may run the program: the licence gate, roles and API keys.
//
// For the licence, begin with Check. Its token is unsigned and anyone can write one, so
// the gate is a policy switch for an organisation, and not a security control.
//
// For API keys, which are one, begin with Keys.Verify in keys.go; keyfile.go stores them.
package auth

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

const (
	requiredVariable = "CORTEXBUILD_LICENSE_REQUIRED"
	tokenVariable    = "CORTEXBUILD_LICENSE_TOKEN"
	licensePath      = artefacts.LocalDir + "/license.json"
	activateRemedy   = `run "cortexbuild auth activate --key KEY"`
)

// A License is what a token says. It does not hold the token, so it is safe to print.
type License struct {
	Org     string `json:"org"`
	Plan    string `json:"plan"`
	Expires string `json:"expires"` // the last day on which it holds, in UTC, as YYYY-MM-DD
	Source  string `json:"source"`  // the variable or file that held the token
}

// Status says whether the gate is on, and what would pass it.
type Status struct {
	Required   bool     `json:"required"`
	RequiredBy string   `json:"required_by,omitempty"` // the variable or file that turned the gate on
	Licensed   bool     `json:"licensed"`
	License    *License `json:"license,omitempty"`
	Problem    string   `json:"problem,omitempty"` // why there is no licence, and the remedy
}

// Gate says in words whether the gate is on, and whether it would let a command pass.
func (s Status) Gate() string {
	switch {
	case !s.Required:
		return "off; no licence is needed"
	case s.Licensed:
		return "on (" + s.RequiredBy + "), and a token holds"
	}
	return "on (" + s.RequiredBy + "), and no token holds"
}

// storedLicense is the file at licensePath.
type storedLicense struct {
	Format int    `json:"format"`
	Token  string `json:"token"`
}

// Check returns an error unless the gate is off or an unexpired token is at hand. repo may be nil.
func Check(repo *artefacts.Repo, getenv func(string) string, now time.Time) error {
	by, err := requiredBy(repo, getenv)
	if by == "" {
		return err
	}
	if _, err := find(repo, getenv, now); err != nil {
		return fmt.Errorf("license required: %w (%s turns the gate on)", err, by)
	}
	return nil
}

// Inspect describes the gate and the token. It fails only if it cannot tell whether the gate is on.
func Inspect(repo *artefacts.Repo, getenv func(string) string, now time.Time) (Status, error) {
	by, err := requiredBy(repo, getenv)
	if err != nil {
		return Status{}, err
	}
	status := Status{Required: by != "", RequiredBy: by}
	status.License, err = find(repo, getenv, now)
	if status.Licensed = err == nil; err != nil {
		status.Problem = err.Error()
	}
	return status, nil
}

// Activate stores an unexpired token where only its owner can read it, and git does not look.
func Activate(w *artefacts.Writer, token string, now time.Time) (*License, error) {
	license, err := parse(token, now)
	if err != nil {
		return nil, fmt.Errorf("the key %w", err)
	}
	license.Source = licensePath
	if err := w.ReadJSON(licensePath, "", new(storedLicense)); errors.Is(err, artefacts.ErrNewerFormat) {
		return nil, err
	}
	return license, w.ReplacePrivate(licensePath, artefacts.EncodeJSON(storedLicense{1, strings.TrimSpace(token)}))
}

// requiredBy names what turns the gate on, or is "" if nothing does.
// A setting that cannot be read is an error, so that a slip never opens the gate.
func requiredBy(repo *artefacts.Repo, getenv func(string) string) (string, error) {
	if repo != nil {
		config, err := repo.Config()
		if err != nil {
			return "", err
		}
		if config.LicenseRequired {
			return artefacts.ConfigPath, nil
		}
	}
	switch value := getenv(requiredVariable); strings.ToLower(strings.TrimSpace(value)) {
	case "1", "true", "yes", "on":
		return requiredVariable, nil
	case "", "0", "false", "no", "off":
		return "", nil
	}
	return "", fmt.Errorf("%s is neither on nor off; set it to 1 or 0", requiredVariable)
}

// find returns the first licence that holds: the variable's, then the stored one.
func find(repo *artefacts.Repo, getenv func(string) string, now time.Time) (*License, error) {
	var problems []string
	try := func(source, token string) *License {
		license, err := parse(token, now)
		if err != nil {
			problems = append(problems, fmt.Sprintf("the token in %s %v", source, err))
			return nil
		}
		license.Source = source
		return license
	}
	if token := getenv(tokenVariable); token != "" {
		if license := try(tokenVariable, token); license != nil {
			return license, nil
		}
	}
	if repo != nil {
		var stored storedLicense
		err := repo.ReadJSON(licensePath, "delete it", &stored)
		if err == nil {
			if license := try(licensePath, stored.Token); license != nil {
				return license, nil
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err.Error())
		}
	}
	if problems == nil {
		problems = []string{"no token was found"}
	}
	return nil, fmt.Errorf("%s; set %s, or %s", strings.Join(problems, "; "), tokenVariable, activateRemedy)
}

// An organisation's name may hold underscores, so the date is the last run of eight digits between two.
var tokenPattern = lazy.Compile(`^cbk_([A-Za-z0-9][\w.-]*)_(\d{8})_([A-Za-z0-9][\w.-]*)$`)

// parse reads a token that holds at the given time. Its errors follow a noun, and never quote the token.
func parse(token string, now time.Time) (*License, error) {
	m := tokenPattern.FindStringSubmatch(strings.TrimSpace(token))
	if m == nil {
		return nil, errors.New("is not of the form cbk_<org>_<YYYYMMDD>_<plan>")
	}
	day, err := time.Parse("20060102", m[2])
	if err != nil {
		return nil, errors.New("has an expiry that is not a real date in the form YYYYMMDD")
	}
	license := &License{Org: m[1], Plan: m[3], Expires: day.Format(time.DateOnly)}
	if !now.Before(day.AddDate(0, 0, 1)) {
		return nil, fmt.Errorf("expired on %s", license.Expires)
	}
	return license, nil
}
