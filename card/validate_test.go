package card

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Pieces of a card, each a run of members.
const (
	common = `"name":"démo","description":"d","version":"1","capabilities":{},"defaultInputModes":["text/plain"],
		"defaultOutputModes":["text/plain"],"skills":[{"id":"s","name":"s","description":"s","tags":["t"]}]`
	noURL   = common + `,"protocolVersion":"0.3.0"`
	plain03 = noURL + `,"url":"http://127.0.0.1/old","preferredTransport":"JSONRPC"`
	plain10 = common + both
	hybrid  = plain03 + both
	both    = `,"supportedInterfaces":[{"url":"http://127.0.0.1/new","protocolBinding":"JSONRPC","protocolVersion":"1.0"},
		{"url":"http://127.0.0.1/old","protocolBinding":"JSONRPC","protocolVersion":"0.3"}]`
	scheme03 = `"type":"http","scheme":"bearer"`
	scheme10 = `"httpAuthSecurityScheme":{"scheme":"bearer"}`
	merged   = `,"securitySchemes":{"b":{` + scheme03 + `,` + scheme10 + `}}`
)

func only(url, binding, version string) string {
	return fmt.Sprintf(`,"supportedInterfaces":[{"url":%q,"protocolBinding":%q,"protocolVersion":%q}]`, url, binding, version)
}

func failures(r Report) (fields, text string) {
	for _, c := range r.Checks {
		if c.Status == "fail" {
			fields += " " + c.Field
			text += c.Message + "; " + c.Fix + "\n"
		}
	}
	return strings.TrimSpace(fields), text
}

