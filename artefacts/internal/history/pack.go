package history

import (
	"cmp"
	"encoding/binary"
	"io"
	"os"

	"cortexbuild.local/cortexbuild/artefacts"
)

// The formats are those of gitformat-pack(5).
const (
	indexMagic = "\xfftOc\x00\x00\x00\x02"
	indexIDs   = 8 + 256*4 // where an index's ids begin
	window     = 256       // ids read at once; reading them singly took half of all the time
	maxChain   = 4095      // the most deltas that git puts on one base
	maxHeader  = 64        // bytes of an entry before its compressed data

	packedCommit, packedTree, packedBlob, offsetDelta, refDelta = 1, 2, 3, 6, 7
)

type pack struct {
	index, data *os.File
	fanout      [257]int64 // fanout[b] ids begin with a byte below b
}

// place is where an entry begins.
type place struct {
	pack   *pack
	offset int64
}

// openPack returns nil unless both files open and the index is of version 2.
func openPack(repo *artefacts.Repo, name string) *pack {
	index, _, err := repo.OpenRegular(name + ".idx")
	if err != nil {
		return nil
	}
	p := &pack{index: index}
	var header [indexIDs]byte
	if _, err := index.ReadAt(header[:], 0); err == nil && string(header[:8]) == indexMagic {
		p.data, _, _ = repo.OpenRegular(name + ".pack")
	}
	if p.data == nil {
		index.Close()
		return nil
	}
	for b := range 256 {
		p.fanout[b+1] = int64(binary.BigEndian.Uint32(header[8+4*b:]))
	}
	return p
}

// find returns the offset of an object's entry.
func (p *pack) find(id string) (offset int64, ok bool) {
	var buffer [window * 32]byte
	failed := false
	read := func(at, n int64) []byte {
		_, err := p.index.ReadAt(buffer[:n], at)
		failed = failed || err != nil
		return buffer[:n]
	}
	size, count := int64(len(id)), p.fanout[256]
	first, end := p.fanout[id[0]], p.fanout[int(id[0])+1]
	for end-first > window {
		if middle := (first + end) / 2; string(read(indexIDs+middle*size, size)) <= id {
			first = middle
		} else {
			end = middle
		}
	}
	row, ids := first, read(indexIDs+first*size, max(0, end-first)*size)
	for row < end && string(ids[:size]) != id {
		row, ids = row+1, ids[size:]
	}
	if row >= end {
		return 0, false
	}
	offsets := indexIDs + count*(size+4) // past the ids and their checksums
	offset = int64(binary.BigEndian.Uint32(read(offsets+4*row, 4)))
	if large := offset - 1<<31; large >= 0 {
		offset = int64(binary.BigEndian.Uint64(read(offsets+4*count+8*large, 8)))
	}
	return offset, !failed
}

// entry is the header of a packed object.
type entry struct {
	kind   byte
	size   int    // of the data, once inflated
	back   int64  // for an offsetDelta, how far before it the base lies
	base   string // for a refDelta
	length int    // of this header
}

func parseEntry(b []byte, idSize int) (e entry, ok bool) {
	// The type takes bits 4 to 6 out of what is otherwise a varint.
	v, n := binary.Uvarint(b)
	size := v>>7<<4 | v&15
	if n <= 0 || size > maxObject {
		return entry{}, false
	}
	e = entry{kind: b[0] >> 4 & 7, size: int(size), length: n}
	switch e.kind {
	case packedCommit, packedTree, packedBlob:
		return e, true
	case refDelta:
		if len(b) >= n+idSize {
			e.base, e.length = string(b[n:n+idSize]), n+idSize
			return e, true
		}
	case offsetDelta:
		for _, c := range b[n:min(len(b), n+8)] {
			e.back, e.length = e.back<<7|int64(c&127), e.length+1
			if c < 128 {
				return e, e.back > 0
			}
			e.back++
		}
	}
	return entry{}, false
}

func (s *store) unpack(at place, idSize, depth int) object {
	if o, ok := s.cache[at]; ok {
		return o
	}
	var header [maxHeader]byte
	n, _ := at.pack.data.ReadAt(header[:], at.offset) // the last entry may be shorter
	e, ok := parseEntry(header[:n], idSize)
	if !ok || depth > maxChain || !s.spend(e.size) {
		return object{}
	}
	// Input is limited too, since a stream can go on for ever and yield nothing.
	s.input.Reset(io.NewSectionReader(at.pack.data, at.offset+int64(e.length), int64(2*e.size+1024)))
	if !s.startInflating() {
		return object{}
	}
	// Asking for one byte more makes zlib reach, and verify, its checksum.
	data := make([]byte, e.size+1)
	if n, _ := io.ReadFull(s.zlib, data); n != e.size {
		return object{}
	} else if _, err := s.zlib.Read(data[n:]); err != io.EOF {
		return object{}
	}
	o := object{data: data[:e.size]}
	switch e.kind {
	case packedCommit:
		o.kind = "commit"
	case packedTree:
		o.kind = "tree"
	case packedBlob:
		o.kind = "blob"
	case offsetDelta:
		o = s.patch(s.unpack(place{at.pack, at.offset - e.back}, idSize, depth+1), o.data)
	case refDelta:
		o = s.patch(s.read(e.base, depth+1), o.data)
	}
	if o.kind != "" {
		s.remember(at, o)
	}
	return o
}

func (s *store) patch(base object, delta []byte) object {
	data, ok := applyDelta(base.data, delta)
	if !s.spend(cap(data)) || !ok {
		return object{}
	}
	return object{base.kind, data}
}

// applyDelta returns what it has built so far even when it fails, so that the work can be charged.
func applyDelta(base, delta []byte) (out []byte, ok bool) {
	baseSize, n := binary.Uvarint(delta)
	if n <= 0 || baseSize != uint64(len(base)) {
		return nil, false
	}
	size, m := binary.Uvarint(delta[n:])
	if m <= 0 || size > maxObject {
		return nil, false
	}
	out, delta = make([]byte, 0, size), delta[n+m:]
	for len(delta) > 0 {
		op := delta[0]
		delta = delta[1:]
		var part []byte
		if op >= 128 {
			// Each low bit says whether one byte is stored: four of offset, then three of length.
			var fields uint64
			for bit := range 7 {
				if op>>bit&1 == 0 {
					continue
				}
				if len(delta) == 0 {
					return out, false
				}
				fields, delta = fields|uint64(delta[0])<<(8*bit), delta[1:]
			}
			from, length := fields&(1<<32-1), cmp.Or(fields>>32, 1<<16)
			if from+length <= baseSize {
				part = base[from : from+length]
			}
		} else if int(op) <= len(delta) {
			part, delta = delta[:op], delta[op:]
		}
		if len(part) == 0 || len(out)+len(part) > cap(out) {
			return out, false
		}
		out = append(out, part...)
	}
	return out, len(out) == cap(out)
}
