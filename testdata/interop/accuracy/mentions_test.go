package accuracy

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// This file shares no code with the product, so that the product's blind spots do not choose the sample.
var (
	instructionFile = regexp.MustCompile(`(^|/)(AGENTS|CLAUDE|GEMINI)\.md$|^\.github/copilot-instructions\.md$|^\.cursorrules$` +
		`|^\.cursor/rules/.*\.mdc$|^\.github/instructions/.*\.instructions\.md$|^\.claude/(rules|agents|commands)/.*\.md$` +
		`|^\.(claude|agents)/skills/[^/]+/SKILL\.md$`)
	// A word takes in what would make it a URL, a glob or a path outside the repository, and then matches no file.
	word = regexp.MustCompile(`(\w+://)?[\w.+~$/-]+(\*[\w./*-]*)?`)
)

// The forms of a mention.
const (
	byPath   = "named by its path"            // from the root, or from the instruction's folder
	byEnding = "named by the end of its path" // which no other tracked file's path has
)

// A mention is a tracked file, and a place where an instruction names it.
type mention struct{ file, form, place string }

// namedFiles returns one mention of each regular file that another file's instructions name, by path if there is one.
// A word needs a dot or a slash, so that "build" in a sentence does not name a script of that name.
func namedFiles(t *testing.T, tree fs.FS, tracked []string) []mention {
	tracked = slices.DeleteFunc(slices.Clone(tracked), func(name string) bool {
		info, err := fs.Lstat(tree, name)
		return err != nil || !info.Mode().IsRegular()
	})
	endings := indexEndings(tracked)
	var mentions []mention
	for _, name := range tracked {
		if !instructionFile.MatchString(name) {
			continue
		}
		text, err := fs.ReadFile(tree, name)
		must(t, err)
		for i, line := range strings.Split(string(text), "\n") {
			for _, w := range word.FindAllString(line, -1) {
				file, form := endings.resolve(strings.TrimRight(w, "."), path.Dir(name))
				if file != "" && file != name {
					mentions = append(mentions, mention{file, form, fmt.Sprintf("%s:%d", name, i+1)})
				}
			}
		}
	}
	slices.SortStableFunc(mentions, func(a, b mention) int { return strings.Compare(a.file+"\x00"+a.form, b.file+"\x00"+b.form) })
	return slices.CompactFunc(mentions, func(a, b mention) bool { return a.file == b.file })
}

// endings lists files under each ending of their path: a/b.go is under a/b.go and b.go.
type endings map[string][]string

func indexEndings(files []string) endings {
	index := endings{}
	for _, file := range files {
		parts := strings.Split(file, "/")
		for i := range parts {
			ending := path.Join(parts[i:]...)
			index[ending] = append(index[ending], file)
		}
	}
	return index
}

// resolve returns the file that word names in an instruction in dir, or "".
func (e endings) resolve(word, dir string) (file, form string) {
	if !strings.ContainsAny(word, "./") || strings.HasSuffix(word, "/") {
		return "", ""
	}
	for _, full := range []string{path.Join(dir, word), path.Clean(word)} {
		if slices.Contains(e[full], full) {
			return full, byPath
		}
	}
	if len(e[word]) == 1 {
		return e[word][0], byEnding
	}
	return "", ""
}

func TestFindsNamedFiles(t *testing.T) {
	tree := fstest.MapFS{
		"AGENTS.md": {Data: []byte("# AGENTS.md\nSee `only.go`, twice.go and lib.go, then build.\n" +
			"Not https://example.com/url.md, ~/url.md or url.md*. Read src/lib.go.")},
		"web/CLAUDE.md": {Data: []byte("Run [it](./run.sh).")},
		"README.md":     {Data: []byte("url.md")},
	}
	tracked := []string{"AGENTS.md", "README.md", "web/CLAUDE.md"}
	for _, name := range []string{"build", "url.md", "src/lib.go", "src/only.go", "src/twice.go", "web/twice.go", "web/run.sh"} {
		tree[name] = &fstest.MapFile{}
		tracked = append(tracked, name)
	}
	want := []mention{
		{"src/lib.go", byPath, "AGENTS.md:3"},
		{"src/only.go", byEnding, "AGENTS.md:2"},
		{"web/run.sh", byPath, "web/CLAUDE.md:1"},
	}
	if got := namedFiles(t, tree, tracked); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
