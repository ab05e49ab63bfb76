//go:build !offline

package cli

import (
	"cmp"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/auth"
	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd/access"
)

func (c *call) serveHTTP(server *protocol.Server, guard *protocol.Guard) error {
	if c.on("tls-cert") != c.on("tls-key") {
		return usagef("--tls-cert and --tls-key go together; give both")
	}
	config, err := c.accessConfig()
	if err != nil {
		return err
	}
	demanded, err := c.authEnabled()
	if err != nil {
		return err
	}
	// Whoever names credentials means them to be checked.
	demanded = demanded || c.on("keys") || config.Issuer != ""
	config.Editing = len(c.list("allow")) > 0
	control, err := access.New(config)
	if err != nil {
		return err
	}
	ctx, stop := untilSignal(c.ctx)
	defer stop()
	return httpd.Serve(ctx, httpd.Config{
		Addr: c.flag("http"), TLSCert: c.flag("tls-cert"), TLSKey: c.flag("tls-key"), Origins: c.list("allow-origin"),
		MCP: server, Access: control, Guarded: func() bool { return demanded || guard.On() }, Log: c.stderr,
	})
}

// authEnabled refuses a value that it does not know, since a slip must not leave the server open.
func (c *call) authEnabled() (bool, error) {
	on := c.on("auth")
	for _, name := range []string{"CORTEXBUILD_AUTH_ENABLED", "AUTH_ENABLED"} {
		switch strings.ToLower(strings.TrimSpace(c.getenv(name))) {
		case "1", "true", "yes", "on":
			on = true
		case "", "0", "false", "no", "off":
		default:
			return false, usagef("%s is neither true nor false; set it to one of them", name)
		}
	}
	return on, nil
}

func (c *call) accessConfig() (access.Config, error) {
	setting := func(flag, variable string) string {
		return strings.TrimSpace(cmp.Or(c.flag(flag), c.getenv("CORTEXBUILD_"+variable), c.getenv(variable)))
	}
	config := access.Config{
		Token:    c.getenv("CORTEXBUILD_MCP_TOKEN"),
		Issuer:   setting("issuer", "AUTH_OIDC_ISSUER"),
		JWKS:     setting("jwks", "AUTH_JWKS_URI"),
		Resource: setting("resource", "AUTH_RESOURCE_INDICATOR"),
	}
	config.Audiences = strings.Fields(strings.ReplaceAll(setting("audience", "AUTH_AUDIENCE"), ",", " "))
	role := cmp.Or(c.flag("token-role"), c.getenv("CORTEXBUILD_MCP_TOKEN_ROLE"))
	if role != "" && config.Token == "" {
		return config, usagef("a role is set for CORTEXBUILD_MCP_TOKEN, which is empty; set the token, or drop --token-role and CORTEXBUILD_MCP_TOKEN_ROLE")
	}
	var err error
	if config.TokenRole, err = auth.ParseRole(cmp.Or(role, auth.Viewer.String())); err != nil {
		return config, usagef("the role of CORTEXBUILD_MCP_TOKEN: %v", err)
	}
	config.Keys, _ = c.keyStore() // outside a repository, only --keys gives any
	return config, nil
}
