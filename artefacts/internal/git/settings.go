package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// maxConfigFiles bounds includes, which may form a cycle.
const maxConfigFiles = 100

// Settings are what git's configuration says about the files of a work tree.
type Settings struct {
	IgnoreCase bool // names that differ only in case are one file

	// Ignores are the lists that apply from outside the opened folder, weakest first:
	// core.excludesFile, info/exclude, and the .gitignore of each folder above.
	Ignores []IgnoreList
}

// An IgnoreList is the text of a file in the form of .gitignore.
type IgnoreList struct {
	Dir  string // what its patterns are relative to, from the top of the work tree: empty, or ending in a slash
	Text string
}

// Settings reads the system's, the user's and the clone's configuration, with their includes.
func (r *Repo) Settings() (Settings, error) {
	c, err := r.fullConfig()
	if err != nil {
		return Settings{}, err
	}
	s := Settings{IgnoreCase: c.flag("core.ignorecase", false)}
	add := func(dir, text string, failure error) {
		err = cmp.Or(err, failure)
		if text != "" {
			s.Ignores = append(s.Ignores, IgnoreList{dir, text})
		}
	}
	excludes, set := c.lookup("core.excludesfile")
	if !set {
		excludes = userFile("ignore")
	}
	for _, name := range []string{expandHome(excludes), r.common.join("info/exclude")} {
		if name != "" {
			text, err := r.top.userText(name)
			add("", text, err)
		}
	}
	above := ""
	for part := range strings.SplitAfterSeq(r.Prefix, "/") {
		if part != "" {
			text, err := r.gitignore(above)
			add(above, text, err)
		}
		above += part
	}
	return s, err
}

// gitignore reads a folder's .gitignore. Git follows no link of that name.
func (r *Repo) gitignore(dir string) (string, error) {
	name := dir + ".gitignore"
	r.top.watch(r.top.join(name))
	if info, err := os.Lstat(r.top.join(name)); err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	return r.top.text(name, maxTextBytes)
}

// home prefers HOME on Windows too, as git does.
func home() string {
	dir, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), dir)
}

// expandHome returns "" for a name under a home that is not known.
func expandHome(name string) string {
	rest, ok := strings.CutPrefix(name, "~/")
	if !ok {
		return name
	}
	if home() == "" {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(home())) + "/" + rest
}

func userFile(name string) string {
	return expandHome(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config") + "/git/" + name)
}

// configFiles returns the files that git reads, weakest first.
func (r *Repo) configFiles() (names []string) {
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		system := "/etc/gitconfig"
		if programs := os.Getenv("ProgramFiles"); programs != "" {
			system = filepath.Join(programs, "Git", system)
		}
		names = append(names, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), system))
	}
	if global, set := os.LookupEnv("GIT_CONFIG_GLOBAL"); set {
		names = append(names, global)
	} else {
		names = append(names, userFile("config"), expandHome("~/.gitconfig"))
	}
	own := r.ownConfigFiles()
	if !r.format.flag("extensions.worktreeconfig", false) {
		own = own[:1]
	}
	return append(names, own...)
}

func (r *Repo) fullConfig() (config, error) {
	var all config
	files := 0
	var include func(name string) error
	include = func(name string) error {
		if name == "" {
			return nil
		}
		if files++; files > maxConfigFiles {
			return errors.New(name + ": git's settings include too many files; look for one that includes itself")
		}
		settings, err := r.readConfig(name)
		for _, s := range settings {
			all = append(all, s)
			if err != nil || !r.includes(s.key, name) {
				continue
			}
			target := expandHome(s.value)
			if target != "" && !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(name), target)
			}
			err = include(target)
		}
		return err
	}
	for _, name := range r.configFiles() {
		if err := include(name); err != nil {
			return nil, err
		}
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		key, set := os.LookupEnv(fmt.Sprint("GIT_CONFIG_KEY_", i))
		if !set {
			break
		}
		all = append(all, setting{strings.ToLower(key), os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	return all, nil
}

// includes reports whether a key, in the named file, is an include whose condition holds.
func (r *Repo) includes(key, file string) bool {
	condition, conditional := strings.CutPrefix(key, "includeif.")
	condition, isPath := strings.CutSuffix(condition, ".path")
	if !conditional || !isPath {
		return key == "include.path"
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "gitdir":
		return matches(r.folderPattern(pattern, file), filepath.ToSlash(r.admin.path))
	case "gitdir/i":
		return matches(strings.ToLower(r.folderPattern(pattern, file)), strings.ToLower(filepath.ToSlash(r.admin.path)))
	case "onbranch":
		branch := r.refs().branch()
		return branch != "" && matches(pattern, branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		return ok && slices.ContainsFunc(r.format, func(s setting) bool {
			return isRemoteKey(s.key, "url") && matches(pattern, s.value)
		})
	}
	return false
}

func isRemoteKey(key, name string) bool {
	return strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, "."+name)
}

// folderPattern makes a gitdir condition absolute. Links in its fixed start are resolved, as those in the git folder's path are.
func (r *Repo) folderPattern(pattern, file string) string {
	pattern = expandHome(pattern)
	if rest, ok := strings.CutPrefix(pattern, "./"); ok {
		pattern = filepath.ToSlash(filepath.Dir(r.top.follow(file).path)) + "/" + rest
	}
	if !filepath.IsAbs(pattern) {
		return "**/" + pattern
	}
	fixed := pattern[:strings.IndexAny(pattern+"*", "*?[")]
	fixed = fixed[:strings.LastIndexByte(fixed, '/')+1]
	return strings.TrimSuffix(filepath.ToSlash(r.top.follow(fixed).path), "/") + "/" + pattern[len(fixed):]
}

func matches(pattern, name string) bool { return glob.Git(pattern).Match(name) }
