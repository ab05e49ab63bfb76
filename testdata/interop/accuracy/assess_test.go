package accuracy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const topProposals = 5

// An assessment is what the test reads of "assess --json".
type assessment struct {
	Conformance struct {
		Dimensions []struct{ Checks []struct{ ID, Status string } }
	}
	Gaps struct {
		Gaps []struct {
			ID, Kind string
			Evidence []struct {
				Path string
				Line int
			}
		}
	} `json:"context_gaps"`
	Proposals    struct{ Proposals []struct{ ID string } }
	Remediations struct {
		Plans []struct {
			ID    string
			Files []struct{ Diff string }
		}
	}
}

// A claim is one thing that assess says. Its name holds no text of the repository.
type claim struct{ kind, name string }

func (a assessment) claims() (all []claim) {
	for _, d := range a.Conformance.Dimensions {
		for _, c := range d.Checks {
			if c.Status == "fail" {
				all = append(all, claim{"check", c.ID})
			}
		}
	}
	for _, g := range a.Gaps.Gaps {
		if g.Kind == "untrue" {
			g.ID = fmt.Sprintf("%s:%d", g.Evidence[0].Path, g.Evidence[0].Line)
		}
		all = append(all, claim{"gap", strings.ReplaceAll(g.ID, " ", "%20")})
	}
	for _, p := range a.Proposals.Proposals[:min(topProposals, len(a.Proposals.Proposals))] {
		all = append(all, claim{"proposal", p.ID})
	}
	// A plan that writes something else has to be judged again.
	for _, p := range a.Remediations.Plans {
		all = append(all, claim{"plan", fmt.Sprintf("%s@%.4x", p.ID, sha256.Sum256(fmt.Append(nil, p.Files)))})
	}
	return all
}

// A judged repository has a verdict on each claim.
type judged struct {
	repository
	verdicts map[claim]string
}

func loadVerdicts(t *testing.T, part string) (all []judged) {
	name := "assess-" + part + ".txt"
	text, err := os.ReadFile(name)
	must(t, err)
	for i, line := range strings.Split(string(text), "\n") {
		words := strings.Fields(line)
		switch {
		case len(words) == 0 || words[0] == "#":
		case len(words) == 3 && words[0] == "repository":
			all = append(all, judged{repository{name: words[1], commit: words[2]}, map[claim]string{}})
		case len(words) < 3 || len(all) == 0 || words[0] != right && words[0] != wrong:
			t.Fatalf(`%s:%d: want "repository NAME COMMIT", and below it "real|wrong KIND NAME..."`, name, i+1)
		default:
			for _, name := range words[2:] {
				all[len(all)-1].verdicts[claim{words[1], name}] = words[0]
			}
		}
	}
	return all
}

// assess leaves the clone as it was.
func (s setup) assess(t *testing.T, dir string) (a assessment) {
	defer git(t, dir, "clean", "-dfq", filepath.Join(dir, ".cortexbuild"))
	out, err := exec.CommandContext(t.Context(), s.binary, "assess", "--json", "--repo-root", dir).Output()
	must(t, err)
	must(t, json.Unmarshal(out, &a))
	return a
}

// TestAssess scores every failed check, gap, top proposal and plan against assess-PART.txt. A claim is real if it
// is true of the repository, and a plan if it writes nothing that would mislead. One with no verdict is not real.
func TestAssess(t *testing.T) {
	s := setUp(t)
	real, total := map[string]int{}, map[string]int{}
	for _, r := range loadVerdicts(t, cmp.Or(os.Getenv("CORTEXBUILD_PART"), "development")) {
		for _, c := range s.assess(t, s.clone(t, r.repository)).claims() {
			total[c.kind]++
			total["all"]++
			if r.verdicts[c] == right {
				real[c.kind]++
				real["all"]++
			} else {
				t.Logf("%s: %s %s %s", r.name, cmp.Or(r.verdicts[c], "unjudged"), c.kind, c.name)
			}
		}
	}
	for _, kind := range []string{"check", "gap", "proposal", "plan", "all"} {
		t.Logf("%-8s %d of %d are real", kind, real[kind], total[kind])
	}
	if 100*real["all"] < 95*total["all"] || real["plan"] < total["plan"] {
		t.Error("want 95% of the claims to be real, and every plan")
	}
}
