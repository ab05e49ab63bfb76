package nominal

import (
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// items is what a container is declared to hold.
type items struct {
	typ   string
	keyed bool // they are the values of a map
}

// The containers of the standard libraries, and their methods by what they give.
var (
	sequences = lang.Set(`List ArrayList LinkedList Set HashSet LinkedHashSet TreeSet SortedSet Collection Iterable Iterator Queue Deque
		ArrayDeque Stack Stream Optional IList ICollection IEnumerable IAsyncEnumerable IQueryable IReadOnlyList IReadOnlyCollection ISet
		ImmutableArray ImmutableList ImmutableSet Span ReadOnlySpan`)
	maps = lang.Set(`Map HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap ImmutableMap
		Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary ImmutableDictionary`)

	givesItem = lang.Set(`get getFirst getLast next peek poll pop orElse orElseThrow getOrDefault
		First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Dequeue Peek Pop Find`)
	givesItems = lang.Set(`stream iterator filter sorted distinct limit skip toList findFirst findAny subList
		Where OrderBy OrderByDescending ThenBy Distinct Take Skip ToList ToArray`)
	// passesItem holds those whose lambda takes an item.
	passesItem = lang.Set(`forEach map flatMap mapToInt mapToLong mapToDouble filter anyMatch allMatch noneMatch removeIf ifPresent
		ForEach Select SelectMany Where Any All Count Sum Min Max First FirstOrDefault Single SingleOrDefault OrderBy OrderByDescending ThenBy GroupBy`)
)

// itemsOf returns what the type at token i holds, if it is a standard container.
func (p *Parser) itemsOf(i int) items {
	for n := 0; n < maxParts && p.Text(i+1) == "."; n++ {
		i += 2
	}
	if p.Text(i+1) != "<" || !sequences[p.Text(i)] && !maps[p.Text(i)] {
		return items{}
	}
	arguments := p.Items(i + 1)
	if len(arguments) == 0 || p.Text(p.After(i+1)) == "[" {
		return items{}
	}
	last := arguments[len(arguments)-1]
	if p.Text(last) == "?" && p.Text(last+1) == "extends" {
		last += 2
	}
	typ, _ := p.Type(p.skipAnnotations(last))
	return items{typ, maps[p.Text(i)]}
}

// declared is instance, with the items of an array or a container.
func (w *walker) declared(from *decl, typ string, holds items) value {
	v := w.instance(from, typ)
	if element, isArray := strings.CutSuffix(typ, "[]"); isArray {
		holds = items{typ: element}
	}
	if holds.typ != "" && v.typ == nil { // or else the repository has a List of its own
		v.items, v.keyed = w.r.findType(from, holds.typ), holds.keyed
	}
	return v
}

func (v value) item() value { return value{typ: v.items, start: v.start} }

// containerCall returns what a container's method gives, and gives an item to a lambda that opens its arguments.
func (w *walker) containerCall(container value, method string, open int) value {
	if first := open + 1; passesItem[method] && !container.keyed {
		if w.Text(first) == "(" && w.Text(first+2) == ")" {
			first++
		}
		w.passed[first] = container.item()
	}
	switch {
	case container.keyed && lang.OneOf(method, "get", "getOrDefault"), !container.keyed && givesItem[method]:
		return container.item()
	case container.keyed && method == "values", !container.keyed && givesItems[method]:
		return value{items: container.items}
	}
	return value{}
}
