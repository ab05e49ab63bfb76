package lessons

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
)

var epoch = time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// line makes a record of the given minute after epoch.
func line(kind, id string, minute int, rest string) string {
	at := epoch.Add(time.Duration(minute) * time.Minute).Format(time.RFC3339)
	return fmt.Sprintf(`{"type":%q,"id":%q,"timestamp":%q,%s}`+"\n", kind, id, at, rest)
}

// storeOf takes each file's name, then its content.
func storeOf(t testing.TB, files ...string) *Store {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		must(0, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	return For(nil, dir)
}

func repoAt(t *testing.T, dir string) *artefacts.Repo {
	repo := must(artefacts.Open(dir))
	t.Cleanup(func() { repo.Close() })
	return repo
}

func ids(records []Record) string {
	var all []string
	for _, r := range records {
		all = append(all, r.ID)
	}
	return strings.Join(all, " ")
}

func capture(s *Store, r Record) (Record, Repeat) {
	r, repeat, err := s.Writer().Capture(r, epoch.Add(time.Hour))
	return must(r, err), repeat
}

func TestFilesAsSavedAreReadAndExtended(t *testing.T) {
	a, b := line(Miss, "a", 1, `"description":"café"`), line(Miss, "b", 2, `"description":"x"`)
	for name, c := range map[string]struct {
		text    string
		damaged int
	}{
		"no final newline": {a + strings.TrimSpace(b), 0},
		"BOM and CRLF":     {"\uFEFF" + strings.ReplaceAll(a+"\n"+b, "\n", "\r\n"), 0},
		"UTF-16LE":         {string(artefacts.EncodeLike(a+b, []byte{0xFF, 0xFE})), 0},
		"UTF-16BE, torn":   {string(artefacts.EncodeLike(a+b+"{", []byte{0xFE, 0xFF})), 1},
		"merged":           {b + a + b, 0},
		"torn":             {a + b + `{"type": "mi`, 1},
		"conflict":         {"<<<<<<< HEAD\n" + a + "=======\n" + b + ">>>>>>> other\n", 3},
		"not records":      {a + "42\nnull\n{}\n{\"id\":\"\xff\"}\n\x00\x00\n" + b, 5},
	} {
		s := storeOf(t, "misses.jsonl", c.text)
		added, _ := capture(s, Record{Type: Miss, Description: "new"})
		log := must(s.Load())
		equal(t, name, ids(log.surface(Filter{})), added.ID+" b a")
		equal(t, name+": damaged", log.Damaged, c.damaged)
		equal(t, name+": only appended", strings.HasPrefix(string(must(os.ReadFile(added.Path))), c.text), true)
	}
}

func TestUnknownFieldsAreKept(t *testing.T) {
	r := parseRecord([]byte(`{"type":"miss","Type":"x","files":["a.go","b.go"],"fm":null,"n":12345678901234567890}`))
	equal(t, "fields", []string{r.Type, r.Files}, []string{Miss, "a.go,b.go"})
	equal(t, "JSON", string(must(json.Marshal(r))), `{"type":"miss","Type":"x","files":["a.go","b.go"],"fm":null,"n":12345678901234567890}`)
}

func TestTimes(t *testing.T) {
	for _, text := range []string{"2026-01-02T09:00:00.000000Z", "2026-01-02 09:00:00Z", "2026-01-02T10:00:00+0100", "2026-01-02T09:00:00"} {
		equal(t, text, parseTime(text).UTC(), epoch)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	s := storeOf(t, "misses.jsonl", line(Miss, "a", 0, `"schema_version":"1.7"`)+line(Miss, "b", 0, `"schema_version":"2.0"`))
	if _, _, err := s.Writer().Capture(Record{Type: Miss, Description: "x"}, epoch); err == nil || !strings.Contains(err.Error(), "misses.jsonl:2: has schema_version 2.0") {
		t.Fatal(err)
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	for _, s := range []*Store{For(nil, filepath.Join(dir, "absent")), For(repoAt(t, dir), "")} {
		log := must(s.Load())
		equal(t, "empty", log.Empty(), true)
		equal(t, "events", must(log.Leaks()).Events, 0)
	}
	equal(t, "entries", len(must(os.ReadDir(dir))), 0)
}

func TestCapturedTextComesBack(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("a \n\r\t\x00\x7f\"\\<&é\u2028\uFEFF語😀")
	s := storeOf(t)
	for range 40 {
		r := Record{Type: Miss, Description: "x"}
		for _, f := range r.fields()[4:] {
			for range random.IntN(6) {
				*f.value += string(alphabet[random.IntN(len(alphabet))])
			}
		}
		want, _ := capture(s, r)
		got := must(s.Load()).byType[Miss]
		equal(t, "fields", got[len(got)-1].fields(), want.fields())
	}
}

func FuzzParseFile(f *testing.F) {
	f.Add([]byte(line(Decision, "a", 0, `"applies_when":"db, é","files":["x"],"matched":[{"id":1}]`)+"=======\n{"), 9)
	f.Fuzz(func(t *testing.T, content []byte, cut int) {
		whole, err := parseFile("f", content, nil)
		if err != nil {
			return
		}
		earlier, _ := parseFile("f", content[:min(max(cut, 0), len(content))], nil)
		equal(t, "parsed in two steps", must(parseFile("f", content, earlier)), whole)
		for _, r := range whole.records {
			var want, got map[string]any
			encoded := must(r.MarshalJSON())
			equal(t, "fields", parseRecord(encoded).fields(), r.fields())
			for text, same := range whole.byLine {
				if same == r && json.Unmarshal([]byte(text), &want) == nil {
					must(0, json.Unmarshal(encoded, &got))
					equal(t, "value", got, want)
				}
			}
		}
		newLog(nil, []*file{whole}).surface(Filter{Query: string(content)})
	})
}

func TestTypeInAnotherCaseCounts(t *testing.T) {
	log := must(storeOf(t, "misses.jsonl", line("Miss", "a", 1, `"description":"x"`)+line("MISS ", "b", 2, `"description":"y"`)).Load())
	equal(t, "misses", ids(log.surface(Filter{Type: Miss})), "b a")
	equal(t, "counted", len(log.byType[Miss]), 2)
}
