package rules

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// generators are the other tools that write host files.
var generators = []struct {
	name, config string
	sources      string // the folder of its own rules
	lock         string // a file that names what it wrote
}{
	{"apm", "apm.yml", ".apm", "apm.lock.yaml"},
	{"ruler", ".ruler/ruler.toml", ".ruler", ""},
	{"rulesync", "rulesync.jsonc", ".rulesync", ""},
}

// skillLists are the files in which "npx skills" and dotagents name the skills that they install.
var skillLists = []string{"skills-lock.json", "agents.toml"}

// installedKey is what "gh skill install" and OpenSpec add to a skill's metadata.
var installedKey = lazy.Compile(`(?m)^\s+(github-repo|generatedBy):`)

// A generator's banner is a comment that says so, or an opening sentence about the file itself.
// "Do not edit generated code" is neither.
var (
	bannerComment  = lazy.Compile(`(?i)(auto-?|automatically |@)generated|generated (by|from|with|file)|do not (edit|modify)|source: \.ruler/`)
	bannerSentence = lazy.Compile(`(?i)^\W*((note|warning)\W+)?(do not edit\W+)?(this file (is|was) (auto-?|automatically )?generated|(auto-?)?generated (by|from) |auto-?generated\W*$)`)
)

// bannerLines is how far down a banner is looked for, front matter aside.
const bannerLines = 3

// foreignBanner reports whether a file says that some other program writes it.
func foreignBanner(d *document) bool {
	comments := d.tail
	for _, e := range d.entries {
		comments += e.Above
	}
	opening := slices.DeleteFunc(strings.Split(d.body, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for i, line := range opening[:min(len(opening), bannerLines)] {
		if bannerSentence.MatchString(line) {
			return true
		}
		if strings.HasPrefix(line, "<!--") {
			comment, _, _ := strings.Cut(strings.Join(opening[i:], " "), "-->")
			comments += comment
		}
	}
	return bannerComment.MatchString(comments)
}

// A generator is another tool that is in use here.
type generator struct {
	name   string
	stems  map[string]bool // of its own rules
	locked string          // the text of its lock
}

func generatorsIn(repo *artefacts.Repo) (used []generator) {
	for _, known := range generators {
		sources, _ := instructions.ListFiles(repo, known.sources)
		if len(sources) == 0 && !repo.Exists(known.config) {
			continue
		}
		g := generator{name: known.name, stems: map[string]bool{}}
		for _, source := range sources {
			if strings.HasSuffix(source, ".md") {
				g.stems[firstStem(source)] = true
			}
		}
		if known.lock != "" {
			g.locked, _ = repo.ReadText(known.lock)
		}
		used = append(used, g)
	}
	return used
}

// writerOf names the tool that writes a host file, or gives "".
// A tool owns the always-on files, what its lock names, and the namesakes of its own rules.
func writerOf(name string, used []generator) string {
	for _, g := range used {
		unknown := len(g.stems) == 0 && g.locked == "" // then any file may be its own
		if isAlwaysFile(name) || unknown || g.stems[firstStem(name)] || strings.Contains(g.locked, name) {
			return g.name
		}
	}
	return ""
}

// installed reports whether another tool put a skill in its folder, and will replace it.
func (sp *skillPlan) installed(s skill) bool {
	name := path.Base(s.Dir)
	text := func(file string) string { return sp.reader.Text(path.Join(s.Home, file)) }
	for _, g := range generators {
		locked := g.lock != "" && strings.Contains(text(g.lock), s.Folder+"/"+name)
		if locked || text(path.Join(g.sources, "skills", name, instructions.SkillFile)) != "" {
			return true
		}
	}
	names := func(list string) bool { return strings.Contains(text(list), strconv.Quote(name)) }
	matter, _ := splitMatter(sp.reader.Text(s.File()))
	return slices.ContainsFunc(skillLists, names) || installedKey.MatchString(matter)
}

func firstStem(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return stem
}
