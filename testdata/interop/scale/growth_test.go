package scale

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	usualPackages   = 30 // each has a rule of its own
	filesPerPackage = 50
)

// languages are taken in turn by the packages. In their texts, PKG is the
// package's name, THIS numbers the file, and NEXT numbers one that it calls.
var languages = []struct {
	manifest, manifestText string
	source, sourceText     string
	test, testText         string
	command                string
}{
	{
		"go.mod", "module example.com/PKG\n\ngo 1.25\n",
		"stepTHIS.go", "package PKG\n\n// RunTHIS counts n down.\nfunc RunTHIS(n int) int {\n\tif n == 0 {\n\t\treturn 0\n\t}\n\treturn RunNEXT(n-1) + 1\n}\n",
		"step_test.go", "package PKG\n\nimport \"testing\"\n\nfunc TestRun(t *testing.T) { Run0(1) }\n",
		"go test ./...",
	},
	{
		"package.json", `{"name": "PKG", "scripts": {"test": "vitest run", "lint": "eslint ."}}`,
		"stepTHIS.ts", "import { RunNEXT } from './stepNEXT';\n\n/** Counts n down. */\nexport function RunTHIS(n: number): number {\n  return n === 0 ? 0 : RunNEXT(n - 1) + 1;\n}\n",
		"step.test.ts", "import { Run0 } from './step0';\n\ntest('runs', () => { Run0(1); });\n",
		"npm run test --workspace PKG",
	},
	{
		"pyproject.toml", "[project]\nname = \"PKG\"\n\n[tool.pytest.ini_options]\n",
		"stepTHIS.py", "from . import stepNEXT\n\n\ndef RunTHIS(n):\n    \"\"\"Counts n down.\"\"\"\n    return 0 if n == 0 else stepNEXT.RunNEXT(n - 1) + 1\n",
		"test_step.py", "from .step0 import Run0\n\n\ndef test_run():\n    Run0(1)\n",
		"pytest",
	},
}

// packageRule names a path, a symbol, a link and a command that exist, and a path that does not.
const packageRule = "---\ndescription: Conventions of PKG\nglobs: [\"packages/PKG/**\"]\n---\n# PKG\n\n" +
	"- Begin at `Run0()` in `packages/PKG/SOURCE`, and see [the manifest](packages/PKG/MANIFEST).\n" +
	"- Run `cd packages/PKG && COMMAND` before you commit.\n" +
	"- Settings are in `packages/PKG/gone/settings.yaml`.\n"

func packageName(i int) string { return fmt.Sprintf("area%03d", i) }

// monorepo returns a repository whose files, packages and rules all grow with n.
func monorepo(n int) files {
	all := files{
		"README.md":                     "# Areas\n\n## Install\n\nRun `npm ci`.\n",
		"package.json":                  `{"private": true, "workspaces": ["packages/*"]}`,
		".codex/config.toml":            roomyCodex,
		".cortexbuild/config.json":      `{"format": 1}`,
		".cortexbuild/rules/general.md": alwaysOn,
	}
	for i := range n {
		l, name := languages[i%len(languages)], packageName(i)
		for j := range filesPerPackage {
			fill := strings.NewReplacer("PKG", name, "THIS", fmt.Sprint(j), "NEXT", fmt.Sprint((j+1)%filesPerPackage)).Replace
			all[fill("packages/PKG/"+l.source)] = fill(l.sourceText)
		}
		fill := func(text string) string {
			text = strings.NewReplacer("SOURCE", l.source, "MANIFEST", l.manifest, "COMMAND", l.command).Replace(text)
			return strings.NewReplacer("PKG", name, "THIS", "0").Replace(text)
		}
		all[fill("packages/PKG/"+l.manifest)] = fill(l.manifestText)
		all[fill("packages/PKG/"+l.test)] = fill(l.testText)
		all[fill(".cortexbuild/rules/PKG.md")] = fill(packageRule)
	}
	return all
}

// A sample is a rendered monorepo, in which one host file of the last package was then deleted.
type sample struct{ root, last string }

func newSample(b *testing.B, binary string, n int) sample {
	s := sample{monorepo(n).write(b), packageName(n - 1)}
	run(b, s.root, 0, binary, "render")
	check(b, os.Remove(filepath.Join(s.root, ".cursor/rules", s.last+".mdc")))
	return s
}

// BenchmarkGrowth reports how many times as long a command takes at ten times the size. Linear is 10 or less.
func BenchmarkGrowth(b *testing.B) {
	binary := build(b)
	usual, tenfold := newSample(b, binary, usualPackages), newSample(b, binary, 10*usualPackages)
	for _, c := range []struct {
		name string
		args []string
		exit int
		made string // the folder that it writes, anew each time; "" if it only prints
	}{
		{"assess", []string{"assess"}, 0, ".cortexbuild/reports"},
		{"drift", []string{"mcp", "call", "drift"}, 0, ""},
		{"check", []string{"check", "--format", "json"}, 1, ""},
		{"index", []string{"code", "index"}, 0, ".cortexbuild/code"},
	} {
		b.Run(c.name, func(b *testing.B) {
			on := func(s sample) func() outcome {
				return func() outcome {
					o := run(b, s.root, c.exit, append([]string{binary}, c.args...)...)
					if c.made != "" {
						o.output = take(b, filepath.Join(s.root, c.made))
					}
					holds(b, o.output, s.last) // so it went through the whole repository
					return o
				}
			}
			compare(b, side{"usual", on(usual)}, side{"tenfold", on(tenfold)})
		})
	}
}

// take removes a folder, and returns the text of its files.
func take(b *testing.B, dir string) string {
	entries, err := os.ReadDir(dir)
	check(b, err)
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(read(b, dir, e.Name()))
	}
	check(b, os.RemoveAll(dir))
	return text.String()
}
