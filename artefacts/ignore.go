package artefacts

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/git"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	pattern  *glob.Pattern
	base     string // the folder of its file, as a prefix of paths
	anchored bool   // matches the path from base, not just the last name
	dirOnly  bool
	negated  bool
}

// ignoreRules are in rising order of precedence: outer files first.
type ignoreRules []ignoreRule

func parseIgnore(base, text string) ignoreRules {
	var rules ignoreRules
	for line := range strings.SplitSeq(strings.TrimPrefix(text, byteOrderMark), "\n") {
		line = strings.TrimSuffix(line, "\r")
		bare := strings.TrimRight(line, " ")
		if backslashes := len(bare) - len(strings.TrimRight(bare, `\`)); backslashes%2 == 1 && bare != line {
			bare += " "
		}
		if bare == "" || bare[0] == '#' {
			continue
		}
		rule := ignoreRule{base: base}
		bare, rule.negated = strings.CutPrefix(bare, "!")
		bare, rule.dirOnly = strings.CutSuffix(bare, "/")
		rule.anchored = strings.Contains(bare, "/")
		rule.pattern = glob.Git(strings.TrimPrefix(bare, "/"))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) exclude(name string, isDir bool) bool {
	last := path.Base(name)
	for i := len(rules) - 1; i >= 0; i-- {
		rule, subject := &rules[i], last
		if rule.anchored {
			subject = name[len(rule.base):]
		}
		if (isDir || !rule.dirOnly) && rule.pattern.Match(subject) {
			return !rule.negated
		}
	}
	return false
}

// excludePath is exclude for name and for each folder above it.
func (rules ignoreRules) excludePath(name string, isDir bool) bool {
	for part := name; part != "." && part != "/"; part = path.Dir(part) {
		if rules.exclude(part, isDir || part != name) {
			return true
		}
	}
	return false
}

// A filter is git's ignore rules as they stand in one folder.
type filter struct {
	rules    ignoreRules
	prefix   string // the root's path in the work tree, where the outer rules start
	foldCase bool
	ignored  bool // the folder itself is ignored, and no rule can bring back what it holds
}

// outerFilter returns the rules that reach the root from outside it.
func outerFilter(prefix string, settings git.Settings) filter {
	f := filter{foldCase: settings.IgnoreCase}
	for _, list := range settings.Ignores {
		f.rules = append(f.rules, parseIgnore(f.key(list.Dir), f.key(list.Text))...)
	}
	for dir := path.Clean(prefix); dir != "."; dir = path.Dir(dir) {
		above := slices.DeleteFunc(slices.Clone(f.rules), func(rule ignoreRule) bool { return len(rule.base) > len(dir) })
		f.ignored = f.ignored || above.exclude(f.key(dir), true)
	}
	f.prefix = prefix
	return f
}

// key is the same for the names that git takes for one.
func (f filter) key(name string) string {
	if f.foldCase {
		return strings.ToLower(name)
	}
	return name
}

// enter adds the .gitignore of the folder that prefix names. Like git, it takes
// the bytes as they are, and passes over a link or a file it cannot read.
func (f filter) enter(r *Repo, prefix string) filter {
	name := prefix + ".gitignore"
	if _, links, err := r.follow(name); err == nil && len(links) == 0 && !isLocal(name) {
		content, _ := r.ReadFile(name)
		f.rules = slices.Concat(f.rules, parseIgnore(f.key(f.prefix+prefix), f.key(string(content))))
	}
	return f
}

func (f filter) exclude(name string, isDir bool) bool {
	return f.ignored || f.rules.exclude(f.key(f.prefix+name), isDir)
}

// rootFilter returns the rules that hold in the root.
func (r *Repo) rootFilter(c *clone) filter {
	if _, changed := r.overlay[".gitignore"]; changed {
		return c.outer.enter(r, "")
	}
	return c.root
}

// gitIgnores reports whether git would leave out name, which need not exist.
func (r *Repo) gitIgnores(c *clone, name string, isDir bool) bool {
	if c.tracks(name) || c.tracksBelow(name) {
		return false
	}
	f, prefix := r.rootFilter(c), ""
	for part := range strings.SplitSeq(name, "/") {
		if prefix != "" {
			f = f.enter(r, prefix)
		}
		if c.isSubmodule(prefix + part) {
			f.rules, f.ignored = nil, false // only its own rules hold there
		} else if f.exclude(prefix+part, isDir || prefix+part != name) {
			return true
		}
		prefix += part + "/"
	}
	return false
}

// IgnoredInEveryClone reports whether the root's .gitignore leaves out a file. Unlike Ignored, it
// leaves one person's settings aside, so what is rendered can depend on it.
func (r *Repo) IgnoredInEveryClone(name string) bool {
	return !r.Tracked(name) && filter{}.enter(r, "").rules.excludePath(name, false)
}

// configRules returns what the configuration leaves out, tracked or not, with what is never listed.
func configRules(r *Repo) (ignoreRules, error) {
	config, err := r.Config()
	var lines []string
	for _, pattern := range config.Ignore {
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = "/" + rest
		}
		lines = append(lines, glob.Expand(pattern)...)
	}
	lines = append(lines, ".git", Dir+"/reports", "**/"+LocalDir, codeDir)
	return parseIgnore("", strings.Join(lines, "\n")), err
}

// leftOut is configRules, compiled once for the many paths that Ignored is asked about.
func (r *Repo) leftOut() (ignoreRules, error) {
	if _, changed := r.pending(ConfigPath); changed { // a Memo sees only the disk
		return configRules(r)
	}
	return r.config.Get(r, 0, configRules)
}

// Ignored reports whether git or the configuration keeps name, which need not
// exist, out of Walk. Git ignores nothing that it tracks. A damaged
// configuration or index adds no rules; Walk reports it.
func (r *Repo) Ignored(name string, isDir bool) bool {
	if name = path.Clean(name); name == "." {
		return false
	}
	leftOut, _ := r.leftOut()
	c, _ := r.readClone()
	return leftOut.excludePath(name, isDir) || r.gitIgnores(c, name, isDir)
}
