package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// addRoots notes the source roots of the project that a configuration file marks.
func (p *project) addRoots(config string) {
	folders := []string{".", "src"}
	text, _ := p.tree.Read(config) // an unreadable one still marks its folder
	if path.Ext(config) == ".toml" {
		doc, _ := data.ParseTOML(text)
		folders = append(folders, tomlRoots(doc.Get("tool"), false)...)
	} else {
		folders = append(folders, iniRoots(text)...)
	}
	for _, folder := range folders {
		if root := path.Join(path.Dir(config), folder); !slices.Contains(p.roots, root) {
			p.roots = append(p.roots, root)
		}
	}
}

// rootKeys are the settings, of pytest and of build tools, that name source roots.
var rootKeys = []string{"pythonpath", "where", "package-dir", "package_dir", "python-source", "sources"}

// tomlRoots returns the values of the root keys below n. Of a table, only the key "" names a root.
func tomlRoots(n *data.Node, named bool) (folders []string) {
	if named {
		return cmp.Or(n.Get(""), n).Strings()
	}
	for _, member := range n.Members() {
		folders = append(folders, tomlRoots(member, slices.Contains(rootKeys, member.Key))...)
	}
	return folders
}

func iniRoots(text string) (folders []string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		key, list, _ := strings.Cut(line, "=")
		if key = strings.TrimSpace(key); key == "" || slices.Contains(rootKeys, key) {
			folders = append(folders, strings.Fields(strings.ReplaceAll(list, "=", " "))...)
		}
	}
	return folders
}

// open returns the module in the first of these files that exists, and notes that it looked.
func (r *resolver) open(names ...string) *module {
	for _, name := range names {
		r.needs[name] = true
		if m := r.load(name); m != nil {
			return m
		}
	}
	return nil
}

func (r *resolver) isPackage(dir string) bool {
	name := path.Join(dir, "__init__.py")
	r.needs[name] = true
	return r.sources[name] != nil
}

// openModule returns the package or module at a path without an extension.
func (r *resolver) openModule(stem string) *module {
	return r.open(path.Join(stem, "__init__.py"), stem+".py")
}

// openMember is openModule inside a known package, where a stub may stand for a compiled module.
func (r *resolver) openMember(stem string) *module {
	if m := r.openModule(stem); m != nil {
		return m
	}
	return r.open(stem + ".pyi")
}

// nearRoots returns the folders around a module that may be on its path, nearest first.
func (r *resolver) nearRoots(m *module) []string {
	roots, ok := r.near[m]
	for dir := path.Dir(m.path); !ok; dir = path.Dir(dir) {
		ok = dir == path.Dir(dir)
		if ok || !r.isPackage(dir) && !(m.relative && dir == path.Dir(m.path)) {
			roots = append(roots, dir)
			if src := path.Join(dir, "src"); ok || slices.Contains(r.roots, dir) || strings.HasPrefix(m.path, dir+"/test") {
				roots = append(roots, src)
			}
		}
	}
	r.near[m] = roots
	return roots
}

// importName is a module's name as one file spells it.
type importName struct {
	from *module
	name string
}

// find returns the module that an import names, or nil if the repository has none.
func (r *resolver) find(from *module, name string) *module {
	m, ok := r.found[importName{from, name}]
	if !ok {
		m = r.search(from, name)
		r.found[importName{from, name}] = m
	}
	return m
}

func (r *resolver) search(from *module, name string) *module {
	dotless := strings.TrimLeft(name, ".")
	stem := strings.ReplaceAll(dotless, ".", "/")
	if dots := len(name) - len(dotless); dots > 0 {
		dir := path.Join(path.Dir(from.path), strings.Repeat("../", dots-1))
		if stem == "" {
			return r.open(path.Join(dir, "__init__.py"))
		}
		return r.openMember(path.Join(dir, stem))
	}
	near := r.nearRoots(from)
	for _, root := range near {
		// A file that imports its own name means a library of that name.
		if m := r.openModule(path.Join(root, stem)); m != nil && (m != from || path.Base(m.path) == "__init__.py") {
			return m
		}
	}
	if top, _, _ := strings.Cut(name, "."); strings.Contains(standardModules, " "+top+" ") {
		return nil
	}
	// Another project's module counts only if no third has its name.
	var only *module
	for _, root := range r.roots {
		if slices.Contains(near, root) || r.isPackage(root) {
			continue
		}
		if m := r.openModule(path.Join(root, stem)); m != nil && m != from {
			if only != nil {
				return nil
			}
			only = m
		}
	}
	return only
}

