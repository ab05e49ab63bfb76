package search

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader_v2": "parse HTTP Header v2",
		"__MAX_SIZE__":       "MAX SIZE",
		"listURLsByID":       "list URLs By ID",
		"IsUser":             "Is User",
		"utf8Größe, 漢字":      "utf8 Größe 漢 字",
	} {
		if got := strings.Join(slices.Collect(Words(text)), " "); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestStems(t *testing.T) {
	var stems []string
	for _, forms := range []string{"parse Parses parser parsing parsed", "retry retries retried retrying", "map mapped maps",
		"class classes", "status statuses", "validate validation validators", "user users", "use", "800", "8000"} {
		first := Stem(strings.Fields(forms)[0])
		for form := range strings.FieldsSeq(forms) {
			if Stem(form) != first || slices.Contains(stems, first) {
				t.Errorf("%s gives %s", form, Stem(form))
			}
		}
		stems = append(stems, first)
	}
}

func TestScoresAreBM25(t *testing.T) {
	var x Index
	rare, common := x.Term("rare"), x.Term("common")
	params := Params{K1: 1.2, B: 0.75}
	x.Add(0, Bag{rare: 2, common: 1}, params.Half(3, 2))
	x.Add(1, Bag{common: 1}, params.Half(1, 2))
	scores := make([]float32, 2)
	x.Score(Bag{rare: 1, common: 1}, scores)
	for i, want := range []float64{math.Log(2)*2/3.65 + math.Log(1.2)/2.65, math.Log(1.2) / 1.75} {
		if math.Abs(float64(scores[i])-want) > 1e-6 {
			t.Errorf("document %d scores %v, want %v", i, scores[i], want)
		}
	}
}

func FuzzWords(f *testing.F) {
	f.Add("parseHTTPHeader_v2 \xff漢字 URLs")
	f.Fuzz(func(t *testing.T, text string) {
		words := slices.Collect(Words(text))
		want := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !InWord(r) }), "")
		if strings.Join(words, "") != want || slices.Contains(words, "") {
			t.Errorf("%q gives %q", text, words)
		}
	})
}
