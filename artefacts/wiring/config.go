package wiring

import (
	"errors"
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
		return place{repo.Dir(), h.File, h.File}, nil
	}
	shown, err := desktopFile(runtime.GOOS, getenv)
	// Unlike a repository's links, the user's own may lead anywhere, such as to their dotfiles.
	real, linkErr := filepath.EvalSymlinks(shown)
	if linkErr != nil {
		real = shown
	}
	return place{filepath.Dir(real), filepath.Base(real), shown}, err
}

// A config is one state of a host's file.
type config struct {
	host   Host
	exists bool
	text   string     // with its own line ends, and no byte order mark
	tree   *data.Node // nil if the text holds no value
	saved  []byte     // the file as it was read, whose encoding is kept
}

func (h Host) load(repo *artefacts.Repo, at place) (c config, err error) {
	if h.PerUser() {
		if _, err := os.Stat(at.dir); errors.Is(err, fs.ErrNotExist) {
			return config{host: h}, nil
		}
		if repo, err = artefacts.Open(at.dir); err != nil {
			return c, err
		}
		defer repo.Close()
	}
	content, err := repo.ReadFile(at.name)
	if errors.Is(err, fs.ErrNotExist) {
		return config{host: h}, nil
	} else if err != nil {
		return c, err
	}
	return h.decode(at.shown, content)
}

func (h Host) decode(name string, content []byte) (config, error) {
	c := config{host: h, saved: content}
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

func (c config) encode() []byte { return artefacts.EncodeRaw(c.text, c.saved) }

// with returns the file as it would be with another text.
func (c config) with(text string) (_ config, err error) {
	c.exists, c.text, c.tree = true, text, nil
	if c.host.toml() {
		// The parser would drop each CR. A space in its place keeps the offsets true.
		text = strings.ReplaceAll(text, "\r\n", " \n")
		if before, _, found := strings.Cut(text, "\r"); found {
			return c, &data.SyntaxError{Line: 1 + strings.Count(before, "\n"), Cause: "a line ends in CR alone, where TOML needs LF or CRLF"}
		}
		c.tree, err = data.ParseTOML(text)
	} else if strings.Trim(data.StripJSON(text), " \t\r\n") != "" {
		c.tree, err = data.ParseJSON(text)
	}
	switch servers := c.servers(); {
	case err != nil:
	case c.tree != nil && c.tree.Kind != data.Map:
		err = &data.SyntaxError{Line: c.tree.Line, Cause: "expected an object in { }"}
	case servers != nil && servers.Kind != data.Map:
		err = &data.SyntaxError{Line: servers.Line, Cause: c.host.Key + " must hold servers by name, as in { }"}
	}
	return c, err
}

func (c config) servers() *data.Node { return c.tree.Get(c.host.Key) }

// newline returns the line end that the file uses first.
func (c config) newline() string {
	if line, _, ok := strings.Cut(c.text, "\n"); ok && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// others returns all that the file says, apart from the server called name.
func (c config) others(name string) *data.Node {
	rest := &data.Node{Kind: data.Map}
	servers := &data.Node{Kind: data.Map, Key: c.host.Key}
	for _, n := range c.servers().Members() {
		if n.Key != name {
			servers.Items = append(servers.Items, n)
		}
	}
	// The last of a repeated key is the one that counts.
	rest.Items = append(append(rest.Items, c.tree.Members()...), servers)
	return rest
}