// In these cards a later member replaces an earlier one of the same name.
func TestCards(t *testing.T) {
	const newURL, two = "http://127.0.0.1/new", "1.0/new 0.3/old"
	for _, c := range []struct{ name, members, fails, endpoints, says string }{
		{"plain 0.3 falls back to url", plain03, "", "0.3/old", ""},
		{"no preferredTransport", noURL + `,"url":"http://127.0.0.1/old"`, "", "0.3/old", "Go SDK finds no transport"},
		{"null url", noURL + `,"url":null`, "url", "", "is null, not a string; set it"},
		{"absent url", noURL, "url", "", "is missing"},
		{"empty url", noURL + `,"url":""`, "url", "", "is empty"},
		{"relative url", plain03 + `,"url":"/a2a"`, "url", "", "absolute http"},
		{"password in url", plain03 + `,"url":"http://u:p@127.0.0.1/"`, "url", "", "no user name or password"},
		{"plain 1.0", common + only(newURL, "JSONRPC", "1.0"), "", "1.0/new", ""},
		{"1.0.0 is 1.0", common + only(newURL, "JSONRPC", "1.0.0"), "", "1.0/new", ""},
		{"the 1.0 shape can name the 0.3 wire", common + only(newURL, "JSONRPC", "0.3"), "", "0.3/new", ""},
		{"hybrid prefers supportedInterfaces", hybrid, "", two, ""},
		{"hybrid with nothing to offer", hybrid + `,"skills":[]`, "", two, "skills is empty"},
		{"hybrid, 0.3 scheme", hybrid + `,"securitySchemes":{"b":{` + scheme03 + `}}`, "", two, "no 1.0 form"},
		{"hybrid, 1.0 scheme", hybrid + `,"securitySchemes":{"b":{` + scheme10 + `}}`, "", two, "no 0.3 form"},
		{"wrapped scopes", hybrid + merged + `,"security":[{"b":[]}],"securityRequirements":[{"schemes":{"b":{"list":["x"]}}}]`, "", two, ""},
		{"bare scopes", hybrid + merged + `,"securityRequirements":[{"schemes":{"b":["x"]}}]`, "", two, ""},
		{"odd security", hybrid + `,"security":7`, "", two, "security is a number"},
		{"odd schemes", hybrid + `,"securitySchemes":[]`, "", two, "securitySchemes is a list"},
		{"undefined scheme", hybrid + `,"securityRequirements":[{"schemes":{"b":[]}}]`, "", two, `names the scheme "b"`},
		{"incomplete scheme", plain03 + `,"securitySchemes":{"b":{"type":"http"}}`, "", "0.3/old", ".scheme is missing"},
		{"only a custom binding", plain03 + `,"preferredTransport":"urn:mcp"` + only(newURL, "urn:mcp", "1.0"), "", "", "cannot talk"},
		{"additional interface", plain03 + `,"url":"127.0.0.1:50051","preferredTransport":"GRPC",
			"additionalInterfaces":[{"url":"http://127.0.0.1/more","transport":"JSONRPC"}]`, "", "0.3/more", ""},
		{"tenant", common + strings.Replace(only(newURL, "JSONRPC", "1.0"), "}", `,"tenant":"@t"}`, 1), "", "1.0/new@t", ""},
		{"misspelt binding", common + only(newURL, "json-rpc", "1.0"), "", "", `spell it "JSONRPC"`},
		{"future version", common + only(newURL, "JSONRPC", "2.0"), "", "", "does not speak"},
		{"not a version", common + only(newURL, "JSONRPC", "latest"), "", "", "not a version"},
		{"0.2", plain03 + `,"protocolVersion":"0.2.6"`, "", "0.3/old", ""},
		{"1.0 claimed in the 0.3 shape", plain03 + `,"protocolVersion":"1.0"`, "", "0.3/old", "read as 0.3"},
		{"1.0 with a null url", plain10 + `,"url":null`, "", two, "url is ignored"},
		{"1.0 with no interface", common + `,"supportedInterfaces":[]`, "supportedInterfaces", "", "is empty"},
		{"0.3 with no 1.0 interface", plain03 + `,"supportedInterfaces":[]`, "", "0.3/old", "1.0 clients find no endpoint"},
		{"1.0 with no skill", plain10 + `,"skills":[]`, "skills", two, "is empty"},
		{"nested faults", hybrid + `,"capabilities":{"streaming":"yes"},"skills":[3,{"id":"a","name":"a","description":"a","tags":[1]}]`,
			"capabilities.streaming skills[0] skills[1].tags[0]", two, "not true or false"},
		{"wrong case", strings.Replace(hybrid, "defaultInputModes", "default_input_modes", 1), "defaultInputModes", two, "rename"},
		{"repeated skill", strings.Replace(hybrid, `"skills":[`, `"skills":[{"id":"s","name":"n","description":"d","tags":["t"]},`, 1), "", two, "repeats"},
		{"null option", hybrid + `,"provider":null`, "", two, "provider is null"},
		{"unknown members", hybrid + `,"x":1e999`, "", two, ""},
	} {
		r := Validate([]byte("{" + c.members + "}"))
		fails, said := failures(r)
		said += strings.Join(r.Warnings, "\n")
		var endpoints []string
		for _, e := range r.Endpoints {
			endpoints = append(endpoints, e.Version+strings.TrimPrefix(e.URL, "http://127.0.0.1")+e.Tenant)
		}
		if fails != c.fails || r.Valid != (fails == "") || strings.Join(endpoints, " ") != c.endpoints ||
			!strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%s: valid %v, fails %q, endpoints %q, says %q", c.name, r.Valid, fails, endpoints, said)
		}
	}
}

func TestOurOwnCards(t *testing.T) {
	for endpoint, want := range map[string]string{"": "url", "http://127.0.0.1/a2a": ""} {
		ours, err := New(defaultRegistry(t), endpoint)
		if err != nil {
			t.Fatal(err)
		}
		r := Validate(artefacts.EncodeJSON(ours))
		if fails, _ := failures(r); fails != want || len(r.Warnings) > 0 {
			t.Errorf("with endpoint %q: fails %q, warnings %q", endpoint, fails, r.Warnings)
		}
	}
}

