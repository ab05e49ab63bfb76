package artefacts

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if e := (*Error)(nil); !errors.As(err, &e) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an *Error with %q", err, text)
	}
}

func openFixture(t testing.TB, txtar string) *Repo {
	t.Helper()
	r, err := Open(fixture.Dir(t, txtar))
	must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func link(t *testing.T, r *Repo, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(r.dir, name)); err != nil {
		t.Skip("no symbolic links:", err)
	}
}

func TestFind(t *testing.T) {
	dir := fixture.Dir(t, "-- .git --\n-- a/b/x --\n-- c/.cortexbuild/x --\n-- c/d/x --\n")
	for from, want := range map[string]string{"a/b": ".", "c/d": "c"} {
		if got, ok := Find(filepath.Join(dir, from)); !ok || got != filepath.Join(dir, want) {
			t.Errorf("from %s: %s, %v", from, got, ok)
		}
	}
}

func TestPathsStayInTheRoot(t *testing.T) {
	r, outside := openFixture(t, "-- d/e/a --\nA\n"), fixture.Dir(t, "-- x --\n")
	link(t, r, "deep", "d/e")
	link(t, r, "d/e/up", "../new/file")
	link(t, r, "abs", filepath.Join(r.dir, "d/e/a"))
	link(t, r, "out", outside)
	link(t, r, "parent", "..")
	link(t, r, "loop", "loop")
	for name, want := range map[string]string{"deep/a": "d/e/a", "deep/up": "d/new/file", "abs": "d/e/a", "./no/such": "no/such"} {
		if got, err := r.Resolve(name); got != want || err != nil {
			t.Errorf("Resolve(%s) = %s, %v", name, got, err)
		}
	}
	if text, err := r.ReadText("abs"); text != "A\n" {
		t.Errorf("through an absolute link: %q, %v", text, err)
	}
	for name, want := range map[string]string{
		"out/x": "outside", "parent/x": "outside", "../x": "outside", filepath.Join(outside, "x"): "outside", "loop": "loop of", "d": "not a regular file",
	} {
		_, err := r.ReadFile(name)
		wantError(t, err, want)
	}
	for _, name := range []string{"none", "d/e/a/below", "deep/up"} {
		if _, err := r.ReadFile(name); !errors.Is(err, fs.ErrNotExist) || r.Exists(name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	r := openFixture(t, "-- big --\n")
	must(t, os.Truncate(filepath.Join(r.dir, "big"), MaxFileSize+1))
	_, err := r.ReadFile("big")
	wantError(t, err, "limit of 64 MiB")
}

func toUTF16(text string, order binary.AppendByteOrder) (b []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.AppendUint16(b, unit)
	}
	return b
}

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("a \n\té上😀")
	for range 200 {
		want := "#"
		for range random.IntN(20) {
			want += string(letters[random.IntN(len(letters))])
		}
		for _, end := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(want, "\n", end)
			marked := byteOrderMark + text
			for _, saved := range [][]byte{[]byte(text), []byte(marked), toUTF16(marked, binary.LittleEndian), toUTF16(marked, binary.BigEndian)} {
				if got, err := Decode("f", saved); got != want {
					t.Fatalf("Decode(%q) = %q, %v", saved, got, err)
				}
			}
		}
	}
}

