package rust

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

func one(text string) *graph.File { return graphtest.Run(Language{}, graphtest.Tree{"a.rs": text})[0] }

// expect fails unless the records hold each line, and nothing that contains a line marked "!".
func expect(t *testing.T, files []*graph.File, lines string) {
	t.Helper()
	got := "\n" + strings.ReplaceAll(strings.Join(graphtest.Lines(files...), "\n"), "a.rs#", "") + "\n"
	for line := range strings.SplitSeq(strings.TrimSpace(lines), "\n") {
		line, absent := strings.CutPrefix(strings.TrimSpace(line), "! ")
		if absent && strings.Contains(got, line) || !absent && !strings.Contains(got, "\n"+line+"\n") {
			t.Errorf("%q: want absent %v", line, absent)
		}
	}
	if t.Failed() {
		t.Log(got)
	}
}

var cases = []struct{ name, text, want string }{
	{"literals", `fn a<'x>(s: &'x str) { 'l: loop { let _ = ('}', '\'', b'{', '漢', "\"}", c"}"); break 'l; } }
/* /* fn no() {} */ fn no() {} */
const R: &str = r##"fn no() { "# "##;
fn r#match() { br"\"; }
fn größe() { r#match() }`, `
		a function 1-1
		R constant 3-3
		größe calls match exact 5
		! no`},
	{"heads", `/// Doc.
#[inline]
pub(crate) const unsafe extern "C" fn a(f: fn(u8) -> u8) -> [u8; 2]
where Vec<Vec<u8>>: Foo<{ 1 }>,
{
}
type F = fn();
static mut S: [u8; 2] = [0; 2];
extern "C" { fn c(); }
union U { a: u8 }
struct P<T>(T) where T: Copy;
const _: () = ();`, `
		a function 3-6
		F type 7-7
		S variable 8-8
		c function 9-9
		U struct 10-10
		P struct 11-11
		! _ constant`},
	{"macros", `macro_rules! m { () => { fn no() { f() } } }
m! { fn no() {} }
cfg_if! { if #[cfg(unix)] { fn f() {} } }
fn g() { assert_eq!(f(), 1); m!(); quote! { h() }; }
fn h() { matches!(x, P(_) if f()); }
struct P(u8);`, `
		m macro 1-1
		g calls f exact 4
		g calls m exact 4
		g calls assert_eq! unresolved 4
		h calls f exact 5
		! no
		! calls h
		! calls P`},
	{"traits", `trait A: Send { fn go(&self); fn twice(&self) { self.go() } }
trait B: A { fn go(&self); }
struct S;
impl A for S { fn go(&self) {} }
impl<T> B for S where T: Fn() -> u8 { fn go(&self) { Self::new().twice() } }
impl S { fn new() -> Self { new() } }
fn f<T: A>(t: T, d: Box<dyn B>, s: &S) { t.go(); d.twice();
 s.go();
 <S as B>::go(s) }`, `
		B inherits_from A exact 2
		A inherits_from Send unresolved 1
		S inherits_from B exact 5
		A.twice calls A.go exact 1
		S.go(B) calls S.new exact 5
		S.go(B) calls A.twice exact 5
		S.new calls new unresolved 6
		f calls A.go exact 7
		f calls A.twice exact 7
		f calls S.go(A) inferred 8
		f calls S.go(B) inferred 8
		f calls B.go exact 9`},
	{"no-break spaces", "pub\u00a0fn\u00a0f() {}", "f function 1-1"},
	{"twins", "#[cfg(unix)] fn f() {}\n#[cfg(windows)] fn f() {}\nfn g() { f() }", `
		g calls f inferred 3
		g calls f~2 inferred 3`},
	{"locals hide functions", `fn f() {}
fn a(f: fn()) { f() }
fn b() { let f = f(); }
fn c() { x.map(|f| f()); for f in y { f() } match z { Some(f) => f(), _ => {} } if let W { f } = w { f() }
 f() }
fn d() { use std::f; f() }
fn e() { fn f() {} f() }`, `
		a calls f unresolved 2
		b calls f exact 3
		! c calls f exact 4
		c calls f exact 5
		d calls f unresolved 6
		e calls e.f exact 7`},
	{"receivers", `struct S { t: T, o: Option<T> }
struct T;
impl T { fn go(&self) {} fn open() -> Result<T> {} }
impl S { fn f(&self, v: Vec<T>) {
 self.t.go();
 let t = T::open()?; t.go();
 let t = other(); t.go(); v.go(); self.o.go();
 if let Some(t) = &self.o { t.go() }
 for t in v { t.go() }
}}
fn g<T>(t: T) { t.go() }`, `
		S.f calls T.go exact 5
		S.f calls T.go exact 6
		S.f calls .go unresolved 7
		! T.go exact 7
		S.f calls T.go exact 8
		S.f calls T.go exact 9
		g calls .go unresolved 11`},
	{"patterns are no calls", `enum E { A(u8), B { x: u8 } }
fn f(e: E) { match e { E::A(_) => {} E::B { x } if x > 1 => g(), } let E::A(_) = e else { return }; }
fn g() { E::A(1); }`, `
		f references E exact 2
		f calls g exact 2
		! f calls E
		g calls E exact 3`},
	{"attributes, errors and the environment", `use std::env::{self, var_os};
const KEY: &str = "TOKEN";
#[derive(Debug, serde::Serialize)] enum E { Bad }
fn f() { env::var("A"); var_os(KEY); std::env::set_var("B", ""); env!("C"); x::var("NO");
 panic!(); Err(E::Bad) }`, `
		E decorated_by serde::Serialize unresolved 3
		f reads env:A exact 4
		f reads env:TOKEN exact 4
		f writes env:B exact 4
		f reads env:C exact 4
		! env:NO
		f raises panic unresolved 5
		f raises E exact 5`},
	{"cycles", "mod a { pub use super::b::*; pub use super::b::x; }\nmod b { pub use super::a::*; pub use super::a::x; }\ntype T = T;\nfn f() { a::x(); a::y(); T::z() }", `
		f calls a::x unresolved 4
		f calls a::y unresolved 4
		f calls T::z unresolved 4`},
}

