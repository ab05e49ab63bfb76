package paths

import (
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/check/internal/ref"
	"cortexbuild.local/cortexbuild/artefacts/check/internal/snapshot"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// inHome is a path through a macOS home folder. Under /home, it is as likely a container's.
	inHome = lazy.Compile(`/Users/([\w.-]+)/([\w./-]{1,300}\w)`)
	anyone = strings.Fields("you me user username name dev developer runner alice bob john jane")
)

// ExtractPersonal returns the paths that lead through their writer's home folder.
func ExtractPersonal(d *ref.Document) (found []ref.Reference) {
	for _, at := range inHome.FindAllStringSubmatchIndex(d.Text, -1) {
		if whole := d.Text[at[0]:at[1]]; !slices.Contains(anyone, strings.ToLower(d.Text[at[2]:at[3]])) {
			found = append(found, ref.Reference{Rule: "path", Subject: whole, Offset: at[0], Claim: personal{whole, d.Text[at[4]:at[5]]}})
		}
	}
	return found
}

// A personal path fails for everyone else, which matters if it is meant for a file of this repository.
type personal struct{ whole, below string }

// meant returns the end of the path that the repository has. The checkout's folder comes first, and one name may match by chance.
func (p personal) meant(s *snapshot.Snapshot) string {
	for _, tail, _ := strings.Cut(p.below, "/"); strings.Contains(tail, "/"); _, tail, _ = strings.Cut(tail, "/") {
		if s.Exists(tail) {
			return tail
		}
	}
	return ""
}

func (p personal) Resolve(s *snapshot.Snapshot) ref.Match {
	if p.meant(s) == "" {
		return ref.Match{}
	}
	return ref.Match{State: ref.Absent}
}

func (p personal) Explain(s *snapshot.Snapshot) ref.Fault {
	return ref.Fault{Message: p.whole + " is on one person's machine only", Suggestion: p.meant(s), Near: true}
}
