// Package lazy compiles a regular expression on its first use. Compiling the
// producers' hundred or so at start-up would cost every server about 4 ms.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp has the methods of regexp.Regexp that the project uses.
type Regexp func() *regexp.Regexp

// Compile is regexp.MustCompile, put off.
func Compile(pattern string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (r Regexp) MatchString(s string) bool { return r().MatchString(s) }

func (r Regexp) FindString(s string) string { return r().FindString(s) }

func (r Regexp) FindStringIndex(s string) []int { return r().FindStringIndex(s) }

func (r Regexp) FindStringSubmatch(s string) []string { return r().FindStringSubmatch(s) }

func (r Regexp) FindStringSubmatchIndex(s string) []int { return r().FindStringSubmatchIndex(s) }

func (r Regexp) FindAllString(s string, n int) []string { return r().FindAllString(s, n) }

func (r Regexp) FindAllStringIndex(s string, n int) [][]int { return r().FindAllStringIndex(s, n) }

func (r Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	return r().FindAllStringSubmatch(s, n)
}

func (r Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	return r().FindAllStringSubmatchIndex(s, n)
}

func (r Regexp) ReplaceAllString(s, with string) string { return r().ReplaceAllString(s, with) }

func (r Regexp) ReplaceAllLiteralString(s, with string) string {
	return r().ReplaceAllLiteralString(s, with)
}

func (r Regexp) ReplaceAllStringFunc(s string, with func(string) string) string {
	return r().ReplaceAllStringFunc(s, with)
}
