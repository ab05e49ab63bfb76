package servers

import (
	"slices"

	"cortexbuild.local/cortexbuild/artefacts/internal/data"
)

// Gather returns the server that an entry of the file describes, without the keys that only its host has.
func (c Config) Gather(entry *data.Node) Server {
	common, _ := c.read(entry)
	return Server{Name: entry.Key, Path: Path, Entry: common}
}

// Vet returns an error, at the entry's own line, if it cannot be copied to a source.
func (c Config) Vet(entry *data.Node) error {
	common, own := c.read(entry)
	whole := common.With(c.block, own)
	whole.Line = entry.Line
	return Server{entry.Key, c.Path, whole}.validate()
}

// Keep returns the server with a block that makes it render to what the file has now.
func (c Config) Keep(s Server, entry *data.Node) Server {
	ours, meaning := c.spell(s.Entry), c.Meaning(entry)
	var block *data.Node
	for _, n := range slices.Concat(entry.Members(), ours.entry.Members()) {
		if c.Meaning(entry.With(n.Key, ours.entry.Get(n.Key))) != meaning {
			block = block.With(n.Key, orNull(entry.Get(n.Key)))
		}
	}
	for _, fault := range ours.faults {
		block = block.With(fault.key, orNull(entry.Get(fault.key)))
	}
	s.Entry = s.Entry.With(c.block, block)
	if c.Meaning(c.Spell(s).Entry) != meaning { // some keys matter only together
		for _, n := range slices.Concat(entry.Members(), ours.entry.Members()) {
			block = block.With(n.Key, orNull(entry.Get(n.Key)))
		}
		s.Entry = s.Entry.With(c.block, block)
	}
	return s
}

func orNull(n *data.Node) *data.Node {
	if n == nil {
		return &data.Node{Kind: data.Null}
	}
	return n
}

// Differences compares an entry with a server. It returns, in the source's terms, the
// keys on which they disagree as each has them, and the names of the keys that only this host has.
func (c Config) Differences(s Server, entry *data.Node) (ours, theirs *data.Node, own []string) {
	spelled := c.spell(s.Entry)
	was, _ := c.read(spelled.entry)
	now, rest := c.read(entry)
	for _, n := range slices.Concat(s.Entry.Members(), now.Members()) {
		_, common := shapes[n.Key]
		if mine := now.Get(n.Key); common && n.Key != "hosts" && !mine.Equal(was.Get(n.Key)) && !mine.Equal(s.Entry.Get(n.Key)) {
			ours, theirs = ours.With(n.Key, s.Entry.Get(n.Key)), theirs.With(n.Key, mine)
		}
	}
	for _, n := range rest.Members() {
		own = append(own, n.Key)
	}
	return ours, theirs, own
}

// Carry returns the server with a hand edit of its entry. What was not edited keeps the
// source's spelling, and an edit of a key that the host's block gives stays in that block.
func (c Config) Carry(s Server, edited *data.Node) Server {
	ours, shared := c.spell(s.Entry).entry, edited
	for _, n := range s.Entry.Get(c.block).Members() {
		shared = shared.With(n.Key, ours.Get(n.Key))
	}
	was, _ := c.read(ours)
	now, _ := c.read(shared)
	if args := now.Get("args"); args != nil && !args.Equal(was.Get("args")) {
		now = now.With("args", respelled(args, was.Get("args").Strings(), s.Entry.Get("args").Strings()))
		was = was.With("args", s.Entry.Get("args"))
	}
	carried := s
	if carried.Entry = apply(was, now, s.Entry); carried.validate() != nil {
		carried = s // the edit makes sense only beside the block
	}
	return c.Keep(carried, edited)
}

// respelled returns arguments in which those that were rendered are as the source has them.
func respelled(args *data.Node, rendered, source []string) *data.Node {
	return mapTexts(args, func(arg string) string {
		if i := slices.Index(rendered, arg); i >= 0 {
			return source[i]
		}
		return arg
	})
}

// apply makes in onto the changes that lead from was to now.
func apply(was, now, onto *data.Node) *data.Node {
	switch {
	case was.Equal(now):
		return onto
	case now == nil || now.Kind != data.Map || onto == nil:
		return now
	}
	for _, n := range slices.Concat(now.Members(), was.Members()) {
		onto = onto.With(n.Key, apply(was.Get(n.Key), now.Get(n.Key), onto.Get(n.Key)))
	}
	return onto
}

// Join returns a server with the changes that two edits made to it, and false if they change one value differently.
func Join(base, a, b Server) (Server, bool) {
	joined := base
	joined.Entry = apply(base.Entry, b.Entry, a.Entry)
	return joined, joined.Entry.Equal(apply(base.Entry, a.Entry, b.Entry)) && joined.validate() == nil
}
