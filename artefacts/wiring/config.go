package wiring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// A place is where a configuration lies: name, inside dir.
type place struct{ dir, name, shown string }

func (h Host) locate(repo *artefacts.Repo, getenv func(string) string) (place, error) {
	if !h.PerUser() {
		file := h.FileIn(repo)
		return place{repo.Dir(), file, file}, nil
	}
	shown, err := desktopFile(runtime.GOOS, getenv)
	// Unlike a repository's links, the user's own may lead anywhere, such as to their dotfiles.
	real, linkErr := filepath.EvalSymlinks(shown)
	if linkErr != nil {
		real = shown
	}
	return place{filepath.Dir(real), filepath.Base(real), shown}, err
}

// FileIn returns the file that holds a repository's servers for the host.
func (h Host) FileIn(repo *artefacts.Repo) string {
	if h.Else != "" && repo.Exists(h.Else) && !repo.Exists(h.File) {
		return h.Else
	}
	return h.File
}

// Hidden returns the servers that a host misses, because it reads another of the repository's files instead.
func Hidden(repo *artefacts.Repo) (faults []*artefacts.Error) {
	for _, h := range Hosts {
		if !h.HidesElse || !repo.Exists(h.File) {
			continue
		}
		read, _ := h.load(repo, place{name: h.File}) // a file that cannot be parsed is reported where it is used
		hidden, _ := h.load(repo, place{name: h.Else})
		for _, n := range hidden.Servers().Members() {
			if read.Servers().Get(n.Key) == nil {
				cause := fmt.Sprintf("%s does not get the server %q, as it skips this file where %s exists", h.Title, n.Key, h.File)
				faults = append(faults, &artefacts.Error{Path: h.Else, Line: n.Line, Cause: cause, Remedy: "move the entry there"})
			}
		}
	}
	return faults
}

// A Config is one state of a host's file.
type Config struct {
	host   Host
	exists bool
	text   string     // with its own line ends, and no byte order mark
	tree   *data.Node // nil if the text holds no value
	saved  []byte     // the file as it was read, whose encoding is kept
}

func (h Host) load(repo *artefacts.Repo, at place) (c Config, err error) {
	if h.PerUser() {
		if _, err := os.Stat(at.dir); errors.Is(err, fs.ErrNotExist) {
			return Config{host: h}, nil
		}
		if repo, err = artefacts.Open(at.dir); err != nil {
			return c, err
		}
		defer repo.Close()
	}
	content, err := repo.ReadIfPresent(at.name)
	if err != nil {
		return c, err
	}
	return h.Decode(at.shown, content)
}

// Decode parses the content of the file called name. Nil stands for no file.
func (h Host) Decode(name string, content []byte) (Config, error) {
	c := Config{host: h, saved: content}
	if content == nil {
		return c, nil
	}
	if _, err := artefacts.Decode(name, content); err != nil {
		return c, err
	}
	c, err := c.with(artefacts.RawText(content))
	var syntax *data.SyntaxError
	if errors.As(err, &syntax) {
		err = &artefacts.Error{Path: name, Line: syntax.Line, Cause: syntax.Cause, Remedy: "correct that line, then run the command again"}
	}
	return c, err
}

// Bytes returns the file's content, in the encoding that it was read in; nil if there is no file.
func (c Config) Bytes() []byte {
	if !c.exists {
		return nil
	}
	return artefacts.EncodeRaw(c.text, c.saved)
}

// with returns the file as it would be with another text.
func (c Config) with(text string) (_ Config, err error) {
	c.exists, c.text, c.tree = true, text, nil
	if c.host.toml() {
		// The parser would drop each CR. A space in its place keeps the offsets true.
		text = strings.ReplaceAll(text, "\r\n", " \n")
		if before, _, found := strings.Cut(text, "\r"); found {
			return c, &data.SyntaxError{Line: 1 + strings.Count(before, "\n"), Cause: "a line ends in CR alone, where TOML needs LF or CRLF"}
		}
		c.tree, err = data.ParseTOML(text)
	} else if !c.host.script() && strings.Trim(data.StripJSON(text), " \t\r\n") != "" {
		c.tree, err = data.ParseJSON(text)
	}
	switch servers := c.Servers(); {
	case err != nil:
	case c.tree != nil && c.tree.Kind != data.Map:
		err = &data.SyntaxError{Line: c.tree.Line, Cause: "expected an object in { }"}
	case servers != nil && servers.Kind != data.Map:
		err = &data.SyntaxError{Line: servers.Line, Cause: c.host.Key + " must hold servers by name, as in { }"}
	}
	return c, err
}

// Servers returns the entries by name; nil if the file has no place for them.
func (c Config) Servers() *data.Node { return c.tree.Get(c.host.Key) }

// newline returns the line end that the file uses first.
func (c Config) newline() string {
	if line, _, ok := strings.Cut(c.text, "\n"); ok && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
