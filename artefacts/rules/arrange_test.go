package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// layoutSeeds is how many repositories each test tries, if more are wanted.
var layoutSeeds, _ = strconv.Atoi(os.Getenv("CORTEXBUILD_HISTORIES"))

// given counts how often a host gets each marked word without asking for it.
func (b *bench) given(host, from string, files ...string) map[string]int {
	reader, counts := instructions.NewReader(b.repo), map[string]int{}
	for _, f := range reader.Explain(hosts.Get(host), nil, instructions.Question{From: from, Files: files, Personal: true}).Files {
		for word := range strings.FieldsSeq(reader.Text(f.Path)) {
			if strings.HasPrefix(word, "mark-") && f.When != instructions.OnRequest {
				counts[word]++
			}
		}
	}
	return counts
}

func someHosts(r *rand.Rand, of []string) []string {
	for {
		if some := slices.DeleteFunc(slices.Clone(of), func(string) bool { return r.IntN(2) == 0 }); len(some) > 0 {
			return some
		}
	}
}

func hostsConfig(ids []string, more string) string {
	list, _ := json.Marshal(ids)
	return "-- .cortexbuild/config.json --\n" + `{"hosts": ` + string(list) + more + "}\n"
}

func TestEachHostGetsEachRuleOnce(t *testing.T) {
	for seed := range uint64(cmp.Or(layoutSeeds, 8)) {
		r := rand.New(rand.NewPCG(seed, 6))
		ids := someHosts(r, hosts.Names())
		some := someHosts(r, ids)
		b := newBench(t, hostsConfig(ids, []string{"", `, "copilot_instructions": true`}[r.IntN(2)])+`
-- .gitignore --
CLAUDE.local.md
-- CLAUDE.local.md --
Mine.
-- .cortexbuild/rules/all.md --
mark-all
-- .cortexbuild/rules/asked.md --
---
always: false
---
mark-asked
-- .cortexbuild/rules/scoped.md --
---
globs: a/
---
mark-scoped
-- a/AGENTS.md --
mark-a
-- c/CLAUDE.md --
mark-c
-- g/GEMINI.md --
mark-g
-- .cortexbuild/rules/some.md --
---
hosts: `+strings.Join(some, ", ")+"\n---\nmark-some\n")
		b.render()
		b.settled()
		for _, id := range ids {
			h := hosts.Get(id)
			// Copilot reads the other hosts' nested and scoped files, which cannot be helped.
			once := func(n int) bool { return n == 1 || n > 1 && len(h.Rules.Others) > 0 }
			for _, from := range []string{".", "a/deep"} {
				got := b.given(id, from)
				wrong := got["mark-all"] != 1 || got["mark-asked"] != 0 || got["mark-scoped"] != 0
				if wrong || slices.Contains(some, id) && got["mark-some"] != 1 {
					t.Fatalf("seed %d: %s of %q starts in %s with %v, of %q", seed, id, ids, from, got, b.hostFiles())
				}
			}
			for _, dir := range []string{"a", "c", "g"} {
				starting, reading := b.given(id, dir+"/deep"), b.given(id, ".", dir+"/x")
				nested := once(starting["mark-"+dir]) && (once(reading["mark-"+dir]) || h.Always.OnlyAtStart)
				if scoped := dir == "a" && h.Rules.Dir != ""; !nested || scoped != once(reading["mark-scoped"]) {
					t.Fatalf("seed %d: %s of %q gets %v and %v in %s, of %q", seed, id, ids, starting, reading, dir, b.hostFiles())
				}
			}
		}
	}
}

func TestArrangingTakesNothingAndDoublesNothing(t *testing.T) {
	fixture.Slow(t)
	files := []string{agentsFile, "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", ".cursorrules", ".claude/rules/a.md"}
	for seed := range uint64(cmp.Or(layoutSeeds, 20)) {
		r := rand.New(rand.NewPCG(seed, 7))
		b := newBench(t, hostsConfig(someHosts(r, hosts.Names()), ""))
		for n, name := range files {
			text := []string{"", fmt.Sprintf("mark-%d\n", n), "mark-common\n", fmt.Sprintf("mark-common\n\nmark-%d\n", n)}[r.IntN(4)]
			if strings.Contains(name, "/rules/") { // a rule file is one rule, and shares text only as a whole
				text = strings.Replace(text, "mark-common\n\n", "", 1)
			}
			if n == 1 && b.repo.Exists(agentsFile) {
				text = []string{"", "@AGENTS.md\n\n", "First read @AGENTS.md today.\n\n"}[r.IntN(3)] + text
			}
			if text != "" && r.IntN(3) > 0 {
				b.write(name, text)
			}
		}
		b.init()
		adopted := b.hostFiles()
		config, _ := b.repo.Config()
		before := map[string]map[string]int{}
		for _, id := range config.Hosts {
			before[id] = b.given(id, ".")
		}
		if text, _ := b.repo.ReadText(artefacts.ConfigPath); r.IntN(2) == 0 {
			b.write(artefacts.ConfigPath, Arranged(text))
		} else {
			b.write(instructions.RulesDir+"/new.md", "mark-new\n")
		}
		b.render()
		b.settled()
		for id, had := range before {
			for _, from := range []string{".", "sub"} {
				got := b.given(id, from)
				for _, word := range union(slices.Collect(maps.Keys(had)), slices.Collect(maps.Keys(got))) {
					if got[word] != 1 {
						t.Fatalf("seed %d: %s of %q gets %s %d times in %s:\n%q became\n%q", seed, id, config.Hosts, word, got[word], from, adopted, b.hostFiles())
					}
				}
			}
		}
	}
}
