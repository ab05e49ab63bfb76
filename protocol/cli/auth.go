package cli

import (
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/auth"
)

var authCommands = &command{
	name:    "auth",
	summary: "Manage the licence token and API keys",
	sub: []*command{{
		name:    "activate",
		summary: "Store a licence token for this clone",
		details: `The token goes to .cortexbuild/local/license.json, which git ignores. It is
checked offline, and is needed only where the licence gate has been turned on.`,
		options:  []option{{"key", "KEY", "the token, of the form cbk_<org>_<YYYYMMDD>_<plan> (required)"}, jsonOption},
		examples: []string{"cortexbuild auth activate --key cbk_acme_20991231_team"},
		ungated:  true,
		run:      activate,
	}, {
		name:     "status",
		summary:  "Say whether the licence gate is on, and whether a token holds",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild auth status", "cortexbuild auth status --json"},
		ungated:  true,
		run:      with((*call).repoIfAny, authStatus),
	}, keyCommands},
}

// checkLicense is the gate that every command passes, unless it is marked ungated.
func (c *call) checkLicense() error {
	repo, err := c.repoIfAny()
	if err != nil {
		return err
	}
	return auth.Check(repo, c.getenv, time.Now())
}

func activate(c *call) error {
	if !c.on("key") {
		return usagef("missing --key KEY")
	}
	w, err := c.writer()
	if err != nil {
		return err
	}
	license, err := auth.Activate(w, c.flag("key"), time.Now())
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(license)
	}
	c.printf("Activated: %s\n", describeLicense(license))
	return nil
}

func authStatus(c *call, repo *artefacts.Repo) error {
	status, err := auth.Inspect(repo, c.getenv, time.Now())
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(status)
	}
	token := status.Problem
	if status.Licensed {
		token = describeLicense(status.License)
	}
	c.printf("Gate:     %s\nLicence:  %s\n", status.Gate(), token)
	return nil
}

func describeLicense(l *auth.License) string {
	return fmt.Sprintf("%s, plan %s, valid through %s (%s)", l.Org, l.Plan, l.Expires, l.Source)
}
