package history

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"io"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	maxObject = 8 << 20 // the largest commit, tree or file, in bytes
	maxCache  = 8 << 20 // bytes of unpacked objects kept as bases for deltas
	maxPacks  = 128     // git repacks by itself at 50
)

// An object with no kind is one that could not be read.
type object struct {
	kind string // "commit", "tree" or "blob"
	data []byte
}

// store reads objects by their raw ids, until its allowance is spent.
type store struct {
	repo      *artefacts.Repo
	allowance int
	packs     []*pack
	cache     map[place]object
	cached    int // bytes in cache
	input     *bufio.Reader
	zlib      io.ReadCloser
}

func openStore(repo *artefacts.Repo) *store {
	s := &store{repo: repo, cache: map[place]object{}, input: bufio.NewReaderSize(nil, 1024)}
	const folder = ".git/objects/pack/"
	entries, _ := repo.ReadDir(folder) // without it, every object is loose
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".idx"); ok && len(s.packs) < maxPacks {
			if p := openPack(repo, folder+name); p != nil {
				s.packs = append(s.packs, p)
			}
		}
	}
	return s
}

// Close releases the packs.
func (s *store) Close() {
	for _, p := range s.packs {
		p.index.Close()
		p.data.Close()
	}
}

// spend reports whether the allowance covered the cost.
func (s *store) spend(cost int) bool {
	s.allowance -= cost
	return s.allowance >= 0
}

// read returns an object. depth counts the deltas that wait for it.
func (s *store) read(id string, depth int) object {
	for i, p := range s.packs {
		if !s.spend(searchCost) {
			return object{}
		}
		if offset, ok := p.find(id); ok {
			s.packs[0], s.packs[i] = p, s.packs[0] // the next object is likely to be there too
			return s.unpack(place{p, offset}, len(id), depth)
		}
	}
	return s.loose(id)
}

func (s *store) loose(id string) object {
	if !s.spend(openCost) {
		return object{}
	}
	name := hex.EncodeToString([]byte(id))
	f, size, err := s.repo.OpenRegular(".git/objects/" + name[:2] + "/" + name[2:])
	if err != nil {
		return object{}
	}
	defer f.Close()
	s.input.Reset(io.LimitReader(f, size))
	if size > maxObject || !s.spend(int(size)) || !s.startInflating() {
		return object{}
	}
	content, err := io.ReadAll(io.LimitReader(s.zlib, maxObject+1))
	if !s.spend(len(content)) || err != nil || len(content) > maxObject {
		return object{}
	}
	header, data, _ := bytes.Cut(content, []byte{0})
	kind, _, _ := strings.Cut(string(header), " ")
	return object{kind, data}
}

// startInflating points s.zlib at s.input. A new reader would cost 40 KB.
func (s *store) startInflating() bool {
	if !s.spend(inflateCost) {
		return false
	}
	if s.zlib != nil {
		return s.zlib.(zlib.Resetter).Reset(s.input, nil) == nil
	}
	var err error
	s.zlib, err = zlib.NewReader(s.input)
	return err == nil
}

// remember empties a full cache: the bases in use are soon back in it.
func (s *store) remember(at place, o object) {
	if s.cached += len(o.data); s.cached > maxCache {
		clear(s.cache)
		s.cached = len(o.data)
	}
	s.cache[at] = o
}
