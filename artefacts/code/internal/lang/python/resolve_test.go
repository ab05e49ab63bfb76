package python

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/fixture"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// After "#>", a line lists all its relations. Calls go unnamed, "?" marks an unresolved
// object and "~" an inferred one, and the path is left out for the line's own file.
var resolved = map[string]string{
	"scopes": `
-- a.py --
def f(): pass
def g(): pass
def parameter(f=f()): #> #f
    f() #> ?f
def local():
    f() #> ?f
    for f in x: pass
def closure():
    def f(): pass
    return lambda g: f() + g(), g() #> #closure.f ?g #g
def comprehension():
    [f() for f in f()], f() #> #f ?f #f
    [(g := 1) for _ in x], g() #> ?g
def shared():
    f = 1
    def inner():
        global f
        f() #> #f
def patterns(x):
    match x:
        case [f, C(g=1)]: f(), g() #> ?f #g references:#C
class C:
    g() #> #g
    def g(self):
        g() #> #g
if x:
    def twin(): pass
else:
    def twin(): pass
twin() #> ~#twin ~#twin~2
@overload
def over(a: int): ...
def over(a): pass
over() #> #over~2
alias = g
alias() #> #g
`,
	"imports": `
-- lib/pyproject.toml --
-- lib/src/kit/__init__.py --
from .core import run as go #> imports:lib/src/kit/core.py references:lib/src/kit/core.py#run
from .star import *
from . import json #> imports:lib/src/kit/json.py
-- lib/src/kit/core.py --
def run(): pass
def loads(): pass
-- lib/src/kit/json.py --
-- lib/src/kit/star.py --
from kit import *
__all__ = ["shown"]
def shown(): pass
def hidden(): pass
-- lib/src/kit/sub/deep.py --
import json #> imports:?json
from ..core import run
run(), json.loads(), loads() #> lib/src/kit/core.py#run ?json.loads ?loads
-- space/inner/mod.py --
def f(): pass
-- twins.py --
try:
    from fast import *
except ImportError:
    from kit.core import *
run() #> ~lib/src/kit/core.py#run
-- use.py --
import kit.core as c, kit, space.inner.mod
from space.inner import mod
kit.go(), c.run() #> lib/src/kit/core.py#run lib/src/kit/core.py#run
kit.shown(), kit.hidden() #> lib/src/kit/star.py#shown ?kit.hidden
space.inner.mod.f(), mod.f() #> space/inner/mod.py#f space/inner/mod.py#f
try:
    from fast import run
except ImportError:
    from kit.core import run
run() #> ~lib/src/kit/core.py#run
`,
	"classes": `
-- a.py --
class A:
    def m(self): pass
    def same(self) -> Self: pass
    def __enter__(self): return self
    def __call__(self): pass
    @classmethod
    def make(cls) -> "A":
        cls().m() #> #A #A.m
    @staticmethod
    def static(self):
        self.m() #> ?self.m
class B(A): pass #> inherits_from:#A
class C(A):
    def m(self):
        super().m() #> ?super #A.m
class D(B, C):
    field: Optional[A]
    def __init__(self, a: "A | None", either: A | C, *many: A):
        self.a, self.x = a, 1
        self.kept = a
        self.late = None
        self.m() #> #C.m
        either.m(), many.m(), self.x.m() #> ?either.m ?many.m ?self.x.m
    @property
    def p(self) -> C: pass
    def use(self, kind: type[A]):
        self.late = C()
        self.kept.m(), self.late.m(), self.field.m() #> #A.m #C.m #A.m
        self.p.m() #> #C.m references:#D.p
        self.same().use() #> #A.same #D.use
        kind.make() #> #A.make references:#A
class E(Outside, A):
    def use(self):
        self.m() #> ~#A.m
async def get() -> A: pass
async def variables():
    once = A()
    twice = A()
    twice = other()
    once.m(), once(), twice.m() #> #A.m #A.__call__ ?twice.m
    (await get()).m(), get().m() #> #get #A.m #get ?.m
    with C() as c:
        c.m() #> #C.m
`,
	"other relations": `
-- a.py --
import os
from os import environ as environ, getenv as get
NAME = "TOKEN"
class Bad(Exception): pass #> inherits_from:?Exception
def wrap(f): pass
@wrap #> decorated_by:#wrap
@app.route("/") #> ?app.route decorated_by:?app.route
def f(e, request):
    raise Bad("x") from e #> #Bad raises:#Bad
    raise ValueError #> raises:?ValueError
    raise e #>
    os.environ["A"] = environ["B"] #> reads:env:B writes:env:A
    get(NAME) #> ?get reads:env:TOKEN references:#NAME
    os.environ.get("C"), "D" in os.environ #> ?os.environ.get reads:env:C reads:env:D
    request.environ["E"] #>
-- tests/conftest.py --
class Store:
    def get(self): pass
@pytest.fixture
def store() -> Iterator[Store]: pass
-- tests/unit/test_a.py --
def test_get(store, tmp_path): #> references:tests/conftest.py#store
    store.get() #> tests/conftest.py#Store.get
`,
}

func spell(f *graph.File, line int) []string {
	marks := map[graph.Status]string{graph.Inferred: "~", graph.Unresolved: "?"}
	var all []string
	for _, r := range f.Relations {
		if r.Line == line {
			all = append(all, strings.TrimPrefix(string(r.Predicate)+":", "calls:")+marks[r.Status]+strings.TrimPrefix(r.To, f.Path))
		}
	}
	return all
}

func TestResolution(t *testing.T) {
	for name, text := range resolved {
		_, archive := fixture.Parse(text)
		texts := map[string]string{}
		for _, file := range archive {
			texts[file.Name] = file.Text
		}
		for _, f := range graphtest.Index(t, Language{}, text) {
			for i, line := range strings.Split(texts[f.Path], "\n") {
				if _, want, ok := strings.Cut(line, "#>"); ok {
					if got := spell(f, i+1); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want))) {
						t.Errorf("%s: %s: %s\ngot %s", name, f.Path, line, got)
					}
				}
			}
		}
	}
}

func TestNeedsNameWhatWasSought(t *testing.T) {
	f := graphtest.Run(Language{}, graphtest.Tree{"a.py": "import b, absent", "b.py": "", "c.py": ""})[0]
	if !slices.Contains(f.Needs, "b.py") || !slices.Contains(f.Needs, "absent.py") || slices.Contains(f.Needs, "c.py") {
		t.Errorf("got %v", f.Needs)
	}
}
