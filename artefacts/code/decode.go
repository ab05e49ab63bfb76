package code

import (
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// decoder reads records. Every shell query pays for it, so fields stay parts
// of the shard's text, each ID is built once, and slices get their exact size.
type decoder struct {
	records []record
	ids     map[string]string
	id      []byte

	// Of the last record:
	uses      []string
	symbols   []graph.Symbol
	relations []graph.Relation
	order     []uint64 // each relation's line, then its index
}

// A part is how much of the records is decoded.
type part bool

const (
	symbolsOnly   part = false
	withRelations part = true
)

// decode reads the text that encode describes.
func decode(name, text string, part part) ([]record, error) {
	d := decoder{ids: map[string]string{}}
	// Each line that starts with no tab is a symbol, but for the first one or two.
	d.symbols = make([]graph.Symbol, 0, strings.Count(text, "\n")-strings.Count(text, "\n\t"))
	fields := make([]string, 0, 16)
	n := 0
	for line := range strings.Lines(text) {
		n++
		if part == symbolsOnly && !inOutline(line) {
			continue
		}
		if fields = appendFields(fields[:0], line); !d.line(fields) {
			return nil, damaged(name, n, "is not a line of a code bundle")
		}
	}
	d.finish()
	return d.records, nil
}

func inOutline(line string) bool {
	return line[0] != '\t' || strings.HasPrefix(line[1:], methodsTag) || strings.HasPrefix(line[1:], string(graph.InheritsFrom))
}

func appendFields(fields []string, line string) []string {
	plain := !strings.Contains(line, `\`)
	for rest, more := strings.TrimSuffix(line, "\n"), true; more; {
		var field string
		field, rest, more = strings.Cut(rest, "\t")
		if !plain {
			field = unescape(field)
		}
		fields = append(fields, field)
	}
	return fields
}

func unescape(field string) string {
	out := make([]byte, 0, len(field))
	for i := 0; i < len(field); i++ {
		c := field[i]
		if c == '\\' && i+1 < len(field) {
			if at := strings.IndexByte(escaped, field[i+1]); at >= 0 {
				c, i = special[at], i+1
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// padded puts back the empty fields that end a line.
func padded(fields []string, n int) []string {
	for len(fields) < n {
		fields = append(fields, "")
	}
	return fields
}

func (d *decoder) line(f []string) bool {
	switch {
	case len(f) < 2:
		return false
	case f[0] == fileTag:
		d.finish()
		return d.file(padded(f, 7))
	case f[0] == skippedTag && len(f) != 3:
		return false
	case f[0] == skippedTag:
		d.finish()
		d.records = append(d.records, record{&graph.File{Path: f[1]}, content{Skipped: f[2]}})
		return f[1] != "" && f[2] != ""
	case len(d.records) == 0 || d.last().Skipped != "":
		return false
	case f[0] == usesTag:
		d.uses = append(d.uses, f[1:]...)
		return true
	case f[0] != "":
		return d.symbol(padded(f, 5))
	case f[1] == methodsTag:
		return d.methods(padded(f, len(f)+len(f)%2)[2:])
	}
	return d.related(f[1], f[2:])
}

func (d *decoder) last() record { return d.records[len(d.records)-1] }

func (d *decoder) file(f []string) bool {
	lines, ok := number(f[4])
	file := &graph.File{Path: f[1], Language: f[3], Lines: lines, Package: f[5], Doc: f[6]}
	for _, option := range f[7:] {
		switch key, value, _ := strings.Cut(option, "="); key {
		case testTag:
			file.Test = true
		case "warning":
			file.Warning = value
		default:
			return false
		}
	}
	d.records = append(d.records, record{file, content{Digest: f[2]}})
	return ok && f[1] != "" && f[2] != ""
}

func (d *decoder) symbol(f []string) bool {
	s := graph.Symbol{Kind: graph.Kind(f[0]), Key: f[2], Signature: f[3], Doc: f[4]}
	s.Parent, s.Name = implied(s.Key)
	for _, option := range f[5:] {
		switch key, value, _ := strings.Cut(option, "="); key {
		case testTag:
			s.Test = true
		case "name":
			s.Name = value
		case "parent":
			s.Parent = value
		default:
			return false
		}
	}
	first, last, _ := strings.Cut(f[1], "-")
	var okFirst, okLast, okParent bool
	s.Line, okFirst = number(first)
	s.EndLine, okLast = number(last)
	s.Parent, okParent = d.expand(s.Parent)
	d.symbols = append(d.symbols, s)
	return okFirst && okLast && okParent
}

func (d *decoder) methods(f []string) bool {
	if len(d.symbols) == 0 {
		return false
	}
	methods := make([]graph.Method, 0, len(f)/2)
	for pair := range slices.Chunk(f, 2) {
		id, ok := d.expand(pair[1])
		if !ok {
			return false
		}
		methods = append(methods, graph.Method{Form: pair[0], ID: id})
	}
	d.symbols[len(d.symbols)-1].Methods = methods
	return true
}

func (d *decoder) related(predicate string, objects []string) bool {
	r, base := graph.Relation{Predicate: graph.Predicate(predicate), Status: graph.Exact}, 0
	for _, status := range []graph.Status{graph.Inferred, graph.Unresolved} {
		if bare, ok := strings.CutSuffix(predicate, statusMark(status)); ok {
			r.Predicate, r.Status = graph.Predicate(bare), status
		}
	}
	if n := len(d.symbols); n > 0 {
		r.From, base = d.symbols[n-1].Key, d.symbols[n-1].Line
	}
	for _, object := range objects {
		space := strings.LastIndexByte(object, ' ')
		var ok bool
		if r.To, ok = d.expand(object[:max(space, 0)]); !ok || space < 0 {
			return false
		}
		for text := range strings.SplitSeq(object[space+1:], ",") {
			offset, ok := number(text)
			if r.Line = base + offset; !ok || r.Line < 0 || r.Line > maxNumber {
				return false
			}
			d.order = append(d.order, uint64(r.Line)<<32|uint64(len(d.relations)))
			d.relations = append(d.relations, r)
		}
	}
	return true
}

// maxNumber keeps a line, and the sum of two, within the 32 bits that queries hold it in.
const maxNumber = 1<<30 - 1

func number(text string) (int, bool) {
	n, err := strconv.Atoi(text)
	return n, err == nil && -maxNumber <= n && n <= maxNumber
}

// expand is the inverse of encoder.id.
func (d *decoder) expand(short string) (string, bool) {
	at := strings.IndexByte(short, '#')
	if at < 0 {
		return short, true
	}
	path := d.last().Path
	if at > 0 {
		n, ok := number(short[:at])
		if !ok || n < 0 || n > len(d.uses) {
			return "", false
		}
		if n == 0 {
			return short[at:], true
		}
		path = d.uses[n-1]
	}
	d.id = append(append(d.id[:0], path...), short[at:]...)
	id, known := d.ids[string(d.id)]
	if !known {
		id = string(d.id)
		d.ids[id] = id
	}
	return id, true
}

// finish gives the last record its symbols and relations.
func (d *decoder) finish() {
	if len(d.symbols) > 0 {
		d.last().Symbols = slices.Clip(d.symbols)
	}
	if len(d.relations) > 0 {
		slices.Sort(d.order)
		sorted := make([]graph.Relation, len(d.order))
		for i, at := range d.order {
			sorted[i] = d.relations[uint32(at)]
		}
		d.last().Relations = sorted
	}
	d.uses, d.symbols, d.relations, d.order = d.uses[:0], d.symbols[len(d.symbols):], d.relations[:0], d.order[:0]
}

// split returns a shard's records, without decoding them.
func split(shard string) (sources []*Source) {
	var head []string
	start, at := 0, 0
	finish := func() {
		if head == nil {
			return
		}
		c := content{Digest: head[2]}
		if head[0] == skippedTag {
			c = content{Skipped: head[2]}
		}
		sources = append(sources, encodedSource(head[1], c, shard[start:at]))
	}
	for line := range strings.Lines(shard) {
		if strings.HasPrefix(line, fileTag+"\t") || strings.HasPrefix(line, skippedTag+"\t") {
			finish()
			head, start = padded(appendFields(nil, line), 3), at
		}
		at += len(line)
	}
	finish()
	return sources
}