func TestOneFile(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			f := one(c.text)
			if expect(t, []*graph.File{f}, c.want); f.Warning != "" {
				t.Error(f.Warning)
			}
		})
	}
}

func TestWorkspace(t *testing.T) {
	files := graphtest.Index(t, Language{}, `
-- Cargo.toml --
[package]
name = "app"
[workspace.dependencies]
my-core = { features = [
  "a",
], path = "core" } # shared
[dependencies]
my-core.workspace = true
log = "1"
[target.'cfg(unix)'.dependencies.renamed]
path = "core"
-- core/Cargo.toml --
[package]
name = "my-core"
-- core/src/lib.rs --
#[macro_use] mod db;
pub use db::{Store as Db, sql::*};
fn f() { m!() }
pub use other::Passed;
-- core/src/db.rs --
pub mod sql;
pub struct Store;
macro_rules! m { () => {} }
-- core/src/db/sql.rs --
pub fn query() {}
fn private() {}
impl Drop for super::Store { fn drop(&mut self) {} }
impl crate::Db { pub fn renamed() {} }
impl super::Store { pub fn open() {} }
-- log/Cargo.toml --
[package]
name = "log"
-- log/src/lib.rs --
pub fn info() {}
-- src/main.rs --
#[path = "os/unix.rs"] mod sys;
use my_core::*;
fn main() { Db::open(); query(); private(); renamed::query; log::info(); sys::deep::f() }
#[cfg(test)] mod checks;
#[cfg(test)] mod tests { use super::*; #[tokio::test] async fn runs() { main() } }
-- src/checks.rs --
use my_core::Passed;
-- src/os/unix.rs --
pub mod deep;
-- src/os/deep/mod.rs --
pub fn f() {}
-- tests/cli.rs --
`)
	expect(t, files, `
		core/src/lib.rs#f calls core/src/db.rs#m exact 3
		core/src/db.rs#Store inherits_from Drop unresolved 2
		src/checks.rs imports core/src/lib.rs exact 1
		src/main.rs imports src/os/unix.rs exact 1
		src/main.rs imports core/src/lib.rs exact 2
		src/main.rs#main calls core/src/db/sql.rs#Store.open exact 3
		src/main.rs#main calls core/src/db/sql.rs#query exact 3
		src/main.rs#main references core/src/db/sql.rs#query exact 3
		src/main.rs#main calls private unresolved 3
		src/main.rs#main calls log::info unresolved 3
		src/main.rs#main calls src/os/deep/mod.rs#f exact 3
		src/main.rs#tests.runs calls src/main.rs#main exact 5`)
	var tests []string
	for _, f := range files {
		if f.Test {
			tests = append(tests, f.Path)
		}
		for _, s := range f.Symbols {
			if s.Test {
				tests = append(tests, s.Key)
			}
			if s.Kind == graph.Member && s.Parent != "core/src/db.rs#Store" {
				t.Errorf("%s belongs to %q", s.Key, s.Parent)
			}
		}
		if f.Path == "core/src/db/sql.rs" && f.Package != "my_core::db::sql" {
			t.Errorf("the module is %q", f.Package)
		}
		if f.Path == "src/main.rs" && (!slices.Contains(f.Needs, "core/src/db/") || slices.Contains(f.Needs, "log/src/")) {
			t.Errorf("it needs %q", f.Needs)
		}
	}
	if want := []string{"src/checks.rs", "tests.runs", "tests/cli.rs"}; !slices.Equal(tests, want) {
		t.Errorf("the tests are %q", tests)
	}
}

