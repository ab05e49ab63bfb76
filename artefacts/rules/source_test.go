package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func open(t testing.TB, dir string) *artefacts.Repo {
	t.Helper()
	repo, err := artefacts.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { repo.Close() })
	return repo
}

func TestGlobsAsPeopleWriteThem(t *testing.T) {
	want := []string{"**/*.yml", "src/*.{a,b}"}
	for _, matter := range []string{
		`globs: **/*.yml,src/*.{a,b}`,
		`globs: "**/*.yml, src/*.{a,b}"`,
		`globs: "**/*.yml", "src/*.{a,b}"`,
		`globs: ["**/*.yml", 'src/*.{a,b}']`,
		`globs: [**/*.yml, src/*.{a,b}]`,
		"Globs:\n  - **/*.yml\n  - src/*.{a,b}",
	} {
		s, err := parseSource(instructions.RulesDir+"/r.md", "---\n"+matter+"\n---\nText.\n")
		if err != nil || !slices.Equal(s.Globs, want) {
			t.Errorf("%s gave %+v, %v", matter, s, err)
		}
	}
}

func TestFaultySourcesNameLineCauseAndRemedy(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"rules/r.md", "---\nglobs: a\nText", `r.md:1: front matter is not closed; add a line holding only ---`},
		{"rules/r.md", "---\npaths: a\n---\n", `r.md:2: "paths" is not a key here; write "globs"`},
		{"rules/r.md", "---\n\nglob: a\n---\n", `r.md:3: "glob" is not a key here; write "globs"`},
		{"rules/r.md", "---\n globs: a\n---\n", `where a key should be`},
		{"rules/r.md", "---\nglobs: a\nglobs: b\n---\n", `r.md:3: "globs" appears twice`},
		{"rules/r.md", "---\nhosts: [claude, vim]\n---\n", `r.md:2: "hosts" names an unknown host "vim"`},
		{"rules/r.md", "---\nglobs: [a, b\n---\n", `r.md:2: "globs" opens a list and does not close it`},
		{"rules/r.md", "---\nalways: perhaps\n---\n", `must be true or false`},
		{"rules/r.md", "---\nfrom: ../AGENTS.md\n---\n", `which no host reads`},
		{"rules/r.md", "---\nfrom: .claude/rules/../../main.md\n---\n", `which no host reads`},
		{"rules/r.md", "---\nclaude:\n  model: x\n---\n", `write claude: |`},
		{"rules/r.md", "a\n<<<<<<< ours\nb\n=======\nc\n>>>>>>> theirs\n", `r.md:2: it holds git conflict markers`},
		{"personas/p.md", "---\nreadonly: true\n---\n", `write "read-only"`},
		{"personas/p.md", "---\ndisallowedTools: Write\n---\n", `p.md:2: "disallowedTools" is not a key here; write "read-only"`},
		{"personas/---.md", "Text", `hosts cannot use this name`},
	} {
		if _, err := parseSource(artefacts.Dir+"/"+tt.name, tt.text); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%q gave %v, want %s", tt.text, err, tt.want)
		}
	}
}

func TestPersonasAddOverrideAndSurviveAFaultyOne(t *testing.T) {
	personas, err := Personas(open(t, fixture.Dir(t, `
-- .cortexbuild/personas/Critic.MD --
# Our critic
-- .cortexbuild/personas/db expert.md --
Know the schema.
-- .cortexbuild/personas/broken.md --
---
`)))
	var got []string
	for _, p := range personas {
		got = append(got, p.Name)
		if p.Description == "" || p.Body == "" || p.Name == "critic" && p.Description != "Our critic" {
			t.Errorf("%s: description %q", p.Name, p.Description)
		}
	}
	want := []string{"builder", "critic", "db-expert", "planner", "pr-reviewer", "security-reviewer", "tester"}
	if !slices.Equal(got, want) || err == nil || !strings.Contains(err.Error(), "broken.md:1") {
		t.Errorf("got %v, %v", got, err)
	}
}

