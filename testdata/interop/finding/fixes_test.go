package finding

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// A fix is a real commit, and the steps by which a model that knew only its subject came to the code to edit.
type fix struct {
	repository, commit string
	symbols            []string // asked for after code_context
	search, read       []string // shell commands, in the other attempt
	file               string   // what those read parts of
	wanted             string   // code where the commit edits, which both ways must show
}

var fixes = []fix{
	{"gin-gonic/gin", "d9307dbcbbe7", nil,
		[]string{"rg -n SaveUploadedFile"}, []string{"sed -n 728,768p context.go"}, "context.go", "os.Chmod(dir, mode)"},
	{"Textualize/rich", "60b064a70a9d", nil,
		[]string{"rg -n split_graphemes"}, []string{"sed -n 161,231p rich/cells.py"}, "rich/cells.py", "index := index + 1, cell_length"},
	{"honojs/hono", "28a9c128912d", nil,
		[]string{"rg -n defaultMatch"}, []string{"sed -n 1,60p src/helper/accepts/accepts.ts"}, "src/helper/accepts/accepts.ts", "supports.includes(accept.type)"},
	{"jhy/jsoup", "598a895abe71", []string{"DocumentType.outerHtmlHead"},
		[]string{"rg -n -i systemId src/main", "rg -l DocumentType src/test"}, []string{"sed -n 85,115p src/main/java/org/jsoup/nodes/DocumentType.java"},
		"src/main/java/org/jsoup/nodes/DocumentType.java", ".append(attr(SystemId))"},
	{"BurntSushi/ripgrep", "de2567a4c76f", []string{"replace_with_captures_in_context"},
		[]string{"rg -n -i 'look-?around' crates/printer", "rg -n 'fn replace_with_captures_in_context' crates", "rg -l -e --replace tests"},
		[]string{"sed -n 50,110p crates/printer/src/util.rs", "rg -A 45 'fn replace_with_captures_in_context' crates/printer/src/util.rs"},
		"crates/printer/src/util.rs", "std::cmp::min(bytes.len(), range.end)"},
}

// TestFixes counts the bytes that five fixes cost with the code tools, and with ripgrep and reads.
func TestFixes(t *testing.T) {
	clones(t)
	var finding, impact, searching, parts, whole int
	for _, f := range fixes {
		c := newCheckout(t, f.repository)
		c.goTo(f.commit + "^")
		subject := strings.TrimSpace(c.git("log", "-1", "--format=%s", f.commit))
		found := c.ask("code_context", map[string]any{"task": subject}).text
		for _, symbol := range f.symbols {
			found += c.ask("code_symbols_get", map[string]any{"symbol_id": symbol}).text
		}
		searched, read, file := c.shell(f.search...), c.shell(f.read...), c.shell("cat "+f.file)
		c.applySources(commit{id: f.commit})
		checked := c.ask("code_change_impact", map[string]any{}).text
		if slices.ContainsFunc([]string{found, read, c.git("diff", "HEAD")}, func(text string) bool { return !strings.Contains(text, f.wanted) }) {
			t.Errorf("%s: both ways, and the commit, must have %q", f.repository, f.wanted)
		}
		t.Logf("%s: tools %d + impact %d; ripgrep %d + reads %d, or + the whole file %d", path.Base(f.repository), len(found), len(checked), len(searched), len(read), len(file))
		finding, impact, searching, parts, whole = finding+len(found), impact+len(checked), searching+len(searched), parts+len(read), whole+len(file)
	}
	t.Logf("in all: tools %d + impact %d; ripgrep %d + reads %d, or + the whole files %d", finding, impact, searching, parts, whole)
}

func (c *checkout) shell(lines ...string) string {
	cmd := exec.Command("sh", "-ec", strings.Join(lines, "\n"))
	cmd.Dir = c.dir
	out, err := cmd.Output()
	if err != nil {
		c.t.Fatalf("%q: %v", lines, err)
	}
	return string(out)
}
