//go:build offline

package cli

import "cortexbuild.local/cortexbuild/tools"

func (c *call) a2aTools() ([]*tools.Tool, error) {
	if c.servesA2A() {
		return nil, usagef("--allow network: this offline build has no a2a tools, as it opens no socket; leave it out, or build without -tags offline")
	}
	return nil, nil
}
