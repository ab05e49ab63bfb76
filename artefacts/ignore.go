package artefacts

import (
	"path"
	"slices"
	"strings"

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

// filter keeps two sets of rules, so that no .gitignore can bring back what the
// configuration leaves out.
type filter struct{ config, git ignoreRules }

func newFilter(c Config) filter {
	var lines []string
	for _, pattern := range c.Ignore {
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = "/" + rest
		}
		lines = append(lines, glob.Expand(pattern)...)
	}
	lines = append(lines, ".git", Dir+"/reports", Dir+"/local", Dir+"/code")
	return filter{config: parseIgnore("", strings.Join(lines, "\n"))}
}

// enter adds the .gitignore of the folder that prefix names. Like git, it takes
// the bytes as they are, and passes over a link or a file it cannot read.
func (f filter) enter(r *Repo, prefix string) filter {
	name := prefix + ".gitignore"
	if info, err := r.Lstat(name); err == nil && info.Mode().IsRegular() {
		content, _ := r.ReadFile(name)
		f.git = slices.Concat(f.git, parseIgnore(prefix, string(content)))
	}
	return f
}

func (f filter) exclude(name string, isDir bool) bool {
	return f.config.exclude(name, isDir) || f.git.exclude(name, isDir)
}

// Ignored reports whether the ignore rules keep name, which need not exist, out
// of Walk. A damaged configuration adds no rules; Walk reports it.
func (r *Repo) Ignored(name string, isDir bool) bool {
	if name = path.Clean(name); name == "." {
		return false
	}
	f, prefix := r.rootFilter(), ""
	for part := range strings.SplitSeq(name, "/") {
		if prefix != "" {
			f = f.enter(r, prefix)
		}
		if f.exclude(prefix+part, isDir || prefix+part != name) {
			return true
		}
		prefix += part + "/"
	}
	return false
}

// lastRootFilter spares Ignored, which is asked about many paths, from compiling the same rules for each.
var lastRootFilter Memo[filter]

// rootFilter returns the rules of the configuration and of the root's .gitignore.
func (r *Repo) rootFilter() filter {
	load := func(r *Repo) (filter, error) {
		config, _ := r.Config()
		return newFilter(config).enter(r, ""), nil
	}
	if r.overlay != nil { // a Memo sees only the disk
		f, _ := load(r)
		return f
	}
	f, _ := lastRootFilter.Get(r, 0, load)
	return f
}
