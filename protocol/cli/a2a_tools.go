//go:build !offline

package cli

import (
	"cortexbuild.local/cortexbuild/card/connector"
	"cortexbuild.local/cortexbuild/tools"
)

// a2aTools returns the connector's tools whether or not they are served, so that an error can name their flag.
func (c *call) a2aTools() ([]*tools.Tool, error) {
	hosts := c.list("allow-host")
	switch {
	case c.on("allow-host") && len(hosts) == 0:
		// An unset shell variable must not lift the restriction.
		return nil, usagef("--allow-host is empty; name a host, such as agents.example.com")
	case c.on("http") && c.servesA2A() && len(hosts) == 0:
		return nil, usagef("--allow network over HTTP needs --allow-host HOST, or any caller could reach whatever this machine can")
	}
	var all []*tools.Tool
	all, c.hangUp = connector.Tools(connector.Options{AllowHosts: hosts})
	return all, nil
}
