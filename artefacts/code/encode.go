package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
	"cortexbuild.local/cortexbuild/artefacts/code/internal/lang"
)

// A shard is the records of its files, in path order. Each line is fields
// parted by tabs (shown here as "|"), with empty ones at the end left out:
//
//	skipped|PATH|REASON
//	file|PATH|DIGEST|LANGUAGE|LINES|PACKAGE|DOC|test|warning=TEXT
//	uses|PATH|PATH…                       the files that this record calls 1, 2, …
//	KIND|LINE-END|KEY|SIGNATURE|DOC|test|name=NAME|parent=ID
//	|methods|FORM|ID|FORM|ID…             the method set of the symbol above
//	|PREDICATE|TO OFFSET,OFFSET…|TO …     relations of the symbol above, or else of the file
//
// An ID is "#Key" in the same file and "2#Key" in another. A name and a parent
// are stored only where the key does not imply them. An offset counts lines from
// the symbol's first, so moving a symbol changes one line of the shard. A
// predicate ends in "~" if inferred, and in "?" if unresolved.
const (
	skippedTag = "skipped"
	fileTag    = "file"
	usesTag    = "uses"
	methodsTag = "methods"
	testTag    = "test"
)

// Each byte of special is stored as a backslash and the same byte of escaped.
const special, escaped = "\\\t\n\r\x00", `\tnr0`

// record is one source file in a shard. For a skipped one, File has only its Path.
type record struct {
	*graph.File
	content
}

type encoder struct {
	path string
	uses []string
	used map[string]int // a path's number in uses
}

// encode returns a record's lines.
func encode(r record) string {
	if r.Skipped != "" {
		return string(appendLine(nil, skippedTag, r.Path, r.Skipped))
	}
	from := map[string][]graph.Relation{}
	for _, relation := range r.Relations {
		from[relation.From] = append(from[relation.From], relation)
	}
	e := encoder{path: r.Path, used: map[string]int{}}
	body := e.appendRelations(nil, from[""], 0)
	for _, s := range r.Symbols {
		body = e.appendRelations(e.appendSymbol(body, s), from[s.Key], s.Line)
	}
	fields := []string{fileTag, r.Path, r.Digest, r.Language, strconv.Itoa(r.Lines), r.Package, firstSentence(r.Doc)}
	if r.Test {
		fields = append(fields, testTag)
	}
	if r.Warning != "" {
		fields = append(fields, "warning="+r.Warning)
	}
	head := appendLine(nil, fields...)
	if len(e.uses) > 0 {
		head = appendLine(head, append([]string{usesTag}, e.uses...)...)
	}
	return string(head) + string(body)
}

func (e *encoder) appendSymbol(out []byte, s graph.Symbol) []byte {
	fields := []string{string(s.Kind), strconv.Itoa(s.Line) + "-" + strconv.Itoa(s.EndLine), s.Key, s.Signature, firstSentence(s.Doc)}
	if s.Test {
		fields = append(fields, testTag)
	}
	parent, name := implied(s.Key)
	if s.Name != name {
		fields = append(fields, "name="+s.Name)
	}
	if id := e.id(s.Parent); id != parent {
		fields = append(fields, "parent="+id)
	}
	out = appendLine(out, fields...)
	if len(s.Methods) == 0 {
		return out
	}
	fields = append(fields[:0], "", methodsTag)
	for _, m := range s.Methods {
		fields = append(fields, m.Form, e.id(m.ID))
	}
	return appendLine(out, fields...)
}

// implied returns the parent and name that a key suggests: "#Store" and "Get" for "Store.Get(int)~2".
func implied(key string) (parent, name string) {
	if end := strings.IndexAny(key, "(~"); end >= 0 {
		key = key[:end]
	}
	if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
		return "#" + key[:dot], key[dot+1:]
	}
	return "", key
}

// appendRelations writes a line for each predicate and status, and on it each object once.
func (e *encoder) appendRelations(out []byte, relations []graph.Relation, base int) []byte {
	slices.SortFunc(relations, func(a, b graph.Relation) int {
		return cmp.Or(strings.Compare(string(a.Predicate), string(b.Predicate)), strings.Compare(string(a.Status), string(b.Status)),
			strings.Compare(a.To, b.To), cmp.Compare(a.Line, b.Line))
	})
	for i, r := range relations {
		sameLine := i > 0 && r.Predicate == relations[i-1].Predicate && r.Status == relations[i-1].Status
		if !sameLine {
			if i > 0 {
				out = append(out, '\n')
			}
			out = append(appendField(append(out, '\t'), string(r.Predicate)), statusMark(r.Status)...)
		}
		if sameLine && r.To == relations[i-1].To {
			out = append(out, ',')
		} else {
			out = append(appendField(append(out, '\t'), e.id(r.To)), ' ')
		}
		out = strconv.AppendInt(out, int64(r.Line-base), 10)
	}
	if len(relations) > 0 {
		out = append(out, '\n')
	}
	return out
}

func statusMark(status graph.Status) string {
	switch status {
	case graph.Inferred:
		return "~"
	case graph.Unresolved:
		return "?"
	}
	return ""
}

// id shortens whatever stands before a "#".
func (e *encoder) id(id string) string {
	if strings.HasPrefix(id, e.path) && strings.HasPrefix(id[len(e.path):], "#") {
		return id[len(e.path):]
	}
	at := strings.IndexByte(id, '#')
	if at < 0 {
		return id
	}
	if at == 0 {
		return "0" + id // a private name in JavaScript, not an ID
	}
	if e.used[id[:at]] == 0 {
		e.uses = append(e.uses, id[:at])
		e.used[id[:at]] = len(e.uses)
	}
	return strconv.Itoa(e.used[id[:at]]) + id[at:]
}

func appendLine(out []byte, fields ...string) []byte {
	for len(fields) > 1 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	for _, field := range fields {
		out = append(appendField(out, field), '\t')
	}
	out[len(out)-1] = '\n'
	return out
}

func appendField(out []byte, field string) []byte {
	for _, c := range []byte(strings.ToValidUTF8(field, "\uFFFD")) {
		if c < ' ' || c == '\\' {
			if i := strings.IndexByte(special, c); i >= 0 {
				out, c = append(out, '\\'), escaped[i]
			}
		}
		out = append(out, c)
	}
	return out
}

// firstSentence returns the start of a comment, on one line.
func firstSentence(doc string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	line := lang.OneLine(paragraph)
	for at := 2; at+2 < len(line); at++ {
		// The stop in "e.g. Get" or "etc. and" ends no sentence.
		goesOn := line[at-2] == '.' || 'a' <= line[at+2] && line[at+2] <= 'z'
		if line[at:at+2] == ". " && !goesOn {
			return line[:at+1]
		}
	}
	return line
}
