package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// An ecosystem says how its packages show themselves.
type ecosystem struct {
	id        string
	languages string // as package filekind names them
	manifests string // names or *.ext, in order of preference
	locks     string // lockfile=manager; the last manager is the default
	// read returns the package's name, and whether the file describes a package at all.
	read func(p *Project, file string) (string, bool)
	// members returns the globs of the workspace that dir roots. Nil: there are no workspaces.
	members func(p *Project, dir string) []string
}

var ecosystems = []ecosystem{
	{"go", "go", "go.mod", "go.sum=go", nameBy(`(?m)^module\s+"?([^\s"]+)`), nil},
	{"python", "python", "pyproject.toml setup.py Pipfile requirements.txt",
		"uv.lock=uv poetry.lock=poetry pdm.lock=pdm Pipfile.lock=pipenv pylock.toml=pip requirements.lock=pip", pythonName, pythonMembers},
	{"javascript", "javascript", "package.json",
		"pnpm-lock.yaml=pnpm yarn.lock=yarn bun.lock=bun bun.lockb=bun npm-shrinkwrap.json=npm package-lock.json=npm", jsonName, javascriptMembers},
	{"rust", "rust", "Cargo.toml", "Cargo.lock=cargo", rustName, rustMembers},
	{"java", "java kotlin scala groovy", "pom.xml build.gradle.kts build.gradle settings.gradle.kts settings.gradle", "gradle.lockfile=gradle", javaName, javaMembers},
	{"dotnet", "csharp fsharp vb", "*.slnx *.sln *.csproj *.fsproj *.vbproj", "packages.lock.json=dotnet", fileName, dotnetMembers},
	{"ruby", "ruby", "*.gemspec Gemfile", "Gemfile.lock=bundler", nameBy(`(?:\.name\s*=|Specification\.new)[ (]*["']([^"']+)`), nil},
	{"php", "php", "composer.json", "composer.lock=composer", jsonName, nil},
	{"swift", "swift objc", "Package.swift *" + xcodeProject + " Project.swift", "Package.resolved=swift", nameBy(`\b(?:Package|Project)\(\s*name:\s*"([^"]+)`), nil},
	{"dart", "dart", "pubspec.yaml", "pubspec.lock=dart", nameBy(`(?m)^name:\s*["']?(\w+)`), dartMembers},
	{"elixir", "elixir", "mix.exs", "mix.lock=mix", nameBy(`\bapp:\s*:(\w+)`), elixirMembers},
	{"c", "c", "CMakeLists.txt meson.build configure.ac MODULE.bazel GNUmakefile Makefile", "conan.lock=conan", cName, nil},
}

// xcodeProject ends the path of a manifest that lies in a folder of its own.
const xcodeProject = ".xcodeproj/project.pbxproj"

// managerOf gives the manager of a manifest that only one reads.
var managerOf = map[string]string{"pom.xml": "maven", "Pipfile": "pipenv", "project.pbxproj": "xcode", "Project.swift": "tuist",
	"CMakeLists.txt": "cmake", "meson.build": "meson", "configure.ac": "make", "MODULE.bazel": "bazel", "GNUmakefile": "make", "Makefile": "make"}

// ecosystemFor returns a language's row of ecosystems; a blank one if it has none.
func ecosystemFor(language string) ecosystem {
	if i := slices.IndexFunc(ecosystems, func(e ecosystem) bool { return listed(e.languages, language) }); i >= 0 {
		return ecosystems[i]
	}
	return ecosystem{}
}

// EcosystemOf returns the ecosystem of a language, or "" if none is known for it.
func EcosystemOf(language string) string { return ecosystemFor(language).id }

// Manifests returns the names that a manifest may have in a language's ecosystem.
func Manifests(language string) []string { return strings.Fields(ecosystemFor(language).manifests) }

func (p *Project) findPackages(dirs []string, files map[string][]string) {
	p.packages = map[place]Package{}
	members := map[place][]string{}
	for _, dir := range dirs {
		for _, e := range ecosystems {
			pkg, ok := p.readPackage(e, dir, files[dir])
			if !ok {
				continue
			}
			pkg.top = p.workspace(e, dir, members)
			p.manage(e, &pkg)
			p.Packages = append(p.Packages, pkg)
			p.packages[place{kind: e.id, dir: dir}] = pkg
		}
	}
}

