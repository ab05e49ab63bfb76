//go:build !offline

package connector

import (
	"strconv"
	"strings"
	"testing"
)

func TestEveryPartOfAnArtifactCountsTowardsTheLimit(t *testing.T) {
	long := strings.Repeat("x", maxArtifactBytes/3)
	for name, nth := range map[string]func(id string) artifact{
		"names":              func(id string) artifact { return artifact{ID: id, Name: long} },
		"ids":                func(id string) artifact { return artifact{ID: long + id} },
		"names with text":    func(id string) artifact { return artifact{ID: id, Name: long, Text: long} },
		"files without text": func(id string) artifact { return artifact{ID: id, Files: make([]file, 5000)} },
	} {
		var kept task
		for i := range maxArtifacts {
			kept.keep(nth(strconv.Itoa(i)))
		}
		held := 0
		for _, a := range kept.artifacts {
			held += len(a.ID) + len(a.Name) + len(a.Text) + partBytes*len(a.Files)
		}
		if held > maxArtifactBytes || len(kept.artifacts) != maxArtifacts {
			t.Errorf("%s: %d bytes are held in %d artifacts", name, held, len(kept.artifacts))
		}
	}
}
