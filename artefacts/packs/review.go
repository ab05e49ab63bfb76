package packs

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/internal/filekind"
	"cortexbuild.local/cortexbuild/artefacts/internal/lazy"
)

var (
	// startKey is a key of front matter under which a host finds programs to start.
	startKey = lazy.Compile(`(?m)^[\s\["']*(hooks|mcp[-_]?[sS]ervers)\b`)
	// skillCommand is a command that a skill has its host run, or allows without asking.
	skillCommand = lazy.Compile("(?m)^allowed-tools:|(^|\\s)!`|^```!")
)

// StartsPrograms reports whether a host's front matter declares hooks or servers.
func StartsPrograms(matter string) bool { return startKey.MatchString(matter) }

// Runs reports whether a file of a pack is a script, or names a command that a host would run.
func (o *Offer) Runs(name string) bool {
	content := o.Contents[name]
	switch {
	case content == nil:
		return false
	case strings.EqualFold(path.Ext(name), ".md"):
		return startKey().Match(content) || skillCommand().Match(content)
	case name == serversFile, slices.Contains(o.Executable, name), bytes.HasPrefix(content, []byte("#!")):
		return true
	}
	return strings.Contains(name, "/scripts/") || filekind.IsSource(name) || filekind.IsScript(name) || filekind.IsBuild(name)
}
