package assess

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/project"
)

// Gaps is what the repository shows and its instructions do not tell an agent, or tell wrongly.
type Gaps struct {
	Format int   `json:"format"`
	Score  int   `json:"score"` // 0 to 100; 100 when there is no gap
	Gaps   []Gap `json:"gaps"`  // most important first; never nil
}

// Gap is one thing that an agent has to find out for itself.
type Gap struct {
	ID       string               `json:"id"`
	Kind     string               `json:"kind"`
	Message  string               `json:"message"`
	Evidence []artefacts.Evidence `json:"evidence,omitzero"` // where the repository shows it
	Fix      string               `json:"fix,omitzero"`

	line string // the instruction that closes it, where one follows from the facts
}

// The kinds of gap.
const (
	untrueGap  = "untrue"
	commandGap = "command"
	managerGap = "package-manager"
	packageGap = "package"
)

// essentials are the commands that an agent needs, and their weight in the score.
var essentials = []struct {
	purpose, label string
	weight         float64
}{
	{project.Test, "Test", 4},
	{project.Build, "Build", 2},
	{project.Lint, "Lint", 2},
	{project.Typecheck, "Type check", 1},
	{project.Format, "Format", 1},
}

const (
	untrueWeight   = 1
	managerWeight  = 2
	packagesWeight = 3 // shared, so that a large monorepo's commands still count
	// maxPackageGaps is the most packages that are worth a line each. A longer list is one that an agent reads better from the tree.
	maxPackageGaps = 5
)

// assumed maps a package manager to the one that an agent would use unless told.
var assumed = map[string]string{
	"pnpm": "npm", "yarn": "npm", "bun": "npm",
	"uv": "pip", "poetry": "pip", "pdm": "pip", "pipenv": "pip",
}

// A need is something that the repository shows, and the gap that leaving it untold makes.
type need struct {
	gap    Gap
	weight float64
	told   bool
}

func findGaps(f *facts) Gaps {
	report := Gaps{Format: format, Score: 100, Gaps: []Gap{}}
	var shown, covered float64
	for _, n := range slices.Concat(untrueNeeds(f), commandNeeds(f), managerNeeds(f), packageNeeds(f)) {
		shown += n.weight
		if n.told {
			covered += n.weight
		} else {
			report.Gaps = append(report.Gaps, n.gap)
		}
	}
	if len(report.Gaps) > 0 {
		report.Score = min(99, int(math.Round(100*covered/shown)))
	}
	return report
}

// essential returns the best command of a purpose, if an agent's work here needs it.
// A command that only exists, as "go fmt" does, is no sign that the team runs it.
func (f *facts) essential(purpose string) (project.Command, bool) {
	c, ok := f.command(purpose)
	switch {
	case !ok, c.Default && len(f.units) == 0:
		return c, false
	case purpose != project.Test && c.Dir != "." && c.Dir != f.mainRoot().Dir:
		return c, false // it is about one package
	case purpose == project.Build && len(f.units) > 0 && slices.Contains(interpreted, f.ecosystem()):
		return c, false
	case purpose == project.Lint:
		return c, !c.Default || c.At != f.mainManifest()[0] // or it is configured
	case purpose == project.Format, purpose == project.Typecheck:
		return c, !c.Default
	}
	return c, true
}

// interpreted lists the ecosystems in which tests need no build, and building only packs a release.
var interpreted = []string{"python", "ruby", "php", "dart", "elixir"}

func commandNeeds(f *facts) []need {
	var needs []need
	for _, e := range essentials {
		best, ok := f.essential(e.purpose)
		if !ok {
			continue
		}
		gap := Gap{
			ID:       commandGap + ":" + e.purpose,
			Kind:     commandGap,
			Message:  fmt.Sprintf("The instructions name no %s command; %s shows `%s`.", e.purpose, best.At.Path, best.Run),
			Evidence: []artefacts.Evidence{best.At},
			Fix:      fmt.Sprintf("Name `%s` as the %s command.", best.Run, e.purpose),
		}
		quotable := !strings.ContainsAny(best.Run+best.Dir, "`\r\n") // which would break out of the code span
		if quotable && !best.Partial && !f.told.banned[e.purpose] && !f.told.prefersOther(best.Run) {
			label := e.label
			if best.Dir != "." {
				label += " `" + best.Dir + "`"
			}
			gap.line = fmt.Sprintf("%s: `%s`", label, best.Run)
		}
		needs = append(needs, need{gap, e.weight, len(f.told.commands[e.purpose]) > 0})
	}
	return needs
}

