package check

import (
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/internal/markdown"
)

// mill adds to the orchard folders whose names few projects have.
var mill = "-- " + strings.Join(strings.Fields(`mill/press/screw.go mill/press/basket.go mill/press/tray.go mill/vat/yeast.go
	mill/cellar/barrel.go mill/bottling/cork.go mill/Makefile`), " --\n-- ") + " --\n"

// millTree is a listing, all of which is found, that ends inside mill/press/.
const millTree = "mill/\n├── vat/\n├── cellar/\n├── bottling/\n├── press/\n│   ├── screw.go\n│   ├── basket.go\n"

func fenced(text string) string { return "```\n" + text + "\n```" }

func TestListingNotations(t *testing.T) {
	wantInFile(t, "AGENTS.md", mill, []textCase{
		{fenced(millTree + "│   └── tray.go, lever.go  # parts"), "error path lever.go"},
		{fenced(millTree + "│   └── tray.go / lever.go"), "error path lever.go"},
		{fenced(millTree + "│   └── tray.go wraps Lever.js"), ""},
		{fenced(millTree + "└── vat/foam.go"), "error path vat/foam.go"},
		{fenced(millTree + "└── mill/vat/yeast.go"), ""},
		{fenced(millTree + "├── Makefile\n└── kiln   # drying"), "warning path kiln"},
		{fenced(millTree + "└── Old Kiln/"), "warning path Old Kiln/"},
		{fenced(millTree + "│   ├── tray.*\n│   └── lever.*"), "warning path lever.*"},
		{fenced(millTree + "│   └── *.spec.go"), ""},
		{fenced(millTree + "└── vat/  # yeast.go, foam.go and Chart.js"), "warning path foam.go"},
		{fenced("mill\n  press  # juice\n  vat\n  kiln\n  cellar"), "warning path kiln"},
		{fenced("mill/\n|-- vat/\n|-- cellar/\n|-- press/\n`-- kiln/"), "error path kiln/"},
		{"```yaml\n" + millTree + "└── kiln/\n```", "error path kiln/"},
		{fenced("| mill/vat/ |\n| mill/press/ |\n| mill/kiln/ |"), ""},
		{fenced("mill/vat/\n  |\n  v\nmill/cellar/\n  |\n  Shipping"), ""},
	})
}

func TestListingsThatAreMostlyStale(t *testing.T) {
	wantInFile(t, "AGENTS.md", mill, []textCase{
		{fenced("mill/\n├── vat/\n├── kiln/\n├── dock/\n└── yard/"), "warning path kiln/; warning path dock/; warning path yard/"},
		{fenced("mill/\n└── kiln/"), "warning path kiln/"},
		{fenced("mill/vat/foam.go  # skimming"), "warning path mill/vat/foam.go"},
		{"## Layout\n" + fenced("lib/\n├── kiln/\n└── dock/"), "warning path lib/"},
		{"## Layout\n" + fenced("brewery/\n├── kiln/\n└── dock/"), ""},
		{fenced("src/juicer/\n├── screw.go\n├── basket.go\n└── tray.go"), "warning path src/juicer/"},
		{fenced("work/main/\n├── main.go\n├── tools/\n├── tasks/\n├── mill/\n├── docs/\n└── kiln/\n(and more)"), "error path kiln/"},
		{fenced("├── mill/vat   Brewing\n└── mill/kiln  Drying"), "warning path mill/kiln"},
		{"Batches are saved by these:\n" + fenced("mill/press/\n├── screw.go\n└── lever.go"), "warning path lever.go"},
		{fenced("press/\n├── screw.go\n├── basket.go\n└── tray.go"), ""},
	})
}

func TestListingsThatClaimLess(t *testing.T) {
	wantInFile(t, "AGENTS.md", mill, []textCase{
		{"## Recommended layout\n" + fenced(millTree+"└── kiln/"), ""},
		{"## Routes\n" + fenced("/mill/\n├── vat/\n└── kiln/"), ""},
		{fenced("project/\n├── README.md\n├── src/\n└── notes.md"), ""},
		{fenced("~/.press/\n├── README.md\n├── docs/\n└── keys/"), ""},
		{fenced(millTree + "├── kiln/  # a submodule\n└── dock/  # if shipping is on"), ""},
		{fenced(millTree + "├── uploads/\n└── yield.csv"), "warning path uploads/; warning path yield.csv"},
		{fenced(millTree + "└── docs/"), "warning path docs/"},
	})
}

func TestListingsInASkill(t *testing.T) {
	wantInFile(t, ".claude/skills/pick/SKILL.md", mill, []textCase{
		{fenced(millTree + "└── kiln/"), "error path kiln/"},
		{fenced("mill/vat/yeast.go\nmill/press/tray.go\nmill/vat/foam.go"), "warning path mill/vat/foam.go"},
		{fenced("pick/\n├── SKILL.md\n└── references/\n    ├── ripeness.md\n    └── weather.md"), "warning path weather.md"},
		{fenced("pick/\n├── SKILL.md\n└── scripts/"), "warning path scripts/"},
		{"## Layout\n" + fenced("src/\n├── api/\n├── models/\n└── views/"), ""},
	})
}

func FuzzListing(f *testing.F) {
	for _, seed := range []string{millTree + "└── a.go, b.go  # c.go", "A (b/)\n  ,\n* `x/`: y", ":\n  `"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = fenced(text)
		for _, b := range markdown.Blocks(text) {
			for i, e := range parseListing(b) {
				if e.parent >= i || !strings.HasPrefix(text[e.offset:], e.text) || !strings.HasPrefix(text[e.note.offset:], e.note.text) {
					t.Errorf("entry %d is misplaced: %+v", i, e)
				}
			}
		}
	})
}
