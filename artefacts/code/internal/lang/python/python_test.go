package python

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func one(text string) *graph.File { return graphtest.Run(Language{}, graphtest.Tree{"a.py": text})[0] }

// brief spells the symbols and calls of a.py.
func brief(f *graph.File) string {
	var parts []string
	for _, s := range f.Symbols {
		parts = append(parts, fmt.Sprintf("%s:%d-%d", s.Key, s.Line, s.EndLine))
	}
	for _, r := range f.Relations {
		if r.Predicate == graph.Calls {
			parts = append(parts, strings.TrimPrefix(r.To, "a.py")+"()")
		}
	}
	return strings.Join(parts, " ")
}

var scanned = []struct{ text, want string }{
	{"rb'\\'no()'; '''\ndef no(): '\n'''; yes()", "yes()"},
	{`f"{a("x")!r:>{b()}} {{no()}} {c():#x} \N{DASH} {f'{d()}'}"; rf"\{e()}"`, "a() b() c() d() e()"},
	{"f'{a( # }\n)}'; f'{b()=}'; f'{x:{y}}' + c()", "a() b() c()"},
	{"def f():\n  a = (1,\n2) + \\\n3\n  # trailing\n\ndef g(): pass", "f:1-4 g:7-7"},
	{"class C:\n\tdef m(s): a(); b()\n        def n(s): pass\n\fdef f(): ...", "C:1-3 C.m:2-2 C.n:3-3 f:4-4 a() b()"},
	{"def f[T: int](a: d[1:2] = lambda x, y: g()) -> T: pass\nclass C[T](B[T]): ...\ntype A[T] = list[T]", "f:1-1 C:2-2 A:3-3 g()"},
	{"match(1)\ncase = type(2)\nmatch case:\n  case P(x=y) if g(y): y()", "case:2-2 match() type() g() y()"},
	{"if a:\n  def f(): pass\nelse:\n  try:\n    with b:\n      async def f(): pass\n  finally: X = 1", "f:2-2 f~2:6-6 X:7-7"},
	{"@d(\n1)\ndef größe():\n  def g():\n    '''a\n    b'''", "größe:3-6 größe.g:4-6 d()"},
	{"a, (b, *c) = d = f()\ne: int\na = 2\nfor i in x: pass", "a:1-1 b:1-1 c:1-1 d:1-1 e:2-2 f()"},
	{"'a'.join(x).y.z(); a.b.c(); x[0]()", ".join() .z() a.b.c() x()"},
}

func TestScanner(t *testing.T) {
	for _, c := range scanned {
		if f := one(c.text); brief(f) != c.want || f.Warning != "" {
			t.Errorf("%q\n got %s %s\nwant %s", c.text, brief(f), f.Warning, c.want)
		}
	}
}

func TestBrokenFilesWarnAndKeepTheRest(t *testing.T) {
	for text, want := range map[string]string{
		"f(1,":    "a bracket is never closed",
		"x = 'a":  "a string is never closed",
		"f'{a":    "a string is never closed",
		"f())":    "a closing bracket matches nothing",
		"f(]":     "a bracket is closed by one of another kind",
		"if x":    "a colon is missing after if",
		"def ():": "a name is missing after def",
		"def f:":  "a function has no parameter list",
		"a $ b":   "'$' is not Python",
	} {
		if f := one("\n" + text + "\ndef after(): pass\n"); f.Warning != "line 2: "+want || !strings.Contains(brief(f), "after:3-3") {
			t.Errorf("%q: got %s, %q", text, brief(f), f.Warning)
		}
	}
}

func TestDocsAndSignatures(t *testing.T) {
	f := one("# c\n'''File.'''\nMAX = 3\n'Bound.'\nclass C(B):\n  async def m(\n    self, # why\n    a: str = '#',\n  ) -> int:\n    r'''One.\n\n    Two.\n    '''\n    'no'\n")
	want := []graph.Symbol{
		{Key: "MAX", Name: "MAX", Kind: graph.Constant, Line: 3, EndLine: 3, Signature: "MAX = 3", Doc: "Bound."},
		{Key: "C", Name: "C", Kind: graph.Class, Line: 5, EndLine: 14, Signature: "class C(B)"},
		{Key: "C.m", Name: "m", Kind: graph.Member, Line: 6, EndLine: 14, Signature: "async def m(self, a: str = '#') -> int", Doc: "One.\n\nTwo.", Parent: "a.py#C"},
	}
	if f.Doc != "File." || f.Lines != 14 || !reflect.DeepEqual(f.Symbols, want) {
		t.Errorf("got %+v", f)
	}
}

func TestTestsAndPackages(t *testing.T) {
	var got []string
	for _, f := range graphtest.Index(t, Language{}, `
-- checks.py --
import unittest
class Base(unittest.TestCase): pass
class C(Base):
    def test_a(self): pass
    def helper(self): pass
-- src/app/__init__.py --
-- src/app/db.py --
def test_connection(): pass
-- tests/test_db.py --
def test_b():
    def test_inner(): pass
@pytest.fixture
def test_data(): pass
class TestC:
    async def test_c(self): pass
class Fake:
    def test_no(self): pass
`) {
		got = append(got, fmt.Sprint(f.Package, " ", f.Test))
		for _, s := range f.Symbols {
			if s.Test {
				got = append(got, s.Key)
			}
		}
	}
	if want := []string{"checks true", "C.test_a", "app false", "app.db false", "tests.test_db true", "test_b", "TestC.test_c"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestShapeFollowsWhatOthersCanSee(t *testing.T) {
	const text = "from x import A, B\nclass C(A):\n  def m(self, p: A) -> B:\n    q = p\n    self.v = q\n    work(1)\n"
	for _, c := range []struct {
		old, new string
		same     bool
	}{
		{"work(1)", "z = other(2)", true}, {"class", "\n# note\nclass", true},
		{"from x", "from y", false}, {"C(A)", "C(B)", false}, {"p: A", "p: B", false}, {"-> B", "-> A", false},
		{"q = p", "q = B()", false}, {"def m", "async def m", false}, {"class", "__all__ = []\nclass", false},
	} {
		if same := one(text).Shape == one(strings.Replace(text, c.old, c.new, 1)).Shape; same != c.same {
			t.Errorf("%s to %s: same shape is %v", c.old, c.new, same)
		}
	}
}

func TestLongAndDeepInputEnds(t *testing.T) {
	for _, unit := range []string{"(", "f'{", "lambda: ", "lambda a=", "a.", "a().", "a = ", "await ", "not ", "a = a.b\n", "class a(a): a.b()\n", "x: 'a' | "} {
		graphtest.Check(t, one(strings.Repeat(unit, 5000)+"a()"))
	}
}

func TestRandomTokensGiveSoundRecords(t *testing.T) {
	words := strings.Split("def |class |a|b|self|.|(|)|[|]|{|}|:|,|=|:=|\n|\n  |\n    |'|\"|f'|'''|\\|lambda |for | in |import |from |*|@|with | as |raise |await |async |global |type |match |case |->|super|environ|del |#|;|!", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(words[random.IntN(len(words))])
		}
		graphtest.Check(t, one(text.String()))
	}
}

func FuzzIndex(f *testing.F) {
	for _, c := range scanned {
		f.Add(c.text)
	}
	for _, text := range resolved {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { graphtest.Check(t, one(text)) })
}

func BenchmarkIndex(b *testing.B) {
	text := strings.Repeat(resolved["classes"], 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		one(text)
	}
}
