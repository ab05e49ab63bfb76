package cli

import (
	"errors"

	"cortexbuild.local/cortexbuild/card"
	"cortexbuild.local/cortexbuild/tools"
)

var a2aCommands = &command{
	name:    "a2a",
	summary: "Describe this agent to others by the A2A protocol, and check their cards",
	sub: []*command{{
		name:    "card",
		summary: "Print the A2A Agent Card, with a skill for each persona and each tool",
		details: `Without --url the card is an advertisement, which no client can call. With it,
the card is valid for both A2A 0.3 and 1.0. CortexBuild itself serves MCP, so
the URL should be that of an A2A agent which you run in front of it.`,
		options: []option{
			{"write", "", "write the card to " + card.Path + " instead of printing it"},
			{"url", "URL", "the A2A JSON-RPC endpoint to advertise"},
			jsonOption,
		},
		examples: []string{
			"cortexbuild a2a card",
			"cortexbuild a2a card --write --url https://agents.example.com/a2a",
		},
		run: with((*call).registry, agentCard),
	}, validateCardCommand},
}

func agentCard(c *call, reg *tools.Registry) error {
	ours, err := card.New(reg, c.flag("url"))
	if errors.Is(err, card.ErrURL) {
		return usagef("--url %v", err)
	} else if err != nil {
		return err
	}
	if !c.on("write") {
		return c.printJSON(ours)
	}
	w, err := c.writer()
	if err != nil {
		return err
	}
	if err := ours.Write(w); err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(ours)
	}
	c.printf("%s now holds the card, with %d skills.\n", card.Path, len(ours.Skills))
	return nil
}
