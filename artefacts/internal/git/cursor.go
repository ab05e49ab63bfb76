package git

import "strings"

// A cursor reads binary data from the front. A read past the end gives a zero value and sets failed,
// so that a parser checks once, after a whole record.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) fail() { c.rest, c.failed = "", true }

func (c *cursor) take(n int) string {
	if n < 0 || n > len(c.rest) {
		c.fail()
		return ""
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

// until reads up to an end mark, and drops the mark.
func (c *cursor) until(mark byte) string {
	taken := c.take(strings.IndexByte(c.rest, mark))
	c.take(1)
	return taken
}

// number reads a big-endian number of that many bytes.
func (c *cursor) number(size int) int { return int(bigEndian(c.take(size))) }

func bigEndian(data string) (n uint64) {
	for i := range len(data) {
		n = n<<8 | uint64(data[i])
	}
	return n
}

// maxVarintBytes keeps a number of seven bits a byte from overflowing.
const maxVarintBytes = 8

// varint reads the number of index version 4, delta offsets and reftable: high bits first, and no two spellings of one value.
func (c *cursor) varint() int {
	n := 0
	for range maxVarintBytes {
		b := c.number(1)
		n = n<<7 | b&0x7f
		if b < 0x80 {
			return n
		}
		n++
	}
	c.fail()
	return 0
}
