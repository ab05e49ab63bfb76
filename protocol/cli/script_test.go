package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/testdata/fixture"
)

// TestScripts runs each testdata/script/*.txtar: the text before the first file is a script, one step a line.
//
// A script starts in $WORK, a new folder that holds its files and an empty .git, with no other variable set.
// 'Single quotes' keep text as it is (two of them make one), "double quotes" take Go's escapes, and $NAME
// is expanded outside quotes. Patterns are regular expressions in which ^ and $ match at each line.
// The names stdout and stderr stand for the last command's output wherever a file is read.
// A leading ! expects the opposite of a check. The steps table lists what a line can say.
func TestScripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/script/*.txtar")
	if len(files) == 0 {
		t.Fatal("no scripts in testdata/script")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			if err := runScript(t, string(text)); err != nil {
				t.Fatalf("%s:%v", file, err)
			}
		})
	}
}

// A step is one verb of the script language.
type step struct {
	usage string // its arguments; their count is checked
	run   func(s *script, args []string) error
}

var steps = map[string]step{
	// Checks, which ! reverses.
	"cortexbuild": {"[ARG...]", (*script).cortexbuild}, // exits 0
	"exit":        {"CODE", (*script).exit},            // the last command's exit code
	"stdout":      {"[-count=N] PATTERN", func(s *script, a []string) error { return s.grep(append(a, "stdout")) }},
	"stderr":      {"[-count=N] PATTERN", func(s *script, a []string) error { return s.grep(append(a, "stderr")) }},
	"grep":        {"[-count=N] PATTERN FILE", (*script).grep},
	"exists":      {"FILE...", (*script).exists}, // with !, none of them does
	"executable":  {"FILE", (*script).executable},
	"cmp":         {"FILE FILE", (*script).cmp},
	"unchanged":   {"[EXCEPT...]", (*script).unchanged}, // since the start or the last snapshot, outside those paths

	// Actions.
	"snapshot": {"", func(s *script, _ []string) error { s.before = fixture.Snapshot(s.t, s.work); return nil }},
	"stdin":    {"FILE", func(s *script, a []string) (err error) { s.stdin, err = s.read(a[0]); return }}, // for the next command
	"env":      {"NAME=VALUE...", (*script).setenv},
	"cd":       {"DIR", func(s *script, a []string) error { return os.Chdir(a[0]) }},
	"write":    {"FILE LINE", func(s *script, a []string) error { return put(a[0], a[1]+"\n") }},
	"append":   {"FILE LINE", (*script).append},
	"replace":  {"FILE OLD NEW", (*script).replace},
	"cp":       {"FROM TO", (*script).cp},
	"rm":       {"PATH...", func(s *script, a []string) error { return each(a, remove) }},
	"mkdir":    {"DIR...", func(s *script, a []string) error { return each(a, mkdir) }},
	"chmod":    {"FILE", func(s *script, a []string) error { return os.Chmod(a[0], 0o755) }},
	"git":      {"ARG...", func(s *script, a []string) error { fixture.Git(s.t, ".", strings.Join(a, " ")); return nil }},
	"symlink":  {"NAME -> TARGET", (*script).symlink},
}

// An unmet is a check that came out false. Any other error fails the script even after a !.
type unmet string

func (u unmet) Error() string { return string(u) }

func expect(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return unmet(fmt.Sprintf(format, args...))
}

type script struct {
	t              *testing.T
	work           string
	env            map[string]string
	before         map[string]string
	negated        bool
	stdin          string
	stdout, stderr bytes.Buffer
	code           int
}

func runScript(t *testing.T, text string) error {
	work := fixture.Dir(t, text)
	t.Chdir(work)
	if err := mkdir(".git"); err != nil {
		return err
	}
	s := &script{t: t, work: work, env: map[string]string{"WORK": work}, before: fixture.Snapshot(t, work)}
	lines, _ := fixture.Parse(text)
	for i, line := range strings.Split(lines, "\n") {
		if err := s.do(line); err != nil {
			return fmt.Errorf("%d: %s\n%w\n[exit %d]\n[stdout]\n%s[stderr]\n%s", i+1, line, err, s.code, &s.stdout, &s.stderr)
		}
	}
	return nil
}

func (s *script) do(line string) error {
	words, err := splitWords(line, s.getenv)
	if err != nil || len(words) == 0 {
		return err
	}
	if s.negated = words[0] == "!" && len(words) > 1; s.negated {
		words = words[1:]
	}
	step, ok := steps[words[0]]
	if !ok {
		return fmt.Errorf("unknown step %q", words[0])
	}
	most := len(strings.Fields(step.usage))
	if n := len(words) - 1; n < most-strings.Count(step.usage, "[") || n > most && !strings.Contains(step.usage, "...") {
		return fmt.Errorf("usage: %s %s", words[0], step.usage)
	}
	err = step.run(s, words[1:])
	switch {
	case s.negated && err == nil:
		return errors.New("expected the opposite")
	case s.negated && errors.As(err, new(unmet)):
		return nil
	}
	return err
}

var wordPattern = regexp.MustCompile(`^(?:'((?:[^']|'')*)'|("(?:[^"\\]|\\.)*")|([^\s'"][^\s']*))`)

// splitWords splits a line at spaces outside quotes, up to a word that begins with #.
func splitWords(line string, getenv func(string) string) ([]string, error) {
	var words []string
	for line = strings.TrimSpace(line); line != "" && line[0] != '#'; line = strings.TrimLeft(line, " \t") {
		word := ""
		for line != "" && line[0] != ' ' && line[0] != '\t' {
			m := wordPattern.FindStringSubmatch(line)
			if m == nil {
				return nil, errors.New("a quote is not closed")
			}
			escaped, err := strconv.Unquote(m[2])
			if m[2] != "" && err != nil {
				return nil, fmt.Errorf("%s is not a Go string; put a pattern in single quotes", m[2])
			}
			word += strings.ReplaceAll(m[1], "''", "'") + escaped + os.Expand(m[3], getenv)
			line = line[len(m[0]):]
		}
		words = append(words, word)
	}
	return words, nil
}

func (s *script) getenv(name string) string { return s.env[name] }

func (s *script) setenv(args []string) error {
	for _, arg := range args {
		name, value, _ := strings.Cut(arg, "=")
		s.env[name] = value
	}
	return nil
}

func (s *script) cortexbuild(args []string) error {
	s.stdout.Reset()
	s.stderr.Reset()
	s.code = Run(s.t.Context(), args, s.getenv, strings.NewReader(s.stdin), &s.stdout, &s.stderr)
	s.stdin = ""
	return expect(s.code == exitOK, "the command failed")
}

func (s *script) exit(args []string) error {
	return expect(strconv.Itoa(s.code) == args[0], "wrong exit code")
}

func (s *script) read(name string) (string, error) {
	switch name {
	case "stdout":
		return s.stdout.String(), nil
	case "stderr":
		return s.stderr.String(), nil
	}
	data, err := os.ReadFile(name)
	return string(data), err
}

func (s *script) grep(args []string) error {
	pattern, name := args[len(args)-2], args[len(args)-1]
	re, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return err
	}
	text, err := s.read(name)
	if err != nil {
		return err
	}
	n := len(re.FindAllStringIndex(text, -1))
	if len(args) == 3 {
		return expect(args[0] == fmt.Sprint("-count=", n), "%d matches in %s:\n%s", n, name, text)
	}
	return expect(n > 0, "no match in %s:\n%s", name, text)
}

func (s *script) exists(names []string) error {
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	})
	if s.negated {
		return expect(len(missing) < len(names), "none exists")
	}
	return expect(len(missing) == 0, "missing: %v", missing)
}

func (s *script) cmp(args []string) error {
	a, errA := s.read(args[0])
	b, errB := s.read(args[1])
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	return expect(a == b, "they differ:\n[%s]\n%s[%s]\n%s", args[0], a, args[1], b)
}

func (s *script) unchanged(except []string) error {
	now := fixture.Snapshot(s.t, s.work)
	var changed []string
	for _, pair := range [][2]map[string]string{{s.before, now}, {now, s.before}} {
		for name, text := range pair[0] {
			excused := slices.ContainsFunc(except, func(dir string) bool {
				return strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
			})
			if other, ok := pair[1][name]; (!ok || other != text) && !excused {
				changed = append(changed, name)
			}
		}
	}
	slices.Sort(changed)
	return expect(len(changed) == 0, "changed: %v", slices.Compact(changed))
}

func (s *script) append(args []string) error {
	text, err := s.read(args[0])
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return put(args[0], text+args[1]+"\n")
}

func (s *script) replace(args []string) error {
	text, err := s.read(args[0])
	if err != nil {
		return err
	}
	if !strings.Contains(text, args[1]) {
		return fmt.Errorf("nothing to replace in:\n%s", text)
	}
	return put(args[0], strings.ReplaceAll(text, args[1], args[2]))
}

func (s *script) cp(args []string) error {
	text, err := s.read(args[0])
	if err != nil {
		return err
	}
	return put(args[1], text)
}

func (s *script) symlink(args []string) error {
	err := errors.Join(mkdir(filepath.Dir(args[0])), os.Symlink(args[2], args[0]))
	if err != nil && runtime.GOOS == "windows" {
		s.t.Skip("symbolic links need developer mode:", err)
	}
	return err
}

func (s *script) executable(args []string) error {
	info, err := os.Stat(args[0])
	if err != nil || runtime.GOOS == "windows" { // which has no such bit
		return cmp.Or(err, expect(!s.negated, "no modes"))
	}
	return expect(info.Mode()&0o100 != 0, "its mode is %v", info.Mode())
}

func put(name, text string) error {
	return errors.Join(mkdir(filepath.Dir(name)), os.WriteFile(name, []byte(text), 0o666))
}

func mkdir(name string) error { return os.MkdirAll(name, 0o777) }

// remove fails on a path that is not there, since the script then tests less than it says.
func remove(name string) error {
	_, err := os.Lstat(name)
	return errors.Join(err, os.RemoveAll(name))
}

func each(names []string, do func(string) error) (err error) {
	for _, name := range names {
		err = errors.Join(err, do(name))
	}
	return err
}

// A runner whose checks cannot fail would make every script worthless.
func TestScriptsCanFail(t *testing.T) {
	for _, text := range []string{
		"cortexbuild nonsense",
		"! cortexbuild version",
		"cortexbuild version\nexit 1",
		"cortexbuild version\nstderr server_version",
		"cortexbuild version\n! stdout server_version",
		"cortexbuild version\nstdout -count=2 server_version",
		"! grep text absent",
		"! stdout '('",
		"write a 1\nexists a b",
		"write a 1\n! exists a b",
		"write a 1\nwrite b 2\ncmp a b",
		"write ab 1\nunchanged a",
		"write a 1\nsnapshot\nrm a\nunchanged",
		"write a 1\nsnapshot\nappend a 2\nunchanged",
		"write a 1\nreplace a 2 3",
		"rm absent",
		"stdout 'unclosed",
		"grep one",
		"nonsense",
	} {
		t.Run(text, func(t *testing.T) {
			if runScript(t, text+"\n") == nil {
				t.Error("the script passed")
			}
		})
	}
}
