package servers

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/instructions"
	"cortexbuild.local/cortexbuild/artefacts/wiring"
)

// A Config is one file in which hosts find their servers.
type Config struct {
	wiring.Host
	Path    string
	Readers []string // the hosts that get their servers from it

	block string // the key under which a server has settings for this file alone
}

// All is every file of a repository that may hold servers, as its first program reads it.
var All = func() (all []Config) {
	for _, h := range hosts.All {
		for _, m := range h.MCP {
			for _, path := range []string{m.File, m.Else} {
				if path != "" && !slices.ContainsFunc(all, func(c Config) bool { return c.Path == path }) {
					all = append(all, Config{Host: wiring.Host{MCP: m}, Path: path, Readers: []string{h.Name}, block: m.Name})
				}
			}
		}
	}
	return all
}()

var blockNames = func() (names []string) {
	for _, c := range All {
		names = append(names, c.block)
	}
	return slices.Compact(names)
}()

// At returns the config at a path.
func At(path string) (Config, bool) {
	i := slices.IndexFunc(All, func(c Config) bool { return c.Path == path })
	if i < 0 {
		return Config{}, false
	}
	return All[i], true
}

// For returns the files that give some hosts their servers. One that several read is there once, whatever its names.
func For(repo *artefacts.Repo, names []string) (configs []Config) {
	for _, h := range hosts.All {
		for _, m := range h.MCP {
			if m.File == "" || !slices.Contains(names, h.Name) {
				continue
			}
			c, _ := At(wiring.Host{MCP: m}.FileIn(repo))
			real, _ := instructions.RealPath(repo, c.Path)
			same := func(other Config) bool {
				otherReal, _ := instructions.RealPath(repo, other.Path)
				return other.Path == m.File || otherReal == real && other.Key == m.Key
			}
			if i := slices.IndexFunc(configs, same); i >= 0 {
				configs[i].Readers = append(configs[i].Readers, h.Name)
				continue
			}
			c.MCP, c.Readers = m, []string{h.Name}
			configs = append(configs, c)
		}
	}
	return configs
}

// Load parses the file, which need not exist.
func (c Config) Load(repo *artefacts.Repo) (wiring.Config, error) {
	real, err := instructions.RealPath(repo, c.Path)
	if err != nil {
		return wiring.Config{}, err
	}
	content, err := repo.ReadIfPresent(real)
	if err != nil {
		return wiring.Config{}, err
	}
	return c.Decode(c.Path, content)
}

// NameOf returns the name that a server has in the file.
func (c Config) NameOf(s Server) string {
	if c.Entry.NoSpaces {
		return dashed(s.Name)
	}
	return s.Name
}
