package golang

import (
	"go/ast"
	"go/build/constraint"
	"path"
	"slices"
	"strings"
)

// The values of GOOS and GOARCH, in the order in which they are tried. The first eleven systems are Unix.
var (
	systems = []string{"linux", "darwin", "freebsd", "netbsd", "openbsd", "dragonfly", "solaris", "illumos", "aix", "android", "ios",
		"windows", "plan9", "js", "wasip1", "zos", "hurd", "nacl"}
	arches = []string{"amd64", "arm64", "386", "arm", "riscv64", "ppc64", "ppc64le", "s390x", "loong64",
		"mips", "mipsle", "mips64", "mips64le", "wasm", "sparc64"}
)

// maxTags bounds the tags of a condition that are tried both ways, as each doubles the search.
const maxTags = 6

// target is what a package is built for. It never depends on the machine that indexes.
type target struct {
	os, arch string
	flipped  []string // tags that are on though usually off, or the reverse
}

func defaultArch(system string) string {
	switch system {
	case "js", "wasip1":
		return "wasm"
	case "aix":
		return "ppc64"
	case "zos":
		return "s390x"
	}
	return arches[0]
}

func isPlatform(tag string) bool {
	return tag == "unix" || slices.Contains(systems, tag) || slices.Contains(arches, tag)
}

func (t target) has(tag string) bool {
	switch tag {
	case t.os, t.arch:
		return true
	case "unix":
		return slices.Index(systems, t.os) < slices.Index(systems, "windows") || t.os == "hurd"
	case "linux":
		return t.os == "android"
	case "darwin":
		return t.os == "ios"
	case "solaris":
		return t.os == "illumos"
	}
	usual := tag == "gc" || tag == "cgo" || strings.HasPrefix(tag, "go1.")
	return usual != slices.Contains(t.flipped, tag)
}

func (t target) meets(condition constraint.Expr) bool {
	return condition == nil || condition.Eval(t.has)
}

// satisfy returns the most usual target that meets a condition.
func satisfy(condition constraint.Expr) (target, bool) {
	usual := target{os: systems[0], arch: arches[0]}
	if usual.meets(condition) {
		return usual, true
	}
	var tags []string
	condition.Eval(func(tag string) bool { // Eval visits every tag
		if !isPlatform(tag) && !slices.Contains(tags, tag) && len(tags) < maxTags {
			tags = append(tags, tag)
		}
		return false
	})
	for set := range 1 << len(tags) {
		var t target
		for i, tag := range tags {
			if set>>i&1 == 1 {
				t.flipped = append(t.flipped, tag)
			}
		}
		has := func(tag string) bool { return t.has(tag) }
		for _, t.os = range systems {
			if t.arch = defaultArch(t.os); condition.Eval(has) {
				return t, true
			}
			for _, t.arch = range arches {
				if defaultArch(t.os) != "wasm" && t.arch != "wasm" && condition.Eval(has) {
					return t, true
				}
			}
		}
	}
	return usual, false
}

func and(x, y constraint.Expr) constraint.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &constraint.AndExpr{X: x, Y: y}
}

// conditionOf returns when a file is built, by its comments, its name and its use of cgo; nil means always.
func conditionOf(name string, header *ast.File) constraint.Expr {
	var modern, legacy constraint.Expr
	for _, group := range header.Comments {
		for _, comment := range group.List {
			if comment.Pos() > header.Package {
				break
			}
			if expr, err := constraint.Parse(comment.Text); err == nil && constraint.IsGoBuild(comment.Text) {
				modern = expr
			} else if err == nil {
				legacy = and(legacy, expr)
			}
		}
	}
	condition := modern
	if modern == nil {
		condition = legacy
	}
	stem, _, _ := strings.Cut(path.Base(name), ".")
	words := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
	for _, values := range [][]string{arches, systems} {
		if last := len(words) - 1; last >= 0 && slices.Contains(values, words[last]) {
			condition, words = and(condition, &constraint.TagExpr{Tag: words[last]}), words[:last]
		}
	}
	if slices.ContainsFunc(header.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" }) {
		condition = and(condition, &constraint.TagExpr{Tag: "cgo"})
	}
	return condition
}

// together reports whether some build holds both files.
func (p *program) together(a, b *source) bool {
	if a.conditionText == b.conditionText || b.condition == nil {
		return true
	}
	key := [2]string{a.conditionText, b.conditionText}
	known, ok := p.overlaps.Load(key)
	if !ok {
		_, known = satisfy(and(a.condition, b.condition))
		p.overlaps.Store(key, known)
	}
	return known.(bool)
}
