package cli

import (
	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/rules"
)

var importCommand = &command{
	name:    "import",
	summary: "Bring hand edits and new host files into the rules and personas",
	details: `An edit goes to the source that it belongs to, or becomes a new rule. If a file
and its source both changed, nothing is written and both changes are shown.
It writes only sources, and keeps a backup of any text that it removes.`,
	options:  []option{dryRunOption, jsonOption},
	examples: []string{"cortexbuild import  # after an edit to AGENTS.md", "cortexbuild import --dry-run"},
	run:      importFiles,
}

var ejectCommand = &command{
	name:    "eject",
	summary: "Make the host files stand alone again",
	details: `It removes the banners, and repoints whatever leads into .cortexbuild/. Hand edits
stay, and our hooks are taken out. The folder is left for you to delete.`,
	options:  []option{dryRunOption, jsonOption},
	examples: []string{"cortexbuild eject --dry-run", "cortexbuild eject"},
	run:      eject,
}

func importFiles(c *call) error {
	var im *rules.Import
	job, err := applyJob(c, func(repo *artefacts.Repo) (job *rules.Job, err error) {
		if im, err = rules.ImportFiles(repo); err != nil {
			return nil, err
		}
		return im.Job, nil
	})
	if err != nil {
		return err
	}
	if c.on("json") {
		return c.printJSON(im)
	}
	printJob(c, job, "Nothing to import.")
	printLeft(c, im.Left)
	if len(im.Imported) > 0 && !c.on("dry-run") {
		c.printf("Imported %s. Run \"cortexbuild render\" to bring the other host files in step.\n", some(im.Imported))
	}
	return nil
}

func eject(c *call) error {
	if err := runJob(c, "No host file needs a change.", rules.Eject); err != nil || c.on("json") || c.on("dry-run") {
		return err
	}
	c.printf("To finish, run \"cortexbuild mcp uninstall --host HOST\" for each host that you connected, and delete %s/.\n", artefacts.Dir)
	return nil
}
