//go:build !offline

package connector

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

func wireRead(t *testing.T, result string) (snapshot, error) {
	s, err := newSecret(wireToken)
	if err != nil {
		t.Fatal(err)
	}
	return s.readResult([]byte(`{"jsonrpc":"2.0","id":1,"result":` + result + `}`))
}

// wireResults gives each snapshot in the spellings of 0.3 and 1.0.
var wireResults = []struct {
	v03, v10 string
	want     snapshot
}{
	{
		`{"kind":"task","id":"T","contextId":"C","history":[{"messageId":"old"}],"status":{"state":"input-required","message":{"messageId":"m","parts":[{"kind":"text","text":"City?"},{"kind":"data","data":{"n": 1}}]}}}`,
		`{"task":{"id":"T","contextId":"C","status":{"state":"TASK_STATE_INPUT_REQUIRED","message":{"messageId":"m","parts":[{"text":"City?"},{"data":{"n":1}}]}}}}`,
		snapshot{TaskID: "T", ContextID: "C", State: "input-required", Message: &message{"m", "City?\n{\"n\":1}"}},
	}, {
		`{"kind":"status-update","taskId":"T","status":{"state":"unknown"},"final":true}`,
		`{"statusUpdate":{"taskId":"T","status":{"state":"TASK_STATE_UNSPECIFIED"}}}`,
		snapshot{TaskID: "T", State: "unknown"},
	}, {
		`{"kind":"artifact-update","taskId":"T","append":true,"artifact":{"artifactId":"a","parts":[{"kind":"text","text":"Boo"},{"kind":"text","text":"ked"}]}}`,
		`{"artifactUpdate":{"taskId":"T","append":true,"artifact":{"artifactId":"a","parts":[{"text":"Booked"}]}}}`,
		snapshot{TaskID: "T", Artifacts: []artifact{{ID: "a", Text: "Booked", Append: true}}},
	}, {
		`{"kind":"task","id":"T","status":{"state":"completed"},"artifacts":[{"name":"n","parts":[{"kind":"file","file":{"name":"f","mimeType":"text/plain","bytes":"aGk="}},{"kind":"file","file":{"uri":"urn:x"}}]}]}`,
		`{"id":"T","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":[{"name":"n","parts":[{"filename":"f","mediaType":"text/plain","raw":"aGk"},{"url":"urn:x"}]}]}`,
		snapshot{TaskID: "T", State: "completed", Artifacts: []artifact{{Name: "n", Files: []file{{Name: "f", MediaType: "text/plain", Size: 2, Text: "hi"}, {URL: "urn:x"}}}}},
	}, {
		`{"kind":"message","messageId":"m","contextId":"C","parts":[{"kind":"text","text":"Hi"}]}`,
		`{"message":{"messageId":"m","contextId":"C","parts":[{"text":"Hi"}]}}`,
		snapshot{ContextID: "C", Direct: true, Message: &message{"m", "Hi"}},
	},
}

func TestWireReadsBothVersionsAlike(t *testing.T) {
	for _, c := range wireResults {
		for _, result := range []string{c.v03, c.v10} {
			if got, err := wireRead(t, result); err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s\ngot %+v, %v", result, got, err)
			}
		}
	}
	for _, result := range []string{`null`, `{}`, `7`, `{"task":{}}`, `{"status":3}`} {
		if got, err := wireRead(t, result); err == nil {
			t.Errorf("%s was read as %+v", result, got)
		}
	}
}

func TestWireRemovesAnEchoedBearer(t *testing.T) {
	escaped := strings.NewReplacer("/", `\/`, "+", `\u002B`, "s", `\u0073`).Replace(wireToken)
	head, tail := wireToken[:6], wireToken[6:]
	results := []string{fmt.Sprintf(`{"status":{"message":{"parts":[{"text":%q}]}},"artifacts":[{"parts":[{"text":%q}]}]}`, head, tail)}
	for _, parts := range []string{
		`{"text":"` + escaped + `"}`,
		fmt.Sprintf(`{"text":%q}`, escaped),
		fmt.Sprintf(`{"text":%q},{"text":%q}`, head, tail),
		`{"data":{"` + escaped + `":["` + wireToken + `"]}}`,
		`{"url":"urn:x?t=` + url.QueryEscape(wireToken) + `","filename":"` + wireToken + `"}`,
		`{"raw":"` + base64.StdEncoding.EncodeToString([]byte(wireToken)) + `"}`,
	} {
		results = append(results, `{"parts":[`+parts+`]}`, `{"artifact":{"parts":[`+parts+`]}}`)
	}
	for _, result := range results {
		got, err := wireRead(t, result)
		shown, marshalErr := json.Marshal(got)
		if text := string(shown); err != nil || marshalErr != nil || !strings.Contains(text, redacted) || strings.Contains(text, "3cr3t") || strings.Contains(text, "T0ken") {
			t.Errorf("%s\ngave %s, %v, %v", result, shown, err, marshalErr)
		}
	}
}

