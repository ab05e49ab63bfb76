//go:build offline

package cli

import "cortexbuild.local/cortexbuild/card"

func (c *call) validateCardURL(_, _ string) (card.Report, error) {
	return card.Report{}, usagef("this offline build opens no socket, so it cannot fetch a URL; save the card and name the file, or build without -tags offline")
}
