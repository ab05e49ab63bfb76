package auth

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

var now = time.Date(2030, 6, 15, 23, 59, 59, 0, time.UTC)

func TestParse(t *testing.T) {
	for token, want := range map[string]string{
		"cbk_acme_20300615_team":           "acme team 2030-06-15",
		" cbk_acme_20991231_team\r\n":      "acme team 2099-12-31",
		"cbk_acme_eu-1_20991231_team_plus": "acme_eu-1 team_plus 2099-12-31",
		"cbk_20991231_20300614_team":       "expired on 2030-06-14",
		"cbk_acme_20300614_team":           "expired on 2030-06-14",
		"cbk_acme_20990230_team":           "not a real date",
		"cbk_acme_2099123_team":            "not of the form",
		"cbk__20991231_team":               "not of the form",
		"cbk_acme_20991231_":               "not of the form",
		"CBK_acme_20991231_team":           "not of the form",
		"cbk_acme_20991231_team\nmore":     "not of the form",
		"":                                 "not of the form",
	} {
		license, err := parse(token, now)
		got := fmt.Sprint(err)
		if err == nil {
			got = license.Org + " " + license.Plan + " " + license.Expires
		}
		if !strings.Contains(got, want) {
			t.Errorf("parse(%q) = %q, want %q", token, got, want)
		}
	}
}

func TestTokenHoldsThroughItsLastDayInEveryZone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		last := now.AddDate(0, 0, random.IntN(20000))
		token := "cbk_acme_" + last.Format("20060102") + "_team"
		local := last.In(time.FixedZone("", (random.IntN(27)-12)*3600))
		_, during := parse(token, local)
		_, after := parse(token, local.Add(time.Second))
		if during != nil || after == nil {
			t.Fatalf("%s at %v: %v; a second later: %v", token, local, during, after)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("cbk_acme_20991231_team")
	f.Add("cbk_a_b_20991231_20991231_c")
	f.Fuzz(func(t *testing.T, token string) {
		l, err := parse(token, now)
		if err != nil {
			return
		}
		if again := "cbk_" + l.Org + "_" + strings.ReplaceAll(l.Expires, "-", "") + "_" + l.Plan; again != strings.TrimSpace(token) {
			t.Errorf("%q was read as %q", token, again)
		}
	})
}

func TestCheck(t *testing.T) {
	const (
		good, old = "cbk_acme_20991231_team", "cbk_acme_20200101_team"
		gated     = "-- .cortexbuild/config.json --\n" + `{"format": 1, "license_required": true}` + "\n"
	)
	stored := func(format int, token string) string {
		return fmt.Sprintf("-- %s --\n{\"format\": %d, \"token\": %q}\n", licensePath, format, token)
	}
	for _, test := range []struct{ name, files, required, token, want string }{
		{"off by default", "", "", "", ""},
		{"off ignores a bad token", stored(9, old), "0", "junk", ""},
		{"on by variable", "", "1", "", "license required: no token"},
		{"on by variable, in words", "", " TRUE ", "", "license required: no token"},
		{"a mistyped variable", "", "ture", "", "neither on nor off"},
		{"on by config", gated, "", "", "license required: no token"},
		{"the variable cannot turn it off", gated, "0", "", "license required: no token"},
		{"token in the variable", gated, "", good, ""},
		{"stored token", gated + stored(1, good), "", "", ""},
		{"either token will do", gated + stored(1, good), "", old, ""},
		{"both expired", gated + stored(1, old), "", old, licensePath + " expired on 2020-01-01"},
		{"newer token file", gated + stored(2, good), "", "", "license required: " + licensePath},
		{"damaged config", "-- .cortexbuild/config.json --\n{\n", "", good, "config.json"},
		{"config is a folder", "-- .cortexbuild/config.json/x --\n", "", "", "config.json"},
		{"config has the wrong type", strings.Replace(gated, "true", `"true"`, 1), "", "", "config.json"},
	} {
		t.Run(test.name, func(t *testing.T) {
			repo, err := artefacts.Open(fixture.Dir(t, test.files))
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			env := map[string]string{requiredVariable: test.required, tokenVariable: test.token}
			err = Check(repo, func(name string) string { return env[name] }, now)
			got := fmt.Sprint(err)
			if (err == nil) != (test.want == "") || !strings.Contains(got, test.want) || strings.Contains(got, "cbk_acme") {
				t.Errorf("got %v, want %q and no token", err, test.want)
			}
		})
	}
}

func TestActivateKeepsTheTokenPrivate(t *testing.T) {
	dir := t.TempDir()
	w, err := artefacts.OpenWriter(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err := Activate(w, "cbk_acme_20991231_team", now); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(filepath.Join(dir, licensePath))
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode is %v", info.Mode())
	}
}
