package history

import (
	"sort"
	"strings"
)

// Last returns the age, in commits, of the last one that had a file or folder; -1 if the sample has none.
func (h *History) Last(name string) int {
	sampled, ok := h.newest[name]
	if !ok {
		if sampled, ok = h.newest[name+"/"]; !ok {
			return -1
		}
	}
	// It went somewhere in the gap before the next sampled commit.
	from := sampled - sampled/gapGrowth
	return from + sort.Search(sampled-from, func(i int) bool { return h.find(from+i, name) != "" })
}

// Text returns what a file held in the commit of that age; "" if it is not known to have been there.
func (h *History) Text(age int, name string) string {
	if id := h.find(age, name); id != "" {
		if o := h.read(id, 0); o.kind == "blob" {
			return string(o.data)
		}
	}
	return ""
}

// find returns the id of a file or folder in the commit of that age, or "".
func (h *History) find(age int, name string) string {
	if age < 0 || age >= len(h.trees) {
		return ""
	}
	id := h.trees[age]
	for part := range strings.SplitSeq(name, "/") {
		if id = h.child(id, part); id == "" {
			break
		}
	}
	return id
}

func (h *History) child(id, name string) string {
	tree := h.read(id, 0)
	for data := tree.data; tree.kind == "tree"; {
		e, rest, ok := parseTreeEntry(data, len(id))
		if !ok || !h.spend(len(data)-len(rest)) {
			break
		}
		if data = rest; string(e.name) == name {
			return string(e.id)
		}
	}
	return ""
}
