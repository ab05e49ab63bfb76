package lessons

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestSurface(t *testing.T) {
	store := storeOf(t, "any.jsonl",
		line(Miss, "m1", 1, `"description":"Token expiry used the local time","surface":"auth","files":"src/auth/token.go, clock.go:12"`)+
			line(Miss, "m2", 2, `"description":"Migration dropped a column","surface":"db","files":"sql/*.sql,seeds/","excerpt":"what time?"`)+
			line(Decision, "d", 3, `"description":"Keep parseConfig in 設定","surface":"infra","applies_when":"DB, migrate"`)+
			line(Core, "c1", 4, `"description":"Compare in UTC","surface":"auth"`)+
			line(Core, "c2", 5, `"description":"Old","surface":"auth"`)+
			line(retirement, "r", 0, `"retires":"c2"`))
	log := must(store.Load())
	for f, want := range map[*Filter]string{
		{}:                                   "c1 d m2 m1",
		{Limit: 2}:                           "c1 d",
		{Surface: "auth"}:                    "c1 m1",
		{Surface: "Auth"}:                    "",
		{Surface: "feedback"}:                "d",
		{Surface: "db", Type: Miss}:          "m2",
		{Surface: "auth", File: "token"}:     "m1",
		{Surface: "auth", File: "sql"}:       "",
		{Query: "what is the time"}:          "m1 m2",
		{Query: "time", Limit: 1}:            "m1",
		{Query: "time", Surface: "db"}:       "m2",
		{Query: "drop columns, migrating"}:   "m2 d",
		{Query: "config"}:                    "d",
		{Query: "定"}:                         "d",
		{Query: "the"}:                       "m1",
		{Query: "nothing like the old ones"}: "",
	} {
		equal(t, fmt.Sprintf("%+v", f), ids(log.surface(*f)), want)
	}
	for file, want := range map[string]string{
		"src/auth/token.go": "m1 c1", "x/clock.go": "m1 c1", "auth/new.go": "c1 m1", "author.go": "", "lock.go": "", "token.go": "",
		"sql/1.sql": "m2", "seeds/a/b": "m2", "db/open.go": "d m2", "feedback.go": "",
	} {
		found, _ := must(store.Skim("/repo")).For([]string{file}, DefaultLimit)
		equal(t, file, ids(found), want)
	}
}

func TestFilesAsPeopleSpellThem(t *testing.T) {
	for files, want := range map[string]string{
		`"/home/me/shop/src/a.go"`: "src/a.go", `"/home/me/shop/a.go"`: "a.go src/a.go", `"/Users/you/shop/a.go"`: "a.go",
		`"C:\\work\\other\\src\\a.go:12"`: "src/a.go", `"/home/me/other/a.go"`: "", `["./src/a.go"]`: "src/a.go", `"src/{a,b}.go"`: "src/a.go",
	} {
		skim := must(storeOf(t, "any.jsonl", line(Miss, "m", 1, `"seen":{"files":"a.go"},"files" : `+files)).Skim("/home/me/shop"))
		var got []string
		for _, name := range []string{"a.go", "src/a.go"} {
			if _, total := skim.For([]string{name}, 1); total > 0 {
				got = append(got, name)
			}
		}
		equal(t, files, strings.Join(got, " "), want)
	}
}

// What the skim takes from a line is what decoding it gives.
func FuzzValueOf(f *testing.F) {
	f.Add(`say "files": "x"`, `a\b.go`)
	f.Add("files", "{a,b}.go")
	f.Fuzz(func(t *testing.T, description, files string) {
		line, _ := Record{Description: description, Files: files}.MarshalJSON()
		if r := parseRecord(line); r != nil {
			equal(t, string(line), valueOf(string(line), "files"), r.Files)
		}
	})
}

func BenchmarkSurface(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		text.WriteString(line(Miss, fmt.Sprint(i), i, fmt.Sprintf(
			`"description":"Token expiry %d was checked in local time by handler %d","surface":"area%d","fm":"mode%d","files":"src/p%d/file.go"`,
			i, i%977, i%50, i%13, i%400)))
	}
	s := storeOf(b, "misses.jsonl", text.String())
	time.Sleep(100 * time.Millisecond) // a file just written is read on every Load
	for _, c := range []struct {
		name string
		Filter
	}{{"all", Filter{}}, {"file", Filter{File: "p399/"}}, {"query", Filter{Query: "token expiry in local time 42"}}} {
		b.Run(c.name, func(b *testing.B) {
			must(s.Load()).surface(c.Filter)
			for b.Loop() {
				if len(must(s.Load()).surface(c.Filter)) != DefaultLimit {
					b.Fatal("too few records")
				}
			}
		})
	}
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			must(For(nil, s.outside).Load()).surface(Filter{})
		}
	})
}

// surface is Search without the total.
func (l *Log) surface(f Filter) []Record {
	records, _ := l.Search(f)
	return records
}
