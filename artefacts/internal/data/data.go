// Package data reads JSON with comments, YAML and TOML into one tree that
// remembers the line of every value. Begin with Node; each syntax has its own
// file, and quote.go goes the other way.
//
// The input may be hostile: reading never backtracks past a line, nesting stops
// at maxDepth, and what YAML aliases may repeat stops at maxAliasBytes.
package data

import "slices"

// Kind is the shape of a value.
type Kind int

// The shapes. Strings, numbers, booleans and dates are all Scalar.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is one value. Its methods accept a nil Node, which stands for a missing
// value, so that lookups can be chained.
type Node struct {
	Kind   Kind
	Key    string  // its name in the enclosing map
	Text   string  // a string's value; any other scalar as it was written
	Quoted bool    // written in quotes or as a block, so a string whatever it spells
	Items  []*Node // a list's items or a map's members, in order

	// Lines count from 1. A map's member starts at the line of its key.
	Line, EndLine int
	// Byte offsets of the value and its key. They are exact only for JSON.
	Start, End, KeyStart int
}

// Get follows keys down through maps, and returns nil if one is missing.
// Where JSON repeats a key the last wins, as in the programs that read it.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		members := n.Members()
		n = nil
		for _, m := range members {
			if m.Key == key {
				n = m
			}
		}
	}
	return n
}

// Members returns a map's members, and nil for anything else.
func (n *Node) Members() []*Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	return n.Items
}

// Each returns a list's items, or else the node alone.
func (n *Node) Each() []*Node {
	switch {
	case n == nil:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// String returns a scalar's text, and "" for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the scalars in a list, or a lone scalar as a list of one.
func (n *Node) Strings() []string {
	var texts []string
	for _, item := range n.Each() {
		if item.Kind == Scalar {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Equal compares by value: layout, position and the order of members do not
// count. Numbers compare as written, and differ from strings that spell them.
func (n *Node) Equal(o *Node) bool {
	if n == nil || o == nil {
		return n == o
	}
	if n.Kind != o.Kind {
		return false
	}
	if n.Kind != Map {
		return n.Text == o.Text && (n.Quoted == o.Quoted || !notString.MatchString(n.Text)) &&
			slices.EqualFunc(n.Items, o.Items, (*Node).Equal)
	}
	ours, theirs := n.byKey(), o.byKey()
	for key, member := range ours {
		if !member.Equal(theirs[key]) {
			return false
		}
	}
	return len(ours) == len(theirs)
}

func (n *Node) byKey() map[string]*Node {
	members := make(map[string]*Node, len(n.Items))
	for _, m := range n.Items {
		members[m.Key] = m
	}
	return members
}
