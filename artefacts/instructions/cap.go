package instructions

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/hosts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// An Overflow is more always-on text than a host reads when it starts in Dir.
type Overflow struct {
	Dir   string
	Files []string // from the root down to Dir
	Bytes int
	Lost  artefacts.Evidence // the first line past the cap
}

// Overflows returns the folders, of those that have one of a host's always-on files, where its cap cuts text off.
func (r *Reader) Overflows(h *hosts.Host, files []File) []Overflow {
	limit := r.cap(h.Always.Cap)
	if limit == 0 {
		return nil
	}
	dirs := map[string]bool{}
	for _, f := range files {
		if f.Host == h.Name && f.Kind == Always {
			dirs[path.Dir(f.Path)] = true
		}
	}
	var all []Overflow
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		s, o := r.start(h, Question{From: dir}), Overflow{Dir: dir}
		for _, l := range s.loaded {
			o.Files, o.Bytes = append(o.Files, l.Path), o.Bytes+l.Bytes
		}
		if dropped := s.cutOff(limit); len(dropped) > 0 {
			o.Lost = artefacts.Evidence{Path: dropped[0].Path, Line: dropped[0].Line}
			all = append(all, o)
		}
	}
	return all
}

// cap returns the size that the repository sets, or else the host's own.
func (r *Reader) cap(c hosts.Cap) int {
	if n, _ := strconv.Atoi(strings.ReplaceAll(r.setting(c.Setting).String(), "_", "")); n > 0 {
		return n
	}
	return c.Bytes
}

// setting returns a setting's value; nil if it is not set, or its file is faulty.
func (r *Reader) setting(s hosts.Setting) *data.Node {
	if s.File == "" {
		return nil
	}
	parse := data.ParseJSON
	if path.Ext(s.File) == ".toml" {
		parse = data.ParseTOML
	}
	settings, _ := parse(r.Text(s.File))
	return settings.Get(strings.Split(s.Key, ".")...)
}

// foldersTo returns the root, and each folder from there down to dir.
func foldersTo(dir string) []string {
	if dir == path.Dir(dir) {
		return []string{"."}
	}
	return append(foldersTo(path.Dir(dir)), dir)
}