// awkward is text that means something in YAML, TOML, Markdown or HTML.
var awkward = []string{
	"plain words", "a: b", "# hash", " #", `"quoted"`, "it's", `'''`, `"""`, `\n`, `\`, "---", "-->", "*star", "[x]", "{y}", "true", "null", "1.0",
	"é漢", "\t", "`tick`", "| pipe", "> more", "&a", "%", "@someone", "\n", "\n\n", "\n\n\n", "\n  indented", "\n```\ncode\n\n---\n```\n",
}

func randomText(r *rand.Rand) string {
	text := ""
	for range 1 + r.IntN(6) {
		text += awkward[r.IntN(len(awkward))]
	}
	return text
}

func randomSource(r *rand.Rand, n int) *Source {
	s := &Source{Name: fmt.Sprint("name-", n), Kind: Kind(r.IntN(3) / 2), extra: map[string]string{}}
	_, s.Body, _ = trimBody(fmt.Sprintf("%s %d %s", randomText(r), n, randomText(r)))
	s.Path = instructions.RulesDir + "/" + s.Name + ".md"
	if s.Kind == Persona || r.IntN(2) == 0 {
		s.Description = strings.TrimSpace("x" + randomText(r))
	}
	if s.Kind == Persona {
		s.Path, s.ReadOnly = instructions.PersonasDir+"/"+s.Name+".md", r.IntN(2) == 0
		return s
	}
	globs := []string{"*.json", "**/*.go", "src/**/*.{ts,tsx}", "a b/**", "[ab]*.md", "{x,y}/**", "docs/é/*", "!gen/**"}
	for range r.IntN(3) {
		s.Globs = append(s.Globs, globs[r.IntN(len(globs))])
	}
	return s
}

func sameSource(a, b *Source) bool {
	return a.Body == b.Body && a.Description == b.Description && slices.Equal(a.Globs, b.Globs) &&
		slices.Equal(a.Hosts, b.Hosts) && a.ReadOnly == b.ReadOnly && a.onDemand == b.onDemand
}

func TestSavedSourcesReadBackTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for n := range 2000 {
		s := randomSource(r, n)
		text := sourceLayout.encode(s.document())
		if got, err := parseSource(s.Path, text); err != nil || !sameSource(got, s) {
			t.Fatalf("%+v was saved as\n%s\nand read as %+v, %v", s, text, got, err)
		}
	}
}

func FuzzSource(f *testing.F) {
	f.Add("---\ndescription: 'a: b'\nglobs: *.ts, {a,b}/**\nhosts: claude\ncursor: |\n  x: 1\n---\n\nText\n")
	f.Fuzz(func(t *testing.T, raw string) {
		text, err := artefacts.Decode("r.md", []byte(raw))
		if err != nil {
			return
		}
		s, err := parseSource(instructions.RulesDir+"/r.md", text)
		if err != nil {
			return
		}
		if again, err := parseSource(s.Path, sourceLayout.encode(s.document())); err != nil || again.Body != s.Body || again.Description != s.Description {
			t.Fatalf("%q was read as %+v, then as %+v, %v", text, s, again, err)
		}
	})
}

// Rewriting any file as itself keeps its meaning, and its paragraphs join to its body.
func FuzzDocument(f *testing.F) {
	f.Add("---\n# c\nglobs: *.ts\n---\n\nOne.\n\n```\n\n```\n")
	f.Add("name = \"a\"\ndeveloper_instructions = '''\nb'''\n[t]\nk = 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, l := range layouts {
			doc, err := l.parse("f", text)
			if err != nil || strings.Contains(text, bannerStart) {
				continue
			}
			again, err := l.parse("f", l.encode(l.layOutAs(doc, doc)))
			if err != nil || l.meaning(again) != l.meaning(doc) {
				t.Fatalf("%s: %q changed its meaning: %v", l.Dir, text, err)
			}
			if joined := strings.Join(paragraphTexts(doc.body), "\n\n"); joined != doc.body {
				t.Fatalf("the paragraphs of %q join to %q", doc.body, joined)
			}
		}
	})
}
