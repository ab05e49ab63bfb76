package tools

// repoTools is the toolset that says how a repository stands.
func repoTools() []*Tool {
	read := readTools("repo")
	return []*Tool{
		Define(read("surface", "Repository overview",
			"How this repository stands for coding agents. What to do first, then gaps, drift, score, plans and evals, in under 2.5 KB."), surface),
		Define(read("conformance", "Conformance",
			"How ready this repository is for coding agents: score, level, and each check with its evidence and fix. Failed checks come first."), conformance),
		Define(read("context_gaps", "Context gaps",
			"Build, test and lint commands and packages that this repository has but its agent instructions leave out."), contextGaps),
		Define(read("drift", "Instruction drift",
			"Instruction files (AGENTS.md, CLAUDE.md, Cursor and Copilot rules) that are out of sync with their sources. detail adds diffs."), drift),
		Define(read("proposals", "Proposals",
			"Ranked tasks that would help agents most here, each with its evidence and the persona to hand it to."), proposals),
		Define(read("remediations", "Remediation plans",
			"Ready diffs for the fixes that follow from facts. Applies nothing."), remediations),
		Define(read("eval", "Eval results",
			"The latest recorded eval run: its score, the change since the run before, and cases that newly fail."), eval),
	}
}
