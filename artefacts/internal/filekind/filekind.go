// Package filekind says what a path is, from its name alone.
//
//	filekind.go  whether it is vendored, a fixture, a sample, a test or generated
//	language.go  its language or format; text.go whether it is prose or a lockfile
//	private.go   whether it holds keys
//	subject.go   what it is named for
//
// Paths are slash paths from the repository's root.
package filekind

import (
	"path"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

// A Role is what a folder is for. Roles combine with |, and the project's own code has none.
type Role int

// The roles.
const (
	Vendored Role = 1 << iota // another project's code
	Fixture                   // the input of a test
	Asset                     // templates and other files that are shipped as data
	Sample                    // examples and demonstrations
	Tests
	Aside // the project's own, but not its product: a web site, benchmarks, helper scripts

	Any = ^Role(0)
)

var folderRoles = index(map[Role]string{
	Vendored: "node_modules bower_components vendor vendored third_party third-party thirdparty 3rdparty site-packages venv .venv carthage",
	Fixture:  "testdata test-data test_data fixture fixtures snapshots golden",
	Asset:    "template templates assets",
	Sample:   "example examples sample samples demo demos snippets playground playgrounds",
	Tests:    "test tests spec specs e2e unittests integrationtests",
	Aside:    "doc docs guides site website bench benches benchmark benchmarks experimental script scripts hack fastlane",
})

// topRoles hold only at the root. Deeper, these names are as often the product's own.
var topRoles = index(map[Role]string{
	Vendored: "deps extern external externals pods",
	Aside:    "tools ci contrib build buildsrc build-logic fuzz xtask",
})

var (
	// release is a folder unpacked from an archive: argparse-2.1.
	release = lazy.Compile(`^[a-z][\w+-]+-v?\d+(\.\d+)+[a-z]?$`)
	// jvmSources starts the folders that spell a package's name, as com/example does.
	jvmSources = lazy.Compile(`(^|/)src/\w+/(java|kotlin|scala|groovy|resources)[^/]*(/|$)`)
)

// In reports whether dir, or a folder above it, has one of the roles.
func In(dir string, roles Role) bool { return rolesOf(dir)&roles != 0 }

func rolesOf(dir string) Role {
	var roles Role
	if strings.Contains(dir, "src/") {
		if m := jvmSources.FindStringSubmatchIndex(dir); m != nil {
			if dir[m[4]:m[5]] == "resources" {
				roles = Asset
			}
			dir = dir[:m[4]]
		}
	}
	if strings.Contains("/"+dir+"/", "/src/it/") { // the projects that a Maven plugin is tried on
		roles |= Fixture
	}
	dir = strings.ToLower(dir)
	top, _, _ := strings.Cut(dir, "/")
	roles |= topRoles[top]
	for name := range strings.SplitSeq(dir, "/") {
		roles |= roleOf(strings.Trim(name, "_"))
	}
	return roles
}

// roleOf reads one folder's name, in lower case.
func roleOf(name string) Role {
	if role, ok := folderRoles[name]; ok {
		return role
	}
	if strings.Contains(name, "{{") {
		return Asset
	}
	if strings.Contains(name, ".") && release.MatchString(name) {
		return Vendored
	}
	var role Role
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		switch word {
		case "fixtures", "templates", "examples":
			if strings.HasSuffix(name, word) {
				return folderRoles[word]
			}
		}
		// test-utils and example-app are packages that someone works on, but that do not ship.
		if folderRoles[word] != 0 {
			role = Aside
		}
	}
	return role
}

func isSeparator(r rune) bool { return strings.ContainsRune("/-_. ", r) }

// IsTest reports whether a source file is named or placed as a test.
func IsTest(name string) bool {
	if path.Ext(name) == ".go" {
		return strings.HasSuffix(name, "_test.go")
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	if strings.HasSuffix(stem, ".config") {
		return false
	}
	for word := range strings.FieldsFuncSeq(stem, isSeparator) {
		if folderRoles[strings.ToLower(word)] == Tests || strings.HasSuffix(word, "Test") || strings.HasSuffix(word, "Tests") {
			return true
		}
	}
	return false
}

var generated = lazy.Compile(`(?i)(\.(min|pb|g|freezed|designer|gen|generated)|_(pb2|gen|generated))\.\w+$|(^|/)(dist|_*generated_*)/`)

// IsGenerated reports whether a file is named or placed as a tool's output.
func IsGenerated(name string) bool { return generated.MatchString(name) }

// index turns lists of words inside out.
func index[K comparable](lists map[K]string) map[string]K {
	keys := map[string]K{}
	for key, words := range lists {
		for word := range strings.FieldsSeq(words) {
			keys[word] = key
		}
	}
	return keys
}