func TestWireRemovesABearerEchoedInBase64(t *testing.T) {
	fixture.Slow(t)
	nearLimit := fmt.Sprint(rand.New(rand.NewPCG(1, 2)).Perm(1850))
	// The second has characters on which the two alphabets differ.
	for _, bearer := range []string{wireToken, "a???b>>>c~~~d", nearLimit} {
		s, err := newSecret(bearer)
		if err != nil {
			t.Fatal(err)
		}
		for _, before := range []string{"", "Bearer ", "me:you: "} {
			for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
				echo := alphabet.EncodeToString([]byte(before + bearer + "\n"))
				if got := s.scrub("<" + echo + ">"); !strings.Contains(got, redacted) || len(got) > len(redacted)+20 {
					t.Errorf("%.20q after %q: %.80s", bearer, before, got)
				}
			}
		}
	}
	if s, _ := newSecret("x"); s.scrub("eA, the end") != "eA, the end" {
		t.Error("the base64 of a short bearer was taken out of ordinary text")
	}
}

func TestWireScrubsAtAnySplit(t *testing.T) {
	s, _ := newSecret(wireToken)
	text := "<" + wireToken + "|" + wireToken + ">"
	for i := range len(text) {
		for j := i; j < len(text); j++ {
			a, b, c := text[:i], text[i:j], text[j:]
			s.scrubAcross(&a, &b, &c)
			if strings.ReplaceAll(a+b+c, redacted, "") != "<|>" {
				t.Fatalf("split at %d and %d: %q %q %q", i, j, a, b, c)
			}
		}
	}
}

func wireEvents(stream string) (events []string, err error) {
	err = readEvents(iotest.HalfReader(strings.NewReader(stream)), func(data []byte) error {
		events = append(events, string(data))
		return nil
	})
	return events, err
}

func TestWireEventsSurviveAnyFraming(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 500 {
		var want []string
		var events []string
		for range 1 + random.IntN(4) {
			data := pick("{}", "a\nb", " lead", "data: x", "é")
			want = append(want, data)
			events = append(events, pick("", ": ping\n", "id: 1\n", "event: error\n", "data:\n\n")+"data: "+strings.ReplaceAll(data, "\n", "\ndata:"))
		}
		stream := pick("", "\ufeff") + strings.Join(events, "\n\n") + pick("", "\n", "\n\n")
		stream = strings.ReplaceAll(stream, "\n", pick("\n", "\r\n", "\r"))
		if got, err := wireEvents(stream); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gave %q, %v", stream, got, err)
		}
	}
}

func TestWireLimitsAStream(t *testing.T) {
	_, err := wireEvents(strings.Repeat(": keep alive ..\n", maxStreamBytes/16+1))
	wireWantError(t, err, "size limit of 32 MiB")
}

func FuzzReadEvents(f *testing.F) {
	f.Add("\ufeff: hi\r\nid: 1\rdata: a\ndata:b\n\ndata: c")
	f.Fuzz(func(t *testing.T, stream string) {
		events, _ := wireEvents(stream)
		var rewritten string
		for _, data := range events {
			rewritten += "data: " + strings.ReplaceAll(data, "\n", "\ndata: ") + "\n\n"
		}
		if again, err := wireEvents(rewritten); err != nil || !reflect.DeepEqual(again, events) {
			t.Errorf("%q became %q, %v", events, again, err)
		}
	})
}

func FuzzReadResult(f *testing.F) {
	for _, c := range wireResults {
		f.Add(strings.ReplaceAll(c.v03, `"T"`, `"@"`))
		f.Add(strings.NewReplacer(`"n"`, `"@"`, `"m"`, `"@"`, `"a"`, `"@"`).Replace(c.v10))
	}
	f.Fuzz(func(t *testing.T, result string) {
		got, _ := wireRead(t, strings.ReplaceAll(result, "@", wireToken))
		if shown, err := json.Marshal(got); err != nil || strings.Contains(string(shown), wireToken) {
			t.Errorf("%s, %v", shown, err)
		}
	})
}

func TestWireLimitsTheIDsThatHoldTheBearer(t *testing.T) {
	for _, field := range []string{"id", "contextId"} {
		s, err := newSecret(wireToken)
		if err != nil {
			t.Fatal(err)
		}
		// An id and its alias together take two fifths of the limit.
		long := wireToken + strings.Repeat("_", maxAliasBytes/5)
		read := func(end string) (snapshot, error) {
			return s.readResult(fmt.Appendf(nil, `{"result":{%q:%q,"status":{"state":"working"}}}`, field, long+end))
		}
		for _, end := range []string{"a", "b", "c", "a"} {
			got, err := read(end)
			if end == "c" {
				wireWantError(t, err, "size limit of 1 MiB")
			} else if err != nil || s.realID(got.TaskID+got.ContextID) != long+end {
				t.Errorf("%s %s does not lead back to the agent's own: %v", field, end, err)
			}
		}
		if len(s.realIDs) != 2 {
			t.Errorf("%s: %d ids are kept, want 2", field, len(s.realIDs))
		}
	}
}
