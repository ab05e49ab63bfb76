package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An ArgumentError says which argument of a call is wrong, and what is allowed.
type ArgumentError struct{ Message string }

func (e *ArgumentError) Error() string { return e.Message }

// A param is one argument, read from a field of a tool's argument type.
type param struct {
	name, doc string
	alias     string // accepted in place of name, never listed
	kind      kind
	required  bool
	enum      []string
	min, max  float64
	fallback  string // JSON; used when the argument is left out
	index     []int
}

// A kind is one Go type that an argument may have.
type kind struct{ schema, phrase string }

var kinds = map[reflect.Type]kind{
	reflect.TypeFor[string]():   {"string", "a string"},
	reflect.TypeFor[bool]():     {"boolean", "true or false"},
	reflect.TypeFor[int]():      {"integer", "an integer"},
	reflect.TypeFor[float64]():  {"number", "a number"},
	reflect.TypeFor[[]string](): {"array", "a list of strings"},
}

// jsonFields returns the fields of a struct that encoding/json writes, embedded ones included.
func jsonFields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Anonymous || !f.IsExported() || f.Tag.Get("json") == "-"
	})
}

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return cmp.Or(name, f.Name)
}

// paramsOf panics on a field that cannot be an argument: a fault in the program, which any test meets.
func paramsOf(t reflect.Type) []param {
	var params []param
	for _, f := range jsonFields(t) {
		k, ok := kinds[f.Type]
		if !ok {
			panic(fmt.Sprintf("tools: argument %s.%s has unsupported type %s", t, f.Name, f.Type))
		}
		p := param{name: jsonName(f), doc: f.Tag.Get("doc"), alias: f.Tag.Get("alias"), kind: k, required: f.Tag.Get("required") == "true",
			min: bound(f, "min", math.Inf(-1)), max: bound(f, "max", math.Inf(1)), fallback: f.Tag.Get("default"), index: f.Index}
		if enum := f.Tag.Get("enum"); enum != "" {
			p.enum = strings.Split(enum, ",")
		}
		params = append(params, p)
	}
	return params
}

func bound(f reflect.StructField, tag string, none float64) float64 {
	text, given := f.Tag.Lookup(tag)
	if !given {
		return none
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("tools: argument %s: %s: %v", f.Name, tag, err))
	}
	return n
}

// span puts a number's range or a string's length into words, or returns "" if it has no bounds.
func (p param) span() string {
	switch hasMin, hasMax := !math.IsInf(p.min, 0), !math.IsInf(p.max, 0); {
	case p.kind.schema == "string" && hasMin && hasMax:
		return fmt.Sprintf(" of %g to %g characters", p.min, p.max)
	case p.kind.schema == "string" && hasMax:
		return fmt.Sprintf(" of up to %g characters", p.max)
	case hasMin && hasMax:
		return fmt.Sprintf(" from %g to %g", p.min, p.max)
	case hasMin:
		return fmt.Sprintf(" from %g", p.min)
	case hasMax:
		return fmt.Sprintf(" up to %g", p.max)
	}
	return ""
}

// allowed completes the sentence "it must be …".
func (p param) allowed() string {
	if p.enum == nil {
		return p.kind.phrase + p.span()
	}
	last := len(p.enum) - 1
	choices := strconv.Quote(p.enum[last])
	if last > 0 {
		choices = `"` + strings.Join(p.enum[:last], `", "`) + `" or ` + choices
	}
	return choices
}

// decode checks raw and stores it in args, a value of the tool's argument type.
func (t *Tool) decode(raw []byte, args reflect.Value) error {
	wrong := func(format string, a ...any) error {
		return &ArgumentError{t.Name + ": " + fmt.Sprintf(format, a...)}
	}
	var names []string
	for _, p := range t.params {
		names = append(names, p.name)
	}
	takes := "it takes " + cmp.Or(strings.Join(names, ", "), "no arguments")

	// A map, because a struct would match keys in any case.
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return wrong("the arguments must be a JSON object; %s", takes)
	}
	for _, p := range t.params {
		value, aliased := given[p.alias]
		if _, named := given[p.name]; aliased && !named && p.alias != "" {
			given[p.name] = value
			delete(given, p.alias)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return wrong("unknown argument %s; %s", unknown(name, names), takes)
		}
	}
	for _, p := range t.params {
		// Models held to a strict schema send null for what they mean to leave out.
		if value, ok := given[p.name]; ok && string(value) != "null" {
			if !p.set(args.FieldByIndex(p.index), value) {
				return wrong("argument %q must be %s, not %s", p.name, p.allowed(), excerpt(string(value), maxQuoted))
			}
		} else if p.required {
			return wrong("argument %q is required, and must be %s", p.name, p.allowed())
		} else if p.fallback != "" {
			p.set(args.FieldByIndex(p.index), []byte(p.fallback))
		}
	}
	return nil
}

// set stores value in field, and reports whether it is allowed.
func (p param) set(field reflect.Value, value []byte) bool {
	switch target := field.Addr().Interface().(type) {
	case *int:
		// In JSON Schema 5.0 is an integer, and some clients write every number so.
		var n float64
		if json.Unmarshal(value, &n) != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
			return false
		}
		*target = int(n)
		return p.min <= n && n <= p.max
	case *float64:
		return json.Unmarshal(value, target) == nil && p.min <= *target && *target <= p.max
	case *string:
		err := json.Unmarshal(value, target)
		n := float64(utf8.RuneCountInString(*target))
		listed := p.enum == nil || slices.Contains(p.enum, *target)
		return err == nil && listed && p.min <= n && n <= p.max
	case *[]string:
		var items []*string // so that a null is not taken for ""
		err := json.Unmarshal(value, &items)
		for _, item := range items {
			if item == nil {
				return false
			}
			*target = append(*target, *item)
		}
		return err == nil
	default:
		return json.Unmarshal(value, target) == nil
	}
}
