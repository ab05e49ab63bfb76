package javascript

import (
	"slices"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/testdata/graphtest"
)

// A scenario is files, and all their records that hold a given word. An acute accent stands for a backquote.
type scenario struct{ name, files, word, want string }

var scenarios = []scenario{
	{"regular expressions, division and templates", `-- a.js --
if (a) /[/'"]no()/.test(b); x = (a) / one() / 2
{} /no()´/g
y = ´a ${´b ${two({})}´} no() \${no()}´ + three´x´
`, " calls ", `a.js calls .test unresolved 1
a.js calls one unresolved 1
a.js calls two unresolved 3
a.js calls three unresolved 3`},

	{"angle brackets", `-- a.ts --
one<Map<string, Array<T>>>(a < b, c >> d, e >= f); const g: A<B>= <T>two?.(), h = <T>(x: T) => x
-- b.tsx --
function Row<T,>() { return <ui.List<T> a="it's \" {...three()}>don't // no() {four(<Row/>)}<></></ui.List> }
`, " calls ", `a.ts calls one unresolved 1
a.ts#g calls two unresolved 1
b.tsx#Row calls ui.List unresolved 1
b.tsx#Row calls three unresolved 1
b.tsx#Row calls four unresolved 1
b.tsx#Row calls b.tsx#Row exact 1`},

	{"definitions and their spans", `-- a.ts --
export function f(a: string): void
export function f(a: unknown): { b: 1 } {
}
const arrow = async x =>
  x
const wrapped = memo(() => {}), é = { delete() {}, get: () => 1, n: 1 }
@sealed
abstract class C {
  #x = 1
  static = () => {}
  @log
  get y() { return 1 }
  set y(v) {}
  abstract z(): void
}
interface I { m(): void; n: number }
declare namespace N { enum E { A } }
type T<U> = U extends (infer V extends string)[] ? { [K in V]-?: 1 } : never
export default function () {}
`, "-", `a.ts#f function 2-3
a.ts#arrow function 4-5
a.ts#wrapped constant 6-6
a.ts#é constant 6-6
a.ts#é.delete method 6-6
a.ts#é.get method 6-6
a.ts#C class 8-15
a.ts#C.#x property 9-9
a.ts#C.static method 10-10
a.ts#C.y property 12-12
a.ts#C.y~2 property 13-13
a.ts#C.z method 14-14
a.ts#I interface 16-16
a.ts#I.m method 16-16
a.ts#N module 17-17
a.ts#N.E enum 17-17
a.ts#T type 18-18
a.ts#default function 19-19`},

	{"a namesake is not exact", `-- a.js --
function f() {}
function g(f) { f(); elsewhere() }
function h() { { const f = 1; f() } f(); try {} catch (f) { f() } }
function i() { f(); { var f } }
-- b.js --
export function elsewhere() {}
`, " calls ", `a.js#g calls f unresolved 2
a.js#g calls elsewhere unresolved 2
a.js#h calls f unresolved 3
a.js#h calls a.js#f exact 3
a.js#h calls f unresolved 3
a.js#i calls f unresolved 4`},

	{"barrels, paths and workspaces", `-- app/package.json --
{"dependencies": {"@x/lib": "*"}, "imports": {"#own": "./src/own.js"}}
-- app/tsconfig.json --
{"extends": "../tsconfig.base", /* a comment */ }
-- tsconfig.base.json --
{"compilerOptions": {"paths": {"@/*": ["app/src/*"],}}}
-- app/main.ts --
import d, { renamed, all, missing } from "@x/lib/sub"
import * as own from "@/own"
import { mine } from "#own"
renamed(); all.f(); own.mine(); mine(); missing(); d()
const { f } = await import("../lib/src/f.js"); f()
await import("untyped" as any)
-- app/src/own.ts --
export const mine = () => {}
-- lib/package.json --
{"name": "@x/lib", "exports": {"./sub": {"import": "./dist/sub/index.js"}}}
-- lib/src/sub/index.ts --
export * from "../barrel"
-- lib/src/barrel.ts --
export * from "./sub"
export { f as renamed, f as default } from "./f.js"
export * as all from "./f"
-- lib/src/f.ts --
export function f() {}
`, " calls ", `app/main.ts calls lib/src/f.ts#f exact 4
app/main.ts calls lib/src/f.ts#f exact 4
app/main.ts calls app/src/own.ts#mine exact 4
app/main.ts calls app/src/own.ts#mine exact 4
app/main.ts calls missing unresolved 4
app/main.ts calls d unresolved 4
app/main.ts calls lib/src/f.ts#f exact 5
app/main.ts calls import unresolved 6`},

	{"CommonJS and prototypes", `-- a.cjs --
const Old = require("./b"), { f } = require("./c"), g = require("./c").g
new Old().run(); f(); g()
-- b.js --
function Old() {}
Old.prototype.run = function () {}
module.exports = Old
-- c.js --
function f() {}
module.exports = { f }
module.exports.g = () => {}
`, "a.cjs", `a.cjs imports b.js exact 1
a.cjs imports c.js exact 1
a.cjs imports c.js exact 1
a.cjs references c.js#g exact 1
a.cjs calls b.js#Old exact 2
a.cjs calls b.js#Old.run exact 2
a.cjs calls c.js#f exact 2
a.cjs calls c.js#g exact 2`},

	{"receivers", `-- a.ts --
class Base { m() {} }
class Other { m() {} }
declare function load(): Promise<Base[]>
class C extends Base {
  constructor(private o: Other | null) { super(); this.late = new Other() }
  async run(either: Base | Other) {
    this.m(); super.m(); this.o?.m(); this.late.m()
    for (const b of await load()) b.m()
    let v = new Base(); v = new Other(); v.m(); either.m()
    let w = v || either; w = new Base(); w.m()
    return function () { this.m() }
  }
  late
}
`, ".m ", `a.ts#Base.m method 1-1
a.ts#Other.m method 2-2
a.ts#C.run calls a.ts#Base.m exact 7
a.ts#C.run calls a.ts#Base.m exact 7
a.ts#C.run calls a.ts#Other.m exact 7
a.ts#C.run calls a.ts#Other.m exact 7
a.ts#C.run calls a.ts#Base.m exact 8
a.ts#C.run calls v.m unresolved 9
a.ts#C.run calls either.m unresolved 9
a.ts#C.run calls w.m unresolved 10
a.ts#C.run calls this.m unresolved 11`},

	{"an undeclared field", `-- a.js --
class Store { get() {} }
class App { constructor() { this.s = null; this.s = new Store() } run() { this.s.get() } }
`, "run calls", `a.js#App.run calls a.js#Store.get exact 2`},

	{"inheritance", `-- a.ts --
interface I {}
interface J extends I {}
class E extends Error implements J {}
`, " inherits_from ", `a.ts#J inherits_from a.ts#I exact 2
a.ts#E inherits_from Error unresolved 3
a.ts#E inherits_from a.ts#J exact 3`},

	{"what a function touches", `-- a.ts --
const limit = 1, tag = () => {}
@tag() class E {}
function f(e: E) {
  const { A } = process.env; process.env["B"] = import.meta.env.C
  if (limit > limit) throw new E()
}
`, " exact ", `a.ts#E decorated_by a.ts#tag exact 2
a.ts#f references a.ts#E exact 3
a.ts#f reads env:A exact 4
a.ts#f writes env:B exact 4
a.ts#f reads env:C exact 4
a.ts#f references a.ts#limit exact 5
a.ts#f calls a.ts#E exact 5
a.ts#f raises a.ts#E exact 5`},

	{"test callbacks", `-- a.test.js --
describe("sum", () => {
  it("adds", () => {
    sum()
  })
  test.each([1])(´adds´, () => {})
  pattern.test("no", 1)
})
`, "#", `a.test.js#sum > adds test 2-4
a.test.js#sum > adds~2 test 5-5
a.test.js#sum > adds calls sum unresolved 3`},
}