// prefersOther reports whether a command's package manager is one that the instructions pass over for a rival.
func (m *mentions) prefersOther(command string) bool {
	for word := range strings.FieldsSeq(command) {
		if family := cmp.Or(assumed[word], word); !m.words[word] && m.namesRival(word, family) {
			return true
		}
	}
	return false
}

// namesRival reports whether the instructions run another manager of the same family.
func (m *mentions) namesRival(manager, family string) bool {
	rival := func(name string) bool { return name != manager && m.marked[name] }
	for other, of := range assumed {
		if of == family && (rival(other) || rival(family)) {
			return true
		}
	}
	return false
}

// managerNeeds looks at the root's lockfiles only: one below it does not speak for the repository.
func managerNeeds(f *facts) []need {
	var needs []need
	for _, p := range f.units {
		other := assumed[p.Manager]
		if other == "" || p.Lockfile == "" || path.Dir(p.Lockfile) != "." {
			continue
		}
		if f.project.CIInstallsWith(other) {
			continue // the lockfile may be one person's
		}
		gap := Gap{
			ID:       managerGap + ":" + p.Manager,
			Kind:     managerGap,
			Message:  fmt.Sprintf("The instructions never mention %s, which keeps %s; an agent may use %s instead.", p.Manager, p.Lockfile, other),
			Evidence: firstLines(p.Lockfile),
			Fix:      fmt.Sprintf("Say that dependencies are managed with `%s`.", p.Manager),
		}
		if !f.told.prefersOther(p.Manager) {
			gap.line = fmt.Sprintf("Manage dependencies with `%s`.", p.Manager)
		}
		needs = append(needs, need{gap, managerWeight, f.told.words[p.Manager]})
	}
	slices.SortFunc(needs, func(a, b need) int { return strings.Compare(a.gap.ID, b.gap.ID) })
	return slices.CompactFunc(needs, func(a, b need) bool { return a.gap.ID == b.gap.ID })
}

func packageNeeds(f *facts) []need {
	folders := map[string]int{} // how many packages' folders have each name
	for _, p := range f.project.Packages {
		folders[path.Base(p.Dir)]++
	}
	var members []project.Package
	dirs := map[string]bool{}
	listed := map[string]bool{}   // packages that the instructions name
	itemised := map[string]bool{} // and the folders that hold those
	for _, u := range f.units {
		if len(u.sources) == 0 || dirs[u.Dir] {
			continue
		}
		if dirs[u.Dir] = true; u.Dir != "." {
			members = append(members, u.Package)
		}
		base := path.Base(u.Dir)
		inProse := strings.ContainsAny(u.Name, "-_.") && f.told.words[strings.ToLower(u.Name)]
		listed[u.Dir] = f.told.marked[u.Dir] || f.told.marked[base] || f.told.marked[u.Name] || inProse
		sampled := f.told.sampled[u.Dir] || f.told.sampled[base]
		if !sampled && (f.told.marked[u.Dir] || listed[u.Dir] && folders[base] == 1) {
			itemised[path.Dir(u.Dir)] = true
		}
	}
	if len(dirs) < 2 {
		return nil // the one package is the project
	}
	slices.SortFunc(members, func(a, b project.Package) int { return strings.Compare(a.Dir, b.Dir) })

	var needs []need
	for _, p := range members {
		known := listed[p.Dir] || f.instructed[p.Dir]
		for stem := path.Base(p.Dir); stem != ""; stem = stem[:len(stem)-1] {
			known = known || f.told.stems[stem]
		}
		for dir := path.Dir(p.Dir); dir != "."; dir = path.Dir(dir) {
			// "plugins/" describes all that it holds; a list of some of them leaves the rest out.
			known = known || f.instructed[dir] || f.told.marked[dir] && !itemised[dir]
		}
		needs = append(needs, need{Gap{
			ID:       packageGap + ":" + p.Dir,
			Kind:     packageGap,
			Message:  fmt.Sprintf("The instructions never mention the package in %s, and no rule is scoped to it.", p.Dir),
			Evidence: firstLines(p.Manifest),
			Fix:      fmt.Sprintf("Say what %s is for, or scope a rule to it.", p.Dir),
		}, packagesWeight / float64(len(members)), known})
	}
	if len(slices.DeleteFunc(slices.Clone(needs), func(n need) bool { return n.told })) > maxPackageGaps {
		return nil
	}
	return needs
}
