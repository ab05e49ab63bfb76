package secret

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

// The values are invented, and are put together here so that no scanner takes this file for a leak.
var invented = strings.NewReplacer(
	"<github>", "ghp_"+strings.Repeat("aB3dE6gH9jK2", 3),
	"<aws>", "AKIA"+"Q7ZL2M9XW4RT6NB1",
	"<random>", "Xk29"+"fLq0zzPw",
	"<letters>", "hUQoByJRfbTx"+"PayNmZ",
	"<begin>", "-----BEGIN RSA PRIVATE"+" KEY-----",
	"<line>", strings.Repeat("MIIEow/Q+7", 6),
)

// Each line has ¤ where a secret is masked.
var masked = map[string]string{
	"Use <github>.":                                    "Use ¤.",
	`"a\n<aws>"`:                                       `"a\n¤"`,
	`API_KEY = "<github>"`:                             `API_KEY = "¤"`,
	`API_KEY: str = '<letters>'`:                       `API_KEY: str = '¤'`,
	`dbPassword := "<random>$&(!"`:                     `dbPassword := "¤"`,
	"export DB_PASSWORD=<random> && make":              "export DB_PASSWORD=¤ && make",
	"password: <random>\nuser: a":                      "password: ¤\nuser: a",
	`"Authorization": "Bearer <random>"`:               `"Authorization": "Bearer ¤"`,
	`["--api-key", "<random>"]`:                        `["--api-key", "¤"]`,
	"login --token <random>":                           "login --token ¤",
	`getenv("API_TOKEN", "<random>")`:                  `getenv("API_TOKEN", "¤")`,
	"psql postgres://admin:<random>@db/app":            "psql postgres://admin:¤@db/app",
	"redis://:hunter2@db":                              "redis://:¤@db",
	"<begin>\n<line>\n<line>==\n-----END":              "<begin>\n¤\n¤\n-----END",
	"<begin>\nProc-Type: 4,ENCRYPTED\n\n<line>\n":      "<begin>\nProc-Type: 4,ENCRYPTED\n\n¤\n",
	"\"<begin>\\n\" +\n\"<line>\\n\" +\n\"<line>\\n\"": "\"<begin>\\n\" +\n\"¤\\n\" +\n\"¤\\n\"",
}

var kept = []string{
	"func Parse(token Base64EncodedString, secret: oauth2.TokenSource)",
	"token = lexer.next2Tokens(input)",
	"if token == previous_token2 {",
	"Certificate{PrivateKey: testP256PrivateKey}",
	"sortKey = column12345678",
	`["a.go#NewToken","b2b.go#SomethingElse"]`,
	`"API_KEY": "YOUR_KEY_2_HERE", "SECRET": "/run/secrets/key1", "A_TOKEN": "${env:A_TOKEN_2}"`,
	"postgres://postgres:postgres@localhost:5432/app",
	"a task-" + strings.Repeat("aB3dE6gH9jK2", 4),
	"the token 1234abcd5678 expires",
}

func TestMask(t *testing.T) {
	for text, want := range masked {
		text, want = invented.Replace(text), strings.ReplaceAll(invented.Replace(want), "¤", Mark)
		if got := Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		encoded, _ := json.Marshal(strings.ReplaceAll(text, "&", "!"))
		var got string
		if err := json.Unmarshal(MaskBytes(encoded), &got); got != strings.ReplaceAll(want, "&", "!") {
			t.Errorf("as JSON: got %q, %v, want %q", got, err, want)
		}
	}
	for _, text := range kept {
		if In(text) {
			t.Errorf("%q became %q", text, Mask(text))
		}
	}
}

func TestMaskedCodeStillParses(t *testing.T) {
	if got := MaskCode(invented.Replace(`f(token=<random>, secret="<random>")`)); got != `f(token=SECRET, secret="[secret]")` {
		t.Errorf("got %q", got)
	}
}

func holdsItsPromises(t *testing.T, text string) {
	if got := Mask(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
		t.Errorf("%q has other lines than %q", got, text)
	}
	encoded, _ := json.Marshal(map[string]any{"a": []any{text, text, 123456789012}, "b": text})
	if got := MaskBytes(encoded); !json.Valid(got) {
		t.Errorf("%s is not JSON", got)
	}
}

func TestMaskKeepsLinesAndJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("<github>|<random>|<begin>|<line>|token|A_TOKEN|--token|=|:|,|\"|\\|\n| |://a:|@|+", "|")
	for range 3000 {
		var text string
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		holdsItsPromises(t, invented.Replace(text))
	}
}

func FuzzMask(f *testing.F) {
	for text := range masked {
		f.Add(invented.Replace(text))
	}
	f.Fuzz(holdsItsPromises)
}

// BenchmarkMask sets Mask beside one regular expression for the settings alone, on source that is full of their names.
func BenchmarkMask(b *testing.B) {
	content, err := os.ReadFile("forms.go")
	if err != nil {
		b.Fatal(err)
	}
	text, peer := string(content), regexp.MustCompile(keyword+`[ \t]*[:=]`+value)
	for name, run := range map[string]func(){"ours": func() { Mask(text) }, "regexp": func() { peer.ReplaceAllString(text, Mark) }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				run()
			}
		})
	}
}

// BenchmarkMaskOfRepeatedAnchors shows that the time for each byte does not grow with the text.
func BenchmarkMaskOfRepeatedAnchors(b *testing.B) {
	for _, unit := range []string{"token=", "--token ", "://a:", "PRIVATE KEY----- a: b "} {
		for _, times := range []int{1000, 16000} {
			text := strings.Repeat(unit, times)
			b.Run(fmt.Sprint(unit, times), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Mask(text)
				}
			})
		}
	}
}
