package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
	"cortexbuild.local/cortexbuild/protocol"
)

// handshakeLimit is half of what the TypeScript clients allow one request.
const handshakeLimit = 30 * time.Second

// serverVariables are all that the server reads of its environment, and all that the child is given.
// The rest of an entry's env could make the child load a repository's code (LD_PRELOAD).
var serverVariables = []string{"CORTEXBUILD_LICENSE_REQUIRED", "CORTEXBUILD_LICENSE_TOKEN", "CORTEXBUILD_MCP_TOKEN", "CORTEXBUILD_MCP_AUTHORIZATION", "CMA_DIR"}

// handshakeRequests are what a host sends first. A request's id is its method's name.
const handshakeRequests = `{"jsonrpc":"2.0","id":"initialize","method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"cortexbuild","version":%q}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":"tools/list","method":"tools/list"}
{"jsonrpc":"2.0","id":"tools/call","method":"tools/call","params":{"name":"surface"}}
`

// A handshake is what the three results hold between them.
type handshake struct {
	ProtocolVersion   string
	Tools             []struct{ Name string }
	StructuredContent struct{ Analysis map[string]json.RawMessage }
}

// checkServer talks to a server, and reports the damage that it finds as any host would meet it.
func (d *doctor) checkServer(ctx context.Context, getenv func(string) string) {
	h, err := shakeHands(ctx, d.repo.Dir(), getenv)
	if err != nil {
		d.add("handshake", failed(err.Error(), `run "cortexbuild mcp call surface" to see whether the call alone works`))
		return
	}
	d.add("handshake", passed(fmt.Sprintf("this binary, started in another folder, spoke MCP %s, listed %d tools and answered surface", h.ProtocolVersion, len(h.Tools))))

	var damage []string
	for _, raw := range h.StructuredContent.Analysis {
		var part struct{ Error string }
		if json.Unmarshal(raw, &part) == nil && part.Error != "" {
			damage = append(damage, strings.Split(part.Error, "\n")...)
		}
	}
	// A damaged persona is no part of surface: a host would only miss its prompt.
	if _, err := rules.Personas(d.repo); err != nil {
		damage = append(damage, strings.Split(artefacts.ErrorText(err), "\n")...)
	}
	slices.Sort(damage)
	for _, text := range slices.Compact(damage) {
		d.add("artefacts", failedWith(text))
	}
	if damage == nil {
		d.add("artefacts", passed("none is damaged"))
	}
}

// shakeHands starts this same binary as a server, from the top of the file system as Claude Desktop does.
func shakeHands(ctx context.Context, root string, getenv func(string) string) (*handshake, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this binary: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	child := exec.CommandContext(ctx, self, "mcp", "serve", "--repo-root", root)
	child.Dir = filepath.VolumeName(root) + string(filepath.Separator)
	child.Stdin = strings.NewReader(fmt.Sprintf(handshakeRequests, protocol.DefaultRevision, artefacts.Version))
	child.Stdout, child.Stderr = &stdout, &stderr
	for _, name := range serverVariables {
		child.Env = append(child.Env, name+"="+getenv(name))
	}
	switch err := child.Run(); {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("the server had not answered within the limit of %v", handshakeLimit)
	case err != nil:
		return nil, fmt.Errorf("the server stopped: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return readHandshake(stdout.String())
}

func readHandshake(replies string) (*handshake, error) {
	var h handshake
	for line := range strings.Lines(replies) {
		reply := struct {
			ID     string
			Result *handshake
			Error  *struct{ Message string }
		}{Result: &h}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			return nil, fmt.Errorf("the server wrote something other than a reply: %w", err)
		}
		if reply.Error != nil {
			return nil, fmt.Errorf("%s failed: %s", reply.ID, reply.Error.Message)
		}
	}
	var missing string
	switch {
	case h.ProtocolVersion == "":
		missing = "initialize"
	case len(h.Tools) == 0:
		missing = "tools/list"
	case h.StructuredContent.Analysis == nil:
		missing = "surface"
	default:
		return &h, nil
	}
	return nil, fmt.Errorf("the server gave no answer to %s", missing)
}