// packageName returns the dotted name by which a file is imported.
func (r *resolver) packageName(m *module) string {
	name := strings.TrimSuffix(strings.TrimSuffix(m.path, path.Ext(m.path)), "/__init__")
	root := "."
	for dir := path.Dir(m.path); dir != path.Dir(dir) && root == "."; dir = path.Dir(dir) {
		below := strings.HasPrefix(name, dir+"/") && strings.Contains(m.path[len(dir)+1:], "/")
		if r.isPackage(dir) {
			continue
		}
		marked := path.Base(dir) == "src" || slices.Contains(r.roots, dir)
		if marked || below && !r.isPackage(path.Dir(dir)) && r.isPackage(path.Dir(m.path)) {
			root = dir
		}
	}
	return strings.ReplaceAll(strings.TrimPrefix(name, root+"/"), "/", ".")
}

// join returns the name of a module's submodule.
func join(module, name string) string {
	if strings.HasSuffix(module, ".") {
		return module + name
	}
	return module + "." + name
}

// moduleMember returns what a name in a module stands for. If imported, an import statement asks.
func (r *resolver) moduleMember(v value, name string, imported bool) []value {
	if v.module == nil {
		// It may be a namespace package, which has no file of its own.
		if full := join(v.name, name); imported && !isCapitalised(name) || v.importer.dotted[full] {
			return []value{{kind: isModule, module: r.find(v.importer, full), importer: v.importer, name: full}}
		}
		return nil
	}
	values := r.global(v.module, name, 0)
	if !slices.ContainsFunc(values, value.known) && path.Base(v.module.path) == "__init__.py" {
		sub := r.openMember(path.Join(path.Dir(v.module.path), name))
		if full := join(v.name, name); sub != nil || v.importer.dotted[full] {
			return []value{{kind: isModule, module: sub, importer: v.importer, name: full}}
		}
	}
	return values
}

// global returns what a name at the top of a module stands for, there or through star imports.
func (r *resolver) global(m *module, name string, at int) []value {
	if bindings := holding(m.top, name, at); len(bindings) > 0 {
		return r.choose(bindings)
	}
	if len(m.stars) == 0 {
		return nil
	}
	seen := map[*module]bool{m: true}
	var through func(*module) []value
	through = func(m *module) (values []value) {
		outside := false // a module that cannot be read may give the name instead
		for _, star := range m.stars {
			if r.fuel--; r.fuel < 0 {
				break
			}
			source := r.find(m, star.name)
			outside = outside || source == nil && (m.either || values != nil)
			if source == nil || seen[source] || !source.exports(name) {
				continue
			}
			seen[source] = true
			if bindings := source.top.names[name]; bindings != nil {
				values = merge(values, r.choose(bindings))
			} else if deeper := through(source); deeper != nil {
				values = merge(values, deeper)
			}
		}
		if outside && values != nil {
			return merge(values, nil)
		}
		return values
	}
	return through(m)
}

// exports reports whether import * takes a name from the module.
func (m *module) exports(name string) bool {
	return m.all[name] || (m.all == nil || m.computed) && !strings.HasPrefix(name, "_")
}

// standardModules are never taken for a namesake in another project of the repository.
const standardModules = " " +
	"__future__ abc aifc antigravity argparse array ast asyncio atexit audioop base64 bdb binascii bisect builtins bz2 cProfile " +
	"calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall concurrent configparser contextlib " +
	"contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis doctest email encodings ensurepip " +
	"enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob " +
	"graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr importlib inspect io ipaddress itertools json keyword " +
	"lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc " +
	"nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil " +
	"platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri " +
	"random re readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib " +
	"sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct " +
	"subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit " +
	"tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata unittest urllib uu uuid " +
	"venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo "
