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
	manifests string // names or *.ext, in order of preference
	locks     string // lockfile=manager; the last manager is the default
	// read returns the package's name, and whether the file describes a package at all.
	read func(p *Project, file string) (string, bool)
	// members returns the globs of the workspace that dir roots. Nil: there are no workspaces.
	members func(p *Project, dir string) []string
}

var ecosystems = []ecosystem{
	{"go", "go.mod", "go.sum=go", nameBy(`(?m)^module\s+"?([^\s"]+)`), nil},
	{"python", "pyproject.toml setup.py Pipfile requirements.txt",
		"uv.lock=uv poetry.lock=poetry pdm.lock=pdm Pipfile.lock=pipenv pylock.toml=pip requirements.lock=pip", pythonName, pythonMembers},
	{"javascript", "package.json",
		"pnpm-lock.yaml=pnpm yarn.lock=yarn bun.lock=bun bun.lockb=bun npm-shrinkwrap.json=npm package-lock.json=npm", jsonName, javascriptMembers},
	{"rust", "Cargo.toml", "Cargo.lock=cargo", rustName, rustMembers},
	{"java", "pom.xml build.gradle.kts build.gradle settings.gradle.kts settings.gradle", "gradle.lockfile=gradle", javaName, javaMembers},
	{"dotnet", "*.slnx *.sln *.csproj *.fsproj *.vbproj", "packages.lock.json=dotnet", fileName, dotnetMembers},
	{"ruby", "*.gemspec Gemfile", "Gemfile.lock=bundler", nameBy(`(?:\.name\s*=|Specification\.new)[ (]*["']([^"']+)`), nil},
	{"php", "composer.json", "composer.lock=composer", jsonName, nil},
}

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
				return Package{Dir: dir, Name: name, Ecosystem: e.id, Manifest: file, Member: dir != "."}, true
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
			if glob.Match(path.Clean(pattern), within(top, dir)) {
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
	declared, fallback := "", ""
	switch base := path.Base(pkg.Manifest); {
	case e.id == "javascript":
		name, _, _ := strings.Cut(p.doc(path.Join(pkg.top, base)).Get("packageManager").String(), "@")
		if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, name) {
			declared = name
		} else if p.first(pkg.top, "pnpm-workspace.yaml") != "" {
			declared = "pnpm"
		}
	case base == "pom.xml":
		declared = "maven"
	case base == "Pipfile":
		declared = "pipenv"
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