func (s scenario) text() string { return strings.ReplaceAll(s.files, "´", "`") }

func TestScenarios(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			files := graphtest.Index(t, Language{}, s.text())
			for _, f := range files {
				if graphtest.Check(t, f); f.Warning != "" {
					t.Errorf("%s: %s", f.Path, f.Warning)
				}
			}
			lines := slices.DeleteFunc(graphtest.Lines(files...), func(line string) bool { return !strings.Contains(line, s.word) })
			if got := strings.Join(lines, "\n"); got != s.want {
				t.Errorf("got\n%s\nwant\n%s", got, s.want)
			}
		})
	}
}

func indexOne(name, text string) *graph.File {
	return graphtest.Run(Language{}, graphtest.Tree{name: text})[0]
}

func TestDocsAndSignatures(t *testing.T) {
	f := indexOne("a.ts", "// The file.\n\n/**\n * Adds.\n */\nexport function add(\n  a: number): number { return a } // Not a doc.\nconst b = () => 1\n")
	add, b := f.Symbols[0], f.Symbols[1]
	if f.Doc != "The file." || add.Doc != "Adds." || add.Signature != "export function add(a: number): number" || b.Doc != "" || b.Signature != "const b = ()" {
		t.Errorf("got %+v", f)
	}
}

func TestABrokenFileGivesAWarningAndTheRest(t *testing.T) {
	f := indexOne("a.ts", "function a() {\n  call(1, 'open\n}\n)\nfunction b() {}\n")
	if lines := graphtest.Lines(f); !strings.HasPrefix(f.Warning, "line 3: ") || !slices.Contains(lines, "a.ts#b function 5-5") {
		t.Errorf("got %q and %q", f.Warning, lines)
	}
}

func TestShapeChangesOnlyWithWhatOthersCanLearn(t *testing.T) {
	shape := func(body string) string {
		return indexOne("a.ts", "class A {}; class B {}; export function f() {"+body+"}").Shape
	}
	if shape("return new A()") != shape("\nlog()\nreturn new A()") {
		t.Error("an edit of a body changed the shape")
	}
	if shape("return new A()") == shape("return new B()") {
		t.Error("another result kept the shape")
	}
}

func TestTestFilesAreKnownByPath(t *testing.T) {
	for name, want := range map[string]bool{"a.spec.ts": true, "src/__tests__/a.js": true, "test.js": true, "api/spec.ts": false, "latest.ts": false} {
		if newFile(name, ".ts").Test != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestNeedsIncludeWhatWasNotFound(t *testing.T) {
	if needs := indexOne("a.ts", `import "./later"`).Needs; !slices.Contains(needs, "later.ts") || !slices.Contains(needs, "later/index.js") {
		t.Errorf("got %q", needs)
	}
}
