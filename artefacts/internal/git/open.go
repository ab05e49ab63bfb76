package git

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Repo is a clone, seen from one folder of its work tree. It is safe for concurrent use.
// Objects are cached, and so is where a shallow history ends. The index, settings and refs are read anew on each call.
type Repo struct {
	// Prefix is the opened folder's path from the top of the work tree: empty, or ending in a slash.
	Prefix string

	top    folder // the work tree
	admin  folder // this work tree's HEAD and index
	common folder // what all work trees share; the same as admin, except in a linked one
	format config // the clone's own settings, without includes
	idSize int

	emptyTree ID
	shallow   func() (map[ID]bool, error) // the commits whose parents were left out
	objects   store
	commits   cache[ID, Commit]
	listings  cache[ID, listing]
	compared  cache[treePair, []Change]
}

// Open finds the clone that holds dir. If there is none, the error is ErrNoRepository.
//
// Unless watch is nil, it is called with the absolute path of each file whose change could change an answer,
// just before that file is read or looked for, by Open or by any later call.
func Open(dir string, watch func(abs string)) (*Repo, error) {
	if watch == nil {
		watch = func(string) {}
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	start := folder{dir, watch}.follow(dir)
	ceilings := filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES"))
	for top := start; ; {
		if info, ok := gitEntry(top); ok && (top.path == start.path || sameOwner(start.path, info)) {
			return openAt(top, info, start.path)
		}
		parent := filepath.Dir(top.path)
		if parent == top.path || slices.ContainsFunc(ceilings, func(c string) bool { return sameFile(c, parent) }) {
			return nil, ErrNoRepository
		}
		top.path = parent
	}
}

// gitEntry describes the .git in a folder. As in git, a .git folder with no HEAD does not count.
func gitEntry(top folder) (fs.FileInfo, bool) {
	info, err := os.Lstat(top.join(".git"))
	if err != nil || !info.IsDir() {
		top.watch(top.join(".git"))
		return info, err == nil
	}
	// The folder itself changes with every git command, so it is not watched.
	top.watch(top.join(".git/HEAD"))
	_, err = os.Lstat(top.join(".git/HEAD"))
	return info, !absent(err)
}

// sameOwner keeps another user's .git in a shared parent, such as /tmp, from deciding what dir holds.
func sameOwner(dir string, entry fs.FileInfo) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	owner := systemStat(entry).owner
	return owner == systemStat(info).owner || int(owner) == os.Getuid()
}

func openAt(top folder, entry fs.FileInfo, dir string) (*Repo, error) {
	r := &Repo{top: top, admin: top.follow(".git")}
	if entry.Mode().IsRegular() {
		text, err := top.text(".git", maxTextBytes)
		if err != nil {
			return nil, err
		}
		target, ok := strings.CutPrefix(text, "gitdir: ")
		if !ok {
			return nil, fmt.Errorf(`%s does not begin with "gitdir: "; mend or remove it`, top.join(".git"))
		}
		r.admin = top.follow(target)
	}
	top.watch(r.admin.join("HEAD"))
	if _, err := os.Lstat(r.admin.join("HEAD")); err != nil {
		return nil, fmt.Errorf(`%s %w; run "git worktree repair" in the main clone, or remove it`, top.join(".git"), ErrNoGitFolder)
	}
	if err := r.findCommon(); err != nil {
		return nil, err
	}
	if err := r.readFormat(); err != nil {
		return nil, err
	}
	separate := !entry.IsDir() && r.common.path == r.admin.path
	if separate && r.format.flag("core.bare", false) {
		return nil, ErrNoRepository // a folder that only holds the worktrees of a bare clone
	}
	if separate && !r.ownsWorkTree() {
		return nil, fmt.Errorf(`%s leads to a git folder that shows no sign of belonging here; if it does, run "git config core.worktree" with this folder's full path`, top.join(".git"))
	}
	r.Prefix = r.prefixOf(dir)
	r.emptyTree = objectID(r.idSize, treeKind, nil)
	r.shallow = sync.OnceValues(r.readShallow)
	r.objects.home, r.objects.idSize = folder{r.common.join("objects"), top.watch}, r.idSize
	return r, nil
}

