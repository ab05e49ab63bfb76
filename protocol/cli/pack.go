package cli

import (
	"cmp"
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/packs"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var packDryRun = option{"dry-run", "", "show the diffs, write nothing, and exit 1 if anything would change"}

var packCommands = &command{
	name:    "pack",
	summary: "Keep a pinned copy of an organisation's rules, personas, skills and servers",
	sub: []*command{{
		name:    "add",
		summary: "Copy a folder's rules/, personas/, skills/ and mcp/servers.json into a new pack",
		details: `DIR is a checkout, or an unpacked archive; no network is used. Commands and
scripts are shown first. It writes only under .cortexbuild/, all or nothing.`,
		args:     "DIR",
		options:  []option{{"name", "NAME", "name the pack (default: as its folder)"}, packDryRun, jsonOption},
		examples: []string{"cortexbuild pack add ../agent-rules --name acme"},
		run: func(c *call) error {
			return changePack(c, func(repo *artefacts.Repo) (*rules.PackChange, error) {
				return rules.AddPack(repo, c.args[0], c.flag("name"))
			})
		},
	}, {
		name:    "update",
		summary: "Make a pack what its folder has now",
		args:    "NAME",
		options: []option{
			{"from", "DIR", "the folder (default: the one that this clone last used)"},
			{"force", "", "replace hand edits too, keeping a backup of each"},
			packDryRun, jsonOption,
		},
		examples: []string{"cortexbuild pack update acme", "cortexbuild pack update acme --from ../agent-rules --dry-run  # as a CI gate"},
		run: func(c *call) error {
			return changePack(c, func(repo *artefacts.Repo) (*rules.PackChange, error) {
				return rules.UpdatePack(repo, c.args[0], c.flag("from"), c.on("force"))
			})
		},
	}, {
		name:     "list",
		summary:  "List the packs, their pins, and which of their items are rendered",
		options:  []option{jsonOption},
		examples: []string{"cortexbuild pack list"},
		run:      with((*call).repo, listPacks),
	}, {
		name:     "remove",
		summary:  "Delete a pack, keeping a backup of any hand edit",
		args:     "NAME",
		options:  []option{dryRunOption, jsonOption},
		examples: []string{"cortexbuild pack remove acme"},
		run:      removePack,
	}},
}

const renderNext = "Run \"cortexbuild render\" to bring the host files in step.\n"

func changePack(c *call, plan func(*artefacts.Repo) (*rules.PackChange, error)) error {
	var change *rules.PackChange
	_, err := applyJob(c, func(repo *artefacts.Repo) (_ *rules.Job, err error) {
		if change, err = plan(repo); err != nil {
			return nil, err
		}
		return change.Job, nil
	})
	if err != nil {
		return err
	}
	if c.on("json") {
		c.printJSON(change)
	} else {
		printPackChange(c, change)
	}
	return findingsIf(c.on("dry-run") && len(change.Steps) > 0)
}

func printPackChange(c *call, change *rules.PackChange) {
	c.warnEach(change.Job.Warnings)
	if len(change.Steps) == 0 {
		c.printf("The pack %s is up to date.\n", change.Pack.Name)
		return
	}
	if len(change.Runs) > 0 {
		c.printf("Commands and scripts, which a host may run:\n")
	}
	for _, server := range change.Servers {
		c.printf("server %s (%s): %s\n", server.Name, cmp.Or(server.Unused, "rendered"), server.Entry)
	}
	for i, step := range change.Steps {
		runs := slices.Contains(change.Runs, step.Path)
		if i > 0 && i == len(change.Runs) {
			c.printf("\nOther files:\n")
		}
		_, inside := packs.Of(step.Path)
		printStep(c, step, inside != packs.PinFile && (runs || step.Action == "update" || c.on("dry-run")))
	}
	c.printf("\n")
	printPack(c, change.Pack, false)
	if !c.on("dry-run") {
		c.printf(renderNext)
	}
}

func listPacks(c *call, repo *artefacts.Repo) error {
	states, err := rules.ListPacks(repo)
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(struct {
			Packs []rules.PackState `json:"packs"`
		}{states})
	}
	if len(states) == 0 {
		c.printf("There are no packs; \"cortexbuild pack add DIR\" adds one.\n")
	}
	for _, state := range states {
		printPack(c, state, true)
	}
	return nil
}

// printPack prints a pack's pin and its items; unless all is set, only those that are not rendered.
func printPack(c *call, p rules.PackState, all bool) {
	pin := fmt.Sprintf("digest %.12s", p.Digest)
	if p.Commit != "" {
		pin += fmt.Sprintf(", commit %.12s", p.Commit)
	}
	if p.Edited {
		pin += `; edited by hand, as "cortexbuild drift" shows`
	}
	c.printf("%s: %s, %s\n", p.Name, artefacts.Count(len(p.Items), "item"), pin)
	var rows [][]string
	for _, item := range p.Items {
		if item.Unused != "" {
			item.Unused = "not rendered: " + item.Unused
		}
		if all || item.Unused != "" {
			rows = append(rows, []string{"  " + item.Kind + "/" + item.Name, cmp.Or(item.Unused, "rendered")})
		}
	}
	c.printTable(rows)
}

func removePack(c *call) error {
	err := runJob(c, "The pack has no files.", func(repo *artefacts.Repo) (*rules.Job, error) { return rules.RemovePack(repo, c.args[0]) })
	if err == nil && !c.on("json") && !c.on("dry-run") {
		c.printf(renderNext)
	}
	return err
}
