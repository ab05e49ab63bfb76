package assess

import (
	"fmt"
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// A criterion is one conformance check. Its run sets the status, message and evidence.
type criterion struct {
	id            string
	level, weight int
	priority      int // of its proposal; 0 if it gets none of its own
	run           func(*facts) Check
	asks, fix     string
}

// dimensions is every check, in the order of the report and of docs/reference/checks.md.
var dimensions = []struct {
	id       string
	criteria []criterion
}{
	{"instructions", []criterion{
		{"root-instructions", 2, 10, 1, rootInstructions,
			"A root instruction file says something: headings, comments and bare imports do not count",
			"Write what an agent cannot work out for itself in AGENTS.md, or in a rule under .cortexbuild/rules/."},
		{"host-reach", 3, 20, 1, hostReach,
			"Every host in the config (with none, every host in use) loads the instructions at start, not just a pointer to them, and gets each AGENTS.md or a copy",
			"Let each host load the cited text: import an AGENTS.md from the host's own file beside it, or correct the file's name."},
		{"commands-named", 2, 24, 0, commandsNamed,
			"The instructions name a test and a build command, where the project has one",
			"Name the project's own commands in an always-on rule."},
		{"size-budget", 3, 15, 2, sizeBudget,
			"No host loads over 200 lines at start, and no Codex chain is over its cap (32,768 bytes by default)",
			"Cut what the code already shows, and move the rest into path-scoped rules."},
		{"no-double-loading", 3, 8, 2, noDoubleLoading,
			"No host loads the same text twice",
			"Give each host one copy of the text."},
		{"rendered-in-sync", 3, 8, 1, renderedInSync,
			"Rendered files match their sources, and none is orphaned",
			`Mend any broken source, move hand edits into .cortexbuild/rules/, then run "cortexbuild render".`},
		{"front-matter", 3, 4, 2, linted("front-matter", "scoped rule or rule source", anything, instructions.Scoped, instructions.RuleSource),
			"Each rule's front matter is valid for its host",
			"Correct the front matter at the cited lines."},
		{"package-rules", 5, 1, 0, packageRules,
			"Each package of a monorepo is mentioned, or has instructions of its own; n/a if over 5 are not",
			"Say in one line when to work in each, or put its own conventions in a rule scoped to it."},
	}},
	{truthDimension, []criterion{
		{"paths-exist", 3, 8, 0, verified("paths-exist", "path"),
			"The paths, personas and skills that the instructions name exist",
			`Correct or remove each path that "cortexbuild check" lists.`},
		{"commands-exist", 3, 8, 0, verified("commands-exist", "command"),
			"The scripts and targets that they name exist, and no package manager or version is certainly the wrong one",
			`Correct or remove each command that "cortexbuild check" lists.`},
		{"links-resolve", 3, 8, 0, verified("links-resolve", "link or import"),
			"Their links and imports resolve, without cycles, within each host's depth",
			`Correct or remove each link and import that "cortexbuild check" lists.`},
		{"symbols-exist", 3, 8, 0, verified("symbols-exist", "symbol"),
			"The functions, types, personas and versions that they name exist",
			`Correct or remove each symbol that "cortexbuild check" lists.`},
		{"globs-match", 3, 8, 0, verified("globs-match", "glob"),
			"Each rule's globs match a file, as its host reads them",
			`Correct each glob that "cortexbuild check" lists, or remove its rule.`},
	}},
	{"agent-tooling", []criterion{
		{"personas", 4, 3, 2, linted("persona", "persona", anything, instructions.PersonaFile, instructions.PersonaSource),
			"Personas have their required keys and unique names",
			"Give each cited persona the keys that its host requires, and a name of its own."},
		{"skills", 4, 3, 2, linted("skill", "skill", anything, instructions.Skill),
			"No host drops a skill for its front matter",
			"Give each cited SKILL.md valid front matter, with a name and a description."},
		{"mcp-config", 4, 3, 2, linted("mcp-config", "MCP configuration", `(?i)servers`, instructions.MCPConfig, instructions.Settings),
			"MCP files parse and use their host's key",
			"Correct the MCP configuration at the cited lines."},
		{"hook-scripts", 4, 3, 2, linted("hook", "agent hook", `"hooks"`, instructions.Settings, instructions.MCPConfig),
			"The scripts that agent hooks run exist",
			"Restore each missing script, or remove its hook."},
	}},
	{"build", []criterion{
		{"build-entry", 2, 1, 4, buildEntry,
			"There is a manifest, or a task that builds",
			"Add the language's manifest, or a build task."},
		{"lockfile", 4, 1, 4, forCode(lockfiles),
			"Dependencies are locked, except in JVM, .NET, Swift and C projects and in Python, Ruby, PHP and Dart libraries, where that is optional",
			"Generate the package manager's lockfile, and commit it."},
		{"toolchain", 4, 1, 0, configured("toolchain version", "", toolchainSigns),
			"The toolchain's version is declared, in the manifest or a version file",
			"Declare the language version in the manifest or in a version file."},
		{"task-runner", 5, 1, 0, taskRunner,
			"Routine commands are tasks (make, just, Task, mise, package scripts and the like) or scripts",
			"Put the routine commands in a Makefile or another task runner."},
		{"dev-environment", 5, 1, 0, forCode(present("development environment for the whole repository", environmentSigns)),
			"There is a dev container, a Nix file, a Dockerfile or `copilot-setup-steps.yml`",
			"Describe the development environment in .devcontainer/devcontainer.json, flake.nix or a Dockerfile."},
		{"env-example", 4, 1, 0, forCode(envExample),
			"Where env files are used, there is an example one",
			"Add .env.example, with each variable's name and no real value."},
		{"gitignore", 2, 1, 3, ignoresOutput,
			"`.gitignore` covers build output and installed dependencies",
			"Add the build output and dependency folders to .gitignore."},
	}},
	{"validation", []criterion{
		{"linter", 4, 2, 4, configured("linter", project.Lint, linterSigns),
			"A linter is configured, or is run by a task or by CI",
			"Configure the language's usual linter, and give it a task."},
		{"formatter", 4, 1, 0, configured("formatter", project.Format, formatterSigns),
			"Likewise a formatter; built in for Go, Rust, Dart and Elixir",
			"Configure the language's usual formatter."},
		{"type-check", 4, 1, 0, configured("type checker", project.Typecheck, typeSigns),
			"Likewise a type checker; built in where the compiler checks types",
			"Configure a type checker, starting with the code that changes most."},
		{"pre-commit", 5, 1, 0, forCode(present("pre-commit hook", hookSigns)),
			"Pre-commit hooks are configured",
			"Run the formatter and the linter from a pre-commit hook."},
		{"line-endings", 5, 1, 0, present("rule for line ends", lineEndSigns),
			"There is an `.editorconfig`, or a line-end rule in `.gitattributes`",
			`Add .editorconfig, or the line "* text=auto eol=lf" to .gitattributes.`},
	}},
	{"testing", []criterion{
		{"test-files", 4, 2, 3, forCode(testFiles),
			"Each package with code has tests, in it or naming it",
			"Add tests of each cited package's main behaviour."},
		{"test-command", 2, 3, 3, forCode(testCommand),
			"There is a command that runs the tests",
			"Add a test task, or configure the language's test runner."},
		{"ci", 4, 1, 3, hasCI,
			"CI is configured",
			"Add a CI pipeline that builds and tests each change."},
		{"ci-gates", 4, 3, 3, forCode(ciGates),
			"CI runs tests and a static check (lint, format or types) on pull requests",
			"Run the test and lint commands in a pipeline that pull requests trigger."},
		{"coverage", 5, 1, 0, configured("coverage measurement", "", coverageSigns),
			"Coverage is configured, or measured by a task or by CI",
			"Measure coverage in the test task or in CI."},
	}},
	{"documentation", []criterion{
		{"readme", 2, 1, 0, readme,
			"The README says how to set up or run the project",
			"Say in README.md how to install, build and run the project."},
		{"contributing", 5, 1, 0, orReadme(`(?i)\bcontribut(e|ing|ions?)\b`, present("contributing guide", contributingSigns)),
			"There is a contributing guide, or a README section on it",
			"Say in CONTRIBUTING.md how a change is tested, proposed and reviewed."},
		{"architecture", 5, 1, 0, forCode(orReadme(`(?i)\b(architecture|internals)\b`, architecture)),
			"There is an architecture or design document, decision records, or a README section on it",
			"Record the main parts, and the reasons for them, in ARCHITECTURE.md or docs/adr/."},
		{"templates", 5, 1, 0, templates,
			"There are issue and pull request templates",
			"Add the missing template under .github/ or .gitlab/."},
	}},
	{"security", []criterion{
		{"license", 2, 1, 0, present("licence file", licenseSigns),
			"There is a licence file",
			"State the terms of use in LICENSE."},
		{"security-policy", 5, 1, 0, orReadme(`(?i)vulnerabilit|^\W*security\W*$`, present("security policy", policySigns)),
			"There is a security policy, or a README section on it",
			"Say in SECURITY.md how to report a vulnerability."},
		{"codeowners", 5, 1, 0, present("CODEOWNERS file where a forge reads it", ownerSigns),
			"`CODEOWNERS` names an owner, in a place where the forge reads it",
			"Name who reviews what in .github/CODEOWNERS."},
		{"dependency-updates", 5, 1, 0, forCode(present("dependency update bot", updateSigns)),
			"A dependency update bot is configured",
			"Configure Dependabot or Renovate."},
		{"no-secrets", 2, 6, 1, noSecrets,
			"Agent and MCP files hold no literal token, and every `.env` is ignored",
			"Revoke any exposed secret, read it from the environment instead, and add .env to .gitignore."},
		{"actions-hardened", 5, 1, 0, actionsHardened,
			"GitHub Actions are pinned by commit, and workflows state their `permissions`",
			"Pin each action to a full commit SHA, and give each workflow a permissions key."},
	}},
}

func criterionOf(id string) (criterion, bool) {
	for _, d := range dimensions {
		if i := slices.IndexFunc(d.criteria, func(c criterion) bool { return c.id == id }); i >= 0 {
			return d.criteria[i], true
		}
	}
	return criterion{}, false
}

// knownChecks refuses a misspelt id, which would leave its check on without a word.
func knownChecks(ids []string) error {
	var known []string
	for _, d := range dimensions {
		for _, c := range d.criteria {
			known = append(known, c.id)
		}
	}
	for _, id := range ids {
		if slices.Contains(known, id) {
			continue
		}
		remedy := `use an id that "cortexbuild assess --json" lists`
		if near := artefacts.Nearest(id, known); near != "" {
			remedy = fmt.Sprintf("write %q", near)
		}
		return &artefacts.Error{Path: artefacts.ConfigPath, Cause: fmt.Sprintf(`"disabled_checks" names %q, which is not a check`, id), Remedy: remedy}
	}
	return nil
}
