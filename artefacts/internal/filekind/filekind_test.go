package filekind

import "testing"

func TestFolderRoles(t *testing.T) {
	for dir, want := range map[string]Role{
		".":                                 0,
		"pkg/server":                        0,
		"src/resources":                     0,
		"pkg/external":                      0,
		"api/v1.2":                          0,
		"src/main/java/com/example/vendor":  0,
		"core/src/main/scala-2.13/demo":     0,
		"external/zlib":                     Vendored,
		"web/node_modules/a":                Vendored,
		"Third_Party":                       Vendored,
		"lib/argparse-2.1/src":              Vendored,
		"tools/release":                     Aside,
		"pkg/tools":                         0,
		"pkg/__fixtures__":                  Fixture,
		"e2e-fixtures":                      Fixture,
		"cli/project_templates":             Asset,
		"{{cookiecutter.name}}":             Asset,
		"app/src/main/resources/archetype":  Asset,
		"code-examples":                     Sample,
		"examples/a/src/test/java/com/demo": Sample | Tests,
		"__tests__/testdata":                Tests | Fixture,
		"website":                           Aside,
		"packages/test-utils":               Aside,
		"src/Shop.Tests":                    Aside,
	} {
		if got := rolesOf(dir); got != want {
			t.Errorf("%s has the roles %06b, want %06b", dir, got, want)
		}
	}
}

func TestFileKinds(t *testing.T) {
	type kind struct {
		language                        string
		source, script, test, generated bool
	}
	for name, want := range map[string]kind{
		"tests/helper.go":          {language: "go", source: true},
		"a_test.go":                {language: "go", source: true, test: true},
		"api/a.pb.go":              {language: "go", source: true, generated: true},
		"src/a.spec.ts":            {language: "javascript", source: true, script: true, test: true},
		"e2e.config.ts":            {language: "javascript", source: true, script: true},
		"dist/a.js":                {language: "javascript", source: true, script: true, generated: true},
		"ShopTests/Helper.swift":   {language: "swift", source: true, test: true},
		"src/androidTest/Login.kt": {language: "kotlin", source: true, test: true},
		"src/latest.cpp":           {language: "c", source: true},
		"README.md":                {source: true},
		"out.json":                 {},
	} {
		if got := (kind{Language(name), IsSource(name), IsScript(name), IsTest(name), IsGenerated(name)}); got != want {
			t.Errorf("%s is %+v, want %+v", name, got, want)
		}
	}
}