func (p *Project) readPackage(e ecosystem, dir string, names []string) (Package, bool) {
	for pattern := range strings.FieldsSeq(e.manifests) {
		for _, base := range names {
			if base != pattern && (pattern[0] != '*' || !strings.HasSuffix(base, pattern[1:])) {
				continue
			}
			file := path.Join(dir, base)
			if name, ok := e.read(p, file); ok && strings.TrimSpace(p.text(file)) != "" {
				if dir != "." {
					name = cmp.Or(name, path.Base(dir))
				}
				return Package{Dir: dir, Name: name, Ecosystem: e.id, Manifest: file}, true
			}
		}
	}
	return Package{}, false
}

// workspace returns the nearest folder above dir whose workspace lists it, or dir.
func (p *Project) workspace(e ecosystem, dir string, cache map[place][]string) string {
	for top := dir; e.members != nil && top != "."; {
		top = path.Dir(top)
		key := place{kind: e.id, dir: top}
		if _, ok := cache[key]; !ok {
			cache[key] = e.members(p, top)
		}
		listed := false
		for _, member := range cache[key] {
			pattern, not := strings.CutPrefix(member, "!")
			if glob.Match(path.Clean(pattern), pathFrom(top, dir)) {
				listed = !not
			}
		}
		if listed {
			return top
		}
	}
	return dir
}

// manage sets the manager and lockfile. A manager that the manifest declares
// wins over a lockfile that another left behind.
func (p *Project) manage(e ecosystem, pkg *Package) {
	base := path.Base(pkg.Manifest)
	declared, fallback := managerOf[base], ""
	switch {
	case e.id == "javascript":
		name, _, _ := strings.Cut(p.doc(path.Join(pkg.top, base)).Get("packageManager").String(), "@")
		if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name) {
			declared = name
		} else if p.first(pkg.top, "pnpm-workspace.yaml") != "" {
			declared = "pnpm"
		}
	case e.id == "dart" && flutterSDK.MatchString(p.text(pkg.Manifest)):
		pkg.Manager, pkg.Lockfile = "flutter", p.first(pkg.top, "pubspec.lock")
		return
	case base == "pyproject.toml":
		for _, tool := range []string{"pdm", "uv", "poetry"} {
			if p.doc(path.Join(pkg.top, base)).Get("tool", tool) != nil {
				fallback = tool
			}
		}
	}
	var manager string
	for lock := range strings.FieldsSeq(e.locks) {
		lock, manager, _ = strings.Cut(lock, "=")
		if file := cmp.Or(p.first(pkg.Dir, lock), p.first(pkg.top, lock)); file != "" && (declared == "" || declared == manager) {
			pkg.Manager, pkg.Lockfile = manager, file
			return
		}
	}
	pkg.Manager = cmp.Or(declared, fallback, manager)
}

