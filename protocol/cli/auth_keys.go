package cli

import (
	"errors"
	"fmt"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
)

var roleNames = []string{auth.Viewer.String(), auth.Editor.String(), auth.Admin.String()}

var keyFileOption = option{"keys", "FILE", "the key file, in place of .cortexbuild/local/keys.json"}

var keyCommands = &command{
	name:    "keys",
	summary: "Manage the API keys of the HTTP server",
	sub: []*command{{
		name:    "create",
		summary: "Make a key, and show it once",
		details: `Only the key's SHA-256 is stored. A running server accepts it at once. A viewer
calls tools that read, an editor also those that write or use the network, and
an admin also manages keys.`,
		options: []option{
			{"name", "NAME", "who or what the key is for (required)"},
			{"role", "ROLE", "viewer, editor or admin (required)"},
			{"expires", "TIME", "its lifetime, such as 12h, 30d or 8w (default never)"},
			keyFileOption, jsonOption,
		},
		examples: []string{"cortexbuild auth keys create --name ci --role viewer --expires 30d"},
		ungated:  true,
		run:      createKey,
	}, {
		name:     "list",
		summary:  "List the keys, without their secrets",
		options:  []option{keyFileOption, jsonOption},
		examples: []string{"cortexbuild auth keys list"},
		ungated:  true,
		run:      with((*call).keyStore, listKeys),
	}, {
		name:     "revoke",
		summary:  "End a key, from its next request on",
		args:     "ID",
		options:  []option{keyFileOption},
		examples: []string{"cortexbuild auth keys revoke 3f9c2a71b0de"},
		ungated:  true,
		run:      with((*call).keyStore, revokeKey),
	}},
}

// keyStore returns the keys at --keys, which needs no repository, or else the repository's.
func (c *call) keyStore() (*auth.Keys, error) {
	if c.on("keys") {
		return auth.KeysAt(c.flag("keys")), nil
	}
	dir, err := c.root()
	if err != nil {
		return nil, err
	}
	return auth.RepoKeys(dir), nil
}

func createKey(c *call) error {
	if !c.on("name") {
		return usagef("missing --name NAME")
	}
	if !c.on("role") {
		return usagef("missing --role ROLE: viewer, editor or admin")
	}
	role, err := auth.ParseRole(c.flag("role"))
	if err != nil {
		return usagef("--role: %v", err)
	}
	var lifetime time.Duration
	if c.on("expires") {
		if lifetime, err = auth.ParseExpiry(c.flag("expires")); err != nil {
			return usagef("--expires: %v", err)
		}
	}
	keys, err := c.keyStore()
	if err != nil {
		return err
	}
	key, secret, err := keys.Create(c.flag("name"), role, lifetime, time.Now())
	if errors.Is(err, auth.ErrNotCreated) {
		return usagef("%v", err)
	} else if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(auth.NewKey{Key: key, Secret: secret})
	}
	// The secret stands alone on stdout, for KEY=$(cortexbuild auth keys create ...).
	fmt.Fprintf(c.stderr, "Created %s key %s for %s; expires: %s. Copy it now: it is not shown again.\n", key.Role, key.ID, key.Name, describeExpiry(key))
	c.printf("%s\n", secret)
	return nil
}

var keyStates = map[error]string{nil: "active", auth.ErrExpiredKey: "expired", auth.ErrRevokedKey: "revoked"}

func listKeys(c *call, keys *auth.Keys) error {
	list, err := keys.List()
	switch {
	case err != nil:
		return err
	case c.on("json"):
		return c.printJSON(struct {
			Keys []auth.Key `json:"keys"`
		}{list})
	case len(list) == 0:
		c.printf("No keys. Make one with \"cortexbuild auth keys create --name NAME --role viewer\".\n")
		return nil
	}
	rows := [][]string{{"ID", "ROLE", "STATE", "CREATED", "EXPIRES", "NAME"}}
	for _, key := range list {
		state := keyStates[key.Check(time.Now())]
		rows = append(rows, []string{key.ID, key.Role.String(), state, key.Created.Format(time.DateOnly), describeExpiry(key), key.Name})
	}
	return c.printTable(rows)
}

func revokeKey(c *call, keys *auth.Keys) error {
	if err := keys.Revoke(c.args[0], time.Now()); errors.Is(err, auth.ErrUnknownKey) {
		// The argument is not repeated: it may be the secret.
		return errors.New(`no key has that id; "cortexbuild auth keys list" shows the ids`)
	} else if err != nil {
		return err
	}
	c.printf("Revoked %s.\n", c.args[0])
	return nil
}

func describeExpiry(key auth.Key) string {
	if key.Expires.IsZero() {
		return "never"
	}
	return key.Expires.Format(time.RFC3339)
}
