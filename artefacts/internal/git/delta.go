package git

import (
	"slices"
	"strings"
)

const (
	maxDeltas     = 4095    // in one chain, as in git
	maxChainBytes = 1 << 30 // made on the way to one object

	offsetDelta kind = 6 // its base is so many bytes earlier in the pack
	idDelta     kind = 7 // its base is named by id
)

// A packEntry is the header of an object or a delta.
type packEntry struct {
	kind         kind
	size         int // once inflated
	offset, data int // where the header and the zlib stream begin
	base         int // where a delta's base begins
}

func (p *pack) entry(offset int) (packEntry, error) {
	const maxHeader = 64
	header := p.data.slice(offset, maxHeader)
	c := cursor{rest: header}
	first := c.number(1)
	e := packEntry{kind: kind(first >> 4 & 7), size: first & 15, offset: offset}
	if first >= 0x80 {
		e.size |= c.size() << 4
	}
	valid := true
	switch e.kind {
	case commitKind, treeKind, blobKind, tagKind:
	case offsetDelta:
		e.base = offset - c.varint()
	case idDelta:
		// Only a pack in transit may have its bases elsewhere.
		if id := ID(c.take(p.idSize)); !c.failed {
			e.base, valid = p.find(id)
		}
	default:
		valid = false
	}
	e.data = offset + len(header) - len(c.rest)
	switch {
	case c.failed, !valid:
		return e, errDamaged
	case e.size > maxObjectBytes:
		return e, ErrTooLarge
	}
	return e, nil
}

// size reads a number of seven bits a byte, low bits first.
func (c *cursor) size() (n int) {
	for i := range maxVarintBytes {
		b := c.number(1)
		n |= b & 0x7f << (7 * i)
		if b < 0x80 {
			return n
		}
	}
	c.fail()
	return 0
}

// unpack follows deltas down to a whole or cached object, and applies them on the way back.
func (s *store) unpack(p *pack, offset int) (object, error) {
	var chain []packEntry
	o, known := s.bases.get(place{p.data, offset})
	for !known {
		e, err := p.entry(offset)
		if err != nil {
			return object{}, err
		}
		if len(chain) > maxDeltas {
			return object{}, errDamaged
		}
		chain = append(chain, e)
		if e.kind < offsetDelta {
			break
		}
		offset = e.base
		o, known = s.bases.get(place{p.data, offset})
	}
	start := s.work.Load()
	for _, e := range slices.Backward(chain) {
		// A stream of empty blocks could otherwise run to the end of the pack.
		data, err := s.inflate(&pageReader{file: p.data, next: e.data, end: e.data + 2*e.size + 256}, e.size)
		if err != nil || len(data) != e.size {
			return object{}, errDamaged
		}
		if e.kind < offsetDelta {
			o = object{e.kind, data}
		} else if o.data, err = applyDelta(o.data, data); err != nil {
			return object{}, err
		}
		if s.work.Add(int64(len(o.data)))-start > maxChainBytes {
			return object{}, ErrTooLarge
		}
		s.bases.put(place{p.data, e.offset}, o, len(o.data))
	}
	return o, nil
}

func applyDelta(base, delta string) (string, error) {
	c := cursor{rest: delta}
	baseSize, size := c.size(), c.size()
	if size > maxObjectBytes {
		return "", ErrTooLarge
	}
	var out strings.Builder
	out.Grow(size)
	for c.rest != "" {
		piece := c.deltaPiece(base)
		if piece == "" || out.Len()+len(piece) > size {
			return "", errDamaged
		}
		out.WriteString(piece)
	}
	if c.failed || baseSize != len(base) || out.Len() != size {
		return "", errDamaged
	}
	return out.String(), nil
}

// deltaPiece reads one instruction, and returns what it inserts or copies; "" if it is not valid.
func (c *cursor) deltaPiece(base string) string {
	op := c.number(1)
	if op < 0x80 {
		return c.take(op)
	}
	// Its low bits say which bytes follow, of a four-byte offset and a three-byte length.
	fields := 0
	for i := range 7 {
		if op&(1<<i) != 0 {
			fields |= c.number(1) << (8 * i)
		}
	}
	offset, length := fields&(1<<32-1), fields>>32
	if length == 0 {
		length = 1 << 16
	}
	if offset+length > len(base) {
		return ""
	}
	return base[offset : offset+length]
}