// findCommon accepts a linked worktree only if the main clone holds its admin folder, and that points back here.
// Both are facts that a downloaded folder cannot forge.
func (r *Repo) findCommon() error {
	r.common = r.admin
	target, err := r.admin.text("commondir", maxTextBytes)
	if target == "" || err != nil {
		return err
	}
	r.common = r.admin.follow(target)
	back, err := r.admin.text("gitdir", maxTextBytes)
	if err != nil {
		return err
	}
	held := filepath.Dir(r.admin.path) == r.common.join("worktrees")
	pointsBack := sameFile(filepath.Dir(r.admin.follow(back).path), r.top.path)
	if !held || !pointsBack {
		return fmt.Errorf(`%s leads to a worktree that is registered for another folder; if it was moved, run "git worktree repair"`, r.top.join(".git"))
	}
	return nil
}

// ownsWorkTree reports whether a git folder that lies elsewhere belongs to this work tree. A submodule's names it.
// One made by --separate-git-dir does not, so the proof is a file here with the time or inode that its index recorded.
func (r *Repo) ownsWorkTree() bool {
	if named := r.format.last("core.worktree"); named != "" {
		return sameFile(r.admin.follow(named).path, r.top.path)
	}
	entries, err := r.readIndex()
	if err != nil {
		return false
	}
	if len(entries) == 0 {
		return r.isNew()
	}
	root, err := os.OpenRoot(r.top.path)
	if err != nil {
		return false
	}
	defer root.Close()
	return slices.ContainsFunc(entries, func(e Entry) bool {
		info, err := root.Lstat(e.Path)
		if err != nil {
			return false
		}
		inode := systemStat(info).inode
		return e.sameSizeAndTime(info) || inode != 0 && inode == e.statNumber(statInode)
	})
}

// isNew reports whether the clone holds no object yet, and so nothing to give away.
func (r *Repo) isNew() bool {
	loose, errLoose := r.common.list("objects")
	packs, errPacks := r.common.list("objects/pack")
	info, errInfo := r.common.list("objects/info")
	loose = slices.DeleteFunc(loose, func(e fs.DirEntry) bool { return e.Name() == "pack" || e.Name() == "info" })
	return cmp.Or(errLoose, errPacks, errInfo) == nil && len(loose)+len(packs)+len(info) == 0
}

var idSizes = map[string]int{"": sha1.Size, "sha1": sha1.Size, "sha256": sha256.Size}

// formats lists the values that can be read, for each setting that changes how a clone is stored.
var formats = []struct {
	key   string
	known []string
}{
	{"core.repositoryformatversion", []string{"", "0", "1"}},
	{"extensions.objectformat", []string{"", "sha1", "sha256"}},
	{"extensions.refstorage", []string{"", "files", "reftable"}},
}

func (r *Repo) readFormat() error {
	for _, name := range r.ownConfigFiles() {
		settings, err := r.readConfig(name)
		if err != nil {
			return err
		}
		r.format = append(r.format, settings...)
		if !r.format.flag("extensions.worktreeconfig", false) {
			break
		}
	}
	for _, f := range formats {
		if !slices.Contains(f.known, r.format.last(f.key)) {
			return fmt.Errorf("%s: %s names a format that this version cannot read; upgrade cortexbuild", r.common.join("config"), f.key)
		}
	}
	r.idSize = idSizes[r.format.last("extensions.objectformat")]
	return nil
}

// ownConfigFiles returns the clone's settings file and this work tree's, which counts only with extensions.worktreeConfig.
func (r *Repo) ownConfigFiles() []string {
	return []string{r.common.join("config"), r.admin.join("config.worktree")}
}

// prefixOf spells dir as the disk does, since a disk that ignores case lets it be typed in any.
func (r *Repo) prefixOf(dir string) string {
	prefix := ""
	below := filepath.ToSlash(strings.TrimPrefix(dir, r.top.path))
	for part := range strings.FieldsFuncSeq(below, func(c rune) bool { return c == '/' }) {
		if r.format.flag("core.ignorecase", false) {
			entries, _ := r.top.list("./" + prefix) // unlisted, it stays as typed
			for _, e := range entries {
				if strings.EqualFold(e.Name(), part) && sameFile(r.top.join(prefix+e.Name()), r.top.join(prefix+part)) {
					part = e.Name()
				}
			}
		}
		prefix += part + "/"
	}
	return prefix
}
