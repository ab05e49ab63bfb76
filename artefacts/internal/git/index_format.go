package git

import (
	"math/bits"
	"slices"
)

// An indexFile is one file in the format of gitformat-index(5).
type indexFile struct {
	entries []Entry
	link    string // the extension that makes it a split index
}

// Flags of an entry: the first two bytes, then the extended two.
const (
	flagExtended     = 0x4000
	flagStageShift   = 12
	flagSkipWorktree = 0x4000
	flagIntentToAdd  = 0x2000
)

// parseIndex does not verify the final checksum. Nor does git, which may leave it zero.
func parseIndex(data string, idSize int) (file indexFile, ok bool) {
	c := cursor{rest: data[:max(0, len(data)-idSize)]}
	signature, version, count := c.take(4), c.number(4), c.number(4)
	known := signature == "DIRC" && version >= 2 && version <= 4
	if !known || count > len(c.rest)/(statBytes+idSize) {
		return file, false
	}
	file.entries = make([]Entry, count)
	previous, pathBytes := "", 0
	for i := range file.entries {
		file.entries[i] = c.indexEntry(version, idSize, previous)
		previous = file.entries[i].Path
		pathBytes += len(previous)
		if c.failed || pathBytes > maxTableBytes {
			return file, false
		}
	}
	for c.rest != "" {
		name := c.take(4)
		body := c.take(c.number(4))
		switch {
		case c.failed:
		case name == "link":
			file.link = body
		case name == "sdir": // says only that entries may be folders
		case name[0] < 'A', name[0] > 'Z': // only an extension with a capital may be passed over
			c.fail()
		}
	}
	return file, !c.failed
}

func (c *cursor) indexEntry(version, idSize int, previous string) (e Entry) {
	before := len(c.rest)
	e.stat, e.ID = c.take(statBytes), ID(c.take(idSize))
	flags := c.number(2)
	e.stage = uint8(flags >> flagStageShift & 3)
	e.Conflict = e.stage != 0
	if flags&flagExtended != 0 {
		extended := c.number(2)
		e.SkipWorktree, e.IntentToAdd = extended&flagSkipWorktree != 0, extended&flagIntentToAdd != 0
	}
	if version == 4 {
		kept := len(previous) - c.varint()
		if kept < 0 {
			c.fail()
			return e
		}
		e.Path = previous[:kept] + c.until(0)
	} else {
		e.Path = c.until(0)
		c.take((len(c.rest) - before) & 7) // padding to a multiple of eight bytes
	}
	if c.failed {
		return e
	}
	mode, ok := canonicalMode(e.statNumber(statMode))
	if !ok {
		c.fail()
	}
	e.Mode = mode
	return e
}

// joinSplitIndex applies a split index to the shared one. Its first entries replace those that a bitmap marks; the rest are new.
func joinSplitIndex(shared, own []Entry, link *cursor) ([]Entry, bool) {
	var deleted, replaced []int
	if link.rest != "" {
		deleted, replaced = link.bitmap(len(shared)), link.bitmap(len(shared))
	}
	if link.failed || len(replaced) > len(own) {
		return nil, false
	}
	for i, at := range replaced {
		own[i].Path = shared[at].Path
		shared[at] = own[i]
	}
	for _, at := range deleted {
		shared[at].Mode = 0
	}
	// The new entries go first, so that one outlives a shared entry of the same path.
	entries := slices.Concat(own[len(replaced):], slices.DeleteFunc(shared, func(e Entry) bool { return e.Mode == 0 }))
	slices.SortStableFunc(entries, byPath)
	return slices.CompactFunc(entries, func(a, b Entry) bool { return byPath(a, b) == 0 }), true
}

// bitmap reads an EWAH bitmap, and returns the positions that are set. All must be below limit.
func (c *cursor) bitmap(limit int) (set []int) {
	c.take(4) // the number of bits
	words := cursor{rest: c.take(8 * c.number(4))}
	c.take(4) // where the last marker is
	at := 0
	for words.rest != "" {
		marker := bigEndian(words.take(8))
		end := at + 64*int(uint32(marker>>1))
		if end > limit+64 {
			words.fail()
			break
		}
		for ; marker&1 != 0 && at < end; at++ {
			set = append(set, at)
		}
		at = end
		for literals := words.take(8 * int(marker>>33)); literals != ""; literals = literals[8:] {
			for word := bigEndian(literals[:8]); word != 0; word &= word - 1 {
				set = append(set, at+bits.TrailingZeros64(word))
			}
			at += 64
		}
	}
	if words.failed || len(set) > 0 && set[len(set)-1] >= limit {
		c.fail()
	}
	return set
}
