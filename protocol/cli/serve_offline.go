//go:build offline

package cli

import "cortexbuild.local/cortexbuild/protocol"

func (c *call) serveHTTP(*protocol.Server, *protocol.Guard) error {
	return usagef("--http is not in this offline build, which opens no socket; leave it out, or build without -tags offline")
}
