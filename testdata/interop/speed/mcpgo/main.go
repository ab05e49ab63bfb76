// Command mcpgo serves the file that its argument names through mcp-go.
// Its handler is a raw one, so the SDK validates neither arguments nor result, and the file is never decoded.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("mcpgo", "1")
	s.AddTool(mcp.NewTool("conformance"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		payload, err := os.ReadFile(os.Args[1])
		return mcp.NewToolResultStructured(json.RawMessage(payload), string(payload)), err
	})
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}
