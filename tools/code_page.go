package tools

import "cortexbuild.local/cortexbuild/artefacts/code/query"

// Sizes of the answers about code, in bytes.
const (
	shortPage    = 1900 // an analysis in the short form, so that its answer is under 2,500
	shortSide    = 450  // a list in it that is not the main one
	sideBytes    = 3500 // such a list, of whole records
	pagingAdvice = 150  // what a last page saves, as it need not say how to get the next

	shownMatches = 20 // of a search, unless a limit is given: the rest are rarely wanted
	fewestItems  = 3  // on a page without a limit, however long they are
)

// detailed is embedded in the arguments of a code tool that has no pages.
type detailed struct {
	Detail bool `json:"detail" doc:"Long form"`
}

func (d detailed) window() window { return paging{Detail: d.Detail}.window() }

// pageOf returns the page of a list that was asked for. Without a limit it has up to most
// items, and leaves room for beside, which is the rest of the answer.
func pageOf[T any](l *lookup, list query.List[T], most int, beside any) ([]T, page) {
	w, room := l.req.window, forms[l.req.window.form].pageBytes
	if l.short {
		room = shortPage
	}
	if w.form == long {
		most = maxItems
	}
	var shown []T
	if w.limit > 0 {
		shown = list.Page(w.offset, w.limit)
	} else {
		shown = list.Page(w.offset, most)
		room -= sizeOf(l.short, beside)
		if all, _ := fit(l.short, room+pagingAdvice, shown); w.offset+len(all) >= list.Len() {
			room += pagingAdvice
		}
		fitting, _ := fit(l.short, room, shown)
		shown = shown[:max(len(fitting), min(len(shown), fewestItems))]
	}
	return shown, pageEnding(w.offset+len(shown), list.Len())
}

// side returns the start of a list that is not paged.
func side[T any](l *lookup, items []T) []T {
	room := sideBytes
	switch {
	case l.short:
		room = shortSide
	case l.req.window.form == long:
		room = forms[long].pageBytes
	}
	shown, _ := fit(l.short, room, items)
	return orEmpty(items[:max(len(shown), min(len(items), 1))])
}
