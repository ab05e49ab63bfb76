package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
	"cortexbuild.local/cortexbuild/artefacts/code/claims"
)

func TestNoToolOrResourceReturnsARejectedClaim(t *testing.T) {
	reg, dir := serve(t, "-- shop.py --\ndef price():\n    \"\"\"Always returns guineas.\"\"\"\n")
	// everything counts the answers that hold the claim.
	everything := func() (holding int) {
		var answers []*Payload
		for _, tool := range reg.Tools() {
			args := `{"detail": true}`
			if tool.Name == "lessons_distill" {
				args = `{"mode": "review"}`
			} else if tool.Name == "code_guidance" {
				args = `{"paths": ["shop.py"]}`
			} else if tool.Needs() == Write {
				args = `{"description": "price was misread"}`
			} else if i := slices.IndexFunc(tool.params, func(p param) bool { return p.required }); i >= 0 {
				args = `{"` + tool.params[i].name + `": "price"}`
			} else if len(tool.params) == 0 || tool.Toolset != "code" {
				args = ""
			}
			answers = append(answers, call(t, reg, tool.Name, args))
		}
		for _, r := range reg.Resources() {
			p, err := reg.Read(t.Context(), r.URI, "2025-11-25")
			must(t, err)
			answers = append(answers, p)
		}
		for _, p := range answers {
			holding += min(1, strings.Count(string(p.JSON), "guineas"))
		}
		return holding
	}
	w, err := artefacts.OpenWriter(dir)
	must(t, err)
	defer w.Close()
	_, err = code.Index(w, nil)
	must(t, err)
	if n := everything(); n != 2 {
		t.Fatalf("before review, %d answers hold the claim; want code_symbols_get and code_context", n)
	}
	bundle, err := code.NewLive(w.Repo).Bundle(t.Context(), 0, nil)
	must(t, err)
	entries, err := claims.List(w.Repo, bundle.Files)
	must(t, err)
	_, err = claims.Decide(w, entries[0], claims.Reject, "it returns pence", time.Now())
	must(t, err)
	if n := everything(); n != 0 {
		t.Errorf("%d answers hold the rejected claim", n)
	}
}

// BenchmarkCodeCall measures answers that are made anew on each call.
func BenchmarkCodeCall(b *testing.B) {
	source := "-- shop.py --\ndef price():\n    pass\n"
	for i := range 100 {
		source += fmt.Sprintf("def price_of_%d(basket, customer):\n    return price()\n", i)
	}
	reg, dir := serve(b, source)
	write(b, dir, func(w *artefacts.Writer) error {
		_, err := code.Index(w, nil)
		return err
	})
	for name, args := range map[string]string{"code_symbols_search": `{"query":"price"}`, "code_change_impact": `{"symbol_id":"price"}`} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				call(b, reg, name, args)
			}
		})
	}
}

func TestGetsSymbolWhosePathStartsWithSpace(t *testing.T) {
	reg, dir := serve(t, "-- .cortexbuild/rules/a.md --\n")
	write(t, dir, func(w *artefacts.Writer) error { return w.Replace(" till.py", []byte("def price():\n    pass\n")) })
	if got := string(call(t, reg, "code_symbols_get", `{"symbol_id":"price"}`).JSON); !strings.Contains(got, `" till.py#price"`) {
		t.Errorf("got %s", got)
	}
}
