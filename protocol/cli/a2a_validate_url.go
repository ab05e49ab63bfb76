//go:build !offline

package cli

import (
	"errors"

	"cortexbuild.local/cortexbuild/card"
	"cortexbuild.local/cortexbuild/card/connector"
)

func (c *call) validateCardURL(url, bearer string) (card.Report, error) {
	r, err := connector.Validate(c.ctx, url, bearer, nil)
	if err != nil {
		return r, errors.New(printable(err.Error())) // it may quote the server
	}
	return r, nil
}
