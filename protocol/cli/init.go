package cli

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/assess"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var initCommand = &command{
	name:    "init",
	summary: "Adopt a repository: import its instructions, assess it and index its code",
	details: `It writes only under .cortexbuild/, and is safe to run again. Each imported rule
keeps the hosts that had it, so "cortexbuild render" then changes nothing.`,
	options: []option{
		{"hosts", "AGENT,...", "render for these hosts, and share imported rules with them: " + strings.Join(hosts.Names(), ", ") + " (default: those in use, else the first four)"},
		{"personas", "PERSONA,...", "also render these built-in personas as host files"},
		jsonOption,
	},
	examples: []string{
		"cortexbuild init",
		"cortexbuild init --hosts claude,codex,copilot,cursor  # one set of rules for all four",
		"cortexbuild init --personas planner,critic",
	},
	run: initRepo,
}

func initRepo(c *call) error {
	share, err := hosts.Parse(c.list("hosts"))
	if err != nil {
		return usagef("--hosts names an %v", err)
	}
	c.orHere()
	w, err := c.writer()
	if err != nil {
		return err
	}
	setup, err := rules.Init(w.Repo, share, c.list("personas"))
	if err != nil {
		return err
	}
	var reports *assess.Reports
	var indexed *code.Summary
	if err := w.AllOrNothing(func() (err error) {
		if err := setup.Job.Apply(w); err != nil {
			return err
		}
		if reports, err = assess.Store(w); err != nil {
			return err
		}
		indexed, err = runIndex(c)
		return err
	}); err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(struct {
			*rules.Setup
			Code *code.Summary `json:"code"`
		}{setup, indexed})
	}
	drift, err := rules.Drift(c.locked.Repo)
	if err != nil {
		return err
	}
	when := "now"
	if !drift.InSync {
		when = "until you render"
	}
	printSetup(c, setup, when)
	got := reports.Conformance
	c.printf("\nConformance %d/100 %s, level %d of 5 (%s); \"cortexbuild assess\" lists what failed.\n", got.Score, when, got.Level, got.LevelName)
	if err := printIndex(c, indexed); err != nil {
		return err
	}
	printNext(c, drift.InSync)
	return nil
}

func printSetup(c *call, setup *rules.Setup, when string) {
	if len(setup.Imported) > 0 {
		c.printf("Imported into %s/: %s\n", artefacts.Dir, some(setup.Imported))
	} else {
		c.printf("Found no instructions to import that %s/ does not have.\n", artefacts.Dir)
	}
	printLeft(c, setup.Left)
	c.printf("\nAlways-on text that each host loads %s (\"cortexbuild explain --host HOST\" says more):\n", when)
	for i, load := range setup.Loads {
		c.printf("  %-8s %6d bytes", load.Host, load.Bytes)
		if len(load.Files) > 0 {
			c.printf("  %s", some(load.Files))
		}
		c.printf("\n")
		e := setup.Explained[i]
		var twice, unreached []string
		for _, r := range e.Twice {
			twice = append(twice, r.Second.Path)
		}
		for _, u := range e.Unreached {
			unreached = append(unreached, u.Path)
		}
		if len(twice) > 0 {
			c.printf("%11s twice: %s\n", "", some(twice))
		}
		if len(unreached) > 0 {
			c.printf("%11s never: %s\n", "", some(unreached))
		}
	}
	if len(setup.Advice) > 0 {
		c.printf("\n%s/ needs a line in:\n", artefacts.Dir)
	}
	for _, line := range setup.Advice {
		c.printf("  %s\n", line)
	}
}

func printLeft(c *call, left []rules.Left) {
	if len(left) > 0 {
		c.printf("Left alone:\n")
	}
	for _, l := range left {
		c.printf("  %s: %s\n", some(l.Paths), l.Why)
	}
}

func printNext(c *call, inSync bool) {
	c.printf("\nNext:\n")
	if inSync {
		c.printf("  edit or add a rule in %s/, then run \"cortexbuild render\"\n", instructions.RulesDir)
	} else {
		c.printf("  run \"cortexbuild render --dry-run\" to see the host files change, then \"cortexbuild render\" and \"cortexbuild assess\"\n")
	}
	c.printf("  run \"cortexbuild mcp install --host HOST\" to let an agent ask about the repository\n  commit %s/ and any host file that changed\n", artefacts.Dir)
}
