package tools

import (
	"cmp"
	"fmt"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Sizes are of encoded JSON, in bytes.
const (
	maxAnswer = 16000 // a default answer: an agent pays for every byte
	maxString = 2000  // one string in it, so that a long diff leaves room for the rest
	minString = 100   // a string this short is never cut: it may be a digest or an id
	maxItems  = 200   // one page, as paging's limit says
)

// A form is how much an answer says.
type form int

const (
	normal form = iota
	brief       // a part of surface
	long        // detail: true
)

// forms gives the bytes of a page when no limit is given, and the items of a list inside an item.
var forms = [...]struct{ pageBytes, nested int }{
	normal: {12000, 3},
	brief:  {maxSurface, 1},
	long:   {48000, 1 << 30},
}

// A window is the part of its list that an answer shows.
type window struct {
	form          form
	limit, offset int
	wholeStrings  bool // the handler has sized them, so they may be over maxString
	none          bool // it shows only how long the list is
}

// paging is embedded in the arguments of a tool that answers with a list. limit and offset explain themselves, and hosts pay for each word.
type paging struct {
	Detail bool `json:"detail" doc:"Long form"`
	Limit  int  `json:"limit" min:"1" max:"200"`
	Offset int  `json:"offset" min:"0"`
}

func (p paging) window() window {
	w := window{form: normal, limit: p.Limit, offset: p.Offset}
	if p.Detail {
		w.form = long
	}
	return w
}

// page is embedded in a result, beside its list.
type page struct {
	Total      int `json:"total" doc:"items in the whole list"`
	NextOffset int `json:"next_offset,omitempty" doc:"the offset of the next page; absent on the last"`
}

// pageEnding returns the page that stops before item end of a list.
func pageEnding(end, total int) page {
	if end < total {
		return page{total, end}
	}
	return page{Total: total}
}

// Next returns the offset of the next page, or 0 on the last.
func (p page) Next() int { return p.NextOffset }

// more tells an agent how to get the rest of the list, if there is any.
func (p page) more(tool string) []string {
	if p.NextOffset == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Call %s with offset: %d, and otherwise the same arguments, for the other %d.", tool, p.NextOffset, p.Total-p.NextOffset)}
}

// paginate returns the items that w shows, each passed through view. A limit is met
// exactly. Without one the page is filled by size, with at least one item, so that paging ends.
func paginate[T, V any](w window, items []T, view func(T) V) ([]V, page) {
	shown, room := []V{}, forms[w.form].pageBytes
	for i := w.offset; i < len(items) && !w.none; i++ {
		v := view(items[i])
		size := len(encode(v))
		if w.form != long && size > maxString {
			size = len(encode(cutStrings(v, maxString)))
		}
		room -= size + len(",")
		outOfRoom := w.limit == 0 && room < 0 && len(shown) > 0
		if outOfRoom || len(shown) == cmp.Or(w.limit, maxItems) {
			return shown, page{len(items), i}
		}
		shown = append(shown, v)
	}
	return shown, page{Total: len(items)}
}

// sizeOf returns the bytes that a value will take in an answer, which may be in the short form.
func sizeOf(short bool, v any) int {
	if short {
		v = shortForm{v}
	}
	return len(encode(v))
}

// fit returns the first items that fit in some bytes, and the bytes that they use.
func fit[T any](short bool, room int, items []T) ([]T, int) {
	used := 0
	for i, item := range items {
		size := sizeOf(short, item) + len(",")
		if used+size > room {
			return items[:i], used
		}
		used += size
	}
	return orEmpty(items), used
}

// same is the view that changes nothing.
func same[T any](v T) T { return v }

// nested cuts a list inside an item. It returns the list's length if it was cut, and else 0.
func nested[T any](f form, list []T) ([]T, int) {
	if most := forms[f].nested; len(list) > most {
		return list[:most], len(list)
	}
	return orEmpty(list), 0
}

// cited is embedded in an item that has evidence.
type cited struct {
	Evidence      []artefacts.Evidence `json:"evidence"`
	EvidenceTotal int                  `json:"evidence_total,omitempty" doc:"only when evidence was cut"`
}

func cite(f form, all []artefacts.Evidence) (c cited) {
	c.Evidence, c.EvidenceTotal = nested(f, all)
	return c
}
