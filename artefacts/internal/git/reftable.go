package git

import "strings"

// maxReftables is far above the few that git's own compaction leaves.
const maxReftables = 1024

// eachInReftables visits every record of a stack of tables, oldest first, so that the last of a name holds.
// A deleted ref has no value. The name is valid only during the visit.
func (r refs) eachInReftables(home folder, visit func(name []byte, value ref)) error {
	list, err := r.table(home, "reftable/tables.list")
	if err != nil {
		return err
	}
	tables, size := 0, 0
	for file := range strings.FieldsSeq(list) {
		data, err := r.table(folder{home.join("reftable"), home.watch}, file)
		if err != nil {
			return err
		}
		tables, size = tables+1, size+len(data)
		if tables > maxReftables || size > maxTableBytes || !parseReftable(data, r.idSize, visit) {
			return damaged(home.join("reftable/" + file))
		}
	}
	return nil
}

// reftableHeaders gives the size of a table's header, by its signature and version.
var reftableHeaders = map[string]int{"REFT\x01": 24, "REFT\x02": 28}

// parseReftable reads the ref blocks, which come first. The indexes and logs after them are not needed.
func parseReftable(data string, idSize int, visit func(name []byte, value ref)) bool {
	header := reftableHeaders[data[:min(len(data), 5)]]
	if header == 0 {
		return false
	}
	c := cursor{rest: data}
	c.take(header)
	// A block's length counts its own four bytes, and the first block's counts the header too.
	for counted := header + 4; c.take(1) == "r"; counted = 4 {
		block := c.take(c.number(3) - counted)
		restarts := int(bigEndian(block[max(0, len(block)-2):]))
		records := cursor{rest: block}
		records.rest = records.take(len(block) - 2 - 3*restarts)
		for name := []byte{}; records.rest != ""; {
			var value ref
			name, value = records.refRecord(name, idSize)
			visit(name, value)
		}
		if records.failed {
			return false
		}
		c.rest = strings.TrimLeft(c.rest, "\x00") // padding
	}
	return !c.failed
}

// refRecord reads a record, whose name shares its start with the previous one's.
func (c *cursor) refRecord(previous []byte, idSize int) (name []byte, value ref) {
	const deleted, direct, peeled, symbolic = 0, 1, 2, 3
	shared, lengthAndType := c.varint(), c.varint()
	if shared > min(len(previous), maxPath) {
		c.fail()
		return nil, value
	}
	name = append(previous[:shared], c.take(lengthAndType>>3)...)
	c.varint() // when it was updated
	switch lengthAndType & 7 {
	case deleted:
	case direct:
		value.id = ID(c.take(idSize))
	case peeled:
		value.id = ID(c.take(idSize))
		c.take(idSize)
	case symbolic:
		value.target = c.take(c.varint())
	default:
		c.fail()
	}
	return name, value
}
