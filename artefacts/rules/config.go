package rules

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
	"cortexbuild.local/cortexbuild/artefacts/internal/glob"
)

// configuredHosts returns the hosts of a source that names none.
func configuredHosts(config artefacts.Config) ([]string, error) {
	if len(config.Hosts) == 0 {
		return hosts.Defaults(), nil
	}
	ids, err := hosts.Parse(config.Hosts)
	if err != nil {
		return nil, &artefacts.Error{Path: artefacts.ConfigPath, Cause: `"hosts" names an ` + err.Error(), Remedy: "correct or remove it"}
	}
	return ids, nil
}

// unmanaged reports whether the config keeps us from a file.
func (p *plan) unmanaged(name string) bool { return namedBy(p.config.Unmanaged, name) }

// namedBy reports whether one of the patterns names a file, or a folder above it.
func namedBy(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(path.Clean(strings.ReplaceAll(pattern, `\`, "/")), "/")
		return glob.Match(pattern, name) || glob.Match(pattern+"/**", name)
	})
}

// saveConfig plans a new config, or changes only the lists that differ in one that people have edited.
func (im *Import) saveConfig(was, config artefacts.Config) error {
	repo := im.survey.repo
	if !repo.Initialised() {
		config.Format = 1
		im.put(artefacts.ConfigPath, nil, artefacts.EncodeJSON(config), false)
		return nil
	}
	raw, err := repo.ReadFile(artefacts.ConfigPath)
	if err != nil {
		return err
	}
	old, err := artefacts.Decode(artefacts.ConfigPath, raw)
	if err != nil {
		return err
	}
	text := old
	for _, list := range []struct {
		key      string
		was, now []string
	}{{"hosts", was.Hosts, config.Hosts}, {"personas", was.Personas, config.Personas}} {
		if slices.Equal(union(list.was), union(list.now)) {
			continue
		}
		value, _ := json.Marshal(list.now) // strings always encode
		text = setKey(text, list.key, string(value))
	}
	if config.Arrange != was.Arrange {
		text = Arranged(text)
	}
	if text != old {
		im.put(artefacts.ConfigPath, raw, artefacts.EncodeLike(text, raw), false)
	}
	return nil
}

// Arranged returns the text of a config with "arrange" set, and every other byte as it was.
func Arranged(config string) string { return setKey(config, "arrange", "true") }

// setKey gives a top-level key of a JSON object a value. Text that is no object stays as it is.
func setKey(text, key, value string) string {
	root, err := data.ParseJSON(text)
	if err != nil || root == nil || root.Kind != data.Map {
		return text
	}
	if member := root.Get(key); member != nil {
		return text[:member.Start] + value + text[member.End:]
	}
	if n := len(root.Items); n > 0 {
		end := root.Items[n-1].End
		return fmt.Sprintf("%s,\n  %q: %s%s", text[:end], key, value, text[end:])
	}
	return fmt.Sprintf("%s\n  %q: %s\n%s", text[:root.Start+1], key, value, text[root.Start+1:])
}
