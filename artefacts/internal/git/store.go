package git

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	maxObjectBytes = 64 << 20
	maxPacks       = 2048 // git repacks by itself at 50
	maxAlternates  = 32
)

// An object's kind is numbered as in a pack.
type kind int

const (
	commitKind kind = 1 + iota
	treeKind
	blobKind
	tagKind
)

var kindNames = []string{commitKind: "commit", treeKind: "tree", blobKind: "blob", tagKind: "tag"}

type object struct {
	kind kind
	data string
}

var errNoObject = errors.New("no such object")

// A store reads objects by id. It opens nothing before the first is asked for.
type store struct {
	home   folder // the clone's own objects
	idSize int
	work   atomic.Int64 // bytes unpacked so far; see budget

	mu      sync.Mutex // guards the rest
	folders []folder   // home, then its alternates
	packs   []*pack
	unread  error // why the last scan had to leave something out
	pages   cache[place, string]
	bases   cache[place, object]
	zlib    io.ReadCloser
	output  bytes.Buffer
}

// Close releases the packs that reading objects has opened.
func (r *Repo) Close() {
	s := &r.objects
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.packs {
		p.index.Close()
		p.data.Close()
	}
	s.folders, s.packs = nil, nil
}

// object reads an object, and says why if it is not there.
func (r *Repo) object(id ID) (object, error) {
	o, err := r.objects.read(id)
	if errors.Is(err, errNoObject) {
		err = errDamaged
		if r.isPartial() {
			err = ErrPartial
		}
		return o, fmt.Errorf("object %s is missing: %w", id, err)
	}
	if err != nil {
		return o, fmt.Errorf("object %s: %w", id, err)
	}
	return o, nil
}

func (r *Repo) content(id ID, want kind) (string, error) {
	o, err := r.object(id)
	if err == nil && o.kind != want {
		return "", fmt.Errorf("object %s is a %s, not a %s", id, kindNames[o.kind], kindNames[want])
	}
	return o.data, err
}

func (r *Repo) isPartial() bool {
	return slices.ContainsFunc(r.format, func(s setting) bool {
		return s.key == "extensions.partialclone" || isRemoteKey(s.key, "promisor") && isTrue(s.value)
	})
}

func (s *store) read(id ID) (object, error) {
	if len(id) != s.idSize {
		return object{}, errors.New("not an id of this clone")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	o, err := s.find(id)
	if errors.Is(err, errNoObject) {
		s.scan() // this is the first read, or git has fetched or repacked since
		o, err = s.find(id)
	}
	if errors.Is(err, errNoObject) {
		s.home.watch(s.home.join("pack"))
		return o, cmp.Or(s.unread, err)
	}
	return o, err
}

func (s *store) find(id ID) (object, error) {
	for i, p := range s.packs {
		if offset, ok := p.find(id); ok {
			s.packs[0], s.packs[i] = p, s.packs[0] // the next object is likely to be there too
			return s.unpack(p, offset)
		}
	}
	name := id.String()
	for _, d := range s.folders {
		d.watch = func(string) {} // an object never changes
		data, _, err := d.read(name[:2]+"/"+name[2:], maxObjectBytes)
		if err == nil {
			return s.parseLoose(data)
		}
		if !absent(err) {
			return object{}, err
		}
	}
	return object{}, errNoObject
}

// scan finds the alternates, and opens the packs that are new.
func (s *store) scan() {
	s.folders, s.unread = []folder{s.home.follow(".")}, nil
	opened := map[string]bool{}
	for _, p := range s.packs {
		opened[p.path] = true
	}
	for i := 0; i < len(s.folders); i++ {
		d := s.folders[i]
		files, err := d.list("pack")
		s.unread = cmp.Or(s.unread, err, s.addAlternates(d))
		for _, file := range files {
			name, isIndex := strings.CutSuffix("pack/"+file.Name(), ".idx")
			if isIndex && !opened[d.join(name)] {
				s.unread = cmp.Or(s.unread, s.addPack(d, name))
			}
		}
	}
}

func (s *store) addAlternates(d folder) error {
	text, err := d.text("info/alternates", maxTextBytes)
	listed := 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		if unquoted, err := strconv.Unquote(line); err == nil {
			line = unquoted
		}
		listed++
		if max(listed, len(s.folders)) > maxAlternates {
			return fmt.Errorf("%s: %w: over %d alternates", d.path, ErrTooLarge, maxAlternates)
		}
		other := d.follow(line)
		if !slices.ContainsFunc(s.folders, func(known folder) bool { return known.path == other.path }) {
			s.folders = append(s.folders, other)
		}
	}
	return err
}

func (s *store) addPack(d folder, name string) error {
	if len(s.packs) >= maxPacks {
		return fmt.Errorf(`%s: %w: over %d packs; run "git gc"`, d.path, ErrTooLarge, maxPacks)
	}
	p, err := s.openPack(d, name)
	if absent(err) {
		return nil // git is writing or removing it
	}
	if err == nil {
		s.packs = append(s.packs, p)
	}
	return err
}

func (s *store) parseLoose(compressed string) (object, error) {
	const maxHeader = 32
	content, err := s.inflate(strings.NewReader(compressed), maxObjectBytes+maxHeader)
	if err != nil {
		return object{}, err
	}
	c := cursor{rest: content}
	k, size := kind(slices.Index(kindNames, c.until(' '))), c.until(0)
	if k < commitKind || size != strconv.Itoa(len(c.rest)) {
		return object{}, errDamaged
	}
	return object{k, c.rest}, nil
}

// inflate reuses one zlib reader, since a new one costs 40 KB. The input must be an io.ByteReader too, or zlib adds a buffer.
func (s *store) inflate(input io.Reader, limit int) (data string, err error) {
	const startCost = 2048 // a stream takes about as long to start as so many bytes to copy
	if s.zlib == nil {
		s.zlib, err = zlib.NewReader(input)
	} else {
		err = s.zlib.(zlib.Resetter).Reset(input, nil)
	}
	if err != nil {
		return "", errDamaged
	}
	s.output.Reset()
	_, err = s.output.ReadFrom(io.LimitReader(s.zlib, int64(limit)+1))
	s.work.Add(int64(startCost + s.output.Len()))
	switch {
	case err != nil:
		return "", errDamaged
	case s.output.Len() > limit:
		return "", ErrTooLarge
	}
	return s.output.String(), nil
}

// withPrefix returns the ids that begin with two or more hex digits.
func (s *store) withPrefix(digits string) (ids []ID, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scan()
	lowest, _ := parseID(digits+strings.Repeat("0", 2*s.idSize-len(digits)), s.idSize)
	for _, p := range s.packs {
		for i := p.search(lowest); i < p.count && strings.HasPrefix(p.id(i).String(), digits); i++ {
			ids = append(ids, p.id(i))
		}
	}
	for _, d := range s.folders {
		files, err := d.list(digits[:2])
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name := digits[:2] + file.Name()
			if id, ok := parseID(name, s.idSize); ok && strings.HasPrefix(name, digits) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