func TestDocsAndSignatures(t *testing.T) {
	f := one("//! File.\n\n/// One.\n#[inline]\n/** Two. */\n//// Not this.\npub fn f(\n a: u8) -> u8 { a }")
	if s := f.Symbols[0]; f.Doc != "File." || s.Doc != "One.\nTwo." || s.Signature != "pub fn f(a: u8) -> u8" {
		t.Errorf("got %q and %+v", f.Doc, s)
	}
}

func TestShapeIgnoresBodies(t *testing.T) {
	shape := one("fn f() { a() }").Shape
	for text, same := range map[string]bool{"\n// Note.\nfn f() { b(); }": true, "fn f() -> T { a() }": false, "fn f() { impl T {} }": false} {
		if (one(text).Shape == shape) != same {
			t.Errorf("%q: want the same shape %v", text, same)
		}
	}
}

func TestBrokenFileKeepsWhatCanBeRead(t *testing.T) {
	for text, want := range map[string]string{
		"fn a() {\n f(; }\nfn b() {}": "line 2: ( is not closed",
		"fn a() {}\n}\nfn b() {}":     "line 2: } closes nothing",
		"fn a() {}\nfn b() { \"":      "line 2: a string or comment is not closed",
		"fn a() {\nfn b() {}":         "line 1: { is not closed",
	} {
		if f := one(text); f.Warning != want || len(f.Symbols) != 2 {
			t.Errorf("%q gives %q and %d symbols", text, f.Warning, len(f.Symbols))
		}
	}
}

func TestRepetitionEnds(t *testing.T) {
	for _, piece := range []string{"(", "A<", "let a = ", "a::<", "|", "a.b()", "fn f ", "for ", "=> ", "use a::*;", "use a::a;", "#[a]", "impl A for A {}", "< "} {
		graphtest.Check(t, one("struct A; fn f() { "+strings.Repeat(piece, 3000)+"}"))
	}
}

func TestDamagedTextGivesSoundRecords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, b := cases[random.IntN(len(cases))].text, cases[random.IntN(len(cases))].text
		graphtest.Check(t, one(a[:random.IntN(len(a))]+b[random.IntN(len(b)):]))
	}
}

func FuzzIndex(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text, "[lib]\npath = 'a.rs'\n[dependencies]\na = { workspace = true }")
	}
	f.Fuzz(func(t *testing.T, text, manifest string) {
		graphtest.Check(t, graphtest.Run(Language{}, graphtest.Tree{"a.rs": text, "Cargo.toml": manifest})[0])
	})
}

func BenchmarkIndex(b *testing.B) {
	var text strings.Builder
	for _, c := range cases {
		text.WriteString(c.text + "\n")
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		one(text.String())
	}
}
