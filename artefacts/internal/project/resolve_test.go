package project

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

const runnerFiles = `
-- Makefile --
-include .env
include mk/*.mk
TOOLS := fmt vet
build $(TOOLS):
	@true
image-%:
	@true
-- mk/more.mk --
more: ; @true
-- hello.c --
-- absent/Makefile --
-include ../../shared/rules.mk
all: ; @true
-- eval/Makefile --
$(foreach t,a b,$(eval $(t): ; @true))
-- any/Makefile --
%: ; @true
-- package.json --
{"name": "root", "workspaces": ["packages/*"], "scripts": {"lint": "true", "test": "true"}, "devDependencies": {"@changesets/cli": "2", "@playwright/test": "1"}}
-- packages/web/package.json --
{"name": "@x/web", "scripts": {"dev": "true"}}
-- packages/web/src/a.ts --
-- examples/demo/package.json --
{"name": "demo", "scripts": {"show": "true"}}
-- broken/package.json --
{"scripts":
-- composer.json --
{"scripts": {"cs": "phpcs"}, "config": {"allow-plugins": {"ergebnis/composer-normalize": true}}}
-- justfile --
mod db
mod? local
greet name:
  echo {{name}}
-- db.just --
reset:
  true
-- Taskfile.yml --
includes:
  shared: https://example.com/Taskfile.yml
tasks:
  gen: {cmds: ["true"], aliases: [g]}
-- mise.toml --
tasks.top = "true"
-- mise.ci.toml --
tasks.ship = "true"
-- mise-tasks/db/seed.sh --
#!/bin/sh
#MISE alias="s"
-- packages/web/mise.toml --
tasks.inner = "true"
`

// verdicts gives a letter for each name: Found, Doubtful, Missing, needs Run, no Package, No file.
var verdicts = map[string]string{
	"make build fmt more image-web V=1": "FFFF",
	"make -j 4 build gone":              "FM",
	"make hello":                        "",
	"make -f other.mk gone":             "",
	"make -C absent all gone":           "FD",
	"make -C eval a":                    "D",
	"make -C any thing":                 "D",
	"make -C mk build":                  "N",
	"npm run lint -- --fix":             "F",
	"npm run gone":                      "M",
	"npm run gone --if-present":         "",
	"npm run env":                       "",
	"npm test":                          "F",
	"npm start":                         "M",
	"npm lint":                          "R",
	"npm i left-pad":                    "",
	"npm run dev -w @x/web":             "F",
	"npm run dev -w packages/web":       "F",
	"npm run lint -w @x/web":            "M",
	"npm run dev -w @x/gone":            "P",
	"npm --prefix packages/web run dev": "F",
	"npm --prefix broken run dev":       "D",
	"cd packages/web/src; npm run dev":  "F",
	"cd examples/demo; npm run show":    "F",
	"cd packages/web; pnpm -w lint":     "F",
	"pnpm --filter web dev":             "F",
	"pnpm --filter './packages/*' dev":  "F",
	"pnpm -r gone:all":                  "M",
	"pnpm lint --filter gone":           "F",
	"pnpm --reporter ndjson lint":       "",
	"pnpm --filter web add x":           "",
	"pnpm changeset":                    "",
	"pnpm run changeset":                "M",
	"pnpm tsc":                          "",
	"pnpm frobnicate":                   "D",
	"yarn workspace @x/web build":       "M",
	"yarn workspaces list":              "",
	"yarn run playwright":               "",
	"bun test":                          "",
	"bun run src/main.ts":               "",
	"bun run build":                     "M",
	"composer cs":                       "F",
	"composer dump":                     "",
	"composer normalize":                "",
	"composer test":                     "M",
	"composer stan":                     "D",
	"just greet world":                  "F",
	"just db reset":                     "F",
	"just db::gone":                     "M",
	"just local::thing":                 "D",
	"task g shared:lint gone":           "FDM",
	"mise run ship":                     "F",
	"mise run db:seed":                  "F",
	"mise run s":                        "F",
	"mise install":                      "",
	"mise run inner":                    "M",
	"mise -C packages/web run top":      "F",
}

func TestResolve(t *testing.T) {
	p := detect(t, runnerFiles)
	for line, want := range verdicts {
		got := ""
		for _, a := range p.Resolve(split(line, ".")[0]) {
			got += string("FDMRPN"[a.Verdict])
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// Make itself must succeed where all is found, and fail where something is certainly wrong.
func TestVerdictsAgreeWithMake(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip("make is not installed")
	}
	dir := fixture.Dir(t, runnerFiles)
	for line, want := range verdicts {
		words := strings.Fields(line)
		if words[0] != "make" || want == "" || strings.Contains(want, "D") {
			continue
		}
		cmd := exec.Command("make", words[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); (err == nil) != (strings.Trim(want, "F") == "") {
			t.Errorf("%s: the verdict is %s, but make said %v\n%s", line, want, err, out)
		}
	}
}

func TestInputs(t *testing.T) {
	for line, want := range map[string]string{
		"./scripts/a.sh out/b":                    "./scripts/a.sh",
		"uv run python tools/a.py out/b":          "tools/a.py",
		"uv run pytest -v tests/a.py::test_b":     "tests/a.py",
		"go test ./pkg/a/... ./... -run A/b":      "./pkg/a",
		"go build -o bin/a ./cmd/a":               "./cmd/a",
		"go run example.com/tool/cmd@latest":      "",
		"go test example.com/m/pkg":               "",
		"docker build -f ops/Dockerfile -t a/b .": "ops/Dockerfile",
		"cargo test --manifest-path=a/Cargo.toml": "a/Cargo.toml",
		"cp conf/a.example conf/a":                "conf/a.example",
		"git checkout origin/main":                "",
		"bash -c 'ls a/b'":                        "",
		"pnpm test src/a.test.ts":                 "src/a.test.ts",
		"make -C api -f ci/rules.mk":              "api",
		"npm test -- auth.test.ts":                "",
		"cd web":                                  "web",
	} {
		var got []string
		for _, input := range Trace(line, ".")[0].Inputs() {
			got = append(got, input.Path)
		}
		if fmt.Sprint(got) != "["+want+"]" {
			t.Errorf("%s: got %v, want %q", line, got, want)
		}
	}
}
