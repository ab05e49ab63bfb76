package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A folder holds files by slash path.
type folder map[string][]byte

func (f folder) names() []string { return slices.Sorted(maps.Keys(f)) }

// zip stores no times or modes, and no entries for folders, which would change the module's hash.
func (f folder) zip(prefix string) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range f.names() {
		w, err := archive.Create(prefix + name)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(f[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// checksums is in the format that "sha256sum -c" reads.
func (f folder) checksums() (text []byte) {
	for _, name := range f.names() {
		text = fmt.Appendf(text, "%x  %s\n", sha256.Sum256(f[name]), name)
	}
	return text
}

// missingFrom lists the files that dir lacks. One that is there with other bytes is an error.
func (f folder) missingFrom(dir string) (names []string, err error) {
	for _, name := range f.names() {
		target := filepath.Join(dir, name)
		switch old, err := os.ReadFile(target); {
		case errors.Is(err, fs.ErrNotExist):
			names = append(names, name)
		case err != nil:
			return nil, err
		case !bytes.Equal(old, f[name]):
			return nil, fmt.Errorf("%s is there already with other content, so nothing was written; move it away, or name another folder", target)
		}
	}
	return names, nil
}

// write adds the files to dir, and replaces none.
func (f folder) write(dir string) error {
	names, err := f.missingFrom(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		mode := fs.FileMode(0o666)
		if strings.HasPrefix(name, "cortexbuild") {
			mode = 0o777
		}
		if err := create(filepath.Join(dir, name), f[name], mode); err != nil {
			return err
		}
	}
	return nil
}

func create(name string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(name) // half a file would stop the next try
	}
	return err
}
