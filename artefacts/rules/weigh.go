package rules

import (
	"fmt"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

// weigh looks at what the hosts will load once a job is done. It refuses one
// that would make Codex start to drop text, and warns of other waste.
func (p *plan) weigh(job *Job) error {
	after := view{p.repo, map[string][]byte{}, p.byName}
	for _, c := range job.changes {
		after.pending[c.Path] = c.Data
	}
	names, ids := hostFiles(p.repo), p.hosts
	for _, s := range p.sources.Rules {
		ids = union(ids, s.Hosts)
	}
	for _, o := range p.outputs {
		names = append(names, o.names...)
	}
	names = union(names)
	for _, id := range ids {
		for _, r := range after.load(findHost(id), names).Twice {
			amount := fmt.Sprintf("%d lines", r.Lines)
			if r.Lines == 1 {
				amount = "1 line"
			}
			p.warn("%s loads %s twice, from %s:%d and %s:%d; %s", id, amount, r.First.Path, r.First.Line, r.Second.Path, r.Second.Line, p.repeatRemedy(r))
		}
	}
	if !slices.Contains(ids, "codex") {
		return nil
	}
	tree, err := p.repo.Walk()
	if err != nil {
		return err
	}
	files := append(Classify(tree), File{Path: agentsFile, Host: "codex", Kind: Always})
	const remedy = `give some rules "globs" or "hosts" without codex, shorten them, or raise project_doc_max_bytes in .codex/config.toml`
	before := view{repo: p.repo}.chains(files)
	var told []artefacts.Evidence
	for _, chain := range after.chains(files) {
		if chain.Lost == nil || slices.Contains(told, *chain.Lost) {
			continue
		}
		told = append(told, *chain.Lost)
		size := fmt.Sprintf("%d bytes of instructions (%s), past its cap", chain.Bytes, strings.Join(chain.Files, " + "))
		if !slices.ContainsFunc(before, func(c Chain) bool { return c.Dir == chain.Dir && c.Lost != nil }) {
			return fmt.Errorf("nothing was rendered: Codex would get %s (32 KiB by default), and would drop everything from %s:%d; %s", size, chain.Lost.Path, chain.Lost.Line, remedy+p.largestRules())
		}
		line := strings.Split(after.text(chain.Lost.Path), "\n")[chain.Lost.Line-1]
		p.warn("%s:%d: Codex gets %s (32 KiB by default), and drops everything from this line: %.60q; %s", chain.Lost.Path, chain.Lost.Line, size, line, remedy)
	}
	return nil
}

func (p *plan) repeatRemedy(r Repeat) string {
	first, _ := realPath(p.repo, r.First.Path)
	if second, _ := realPath(p.repo, r.Second.Path); first == second {
		return "one is a link to the other, where a line importing AGENTS.md would load it once"
	}
	return `keep the text in one rule; with no "hosts" line, it reaches every host once`
}

// largestRules lists the rules that weigh most in AGENTS.md, with the line that would take each out of it.
func (p *plan) largestRules() string {
	const shown = 8 // enough to choose from
	o := p.byName[agentsFile]
	if o == nil {
		return ""
	}
	text := ""
	bySize := slices.SortedStableFunc(slices.Values(o.sources), func(a, b *Source) int { return len(b.Body) - len(a.Body) })
	for _, s := range bySize[:min(shown, len(bySize))] {
		text += fmt.Sprintf("\n  %6d bytes  %s", len(s.Body), s.Path)
		var had []string
		for _, name := range s.from {
			had = union(had, []string{layoutOf(name).host})
		}
		if len(had) > 0 && !slices.Contains(had, "codex") {
			text += fmt.Sprintf(` ("hosts: [%s]" puts it back where it was)`, strings.Join(had, ", "))
		}
	}
	return text
}