func TestEachRequiredFieldIsMissed(t *testing.T) {
	const shared = "capabilities defaultInputModes defaultOutputModes description name "
	for members, want := range map[string]string{
		plain03: shared + "protocolVersion skills url version",
		plain10: shared + "skills supportedInterfaces version",
	} {
		var doc object
		if err := json.Unmarshal([]byte("{"+members+"}"), &doc); err != nil {
			t.Fatal(err)
		}
		var needed []string
		for _, name := range slices.Sorted(maps.Keys(doc)) {
			less := maps.Clone(doc)
			delete(less, name)
			if r := Validate(artefacts.EncodeJSON(less)); !r.Valid {
				needed = append(needed, name)
				if fails, _ := failures(r); !strings.Contains(fails, name) {
					t.Errorf("without %s, the failures are %q", name, fails)
				}
			}
		}
		if got := strings.Join(needed, " "); got != want {
			t.Errorf("required: %s\nwant: %s", got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "{" + hybrid + `,"capabilities":{"streaming":true}}`
	want := Validate([]byte(clean))
	if !want.Valid || !want.Streaming || want.Name != "démo" || !slices.Equal(want.ProtocolVersions, []string{"1.0", "0.3"}) {
		t.Fatalf("clean: %+v", want)
	}
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n\n" + clean + "\n\n", string(wide)} {
		if got := Validate([]byte(text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q: %+v", text, got)
		}
	}
}

func TestWhatIsNotACard(t *testing.T) {
	for text, want := range map[string]string{
		" \n": "is empty", "42": "is a number", "null": "is null", "[]": "is a list", "<html>": "is HTML",
		"{\n\"a\":1,\n}": "not JSON at line 3", "{}{}": "not JSON", "{\n\"\xe9\"": "UTF-8, at line 2",
		"{\n<<<<<<< HEAD\n": "conflict marker at line 2", strings.Repeat(" ", MaxSize+1): "larger than 1 MiB",
		strings.Repeat("[", 20000): "max depth",
	} {
		r := Validate([]byte(text))
		if _, said := failures(r); r.Valid || len(r.Checks) != 1 || !strings.Contains(said, want) {
			t.Errorf("%.20q: %+v", text, r)
		}
	}
}

func TestReportsAreBounded(t *testing.T) {
	r := Validate([]byte("{" + hybrid + `,"skills":[` + strings.Repeat("{},", 5000) + `{}],"security":[{"` + strings.Repeat("x", 5000) + `":[]}]}`))
	if size := len(artefacts.EncodeJSON(r)); r.Valid || size > 8000 {
		t.Errorf("valid %v, %d bytes", r.Valid, size)
	}
}

// checkReport asserts what holds for any input.
func checkReport(t *testing.T, text []byte) {
	r := Validate(text)
	fails, _ := failures(r)
	if r.Valid != (fails == "") || r.Valid && len(r.Endpoints) == 0 && len(r.Warnings) == 0 || !reflect.DeepEqual(r, Validate(text)) {
		t.Fatalf("%q: %+v", text, r)
	}
	for _, c := range r.Checks {
		if c.Field == "" || (c.Fix != "") != (c.Status == "fail") || strings.ContainsFunc(c.Message+c.Fix, unicode.IsControl) {
			t.Fatalf("%q: %+v", text, c)
		}
	}
	for _, e := range r.Endpoints {
		if !publishable(e.URL) || e.Version != "0.3" && e.Version != "1.0" {
			t.Fatalf("%q: %+v", text, e)
		}
	}
}

func TestAnyValueInAnyField(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fields := slices.Concat(commonFields, fields03, fields10, []field{{name: "security"}, {name: "securitySchemes"}})
	values := []string{`null`, `1`, `true`, `""`, `"\u001b"`, `[]`, `{}`, `[null]`, `[{}]`, `[{"url":""}]`, `{"a":1}`}
	for range 1000 {
		members := []string{plain03, plain10, hybrid}[random.IntN(3)]
		for range 1 + random.IntN(3) {
			members += fmt.Sprintf(",%q:%s", fields[random.IntN(len(fields))].name, values[random.IntN(len(values))])
		}
		checkReport(t, []byte("{"+members+"}"))
	}
}

func FuzzValidate(f *testing.F) {
	for _, members := range []string{plain03, plain10, hybrid + merged} {
		f.Add([]byte("{" + members + "}"))
	}
	f.Fuzz(checkReport)
}
