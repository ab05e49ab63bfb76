package jsonrpc

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var samples = []string{
	`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"drift","arguments":{"limit":-1.5e+3}}}`,
	` { "a" : [ true , false , null , { } , [ ] ] , "a" : "}]\\" , "\u0062\n" : 0 } `,
	`["\ud83d\ude00","\ud800","é\/",0.1,-0,1E9,{"":""}]`,
	`01`, `-`, `1.`, `1e`, `.5`, `+1`, `tru`, `nulll`, `"\x"`, `"\u12"`, "\"\t\"", "\"\xff\"", "1\x00",
	`{"a"}`, `{"a":1,}`, `[1,]`, `[1 2]`, `{1:2}`, `[}`, `{} {}`, ``,
	`{"id":7,"params":` + strings.Repeat("[", 200),
}

// agree holds the scanner to encoding/json, on what is valid and on what the parts are.
func agree(t *testing.T, text []byte) {
	t.Helper()
	v, id, err := Check(text)
	if id != nil && !json.Valid(id) {
		t.Fatalf("%q: recovered the id %q", text, id)
	}
	if err != nil && err.Code == CodeInvalidRequest {
		if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= maxDepth {
			t.Fatalf("%q: refused as too deep", text)
		}
		return
	}
	if want := json.Valid(text) && utf8.Valid(text); want != (err == nil) {
		t.Fatalf("%q: got %v, want valid = %v", text, err, want)
	}
	same := func(got Value, want json.RawMessage) bool { return bytes.Equal(got, want) }
	var object map[string]json.RawMessage
	var array []json.RawMessage
	switch {
	case err != nil:
		return
	case json.Unmarshal(text, &object) == nil:
		got := map[string]Value{}
		for key := range v.Members() {
			got[string(key)] = v.Get(string(key))
		}
		if !maps.EqualFunc(got, object, same) {
			t.Fatalf("%q: members %q, want %q", text, got, object)
		}
	case json.Unmarshal(text, &array) == nil:
		if got := slices.Collect(v.Elements()); !slices.EqualFunc(got, array, same) {
			t.Fatalf("%q: elements %q, want %q", text, got, array)
		}
	}
	if req, err := Parse(v); err != nil && !json.Valid(AppendError(nil, req.ID, err)) {
		t.Fatalf("%q: the error reply is not JSON", text)
	}
}

func FuzzCheck(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample))
	}
	f.Fuzz(agree)
}

func TestMutatedSamplesAgreeWithEncodingJSON(t *testing.T) {
	const alphabet = "{}[]\",:\\ \t0123-+.eEutn"
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		text := []byte(samples[random.IntN(3)])
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text))
			with := []byte{alphabet[random.IntN(len(alphabet))]}
			text = slices.Replace(text, at, at+random.IntN(2), with[:random.IntN(2)]...)
		}
		agree(t, text)
	}
}

func TestDepthLimit(t *testing.T) {
	nested := func(depth int) []byte {
		return []byte(`{"params":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + `,"id":"x"}`)
	}
	if _, _, err := Check(nested(maxDepth)); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for _, depth := range []int{maxDepth + 1, 1 << 20} {
		if _, id, err := Check(nested(depth)); err == nil || err.Code != CodeInvalidRequest || string(id) != `"x"` {
			t.Errorf("depth %d: id %s, error %v", depth, id, err)
		}
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, id, method, fault string }{
		{`{"jsonrpc":"2.0","id":0,"method":"a"}`, `0`, "a", ""},
		{`{"method":"a\/b","id":"\u0041","jsonrpc":"2.0","params":null}`, `"\u0041"`, "a/b", ""},
		{`{"jsonrpc":"2.0","id": 12345678901234567890.0 ,"method":"a"}`, `12345678901234567890.0`, "a", ""},
		{`{"jsonrpc":"2.0","method":"a","params":3}`, ``, "a", ""},
		{`{"jsonrpc":"2.0","id":1,"result":{}}`, ``, "", ""},
		{`{"jsonrpc":"2.0","id":null,"error":{}}`, ``, "", ""},
		{`{"jsonrpc":"2.0","id":1,"method":"a","params":3}`, `1`, "a", `"params"`},
		{`{"jsonrpc":"2.0","id":1,"Method":"a"}`, `1`, "", `"method"`},
		{`{"jsonrpc":"2.0","id":1,"method":"a","method":"b"}`, `1`, "", "only once"},
		{`{"jsonrpc":2.0,"id":1,"method":"a"}`, `1`, "", `"jsonrpc"`},
		{`{"jsonrpc":"2.0","id":null,"method":"a"}`, ``, "", `"id"`},
		{`{"jsonrpc":"2.0","id":[1],"method":"a"}`, ``, "", `"id"`},
		{`7`, ``, "", "object"},
	} {
		req, err := Parse(Value(c.text))
		if string(req.ID) != c.id || req.Method != c.method || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Message, c.fault) {
			t.Errorf("%s: id %s, method %q, error %v", c.text, req.ID, req.Method, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text := []byte(samples[0])
	for b.Loop() {
		v, _, _ := Check(text)
		if _, err := Parse(v); err != nil {
			b.Fatal(err)
		}
	}
}
