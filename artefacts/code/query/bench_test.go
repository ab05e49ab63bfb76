package query

import (
	"os"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/code"
)

// BenchmarkWarm asks costly questions of an indexed copy of Go's src, and makes the first page of each answer.
func BenchmarkWarm(b *testing.B) {
	dir := os.Getenv("CORTEXBUILD_GO_SRC")
	if dir == "" {
		b.Skip("set CORTEXBUILD_GO_SRC to an indexed copy of Go's src")
	}
	repo, err := artefacts.Open(dir)
	if err != nil {
		b.Fatal(err)
	}
	defer repo.Close()
	bundle, err := code.NewLive(repo).Bundle(b.Context(), 0, code.Options{})
	if err != nil {
		b.Fatal(err)
	}
	const page = 50
	g := New(bundle, nil)
	sprintf := node(b, g, "fmt/print.go#Sprintf")
	for _, q := range []struct {
		name string
		ask  func() int
	}{
		{"describe", func() int { return g.Describe().Files }},
		{"lookup", func() int { return len(g.Lookup("http.Client.Do")) }},
		{"files", func() int { return len(g.SearchFiles("http server", "").Page(0, page)) }},
		{"symbols", func() int { return len(g.SearchSymbols("read_file", "", "").Page(0, page)) }},
		{"symbols-one-letter", func() int { return len(g.SearchSymbols("e", "", "").Page(0, page)) }},
		{"relations", func() int { return len(g.Relations(Filter{Object: "String"}).Page(0, page)) }},
		{"neighborhood", func() int { return len(g.Neighborhood(sprintf, 2, Both).Calls.Page(0, page)) }},
		{"tests", func() int { return len(g.Tests(sprintf).Page(0, page)) }},
		{"impact", func() int { return len(g.Impact(sprintf, 2).Impacted.Page(0, page)) }},
	} {
		b.Run(q.name, func(b *testing.B) {
			if q.ask() == 0 {
				b.Fatal("no answer")
			}
			for b.Loop() {
				q.ask()
			}
		})
	}
}
