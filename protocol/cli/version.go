package cli

import (
	"cmp"
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/protocol"
)

var versionCommand = &command{
	name:    "version",
	summary: "Print the version as one line of JSON",
	details: `git_sha is the commit of a release binary, or of the clone that it was built in,
with "+dirty" if that had uncommitted changes. An install from a module proxy has
no commit, so git_sha is "unknown"; there, and in a release binary, module_sum is
the h1: hash of the source.`,
	options:  []option{jsonOption},
	examples: []string{"cortexbuild version", "cortexbuild --version"},
	ungated:  true,
	run:      func(c *call) error { return json.NewEncoder(c.stdout).Encode(thisBuild()) },
}

// releaseCommit is set by the linker. A release is built from the module's zip, where Go finds no commit to record.
var releaseCommit string

// A build identifies the binary.
type build struct {
	Name             string   `json:"name"`
	ServerVersion    string   `json:"server_version"`
	ProtocolVersion  string   `json:"protocol_version"`
	ProtocolVersions []string `json:"protocol_versions"`
	GitSHA           string   `json:"git_sha"`
	GitModified      bool     `json:"git_modified"`
	ModuleVersion    string   `json:"module_version,omitempty"`
	ModuleSum        string   `json:"module_sum,omitempty"`
	GoVersion        string   `json:"go_version"`
	Platform         string   `json:"platform"`
	License          string   `json:"license"`
	Path             string   `json:"path"`
}

func thisBuild() build {
	b := build{
		Name:             "cortexbuild",
		ServerVersion:    artefacts.Version,
		ProtocolVersion:  protocol.DefaultRevision,
		ProtocolVersions: protocol.Revisions(),
		GitSHA:           cmp.Or(releaseCommit, "unknown"),
		GoVersion:        runtime.Version(),
		Platform:         runtime.GOOS + "/" + runtime.GOARCH,
		License:          "Apache-2.0",
	}
	b.Path, _ = os.Executable() // empty where the system cannot tell
	if info, ok := debug.ReadBuildInfo(); ok {
		b.stamp(info.Settings)
		if info.Main.Version != "(devel)" {
			b.ModuleVersion, b.ModuleSum = info.Main.Version, info.Main.Sum
		}
	}
	return b
}

func (b *build) stamp(settings []debug.BuildSetting) {
	for _, setting := range settings {
		switch setting.Key {
		case "vcs.revision":
			b.GitSHA = setting.Value
		case "vcs.modified":
			b.GitModified = setting.Value == "true"
		}
	}
	if b.GitModified {
		b.GitSHA += "+dirty"
	}
}