func submatch(re lazy.Regexp, text string) string {
	if m := re.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

func nameBy(pattern string) func(*Project, string) (string, bool) {
	re := lazy.Compile(pattern)
	return func(p *Project, file string) (string, bool) { return submatch(re, p.text(file)), true }
}

func fileName(_ *Project, file string) (string, bool) {
	return strings.TrimSuffix(path.Base(file), path.Ext(file)), true
}

// jsonName passes over the package.json that only sets a folder's module type.
func jsonName(p *Project, file string) (string, bool) {
	doc := p.doc(file)
	return doc.Get("name").String(), slices.ContainsFunc(
		[]string{"name", "scripts", "dependencies", "devDependencies", "workspaces", "require", "require-dev"},
		func(key string) bool { return doc.Get(key) != nil })
}

var (
	setupName  = lazy.Compile(`\bname\s*=\s*["']([^"']+)`)
	setupCall  = lazy.Compile(`\b(setuptools|distutils)\b`)
	pomParent  = lazy.Compile(`(?s)<parent>.*?</parent>|<!--.*?-->`)
	pomName    = lazy.Compile(`<artifactId>\s*([^<\s]+)`)
	flutterSDK = lazy.Compile(`\bsdk:\s*flutter\b`)
	cProject   = lazy.Compile(`(?im)^\s*(?:project|AC_INIT|module)\s*\(\s*(?:name\s*=\s*)?["'\[]?([\w.+-]*)`)
	cSource    = lazy.Compile(`\.(c|cc|cpp|cxx)$`)
	gradleName = lazy.Compile(`rootProject\.name\s*=\s*["']([^"']+)`)
)

const gradleSettings = "settings.gradle.kts settings.gradle"

func pythonName(p *Project, file string) (string, bool) {
	switch path.Base(file) {
	case "pyproject.toml": // projects in any language keep tool settings here
		doc := p.doc(file)
		name := cmp.Or(doc.Get("project", "name").String(), doc.Get("tool", "poetry", "name").String())
		return name, cmp.Or(doc.Get("project"), doc.Get("build-system"), doc.Get("dependency-groups"), doc.Get("tool", "poetry"), doc.Get("tool", "uv")) != nil
	case "setup.py":
		text := p.text(file)
		return submatch(setupName, text), setupCall.MatchString(text)
	}
	dir := path.Dir(file)
	return "", !strings.HasPrefix(path.Base(dir), "doc") && p.holds(dir, pythonSource) != ""
}

func rustName(p *Project, file string) (string, bool) {
	return p.doc(file).Get("package", "name").String(), p.doc(file) != nil
}

func javaName(p *Project, file string) (string, bool) {
	if path.Base(file) == "pom.xml" {
		return submatch(pomName, pomParent.ReplaceAllString(p.text(file), "")), true
	}
	return submatch(gradleName, p.text(p.first(path.Dir(file), gradleSettings))), true
}

// cName passes over the build file of a subfolder, and the Makefile of a project in another language.
func cName(p *Project, file string) (string, bool) {
	if managerOf[path.Base(file)] == "make" {
		return "", path.Dir(file) == "." && p.holds(".", cSource) != ""
	}
	return submatch(cProject, p.text(file)), cProject.MatchString(p.text(file))
}

func excluding(members, excluded []string) []string {
	for _, pattern := range excluded {
		members = append(members, "!"+pattern)
	}
	return members
}

func pythonMembers(p *Project, dir string) []string {
	w := p.doc(path.Join(dir, "pyproject.toml")).Get("tool", "uv", "workspace")
	return excluding(w.Get("members").Strings(), w.Get("exclude").Strings())
}

func javascriptMembers(p *Project, dir string) []string {
	w := p.doc(path.Join(dir, "package.json")).Get("workspaces")
	return cmp.Or(p.doc(path.Join(dir, "pnpm-workspace.yaml")).Get("packages"), w.Get("packages"), w).Strings()
}

// rustMembers takes all that is not excluded, since path dependencies are members without being listed.
func rustMembers(p *Project, dir string) []string {
	if w := p.doc(path.Join(dir, "Cargo.toml")).Get("workspace"); w != nil {
		return excluding([]string{"**"}, w.Get("exclude").Strings())
	}
	return nil
}

func javaMembers(p *Project, dir string) []string {
	if p.first(dir, gradleSettings) != "" || strings.Contains(p.text(path.Join(dir, "pom.xml")), "<module>") {
		return []string{"**"}
	}
	return nil
}

func dotnetMembers(p *Project, dir string) []string {
	if strings.HasPrefix(path.Ext(p.packages[place{kind: "dotnet", dir: dir}].Manifest), ".sln") {
		return []string{"**"}
	}
	return nil
}

func dartMembers(p *Project, dir string) []string {
	return cmp.Or(p.doc(path.Join(dir, "pubspec.yaml")).Get("workspace"), p.doc(path.Join(dir, "melos.yaml")).Get("packages")).Strings()
}

func elixirMembers(p *Project, dir string) []string {
	if strings.Contains(p.text(path.Join(dir, "mix.exs")), "apps_path:") {
		return []string{"apps/*"}
	}
	return nil
}
