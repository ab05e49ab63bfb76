package data

import "slices"

// NewText returns a string.
func NewText(text string) *Node { return &Node{Kind: Scalar, Text: text, Quoted: true} }

// NewList returns a list of strings.
func NewList(texts ...string) *Node {
	list := &Node{Kind: List}
	for _, text := range texts {
		list.Items = append(list.Items, NewText(text))
	}
	return list
}

// With returns a copy of a map in which key has a value, or is absent if that is nil.
// A key keeps its place, and a new one goes last. A nil Node counts as an empty map.
func (n *Node) With(key string, value *Node) *Node {
	named := func(m *Node) bool { return m.Key == key }
	at := slices.IndexFunc(n.Members(), named)
	members := slices.DeleteFunc(slices.Clone(n.Members()), named)
	if at < 0 {
		at = len(members)
	}
	if value != nil {
		member := *value
		member.Key = key
		members = slices.Insert(members, at, &member)
	}
	return &Node{Kind: Map, Items: members}
}
