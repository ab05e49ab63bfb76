package tools

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestInputSchema(t *testing.T) {
	holds(t, search.InputSchema(), `{"type":"object","properties":{`, `"required":["query"]`,
		`"kinds":{"type":"array","description":"Kinds","items":{"type":"string"}}`,
		`"order":{"type":"string","description":"Order","enum":["up","down"]}`,
		`"limit":{"type":"integer"}`)
	bare := Define(Tool{}, func(*Request, struct{}) (r struct{}, g Guidance, err error) { return })
	holds(t, bare.InputSchema(), `{"type":"object","properties":{}}`)
}

var wrongArguments = map[string]string{
	``:                                        `argument "query" is required, and must be a string`,
	`null`:                                    `argument "query" is required`,
	`{"query":null}`:                          `argument "query" is required`,
	`[]`:                                      `must be a JSON object; it takes query, kinds, order, wait, detail, limit, offset`,
	`{"query":`:                               `must be a JSON object`,
	`{"Query":"a"}`:                           `unknown argument "Query"`,
	`{"query":"a","limt":1}`:                  `unknown argument "limt" (did you mean "limit"?); it takes query,`,
	`{"query":5}`:                             `"query" must be a string, not 5`,
	`{"query":"a","detail":"true"}`:           `"detail" must be true or false, not "true"`,
	`{"query":"a","limit":0}`:                 `"limit" must be an integer from 1 to 200, not 0`,
	`{"query":"a","limit":201}`:               `from 1 to 200, not 201`,
	`{"query":"a","limit":1.5}`:               `not 1.5`,
	`{"query":"a","limit":"5"}`:               `not "5"`,
	`{"query":"a","offset":-1}`:               `"offset" must be an integer from 0, not -1`,
	`{"query":"a","offset":1e30}`:             `not 1e30`,
	`{"query":"a","wait":3}`:                  `"wait" must be a number up to 2.5, not 3`,
	`{"query":"a","order":"left"}`:            `"order" must be "up" or "down", not "left"`,
	`{"query":"a","kinds":"func"}`:            `"kinds" must be a list of strings`,
	`{"query":"a","kinds":[1]}`:               `not [1]`,
	`{"query":"a","kinds":[null]}`:            `not [null]`,
	`{"` + strings.Repeat("é", 5000) + `":1}`: `éé…"`,
}

func TestWrongArgumentIsNamed(t *testing.T) {
	reg, _ := serve(t, "", search)
	for args, want := range wrongArguments {
		_, err := try(reg, "code_search", args)
		if wrong := (*ArgumentError)(nil); !errors.As(err, &wrong) || len(err.Error()) > 300 {
			t.Errorf("%.50s: got %v", args, err)
		}
		holds(t, err, want)
	}
}

func TestArgumentsReachTheHandler(t *testing.T) {
	reg, _ := serve(t, "", search)
	p := call(t, reg, "code_search", `{"query":"<a>", "kinds":["type"], "order": null , "wait":0.5, "detail":true, "limit":2e2, "offset":5.0}`)
	holds(t, p.JSON, `{"query":"<a>","kinds":["type"],"wait":0.5,"detail":true,"limit":200,"offset":5}`)
}

func FuzzArguments(f *testing.F) {
	for args := range wrongArguments {
		f.Add(args)
	}
	f.Add(`{"query":"\ud800\u2028","limit":3}`)
	reg, err := New(nil, Options{}, []*Tool{search})
	must(f, err)
	f.Fuzz(func(t *testing.T, args string) {
		p, err := try(reg, "code_search", args)
		if wrong := (*ArgumentError)(nil); errors.As(err, &wrong) {
			return
		}
		must(t, err)
		var text string
		must(t, json.Unmarshal(p.Quoted, &text))
		if got := analysis[everyKind](t, p); text != string(p.JSON) || got.Limit < 0 || got.Limit > maxItems || got.Offset < 0 {
			t.Errorf("%s gave %s", args, p.JSON)
		}
	})
}
