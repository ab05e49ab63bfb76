// Command cortexbuild keeps a repository's knowledge for AI coding agents true, and serves it over MCP.
//
// The commands are in package protocol/cli; docs/architecture.md is the map.
package main

import (
	"context"
	"os"

	"cortexbuild.local/cortexbuild/protocol/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Getenv, os.Stdin, os.Stdout, os.Stderr))
}
