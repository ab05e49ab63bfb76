package versions

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// manifests are the names and extensions of the files that state versions.
var manifests = strings.Fields(`package.json composer.json Cargo.toml rust-toolchain.toml pyproject.toml requirements.txt setup.py setup.cfg go.mod
	pom.xml libs.versions.toml build.gradle build.gradle.kts gradle.properties gradle-wrapper.properties Gemfile .gemspec pubspec.yaml mix.exs
	Package.swift .csproj Directory.Build.props Directory.Packages.props .tool-versions mise.toml .mise.toml .nvmrc .node-version .python-version .ruby-version`)

var clues = func() (all []ref.Clue) {
	for _, name := range manifests {
		all = append(all, ref.Clue{Kind: ref.Edited, Text: name})
	}
	return all
}()

// IsManifest reports whether a file may state versions.
func IsManifest(name string) bool {
	return slices.Contains(manifests, path.Base(name)) || slices.Contains(manifests, path.Ext(name))
}

// A pin is one version in a manifest.
type pin struct {
	file, text string
	version    version
	orLater    bool
	language   bool
	required   bool // it is the oldest release of a language that will do
}

// languages gives the keys under which manifests state each language's version. Those marked + are floors.
var languages = map[string]string{
	"go": "+go golang", "python": "+requirespython +pythonrequires python", "rust": "+rust channel", "node": "node nodejs nvmrc",
	"ruby": "+requiredruby ruby", "php": "php", "elixir": "elixir", "swift": "+swifttools", "dart": "sdk", "net": "net", "gradle": "gradle", "kotlin": "kotlin",
	"java": "+java +mavencompilerrelease +mavencompilersource +mavencompilertarget +release +javalanguageversionof +jvmtoolchain +jdk +jvmtarget",
}

// otherNames are what people also call those languages.
var otherNames = map[string]string{"nodejs": "node", "golang": "go", "jdk": "java", "dotnet": "net", "msrv": "rust"}

var (
	// pinned is a name, what each format puts between, a comparison and a version. It reads every format, so it knows none exactly.
	pinned = lazy.Compile(`([A-Za-z][\w./-]*?)(?:\[[\w,-]+\])?(?:(?:["'\s:=,({]|\b[Vv]ersion\b|</artifactId>\s*<version>)+|>|@)?` +
		`(>=|\^|~[>=]?|=|)\s*\bv?(\d+(?:\.\d+)*)`)
	// glued is a version that is part of a word.
	glued = lazy.Compile(`(?:[\w.-]*/)*\b(net|gradle-)(\d+\.\d)`)
	// noise is what a key has besides the name.
	noise = lazy.Compile(`(?i)^.*/|^version\.(.*\.)?|[-_.]?version$`)
)

// keyOf returns what a name has in common in prose and in manifests.
func keyOf(name string) string {
	name = majorSuffix.ReplaceAllString(name, "")
	key := strings.Map(squeeze, noise.ReplaceAllString(name, ""))
	// @types/react is not React, nor is @sentry/node Node.
	if strings.Contains(name, "types/") || strings.Contains(name, "/") && namesLanguage(key) {
		return strings.Map(squeeze, name)
	}
	return key
}

func namesLanguage(key string) bool {
	for _, spellings := range languages {
		if slices.Contains(strings.Fields(strings.ReplaceAll(spellings, "+", "")), key) {
			return true
		}
	}
	return false
}

// majorSuffix ends the path of a Go module.
var majorSuffix = lazy.Compile(`/v\d+$`)

// A manifest is a file's lines, each also in lower case and without punctuation.
type manifest struct {
	file            string
	lines, squeezed []string
}

type manifestsKey struct{}

func manifestsOf(s *snapshot.Snapshot) []manifest {
	return snapshot.Memo(s, manifestsKey{}, func() (all []manifest) {
		for _, file := range s.Listed.Files {
			if !IsManifest(file) || !snapshot.IsOwn(file) {
				continue
			}
			text := strings.TrimSpace(s.Text(file))
			if !strings.Contains(text, "\n") {
				text = path.Base(file) + " " + text // such a file is named for its tool
			}
			all = append(all, manifest{file, strings.Split(text, "\n"), strings.Split(strings.Map(squeeze, text), "\n")})
		}
		return all
	})
}

func squeeze(r rune) rune {
	if r == '\n' || unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	return -1
}

type pinsKey string

// pinsOf returns the versions that the listed manifests give for a key.
func pinsOf(s *snapshot.Snapshot, key string) []pin {
	return snapshot.Memo(s, pinsKey(key), func() (pins []pin) {
		for spelling := range strings.FieldsSeq(cmp.Or(languages[key], key)) {
			name, isFloor := strings.CutPrefix(spelling, "+")
			for _, m := range manifestsOf(s) {
				for _, p := range m.pins(name) {
					p.language = languages[key] != ""
					p.required = p.language && (isFloor || p.orLater)
					p.orLater = p.orLater || isFloor
					if isCount := len(p.version) == 1 && !p.orLater && !p.language; !isCount {
						pins = append(pins, p)
					}
				}
			}
		}
		return pins
	})
}

func (m manifest) pins(key string) (pins []pin) {
	// These formats mean "or later" where they write no comparison.
	floors := path.Base(m.file) == "Cargo.toml" || path.Base(m.file) == "go.mod"
	for i, line := range m.lines {
		if !strings.Contains(m.squeezed[i], key) {
			continue
		}
		if strings.Contains(line, "<artifactId>") && i+1 < len(m.lines) {
			line += m.lines[i+1]
		}
		for _, found := range pinned.FindAllStringSubmatch(glued.ReplaceAllString(line, "$1 $2"), -1) {
			if keyOf(found[1]) == key {
				pins = append(pins, pin{file: m.file, text: found[3], version: parse(found[3]), orLater: floors || strings.Trim(found[2], "=") != ""})
			}
		}
	}
	return pins
}
