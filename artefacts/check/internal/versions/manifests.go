package versions

import (
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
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
	glued = lazy.Compile(`\b(net|gradle-)(\d+\.\d)`)
	// noise is what a key has besides the name.
	noise = lazy.Compile(`(?i)^.*/|^version\.(.*\.)?|[-_.]?version$|[^A-Za-z0-9]`)
)

func keyOf(name string) string {
	key := strings.ToLower(noise.ReplaceAllString(majorSuffix.ReplaceAllString(name, ""), ""))
	if other := otherNames[key]; other != "" {
		return other
	}
	return key
}

// majorSuffix ends the path of a Go module.
var majorSuffix = lazy.Compile(`/v\d+$`)

type pinsKey struct{}

// pinsOf returns the versions in the listed manifests, by the key of their names.
func pinsOf(s *snapshot.Snapshot) map[string][]pin {
	return snapshot.Memo(s, pinsKey{}, func() map[string][]pin {
		pins := map[string][]pin{}
		for _, file := range s.Listed.Files {
			isManifest := slices.Contains(manifests, path.Base(file)) || slices.Contains(manifests, path.Ext(file))
			if isManifest && !filekind.In(path.Dir(file), filekind.Vendored|filekind.Fixture|filekind.Sample) {
				readPins(pins, file, s.Text(file))
			}
		}
		return pins
	})
}

func readPins(pins map[string][]pin, file, text string) {
	if !strings.Contains(strings.TrimSpace(text), "\n") {
		text = path.Base(file) + " " + text // such a file is named for its tool
	}
	// These formats mean "or later" where they write no comparison.
	floors := slices.Contains([]string{"Cargo.toml", "go.mod"}, path.Base(file))
	for _, m := range pinned.FindAllStringSubmatch(glued.ReplaceAllString(text, "$1 $2"), -1) {
		key, p := keyOf(m[1]), pin{file: file, text: m[3], version: parse(m[3]), orLater: floors || len(m[2]) > 0 && m[2] != "="}
		for language, keys := range languages {
			isFloor := snapshot.HasWord(keys, "+"+key)
			if isFloor || slices.Contains(strings.Fields(keys), key) {
				key, p.language, p.required = language, true, isFloor || p.orLater
				p.orLater = p.required
				break
			}
		}
		if key != "" && (p.language || len(p.version) > 1 || p.orLater) {
			pins[key] = append(pins[key], p)
		}
	}
}
