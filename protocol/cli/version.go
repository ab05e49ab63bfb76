package cli

import (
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
	details: `git_sha is "unknown" unless Go stamped the binary, as "go build" does in a clone.
It ends in "+dirty" if that clone had uncommitted changes.`,
	options:  []option{jsonOption},
	examples: []string{"cortexbuild version", "cortexbuild --version"},
	ungated:  true,
	run:      func(c *call) error { return json.NewEncoder(c.stdout).Encode(thisBuild()) },
}

// A build identifies the binary.
type build struct {
	Name             string   `json:"name"`
	ServerVersion    string   `json:"server_version"`
	ProtocolVersion  string   `json:"protocol_version"`
	ProtocolVersions []string `json:"protocol_versions"`
	GitSHA           string   `json:"git_sha"`
	GitModified      bool     `json:"git_modified"`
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
		GitSHA:           "unknown",
		GoVersion:        runtime.Version(),
		Platform:         runtime.GOOS + "/" + runtime.GOARCH,
		License:          "Apache-2.0",
	}
	b.Path, _ = os.Executable() // empty where the system cannot tell
	if info, ok := debug.ReadBuildInfo(); ok {
		b.stamp(info.Settings)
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
