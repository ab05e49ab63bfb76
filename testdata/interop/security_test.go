package interop

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkout is the product's source. These tests hold the promises of its docs/security.md.
var checkout = os.DirFS("../..")

func securityPage(t *testing.T) string {
	text, err := fs.ReadFile(checkout, "docs/security.md")
	check(t, err)
	return string(text)
}

// TestSecurityPageCitesWhatExists looks for each test in the very package that the page names,
// because go test passes when -run matches nothing.
func TestSecurityPageCitesWhatExists(t *testing.T) {
	page := securityPage(t)
	files := regexp.MustCompile("`([\\w/]+\\.(?:go|mod))`|\\]\\(([\\w-]+\\.md)").FindAllStringSubmatch(page, -1)
	for _, cited := range files {
		name := cited[1]
		if name == "" {
			name = "docs/" + cited[2]
		}
		if _, err := fs.Stat(checkout, name); err != nil {
			t.Error(err)
		}
	}
	commands := regexp.MustCompile(`(?m)^go test (?:-C )?(\S+) .*-run '(.+)'$`).FindAllStringSubmatch(page, -1)
	for _, command := range commands {
		names, err := fs.Glob(checkout, filepath.ToSlash(filepath.Join(command[1], "*_test.go")))
		check(t, err)
		var source []byte
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			check(t, err)
			source = append(source, text...)
		}
		for test := range strings.SplitSeq(command[2], "|") {
			if !strings.Contains(string(source), "\nfunc "+test+"(") {
				t.Errorf("%s has no %s", command[1], test)
			}
		}
		page = strings.Replace(page, command[0], "", 1)
	}
	if len(files) == 0 || len(commands) == 0 {
		t.Errorf("found %d files and %d commands", len(files), len(commands))
	}
	if unchecked := regexp.MustCompile(`\bTest[A-Z]\w*`).FindAllString(page, -1); unchecked != nil {
		t.Errorf("cited outside a go test command: %s", unchecked)
	}
}

// filesUsing lists the product's files, for any system, that name a package's member which matches pattern.
func filesUsing(t *testing.T, pattern string) []string {
	wanted, found := regexp.MustCompile("^(?:"+pattern+")$"), map[string]bool{}
	check(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || entry.Name() == ".git"):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if member, ok := node.(*ast.SelectorExpr); ok {
				if pkg, ok := member.X.(*ast.Ident); ok && wanted.MatchString(pkg.Name+"."+member.Sel.Name) {
					found[name] = true
				}
			}
		}
		return nil
	}))
	return slices.Sorted(maps.Keys(found))
}

func wantFilesUsing(t *testing.T, pattern string, want ...string) {
	t.Helper()
	if got := filesUsing(t, pattern); !slices.Equal(got, want) {
		t.Errorf("%s is used by %q, and docs/security.md says %q", pattern, got, want)
	}
}

// The import policy cannot see a process or a socket that is made through os or syscall.
func TestWhoStartsProcesses(t *testing.T) {
	wantFilesUsing(t, `exec\.(Command\w*|Cmd)|os\.StartProcess|syscall\.((Fork)?Exec|StartProcess|CreateProcess\w*|(Raw)?Syscall\w*)`,
		"protocol/cli/lessons_classifier.go", "protocol/cli/process_other.go", "protocol/cli/process_unix.go",
		"protocol/internal/doctor/handshake.go")
}

func TestWhoOpensSockets(t *testing.T) {
	wantFilesUsing(t, `(net|tls)\.(Dial|Listen[A-Z]|Listen$|Lookup|Resolve)\w*|http\.(Client|Transport|Default\w+|Get|Head|Post\w*|Listen\w+)|syscall\.Socket\w*`,
		"card/connector/client.go", "protocol/internal/httpd/oauth/fetch.go", "protocol/internal/httpd/server.go")
}

// Timing a comparison would show mostly noise, so this holds the means.
func TestWhoComparesInConstantTime(t *testing.T) {
	wantFilesUsing(t, `subtle\.ConstantTimeCompare`, "artefacts/auth/keys.go", "protocol/guard.go", "protocol/internal/httpd/access/access.go")
}

func TestNoAnswerHoldsWhatALinkLeadsOutTo(t *testing.T) {
	files := []struct{ name, text, mark string }{
		{".cortexbuild/personas/linked.md", "---\ndescription: MarkOne\n---\nReview.\n", "MarkOne"},
		{"src/linked.js", "export function MarkTwo() {}\n", "MarkTwo"},
		{"src/AGENTS.md", "Read [the notes](MarkThree.md).\n", "MarkThree"},
	}
	// The same files inside the root show that these calls would give the marks away.
	for _, inside := range []bool{true, false} {
		root, elsewhere := example(t), t.TempDir()
		for _, f := range files {
			name := filepath.Join(root, f.name)
			check(t, os.MkdirAll(filepath.Dir(name), 0o777))
			if !inside {
				target := filepath.Join(elsewhere, filepath.Base(name))
				if err := os.Symlink(target, name); err != nil {
					t.Skip(err)
				}
			}
			check(t, os.WriteFile(name, []byte(f.text), 0o666))
		}
		var said []byte
		for _, command := range []string{"code index", "mcp prompts", `mcp call code_symbols_search --args {"query":"mark"}`, "check"} {
			out, _ := exec.Command(binary, append(strings.Fields(command), "--repo-root", root)...).CombinedOutput() // a finding is exit 1
			said = append(said, out...)
		}
		for _, f := range files {
			if strings.Contains(string(said), f.mark) != inside {
				t.Errorf("%s, inside the root: %v; the answers were\n%s", f.name, inside, said)
			}
		}
	}
}

// TestTracedServer runs the page's script, and wants the page's output.
func TestTracedServer(t *testing.T) {
	if err := exec.Command("strace", "true").Run(); err != nil {
		t.Skipf("strace does not run here: %v", err)
	}
	blocks := regexp.MustCompile("(?s)## Watch a default server.*?```sh\n(.*?)```.*?```text\n(.*?opened outside the root:\n)").FindStringSubmatch(securityPage(t))
	if blocks == nil {
		t.Fatal("the page has no script followed by its output")
	}
	script := exec.CommandContext(t.Context(), "sh", "-c", blocks[1])
	script.Dir, script.Env, script.Stderr = "../..", append(os.Environ(), "TMPDIR="+t.TempDir()), t.Output()
	out, err := script.Output()
	check(t, err)
	opened, ok := strings.CutPrefix(string(out), blocks[2])
	if !ok {
		t.Fatalf("got\n%s", out)
	}
	for name := range strings.FieldsSeq(opened) {
		if !regexp.MustCompile(`^/proc/self/(cgroup|mountinfo)$|^/sys/(fs/cgroup|kernel/mm/transparent_hugepage)/`).MatchString(name) {
			t.Errorf("the server opened %s", name)
		}
	}
}
