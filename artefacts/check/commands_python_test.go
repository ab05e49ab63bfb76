package check

import (
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func TestPythonModulesAndTests(t *testing.T) {
	dir := fixture.Dir(t, "-- src/shop/__init__.py --\n-- src/shop/cli.py --\n-- src/shop/jobs/__main__.py --\n-- http/client.md --\n-- tests/test_tax.py --\ndef test_rate(): pass\n")
	for command, want := range map[string]string{
		"python -m shop.cli":                       "",
		"python3 -m shop.jobs":                     "",
		"python -m http.server":                    "",
		"python -m shop.my_module":                 "",
		"python -m shop.worker":                    "warning shop.worker",
		"uv run python -m shop.jobs.nightly":       "warning shop.jobs.nightly",
		"pytest tests/test_tax.py::test_rate":      "",
		"pytest tests/test_tax.py::test_name":      "",
		"pytest -x tests/test_tax.py::test_refund": "warning tests/test_tax.py::test_refund",
	} {
		fixture.Write(t, dir, "-- AGENTS.md --\n```sh\n"+command+"\n```\n")
		if got := verdicts(runIn(t, dir, Options{})); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