func TestTextTakesStrayBytesAsTheyAre(t *testing.T) {
	for _, content := range []string{"caf\xe9\n", "a\x00b\x00"} {
		if got := Text([]byte(content)); got != content {
			t.Errorf("Text(%q) = %q", content, got)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"ok\r\ncaf\xe9":             "f:2: is not valid UTF-8; save it as UTF-8",
		"ab\nc\x00d\x00\n":          "f:2: holds a zero byte",
		"\x00\x01\x02\x03":          "f:1: holds a zero byte",
		"\xff\xfe\n\x00\x00\xd8":    "f:2: is damaged UTF-16",
		"\xff\xfea\x00b":            "f:1: is damaged UTF-16",
		"\xff\xfe\x00\x00a\x00\x00": "zero byte",
	} {
		_, err := Decode("f", []byte(content))
		wantError(t, err, want)
	}
}

func TestDecodeJSON(t *testing.T) {
	var v struct{ N int }
	for text, want := range map[string]string{
		"{\n<<<<<<< HEAD\n}":             "f:2: holds git conflict markers; redo",
		"{\n\"format\": 1,\n}":           "f:3: is not valid JSON",
		"":                               "f:1: is not valid JSON",
		"[]":                             "the file cannot be a JSON array",
		"{}":                             `does not say "format": 1`,
		"{\"format\": 1,\n\"N\": \"x\"}": "f:2: N cannot be a JSON string",
		`{"N": "x", "format": 2}`:        "upgrade cortexbuild",
	} {
		err := DecodeJSON("f", text, "redo", &v)
		wantError(t, err, want)
		if errors.Is(err, ErrNewerFormat) != strings.HasPrefix(want, "upgrade") {
			t.Errorf("%q: ErrNewerFormat is wrong", text)
		}
	}
	if err := openFixture(t, "-- f --\n\uFEFF{\"format\":1,\"N\":3}").ReadJSON("f", "", &v); err != nil || v.N != 3 {
		t.Errorf("ReadJSON: %v, %v", v, err)
	}
	if line := ConflictLine("Title\n=======\n|||||||\n"); line != 0 {
		t.Errorf("Markdown taken for a conflict at line %d", line)
	}
}

func TestConfig(t *testing.T) {
	got, err := parseConfig("// ours\n{\"hosts\": [\"claude\",], \"license_required\": true, \"$schema\": 1, \"notes\": [],}")
	if want := (Config{Format: 1, Hosts: []string{"claude"}, LicenseRequired: true}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	full := Config{1, []string{"a"}, []string{"b"}, []string{"c"}, []string{"d"}, []string{"e"}, true, true, true, CheckConfig{},
		map[string]PackConfig{"p": {[]string{"f"}, []string{"g"}}}}
	if got, err := parseConfig(string(EncodeJSON(full))); !reflect.DeepEqual(got, full) {
		t.Errorf("round trip: %+v, %v", got, err)
	}
	for text, want := range map[string]string{
		"{\n\"Licence-Required\": true}":  `:2: "Licence-Required" is not a setting; write "license_required"`,
		`{"host": []}`:                    `write "hosts"`,
		`{"license_required": "true"}`:    "without quotes",
		`{"license_required": null}`:      "true or false",
		`{"hosts": "claude"}`:             "a list of strings",
		`{"ignore": [1]}`:                 "a list of strings",
		`{"format": "1"}`:                 "the number 1",
		`{"hosts": 1, "format": 2}`:       "upgrade",
		"{\"hosts\": [],\n\"hosts\": []}": `:2: "hosts" is given twice`,
		"[]":                              "not a JSON object",
		"{\n\"a\" 1}":                     ":2: is not valid JSON",
	} {
		_, err := parseConfig(text)
		wantError(t, err, want)
	}
	_, err = openFixture(t, "-- "+ConfigPath+"/x --\n").Config()
	wantError(t, err, "not a regular file")
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"rendr": "render", "INIT": "init", "asess": "assess", "inti": "init", "deploy": "", "x": "", "": ""} {
		if got := Nearest(word, []string{"init", "render", "assess"}); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add([]byte("{\"format\": 1, \"ignore\": [\"a/**\"]}\r\n"))
	f.Add([]byte("\xff\xfea\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		parseIgnore("", string(content)).exclude("a/b", true)
		text, err := Decode("f", content)
		if err != nil {
			return
		}
		if again, err := Decode("f", []byte(text)); again != text || !utf8.ValidString(text) || strings.Contains(text, "\r") {
			t.Errorf("%q decodes to %q, then to %q, %v", content, text, again, err)
		}
		_, err = parseConfig(text)
		for _, err := range []error{err, DecodeJSON("f", text, "redo", new(Config))} {
			if e := (*Error)(nil); err != nil && (!errors.As(err, &e) || e.Line < 1 || e.Remedy == "") {
				t.Errorf("no line or no remedy: %v", err)
			}
		}
	})
}
