package outline

import (
	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// C is C and C++, which share their headers.
var C = &Language{
	name: "c", extensions: lang.Set(".c .h .cc .cpp .cxx .hh .hpp .hxx .cu"),
	comments: []string{"//"}, blockComments: true, nameBytes: "$", special: (*scanner).cSpecial,
	quotes:      []quote{{mark: `"`}, {mark: "'"}},
	declarators: true,
	keywords:    map[string]graph.Kind{"struct": graph.Struct, "union": graph.Struct, "class": graph.Class, "enum": graph.Enum},
	roots:       []string{"", "include", "src"},
	setUps:      lang.Set("SetUp TearDown SetUpTestSuite TearDownTestSuite SetUpTestCase TearDownTestCase setUp tearDown"),
}

// Kotlin is Kotlin, and its scripts.
var Kotlin = &Language{
	name: "kotlin", extensions: lang.Set(".kt .kts"),
	comments: []string{"//"}, blockComments: true, nestedComments: true, special: (*scanner).backquoted,
	quotes:   []quote{{mark: `"""`, hole: "${", long: true, raw: true}, {mark: `"`, hole: "${"}, {mark: "'"}},
	lineEnds: true, annotation: "@",
	modifiers: lang.Set(`abstract actual annotation companion const data enum expect external final fun infix inline inner internal
		lateinit open operator override private protected public sealed suspend tailrec value vararg`),
	keywords: map[string]graph.Kind{
		"class": graph.Class, "object": graph.Class, "interface": graph.Interface, "typealias": graph.Type,
		"fun": graph.Function, "constructor": graph.Function, "val": graph.Variable, "var": graph.Variable,
	},
	unnamed:   lang.Set("constructor"),
	tails:     map[string]graph.Kind{"get": graph.Variable, "set": graph.Variable, "by": graph.Variable, "constructor": graph.Class},
	namespace: "package", imports: lang.Set("import"),
	tests: lang.Set("Test ParameterizedTest RepeatedTest TestFactory TestTemplate"),
	setUps: lang.Set(`Before After BeforeEach AfterEach BeforeAll AfterAll BeforeClass AfterClass BeforeTest AfterTest Rule
		beforeEach afterEach beforeTest afterTest beforeSpec afterSpec`),
}

// Swift is Swift.
var Swift = &Language{
	name: "swift", extensions: lang.Set(".swift"),
	comments: []string{"//"}, blockComments: true, nestedComments: true, nameBytes: "$", special: (*scanner).swiftSpecial,
	quotes:   []quote{{mark: `"""`, hole: `\(`, long: true}, {mark: `"`, hole: `\(`}},
	lineEnds: true, annotation: "@",
	modifiers: lang.Set(`borrowing class consuming convenience distributed dynamic fileprivate final indirect infix internal isolated lazy mutating
		nonisolated nonmutating open optional override package postfix prefix private public required static unowned weak`),
	keywords: map[string]graph.Kind{
		"class": graph.Class, "actor": graph.Class, "struct": graph.Struct, "enum": graph.Enum, "protocol": graph.Interface,
		"extension": extension, "typealias": graph.Type, "associatedtype": graph.Type, "macro": graph.Macro,
		"func": graph.Function, "init": graph.Function, "deinit": graph.Function, "subscript": graph.Function,
		"let": graph.Variable, "var": graph.Variable, "case": enumCase,
	},
	unnamed: lang.Set("init deinit subscript"),
	tails:   map[string]graph.Kind{"async": graph.Function, "throws": graph.Function, "rethrows": graph.Function},
	imports: lang.Set("import"),
	tests:   lang.Set("Test"),
	setUps:  lang.Set("setUp tearDown setUpWithError tearDownWithError init deinit beforeEach afterEach"),
}

// Ruby is Ruby.
var Ruby = &Language{
	name: "ruby", extensions: lang.Set(".rb .rake"),
	comments: []string{"#"}, nameBytes: "@$", special: (*scanner).rubySpecial,
	quotes:   []quote{{mark: `"`, hole: "#{", long: true}, {mark: "`", hole: "#{", long: true}, {mark: "'", long: true}},
	lineEnds: true, capitalConstants: true, sectionModifiers: true,
	modifiers: lang.Set("private protected public module_function private_class_method memoize helper_method"),
	keywords:  map[string]graph.Kind{"class": graph.Class, "module": graph.Module, "def": graph.Function},
	definers: map[string]graph.Kind{
		"attr_reader": graph.Property, "attr_writer": graph.Property, "attr_accessor": graph.Property,
		"alias": graph.Member, "alias_method": graph.Member, "define_method": graph.Member,
	},
	requires: lang.Set("require require_relative"), roots: []string{"lib", "spec", "test"},
	setUps: lang.Set("setup teardown before after around let let! subject"),
}

// PHP is PHP.
var PHP = &Language{
	name: "php", extensions: lang.Set(".php"),
	comments: []string{"//", "#"}, blockComments: true, nameBytes: `$\`, special: (*scanner).phpSpecial,
	quotes:  []quote{{mark: `"`, hole: "{$", long: true}, {mark: "`", long: true}, {mark: "'", long: true}},
	anyCase: true, bareProperties: true, annotation: "#",
	modifiers: lang.Set("abstract final private protected public readonly static var"),
	keywords: map[string]graph.Kind{
		"class": graph.Class, "trait": graph.Class, "interface": graph.Interface, "enum": graph.Enum,
		"function": graph.Function, "const": graph.Constant, "case": enumCase,
	},
	definers:  map[string]graph.Kind{"define": graph.Constant},
	namespace: "namespace", imports: lang.Set("use"), requires: lang.Set("require require_once include include_once"), roots: []string{""},
	tests:  lang.Set("Test"),
	setUps: lang.Set("setUp tearDown setUpBeforeClass tearDownAfterClass Before After beforeEach afterEach beforeAll afterAll"),
}

// The functions with which RSpec, Pest, Kotest, Quick and their kin declare a test, and a group of tests.
var (
	testCalls  = lang.Set("it test specify scenario should example")
	suiteCalls = lang.Set("describe context feature shared_examples shared_examples_for shared_context")
)
