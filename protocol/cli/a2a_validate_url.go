//go:build !offline

package cli

import (
	"cortexbuild.local/cortexbuild/card"
	"cortexbuild.local/cortexbuild/card/connector"
)

func (c *call) validateCardURL(url, bearer string) (card.Report, error) {
	return connector.Validate(c.ctx, url, bearer, nil)
}
