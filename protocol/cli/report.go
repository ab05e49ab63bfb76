package cli

import "cortexbuild.local/cortexbuild/protocol/internal/report"

var reportCommand = &command{
	name:    "report",
	summary: "Write one HTML page with the score, findings, eval trend and top proposals",
	details: `The page is computed afresh, so it needs no .cortexbuild/. It has no script and
loads nothing. FILE is replaced only if it is empty or an earlier report.`,
	options: []option{
		{"html", "FILE", "where to write the page, or - for stdout (required)"},
		{"title", "TEXT", "the page's heading (default: the name in the project's manifest or README)"},
	},
	examples: []string{
		"cortexbuild report --html report.html",
		`cortexbuild report --html out/payments.html --title "Payments API"`,
	},
	run: writeReport,
}

func writeReport(c *call) error {
	name := c.flag("html")
	if name == "" {
		return usagef("report needs --html FILE, such as --html report.html")
	}
	repo, err := c.repo()
	if err != nil {
		return err
	}
	page, err := report.Page(repo, c.flag("title"))
	if err != nil {
		return err
	}
	if name == "-" {
		_, err = c.stdout.Write(page)
		return err
	}
	if err := report.Save(name, page); err != nil {
		return err
	}
	c.printf("Wrote %s.\n", name)
	return nil
}
